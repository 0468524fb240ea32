"""Writing output files: whole or not at all, and never over the input."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlroc.errors import ArgumentError, SqlrocError


def check_destination(path: str | os.PathLike[str], inputs: Iterable[Path]) -> Path:
    """Call before the work, so that a bad destination costs nothing."""
    destination = Path(path).expanduser().resolve()
    if destination.exists() and any(destination.samefile(source) for source in inputs if os.path.exists(source)):  # noqa: PTH110
        raise ArgumentError(f"{path} is the input. Write the output to another file.")
    if not destination.parent.is_dir():
        raise ArgumentError(f"cannot write {path}: there is no such folder.")
    if destination.exists() and not destination.is_file():
        raise ArgumentError(f"cannot write {path}: it is not a plain file.")
    return destination


@contextmanager
def replacing(path: str | os.PathLike[str], inputs: Iterable[Path]) -> Iterator[Path]:
    """Yields a path to write to, which takes the destination's place only if the block succeeds."""
    destination = check_destination(path, inputs)
    draft = destination.with_name(f".sqlroc-{uuid.uuid4().hex}{destination.suffix}")
    try:
        yield draft
        if destination.exists():
            shutil.copymode(destination, draft)
        draft.replace(destination)
    except OSError as error:
        raise SqlrocError(f"cannot write {path}: {error.strerror or error}.") from None
    finally:
        draft.unlink(missing_ok=True)
