"""Puts the report together and writes it."""

import os
from pathlib import Path

from sqlroc.errors import ArgumentError
from sqlroc.present.findings import Evaluated
from sqlroc.present.notebook import evaluation_as_html
from sqlroc.present.saving import check_destination, replacing


def write_report(evaluation: Evaluated, path: str | os.PathLike[str]) -> Path:
    runner = evaluation.runner
    check_destination(path, runner.input_files)
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise ArgumentError(f"the report is a web page, so {path} must end in .html. A browser can print it as PDF.")
    page = f'<!doctype html><meta charset="utf-8"><title>sqlroc</title>{evaluation_as_html(evaluation)}'
    with replacing(path, runner.input_files) as draft:
        draft.write_text(page, "utf-8")
    return Path(path).expanduser()
