"""What every table that a caller gets can do: show itself, and save itself."""

import os
from pathlib import Path

from sqlroc.present.tables import LaidOut
from sqlroc.present.writing import as_text, save

_ROWS_SHOWN = 40


class Shown(LaidOut):
    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes the format that the suffix names: .xlsx, .md, .tex, .csv, .json or .txt. Never over an input."""
        return save(self, path)

    def to_markdown(self) -> str:
        return as_text(self.grids(), "markdown")

    def to_latex(self) -> str:
        return as_text(self.grids(), "latex")

    def _repr_html_(self) -> str:
        from sqlroc.present.notebook import grids_as_html

        return grids_as_html(self.grids(_ROWS_SHOWN))

    def __repr__(self) -> str:
        return as_text(self.grids(_ROWS_SHOWN))
