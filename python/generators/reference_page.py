"""docs/macros.md: the manual's reference. What several macros share stands once."""

import json
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from sqlroc.catalog.declarations import Declaration, declaration, input_arguments, public_macros, rate_macros
from sqlroc.catalog.library import macro_files

_TEMPLATE = Path(__file__).with_name("reference_page.md.jinja")
_HEADINGS = {
    "areas": "Areas and intervals",
    "curves": "Curves and counts",
    "thresholds": "Thresholds and decisions",
    "comparison": "Comparisons",
    "calibration": "Calibration",
    "monitoring": "Monitoring",
    "classes": "More than two classes",
}


def page() -> str:
    abouts = [
        declaration(macro) for macro in sorted(public_macros(), key=lambda macro: [*_HEADINGS].index(_job(macro)))
    ]
    arguments = _shared(Counter((name, about.kinds[name].help) for about in abouts for name in about.arguments))
    columns = _shared(Counter((names, text) for about in abouts for names, _, text in about.columns))
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["names"] = _names
    return environment.from_string(_TEMPLATE.read_text("utf-8")).render(
        inputs=input_arguments(),
        rates=rate_macros(),
        shared_arguments=arguments,
        shared_columns=columns,
        jobs=[(_HEADINGS[job], list(own)) for job, own in groupby(abouts, lambda about: _job(about.name))],
        signature=_signature,
        common_columns=lambda about: _common_columns(about, columns),
    )


def _job(macro: str) -> str:
    return macro_files()[macro].parts[1]


def _shared(uses: Counter[tuple[str, str]]) -> dict[str, str]:
    """For each name its commonest description, if several macros have that."""
    commonest = {name: text for (name, text), count in reversed(uses.most_common()) if count > 1}
    return {name: commonest[name] for name, _ in uses if name in commonest}


def _names(names: Any) -> str:
    return f"`{', '.join(names.split() if isinstance(names, str) else names)}`"


def _common_columns(about: Declaration, shared: dict[str, str]) -> str:
    groups = [names.split() for names, _, text in about.columns if shared.get(names) == text]
    return ", ".join(f"{names[0]} ... {names[-1]}" if len(names) > 4 else ", ".join(names) for names in groups)


def _signature(about: Declaration) -> str:
    defaults = {name: value for name, value in about.arguments.items() if value not in (None, "", 0)}
    return ", ".join(f"{name}={json.dumps(defaults[name])}" if name in defaults else name for name in about.arguments)
