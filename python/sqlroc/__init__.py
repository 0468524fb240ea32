"""Classifier and diagnostic-test evaluation in SQL, where the data lives."""

from sqlroc.api.evaluate import evaluate_table
from sqlroc.api.evaluation import Evaluation
from sqlroc.api.result import Result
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
    "evaluate_table",
    "expr",
    "render",
    "token",
]
