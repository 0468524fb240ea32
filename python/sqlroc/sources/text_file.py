"""A file whose cells are read as text, and the options for reading it."""

import codecs
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlroc.errors import ArgumentError, DataError, EngineError
from sqlroc.sources.arrays import is_array
from sqlroc.sources.kept_file import KeptFile

_HEAD_BYTES = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass
class FileOptions:
    """Each settles what a file may leave open."""

    sheet: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    date_format: str | None = None
    header: bool | None = None
    missing: Any = ()

    def __post_init__(self) -> None:
        self.missing = [str(code).strip() for code in (self.missing if is_array(self.missing) else [self.missing])]
        if self.delimiter in ("tab", "\\t"):
            self.delimiter = "\t"
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n\0'):
            raise ArgumentError(f"delimiter must be one character, or 'tab', not {self.delimiter!r}.")
        if self.decimal not in (None, ".", ","):
            raise ArgumentError(f"decimal must be '.' or ',', not {self.decimal!r}.")
        if not isinstance(self.header, bool | None):
            raise ArgumentError(f"header must be True or False, not {self.header!r}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise ArgumentError(f"unknown encoding {self.encoding!r}. Try utf-8, utf-16 or cp1252.") from None


class TextFile(ABC):
    header: list[str]
    # What `1.234` and `1,234` may be taken to mean here: the decimal mark of each, where it is known.
    settles: dict[str, str]
    hint = ""

    def __init__(self, file: KeptFile, options: FileOptions) -> None:
        self.file, self.name, self._encoding = file, file.name, options.encoding

    @abstractmethod
    def cells(self, places: Sequence[int], skip_empty_rows: bool, original: bool = False) -> str:
        """A query for these columns of the header, as text. `original` reads the user's file, and no copy."""

    @abstractmethod
    def tidy(self) -> None:
        """Replaces a file that DuckDB refused by a copy that it can read, or says what is wrong."""

    def last_rows(self) -> list[list[str]]:
        """Of a file in which people put a row of totals."""
        return []

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """DuckDB would name our copy of the file."""
        try:
            yield
        except EngineError as error:
            raise DataError(f"cannot read {self.name}: {str(error).replace(str(self.file.path), self.name)}") from None

    def _encoding_of(self, content: bytes) -> str:
        from charset_normalizer import from_bytes

        if self._encoding:
            return codecs.lookup(self._encoding).name
        # Ranked by how much it looks like prose, valid UTF-8 can lose.
        fitting = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1000, preemptive_behaviour=False)
        return codecs.lookup(min((match.encoding for match in fitting), key=_ENCODINGS.index, default="utf-8")).name

    def _head(self) -> bytes:
        """The start of the file, cut between characters."""
        with self.file.path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
            while not head[-2:].isascii() and (pair := file.read(2)):
                head += pair
        return head
