"""Puts the report together and writes it."""

import base64
import gzip
import json
import os
from functools import cache
from importlib.resources import files
from pathlib import Path

import jinja2

from sqlroc.errors import ArgumentError, SqlrocError
from sqlroc.present.charts.style import COLOURS, CONFIG, INK, MUTED
from sqlroc.present.charts.vega import browser_script
from sqlroc.present.curves import name_of
from sqlroc.present.findings import Evaluated, decision
from sqlroc.present.findings.classes import Classes, is_of_classes
from sqlroc.present.findings.study import Study
from sqlroc.present.formatting import amount
from sqlroc.present.report import scores_page
from sqlroc.present.report.shown_sql import STAND_IN, ShownSql
from sqlroc.present.report.stops import TOO_LARGE
from sqlroc.present.saving import check_destination, replacing

MOST_BYTES = 2_000_000
# The charts' colours that change with the page's theme.
_THEMED = {
    COLOURS[0]: "blue",
    INK: "ink",
    MUTED: "muted",
    "white": "paper",
    "#000000": "ink",
    "#e9edf1": "grid",
    "#c5ccd4": "line",
}


def write_report(evaluation: Evaluated, path: str | os.PathLike[str]) -> Path:
    runner = evaluation.runner
    check_destination(path, runner.input_files)
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ArgumentError(f"the report is a web page, so {path} must end in .html. A browser can print it as PDF.")
    page = _of_classes(Classes(evaluation)) if is_of_classes(evaluation) else _of_scores(Study(evaluation))
    if len(page.encode()) >= MOST_BYTES:
        raise SqlrocError(TOO_LARGE)
    with replacing(path, runner.input_files) as draft:
        draft.write_bytes(page.encode())
    return Path(path).expanduser()


def _of_scores(study: Study) -> str:
    vega = _packed_once(browser_script())
    contents = scores_page.contents(study)
    if contents["data"] is None:
        return _template("page.html").render(contents)
    data = json.dumps(contents["data"] | {"config": CONFIG}, separators=(",", ":"), allow_nan=False)
    return _template("scores.html").render(contents, vega=vega, packed=_packed(data), themed=_THEMED, decision=decision)


def _of_classes(classes: Classes) -> str:
    if classes.are_stacked:
        raise ArgumentError("the HTML report takes one model's predictions. Pass its column as group_by, not as model.")
    heading = {"title": f"How well is {name_of(classes.whole.inputs['label'])} predicted?", "cases": classes.cases()}
    if not classes.summary["cases"]:
        return _template("page.html").render(heading)
    return _template("classes.html").render(heading, classes=classes, shown=ShownSql(classes.whole))


def _packed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


_packed_once = cache(_packed)


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda file: files(__package__).joinpath("assets", file).read_text("utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"amount": amount, "stand_in": STAND_IN}
    return environment.get_template(name)
