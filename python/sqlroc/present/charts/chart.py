"""A finished chart: shown in a notebook, saved to a file, or handed to Altair."""

import os
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from sqlroc.errors import ArgumentError, SqlrocError
from sqlroc.present.charts.style import Spec
from sqlroc.present.charts.vega import browser_script, plot_package
from sqlroc.present.saving import replacing

if TYPE_CHECKING:
    import altair

FORMATS = (".png", ".svg", ".pdf", ".html")
_PPI = (18, 1200)


class Chart:
    """`spec` is its Vega-Lite specification, data included."""

    def __init__(self, spec: Spec, heading: Spec, input_files: Sequence[Path] = ()) -> None:
        self.spec = spec
        self._heading = heading
        self._input_files = input_files

    @property
    def caption(self) -> str:
        """Its title, and what its marks and bands mean."""
        return str(self.spec["description"])

    @property
    def altair(self) -> "altair.Chart":
        """The same chart as an Altair object, to restyle or combine with others."""
        chart: altair.Chart = plot_package("altair").Chart.from_dict(self.spec)
        return chart

    def save(self, path: str | os.PathLike[str], ppi: float = 144) -> Path:
        """Writes PNG, SVG, PDF or HTML, by the suffix. `ppi` is a PNG's resolution."""
        suffix = Path(path).suffix.lower()
        if suffix not in FORMATS:
            raise ArgumentError(f"cannot save a chart as {path}: its name must end in one of {', '.join(FORMATS)}.")
        if not _PPI[0] <= ppi <= _PPI[1]:
            raise ArgumentError(f"ppi must be from {_PPI[0]} to {_PPI[1]}, not {ppi}.")
        with replacing(path, self._input_files) as draft:
            content = self._drawn(suffix, ppi)
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
        return Path(path).expanduser()

    def _drawn(self, suffix: str, ppi: float = 144) -> Any:
        if suffix == ".html":
            page = files(__package__).joinpath("chart.html").read_text("utf-8")
            contents = {"title": self._heading["text"], "notes": self._heading["subtitle"], "spec": self.spec}
            template = jinja2.Template(page, autoescape=True)
            return template.render(**contents, columns=self.spec.get("columns", 1), vega=browser_script())
        convert = getattr(plot_package("vl_convert"), f"vegalite_to_{suffix[1:]}")
        try:
            # The converter rounds a side down, so that 1,800 pixels could come out as 1,799.
            drawn = convert(self.spec, **({"ppi": ppi * (1 + 1e-6)} if suffix == ".png" else {}))
        except ValueError as error:
            raise SqlrocError(f"cannot draw the chart: {' '.join(str(error).split())[:300]}") from None
        if suffix == ".svg" and "autosize" in self.spec:
            # Without a unit, a set size would be read in pixels of 1/96 inch.
            return re.sub(r'width="([\d.]+)" height="([\d.]+)"', r'width="\1pt" height="\2pt"', drawn, count=1)
        return drawn

    def _repr_svg_(self) -> str:
        # A picture needs no script, so it shows offline and wherever the notebook is viewed.
        return str(self._drawn(".svg"))

    def __repr__(self) -> str:
        return f"<Chart: {self._heading['text']}. save() writes it to a file.>"
