"""Tables as Markdown and LaTeX, in which the data's own text stays text."""

import re
from collections.abc import Callable
from functools import cache
from itertools import zip_longest

from sqlroc.present.tables import Grid, tabulated

# An underscore inside a word is no markup.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&$^@]|(?<![^\W_])_|_(?![^\W_])")
# What pylatexenc leaves as it is: a bar would print as a dash, and `[` or `*` would extend the last row's `\\`.
_TEX = {"|": r"\textbar", "[": "{[}", "*": "{*}", "`": r"\textasciigrave"}
_PLAINER_TEX = {"≥": r"$\geq$", "≤": r"$\leq$", "\N{EN DASH}": "--", "\N{MINUS SIGN}": "$-$"}
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_NUMBER = re.compile(r"-?[0-9.]+")
_ROWS_ON_A_PAGE = 45


def grid_as_markdown(grid: Grid) -> str:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", text).replace("\n", " ")

    headers = list(map(escaped, grid.headers or ["Column", "Value"]))
    cells = [list(map(escaped, row)) for row in grid.cells]
    table = tabulated(Grid(headers, cells, grid.alignment), "pipe")
    return f"{table}\n\n{escaped(grid.note)}" if grid.note else table


def grid_as_latex(grid: Grid) -> str:
    """A table that fits a page shrinks to the line's width if it must. A longer one runs over the pages."""
    escaped = _latex_encoder()
    lines = [line for row in grid.cells for line in zip_longest(*(text.split("\n") for text in row), fillvalue="")]
    stacked = [r"\\".join(map(escaped, text.split("\n"))) for text in grid.headers]
    headers = [rf"\shortstack[r]{{{tex}}}" if r"\\" in tex else tex for tex in stacked]
    table = tabulated(Grid(headers, [list(map(escaped, line)) for line in lines], grid.alignment), "latex_raw")
    if len(lines) > _ROWS_ON_A_PAGE:
        inner = table.removeprefix(r"\begin{tabular}").removesuffix(r"\end{tabular}")
        table = f"% Needs \\usepackage{{longtable}}\n\\begin{{longtable}}{inner}\\end{{longtable}}"
    else:
        shrunk = r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
        table = f"% Needs \\usepackage{{graphicx}}\n{shrunk}{{\\setlength{{\\tabcolsep}}{{3pt}}%\n{table}}}"
    return f"{table}\n\n\\smallskip\\noindent{{\\footnotesize {escaped(grid.note)}\\par}}" if grid.note else table


@cache
def _latex_encoder() -> Callable[[str], str]:
    from pylatexenc.latexencode import RULE_DICT, RULE_REGEX, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

    rules = [
        UnicodeToLatexConversionRule(RULE_DICT, str.maketrans(_TEX | _PLAINER_TEX)),
        UnicodeToLatexConversionRule(RULE_REGEX, [(_LIGATURE, r"\1{}")]),
        "defaults",
    ]
    encoder = UnicodeToLatexEncoder(conversion_rules=rules, unknown_char_warning=False)
    # Most cells are numbers, and the encoder is slow.
    return lambda text: text if _NUMBER.fullmatch(text) else encoder.unicode_to_latex(text)
