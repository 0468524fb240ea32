"""What a query needs of a source."""

import enum
from collections.abc import Collection, Sequence
from typing import NamedTuple


class Use(enum.Enum):
    SCORE = enum.auto()
    # A score whose order the caller lists, so that it may be text.
    GRADE = enum.auto()
    AMOUNT = enum.auto()
    LABEL = enum.auto()
    KEY = enum.auto()
    TIME = enum.auto()
    SQL = enum.auto()


class Needs(NamedTuple):
    # Each column or expression, and what it is used for.
    pieces: Sequence[tuple[str, Use]]
    # Values that the arguments name. They are never missing, whatever they look like.
    values: Collection[str] = ()
    every_column: bool = False
