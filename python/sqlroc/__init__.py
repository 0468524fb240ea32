"""Classifier and diagnostic-test evaluation in SQL, where the data lives."""

from sqlroc.api.evaluate import evaluate_table, two_by_two
from sqlroc.api.evaluation import Evaluation
from sqlroc.api.result import Result
from sqlroc.api.study import StudyTable
from sqlroc.errors import ArgumentError, DataError, EngineError, SqlrocError
from sqlroc.markers import expr, token
from sqlroc.rendering.render import render

__all__ = [
    "ArgumentError",
    "DataError",
    "EngineError",
    "Evaluation",
    "Result",
    "SqlrocError",
    "StudyTable",
    "evaluate_table",
    "expr",
    "render",
    "token",
    "two_by_two",
]
