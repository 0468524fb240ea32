"""Plain files that can be read twice, from pipes, streams and compressed files."""

import bz2
import glob
import gzip
import itertools
import lzma
import re
import shutil
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from sqlroc.errors import DataError
from sqlroc.rendering.dialects import duckdb_text

_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


class Scratch:
    """A temporary folder that is made when first needed, and goes with its owner."""

    def __init__(self) -> None:
        self._numbers = itertools.count()

    @cached_property
    def _folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="sqlroc-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)

    def new_file(self) -> Path:
        return self._folder / str(next(self._numbers))

    def copy_of(self, stream: IO[Any]) -> Path:
        path = self.new_file()
        with path.open("wb") as copy:
            while chunk := stream.read(1 << 20):
                copy.write(chunk.encode() if isinstance(chunk, str) else chunk)
        return path


def unpacked(path: Path, scratch: Scratch) -> Path:
    """DuckDB would decompress too, but 1.5 takes a download that was cut short for a whole file."""
    if not path.is_file():
        with path.open("rb") as pipe:
            path = scratch.copy_of(pipe)
    start = first_bytes(path)
    for magic, opener in _COMPRESSIONS.items():
        if start.startswith(magic):
            with opener(path) as stream:
                return scratch.copy_of(stream)
    # DuckDB takes only UTF-8 paths, and in a glob it reads a backslash as a separator.
    if re.search(r"[\ud800-\udfff\\]", path.as_posix()):
        link = scratch.new_file()
        link.symlink_to(path)
        return link
    return path


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def path_as_sql(path: Path) -> str:
    return duckdb_text(glob.escape(str(path)))


@contextmanager
def explaining_failure(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise DataError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}.") from None
    except UnicodeError:
        raise DataError(f"{name} is not text in the encoding tried. Name its own with encoding (--encoding).") from None
