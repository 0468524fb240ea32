"""Hands a calibration fit to `calibrate`, wherever it was made."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlroc.errors import ArgumentError
from sqlroc.query.result import Result
from sqlroc.query.runner import Runner
from sqlroc.rendering.inline import inline_table
from sqlroc.rendering.translation import Table, Translator, UnseenNames
from sqlroc.sources.files import open_file
from sqlroc.sources.needs import Needs, Use
from sqlroc.sources.paths import is_file
from sqlroc.sources.text_file import FileOptions

_NUMBERS = {"isotonic": ("min_score", "max_score", "probability"), "platt": ("intercept", "slope")}


def fit_as_table(fit: Any, runner: Runner) -> tuple[str, str]:
    """The fit as SQL for the runner's engine, and the method that its columns show."""
    engine = runner.engine
    if isinstance(fit, Result):
        method = _method(fit.columns)
        keys = [*fit.group_names, *(["model"] if "model" in fit.columns else [])]
        rows = [[row[name] for name in (*keys, *_NUMBERS[method])] for row in fit.rows()]
        return _inline(keys, method, rows, engine.dialect), method
    if is_file(fit):
        table, method, files = fit_from_file(fit, runner.inputs, engine.dialect, runner.group_names)
        runner.other_files += files
        return table, method
    table = Table(Translator(engine.dialect, UnseenNames(engine.dialect)).table(fit, "fit"))
    return table, _method([name.lower() for name in engine.column_types(table)])


def fit_from_file(
    path: Any, inputs: Mapping[str, Any], dialect: str, group_names: list[str]
) -> tuple[Table, str, Sequence[Path]]:
    """A fit is a few rows, so it is written into the query, for any engine. Also gives the files that were read."""
    file = open_file(path, None, FileOptions(), [name for names in _NUMBERS.values() for name in names])
    method = _method(file.names)
    keys = [*group_names, *(["model"] if "model" in inputs else [])]
    numbers = [file.column(name, "fit", numeric=True) for name in _NUMBERS[method]]
    groups = [file.column(name, "fit", numeric=False) for name in keys]
    # The fit's 7 may be a group of a column that also holds 007. DuckDB compares text with any type.
    as_text = [
        f"cast({group} as varchar)" if dialect == "duckdb" or name == "model" else group
        for name, group in zip(keys, groups, strict=True)
    ]
    with file.reading(Needs([(sql, Use.KEY) for sql in groups] + [(sql, Use.AMOUNT) for sql in numbers])) as table:
        rows = file.engine.fetch(f"select {', '.join([*as_text, *numbers])} from {table}").values
    return _inline(keys, method, rows, dialect), method, file.files


def _inline(keys: list[str], method: str, rows: Sequence[Sequence[Any]], dialect: str) -> Table:
    return inline_table(dict.fromkeys(keys, "") | dict.fromkeys(_NUMBERS[method], "double"), rows, dialect)


def _method(columns: list[str]) -> str:
    for method, needed in _NUMBERS.items():
        if set(needed) <= set(columns):
            return method
    raise ArgumentError("fit must be what fit_isotonic or fit_platt gave, and lacks their columns.")
