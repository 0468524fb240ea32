"""A file as it was when an evaluation began."""

import bz2
import glob
import gzip
import io
import lzma
import os
import re
import shutil
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text
from sqlroc.sources.base import changed

_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


class KeptFile:
    """`path` is the file itself, or a temporary copy that goes with this object. `name` is for messages."""

    def __init__(self, name: str, path: Path) -> None:
        self.name, self.original, self.path = name, path, path
        self._stamp = _stamp(path)
        self._content: bytes | None = None

    def unpack(self, hold: bool, stream: IO[Any] | None = None) -> "KeptFile":
        """Makes it a plain file that can be read twice. `hold` keeps its bytes, to answer even if it changes."""
        with self.explaining_failure():
            if stream or not self.path.is_file():
                self._copy(nullcontext(stream) if stream else self.path.open("rb"))
            start = self.start()
            # DuckDB would decompress too, but 1.5 takes a download that was cut short for a whole file.
            if opener := next((opener for magic, opener in _COMPRESSIONS.items() if start.startswith(magic)), None):
                self._copy(opener(self.path))
            # DuckDB takes only UTF-8 paths, and in a glob it reads a backslash as a separator.
            elif re.search(r"[\ud800-\udfff\\]", self.path.as_posix()):
                self._copy(self.path.open("rb"))
            elif hold and self.path == self.original:
                self._content = self.path.read_bytes()
        return self

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Inside the block, `path` holds what it held at first."""
        if self._content is not None:
            # Two writes may come within one tick of the file's clock, so the bytes are compared.
            self._stamp = _stamp(self.path)
            if self._stamp is None or self._stamp[1] != len(self._content) or self.path.read_bytes() != self._content:
                self._copy(io.BytesIO(self._content))
        self._require_same_stamp()
        try:
            yield
        finally:
            self._require_same_stamp()

    @contextmanager
    def rewriting(self) -> Iterator[Path]:
        """Yields a temporary path to fill, which then stands for the file. It keeps folders such as day=1."""
        folders = [folder for folder in self.original.parent.parts if "=" in folder]
        with self.explaining_failure():
            copy = Path(tempfile.mkdtemp(dir=self._folder), *folders, "copy")
            copy.parent.mkdir(parents=True, exist_ok=True)
            yield copy
            self._require_same_stamp()
        self.path, self._stamp, self._content = copy, _stamp(copy), None

    def start(self, size: int = 64) -> bytes:
        with self.path.open("rb") as file:
            return file.read(size)

    def end(self, size: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return file.read()

    @contextmanager
    def explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise DataError(f"cannot read {self.name}: {getattr(error, 'strerror', None) or error}.") from None
        except UnicodeError:
            advice = "Name its own with encoding (--encoding)."
            raise DataError(f"{self.name} is not text in the encoding tried. {advice}") from None

    @cached_property
    def _folder(self) -> str:
        folder = tempfile.mkdtemp(prefix="sqlroc-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder

    def _copy(self, opened: AbstractContextManager[IO[Any]]) -> None:
        self._stamp = None
        with opened as stream, self.rewriting() as copy, copy.open("wb") as written:
            # `read` would wait on a pipe for all that it asks for, and not notice a signal meanwhile.
            while chunk := getattr(stream, "read1", stream.read)(1 << 20):
                written.write(chunk.encode() if isinstance(chunk, str) else chunk)

    def _require_same_stamp(self) -> None:
        if self._stamp is not None and _stamp(self.path) != self._stamp:
            raise changed(self.name)


@contextmanager
def all_unchanged(files: Iterable[KeptFile]) -> Iterator[None]:
    with ExitStack() as stack:
        for file in files:
            stack.enter_context(file.unchanged())
        yield


def path_as_sql(path: Path) -> str:
    return duckdb_text(glob.escape(str(path)))


def _stamp(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns
    return None
