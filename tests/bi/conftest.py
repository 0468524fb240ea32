"""`scored`: a table whose regions have different curves, and some names that would break unquoted."""

import random

import pytest

from sqlroc.rendering.inline import inline_table

REGIONS = ["north", "south", None, "x' or '1' = '1", "x\\' or 1 = 1 --", '{{ 7 * 7 }} 100% :a; "b"\\']


@pytest.fixture(scope="session")
def scored_rows():
    draw = random.Random(5)
    cases = [(draw.choice(REGIONS), int(draw.random() < 0.4)) for _ in range(600)]
    return [
        (region, draw.randint(1, 9), round(draw.random() * 0.7 + 0.3 * churned, 3), churned)
        for region, churned in cases
    ]


@pytest.fixture(scope="session")
def create_scored(scored_rows):
    def create(connection, dialect):
        types = {"region": "text", "scored_at": "whole", "p": "double", "churned": "whole"}
        connection.execute(f"create table scored as select * from {inline_table(types, scored_rows, dialect)}")

    return create
