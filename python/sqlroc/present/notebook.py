"""Results and evaluations as a notebook shows them. The notebook's own style dresses the tables."""

from collections.abc import Sequence
from html import escape

from sqlroc.present.findings.study import Evaluated
from sqlroc.present.short_report import Notes, Paragraph, Part, report_parts
from sqlroc.present.tables import Grid


def grids_as_html(grids: Sequence[Grid]) -> str:
    return _block(list(map(_table, grids)))


def evaluation_as_html(evaluation: Evaluated) -> str:
    return _block([_part(part) for part in report_parts(evaluation)])


def _part(part: Part) -> str:
    if isinstance(part, Grid):
        return _table(part)
    if isinstance(part, Notes):
        return f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in part.lines)}</ul>"
    return f"<p>{'<br>'.join(map(escape, part.lines))}</p>"


def _block(parts: list[str]) -> str:
    # The classes keep MathJax from reading "$5 to $10" as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{"".join(parts)}</div>'


def _lines(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def _table(grid: Grid) -> str:
    def line(tag: str, texts: Sequence[str]) -> str:
        cells = zip(texts, grid.alignment, strict=True)
        return (
            "<tr>"
            + "".join(f'<{tag} style="text-align:{side}">{_lines(text)}</{tag}>' for text, side in cells)
            + "</tr>"
        )

    head = f"<thead>{line('th', grid.headers)}</thead>" if grid.headers else ""
    body = "".join(line("td", texts) for texts in grid.cells)
    return f"<table>{head}<tbody>{body}</tbody></table>{_part(Paragraph([grid.note])) if grid.note else ''}"
