"""An array as it was when an evaluation began."""

import re
import sys
import zlib
from typing import Any

from sqlroc.sources.arrays import library_of, unwrapped
from sqlroc.sources.base import changed


class KeptArray:
    """Either `copy` it, or `watch` it, which costs no memory: it can then be copied later, unless it has changed."""

    def __init__(self, array: Any, name: str) -> None:
        self._array, self._name = array, name
        self._is_copied = False
        self._checksum: int | None = None

    def watch(self) -> None:
        if not self._is_copied and self._checksum is None:
            self._checksum = _checksum(unwrapped(self._array))
            if self._checksum is None:
                self.copy()

    def copy(self) -> Any:
        if not self._is_copied:
            array = unwrapped(self._array)
            copied = _copied(array)
            if self._checksum is not None and self._checksum != _checksum(array):
                raise changed(f"column {self._name!r}")
            self._array, self._is_copied = copied, True
        return self._array


def _may_be_numpy(array: Any) -> bool:
    """Polars and Arrow never change an array, but one of numbers may be a view of NumPy's memory."""
    kind = str(array.dtype if library_of(array) == "polars" else array.type).lower()
    return bool(sys.modules.get("numpy") and re.match(r"u?int(8|16|32|64)|half|float|double|date|timestamp", kind))


def _copied(array: Any) -> Any:
    library = library_of(array)
    if library not in ("polars", "pyarrow"):
        return array.copy()
    if not _may_be_numpy(array):
        return array.clone() if library == "polars" else array
    # Neither has a deep copy, but joining pieces makes one.
    module = sys.modules[library]
    if library == "polars":
        return module.concat([array, array[:1]], rechunk=True)[: len(array)]
    return module.chunked_array(
        [module.concat_arrays([part]) for part in getattr(array, "chunks", [array])], array.type
    )


def _checksum(array: Any) -> int | None:
    """None for what is not plain numbers in memory."""
    library = library_of(array)
    if library == "numpy" and not array.dtype.hasobject and not hasattr(array, "mask"):
        parts = [array]
    elif library == "polars" and _may_be_numpy(array):
        parts = [part.to_physical().to_numpy() for part in array.get_chunks()]
    elif library == "pyarrow" and _may_be_numpy(array):
        parts = [part.to_numpy(zero_copy_only=False) for part in getattr(array, "chunks", [array])]
    else:
        return None
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part.ravel().view("uint8"), checksum)
    return checksum
