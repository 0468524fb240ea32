"""Each generated file, and what makes it."""

from collections.abc import Callable
from pathlib import Path

from generators import python_methods

ROOT = Path(__file__).parents[2]
GENERATED: dict[str, Callable[[], str]] = {
    "python/sqlroc/api/methods.py": python_methods.module,
}
