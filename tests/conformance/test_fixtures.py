from dataclasses import replace

import pytest
import sqlglot
from sqlglot.optimizer.qualify import qualify

from sqlroc.api.checks import all_checks


def test_every_fixture_gives_its_expected_results(warehouse):
    engine = warehouse.engine
    checks = all_checks(warehouse.dialect)
    assert len(checks) > 15
    assert {check.name: fault for check in checks if (fault := check.fault(engine))} == {}


@pytest.mark.parametrize(
    "wrong", [{"rows": [{"precision": 0.8000001}]}, {"rows": [{"precision": None}]}, {"row_count": 2}]
)
def test_a_wrong_expectation_fails(warehouse, wrong):
    check = next(check for check in all_checks(warehouse.dialect) if check.fixture == "one_row")
    assert "expected" in replace(check, **wrong).fault(warehouse.engine)


def test_snowflake_finds_every_column_under_its_rules_for_letter_case():
    for check in all_checks("snowflake"):
        tree = sqlglot.parse_one(check.sql("snowflake"), dialect="snowflake")
        resolved = qualify(tree, dialect="snowflake", validate_qualify_columns=True)
        assert resolved.named_selects == ["CHECK_NAME", "OUTCOME"]
