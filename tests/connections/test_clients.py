"""Each vendor's own client, by its stand-in. No real service is reached."""

import signal

import pytest

from sqlroc import DataError, evaluate_table, expr
from support import stand_ins

CANCELLED_BY_US = [
    "bigquery",
    "bigquery_dbapi",
    "clickhouse",
    "clickhouse_dbapi",
    "databricks",
    "athena",
    "spark_connect",
]
DIALECTS = {name: name.split("_")[0] for name in [*CANCELLED_BY_US, "redshift", "snowflake"]} | {
    "snowpark": "snowflake"
}
PROBLEM = "label y holds values that include 0, 1, 2."


@pytest.fixture
def service():
    return stand_ins.Service()


def evaluate(connection, **more):
    return evaluate_table("scored", connection=connection, score="p", label="y", plan="group", **more)


@pytest.mark.parametrize("client", DIALECTS)
def test_a_query_arrives_as_it_was_written(service, client):
    evaluation = evaluate(getattr(stand_ins, client)(service), where="note like '5%%' or note like '%s'")
    result = evaluation.roc_auc()
    assert result.rows() == [service.answer]
    assert evaluation.runner.engine.dialect == DIALECTS[client]
    assert service.queries[-1] == result.sql
    assert "'5%%'" in result.sql
    with evaluation.runner.reading(None, {}) as (_, arguments):
        assert arguments["score"].type == "double"


@pytest.mark.parametrize("client", CANCELLED_BY_US)
def test_ctrl_c_cancels_the_query(service, client, request):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))
    service.answer = service.ctrl_c
    with pytest.raises(KeyboardInterrupt):
        evaluate(getattr(stand_ins, client)(service)).roc_auc().rows()
    assert service.cancelled


def test_snowflake_keeps_only_the_users_own_names_in_capitals(service):
    service.answer = {"y": 1, "band": 2, "auc": 0.5}
    result = evaluate(stand_ins.snowflake(service), group_by=["y", expr("floor(p) as band")]).roc_auc()
    assert result.columns == list(result.to_pandas()) == ["Y", "band", "auc"]


@pytest.mark.parametrize("is_open", [False, True])
def test_redshift_keeps_a_guards_message_and_the_transaction_as_it_was(service, is_open):
    def answer(sql):
        if sql == guarded:
            raise RuntimeError(
                {"M": "Invalid digit, Value 's', Pos 0, Type: Integer", "D": f"context: sqlroc: {PROBLEM[:9]}"}
            )
        return {"problem": f"sqlroc: {PROBLEM}"}

    connection = stand_ins.redshift(service)
    connection.in_transaction = is_open
    result = evaluate(connection).roc_auc()
    guarded, service.answer = result.sql, answer
    with pytest.raises(DataError, match=PROBLEM):
        result.rows()
    assert (connection.in_transaction, connection.is_aborted) == (is_open, False)
