"""Each macro's example, for the help of every way in. The tests run them in `fixtures/`."""

from typing import Any

from sqlroc.catalog.declarations import Declaration

_USUAL = {"source": "breast_cancer.csv", "score": "logistic", "label": "diagnosis", "positive": "malignant"}


def example_of(about: Declaration) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """The source, the input arguments, and the macro's own."""
    given = dict(about.example) if "source" in about.example else _USUAL | dict(about.example)
    inputs = {name: value for name, value in given.items() if name in about.inputs}
    return given["source"], inputs, {name: value for name, value in given.items() if name in about.arguments}
