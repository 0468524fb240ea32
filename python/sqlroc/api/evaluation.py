"""An open source, with a method for each macro and its reports."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlroc.api.methods import Methods
from sqlroc.api.result import Result
from sqlroc.catalog.declarations import declaration, input_arguments
from sqlroc.errors import ArgumentError
from sqlroc.markers import UNSET
from sqlroc.query.runner import Runner
from sqlroc.rendering.render import require_known


class Evaluation(Methods):
    """Scored rows, ready to be evaluated. Print it for a report.

    A cost or threshold left out of a method is the one given to `evaluate_table`.
    """

    def __init__(self, runner: Runner, defaults: Mapping[str, Any], has_class_scores: bool = False) -> None:
        self.runner = runner
        self.defaults = dict(defaults)
        self.has_class_scores = has_class_scores

    @cached_property
    def auc(self) -> float | None:
        """The area under the one ROC curve; None unless both classes occur."""
        several = [name for name in ("group_by", "slice_by", "time", "model") if self.runner.inputs.get(name)]
        rows = [] if several else self.roc_auc().rows()
        if len(rows) != 1:
            raise ArgumentError("auc is for one curve, and there are several. roc_auc() gives a row for each.")
        auc: float | None = rows[0]["auc"]
        return auc

    def report(self, path: str | os.PathLike[str]) -> Path:
        """Writes one self-contained HTML page to decide from. It holds aggregates only."""
        from sqlroc.present.report import write_report

        return write_report(self, path)

    def _repr_html_(self) -> str:
        from sqlroc.present.notebook import evaluation_as_html

        return evaluation_as_html(self)

    def __repr__(self) -> str:
        from sqlroc.present.short_report import report_as_text

        return report_as_text(self)

    def _result(self, macro: str, given: Mapping[str, Any]) -> Result:
        about = declaration(macro)
        require_known(macro, given["inputs"], [*input_arguments(), *about.arguments])
        inputs = {name: value for name, value in given["inputs"].items() if name in about.inputs}
        runner = self.runner.replacing(inputs) if inputs else self.runner
        own = self._with_defaults({name: given[name] for name in about.arguments}, runner)
        own |= {name: value for name, value in given["inputs"].items() if name in about.refused}
        if "fit" in own:
            from sqlroc.query.fits import fit_as_table

            own["fit"], method = fit_as_table(own["fit"], runner)
            own.setdefault("method", method)
        return Result(runner, macro, own, self.defaults)

    def _with_defaults(self, own: Mapping[str, Any], runner: Runner) -> dict[str, Any]:
        """Of a default threshold and default predictions, the one is used that suits the call."""
        absent = [name for name, value in own.items() if value is (UNSET if name == "threshold" else None)]
        defaults = dict(self.defaults)
        if "threshold" in own and "threshold" not in absent:
            defaults.pop("predicted", None)
        elif "predicted" in own and (own["predicted"] is not None or "score" not in runner.inputs):
            defaults = {name: value for name, value in defaults.items() if name == "predicted"}
        elif "threshold" in defaults:
            defaults.pop("predicted", None)
        given = {name: value for name, value in own.items() if name not in absent or name == "confidence"}
        given |= {name: defaults[name] for name in absent if name in defaults}
        return {name: list(value) if isinstance(value, Iterator) else value for name, value in given.items()}
