"""What each cell of a file is read as."""

from datetime import date

import pytest

from sqlroc import DataError, evaluate_table, expr
from support.cases import as_csv

pytestmark = pytest.mark.usefixtures("either_size")


@pytest.fixture
def scores_of(write):
    def scores_of(cells, delimiter=";", other="x", **options):
        path = write(as_csv([("y", "p", "note"), *[(1, f'"{cell}"', other) for cell in cells]], delimiter))
        return [row["score"] for row in evaluate_table(path, score="p", label="y", **options).score_counts()]

    return scores_of


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1", "0.4", "0"], [1, 0.4, 0]),
        (["85%", "0.5", "0.7 %"], [0.85, 0.5, 0.007]),
        (["12,5%", "1,5%"], [0.125, 0.015]),
        (["1e-05", "-1.5E+3", "-inf"], [1e-5, -1500, float("-inf")]),
        (["1,5E-05", "\u22122,5"], [1.5e-5, -2.5]),
        (["1.234,5", "1.200", "7"], [1234.5, 1200, 7]),
        (["1,234.5", "1,200", "7"], [1234.5, 1200, 7]),
        (["1\xa0234,5", "7"], [1234.5, 7]),
        (["$1,200.50", "3", "-$5"], [1200.5, 3, -5]),
        (["TRUE", "FALSE"], [1, 0]),
        (["0.5", "NA", "N/A", "NULL", "", "#N/A", "NaN"], [0.5, None]),
        ([str(2**53 + 1), str(2**53)], [2**53 + 1, 2**53]),
        ([f"{2**53 + 1}.0", f"{2**53}.0", "1.0"], [2**53 + 1, 2**53, 1]),
        ([str(2**64 - 1), str(2**64 - 2), "1"], [2**64 - 1, 2**64 - 2, 1]),
        (["0.66666666666666666667", "0.50000000000000000000", "0.5"], [2 / 3, 0.5]),
    ],
)
def test_numbers(scores_of, cells, numbers):
    assert scores_of(cells) == numbers


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["0.5", "high"], "column 'p' holds 'high', which is not a number"),
        (["0.5", "0.5x"], "holds '0.5x'"),
        (["1", "1_0"], "holds '1_0'"),
        (["0.5", "0,7"], "both '0,7' and '0.5'"),
        (["85%", "90"], "both '85%' and '90'"),
        (["$5", "€6"], r"both '\$5' and '€6'"),
        (["7", "1.234"], r"'1\.234', which may have decimals or thousands.*--decimal"),
        (["07", "1,234"], "'1,234', which may have decimals or thousands"),
        (["0.5", "0.50000000000000000001"], "cannot tell apart"),
        (["0.5", "1e-400", "1e-500"], "cannot tell apart"),
        (["0.5", str(2**53), str(2**53 + 1)], "cannot tell apart"),
    ],
)
def test_what_cannot_be_read_is_named(scores_of, cells, message):
    with pytest.raises(DataError, match=message):
        scores_of(cells)


def test_a_doubtful_mark_is_settled_by_the_option_or_the_rest_of_the_file(scores_of):
    assert scores_of(["1.234"], decimal=".") == scores_of(["1,234"], decimal=",") == [1.234]
    assert scores_of(["1.234"], decimal=",") == scores_of(["1.234"], other="0,5") == [1234]
    assert scores_of(["1.234"], other="0.5") == scores_of(["1.234"], delimiter=",") == [1.234]


def test_a_fraction_after_thirty_thousand_whole_numbers(write):
    path = write("y,p\n" + "0,0\n1,1\n" * 15_000 + "1,0.4\n")
    assert [row["score"] for row in evaluate_table(path, score="p", label="y").score_counts()] == [1, 0.4, 0]


def test_a_row_of_missing_values_is_counted_and_an_empty_row_is_not(write):
    path = write("id,y,p\n1,1,0.9\n2,0,0.1\n3,,\n,,\n4,NA,0.5\n5,NULL,0.5\n6,1,NA\n")
    assert evaluate_table(path, score="p", label="y").roc_auc().table.values == [(1, 1, 4, 1.0)]


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ("1,0 0,0 NA", None),
        ("True False None", None),
        ("007 7 NA", "007"),
        ("NA EU N/A", "NA"),
        ("mild None NA", "mild"),
    ],
)
def test_labels(write, labels, positive):
    path = write(as_csv([("y", "p"), *zip(labels.split(), (3, 2, 1), strict=True)], ";"))
    assert evaluate_table(path, score="p", label="y", positive=positive).roc_auc().table.values == [(1, 1, 1, 1.0)]


@pytest.mark.parametrize(
    ("cells", "groups"),
    [
        ("7 007 7.0", ["007", "7", "7.0"]),
        ("1.1 1.10", ["1.1", "1.10"]),
        ("10 9 NA -1", [-1, 9, 10, None]),
        ("10 0.5 2", [0.5, 2, 10]),
        ("NA EU N/A", ["EU", "NA", None]),
        ("2024-02-01 2024-01-31", [date(2024, 1, 31), date(2024, 2, 1)]),
        ("01/02/2024 1/2/2024", ["01/02/2024", "1/2/2024"]),
    ],
)
def test_groups_keep_their_spelling_and_sort_by_value(write, cells, groups):
    path = write(as_csv([("g", "y", "p"), *[(cell, 1, 1) for cell in cells.split()]]))
    assert [row["g"] for row in evaluate_table(path, score="p", label="y", group_by="g").roc_auc()] == groups


@pytest.fixture
def kept_by(write):
    def kept_by(cells, where, **options):
        path = write(as_csv([("X ", "y", "p"), *[(cell, 1, place) for place, cell in enumerate(cells)]], ";"))
        return [
            cells[row["score"]]
            for row in evaluate_table(path, score="p", label="y", where=where, **options).score_counts()
        ]

    return kept_by


@pytest.mark.parametrize(
    ("cells", "where", "kept"),
    [
        (["9", "10,5", "NA"], "x > 10", ["10,5"]),
        (["7", "007"], "x = '007'", ["007"]),
        (["EU", "NA", ""], "x = 'NA'", ["NA"]),
        (["true", "false"], "x", ["true"]),
        (["TRUE", "FALSE"], "x = true", ["TRUE"]),
        (["TRUE", "FALSE"], "x = 'TRUE'", ["TRUE"]),
        (["2024-01-31", "2024-02-01"], "month(x) = 2", ["2024-02-01"]),
        (["2024-01-31T10:00", "2024-01-31T12:00"], "x > '2024-01-31 11:00'", ["2024-01-31T12:00"]),
        (["31/01/2024", "01/02/2024"], "x >= '2024-02-01'", ["01/02/2024"]),
        (["1/31/2024 9:30", "2/1/2024 9:30"], "x >= '2024-02-01'", ["2/1/2024 9:30"]),
        (["31.01.2024", "01.02.2024"], "x >= '2024-02-01'", ["01.02.2024"]),
    ],
)
def test_a_filter_sees_typed_columns(kept_by, cells, where, kept):
    assert kept_by(cells, where) == kept


@pytest.mark.parametrize(("year", "code"), [("2024", "%Y"), ("24", "%y")])
def test_doubtful_dates_need_their_format(kept_by, year, code):
    cells = [f"01/02/{year}", f"02/01/{year}"]
    assert kept_by(cells, "x >= '2024-02-01'", date_format=f"%m/%d/{code}") == cells[1:]
    with pytest.raises(DataError, match="--date-format"):
        kept_by(cells, "x >= '2024-02-01'")


def test_an_expression_reads_decimal_commas(write):
    assert evaluate_table(write("y;p\n1;0,1\n0;0,25\n"), score=expr("1 - p"), label="y").auc == 1


def test_a_filter_names_the_cell_that_spoils_its_column(kept_by):
    assert kept_by(["1", "2", "3a"], "x = '3a'") == ["3a"]
    with pytest.raises(DataError, match="column 'X' holds '3a', which is not a number"):
        kept_by(["1", "2", "3a"], "x > 1")
    with pytest.raises(DataError, match="holds dates, and 'soon'"):
        kept_by(["", "31/01/2024", "01/02/2024", "soon"], "x >= '2024-02-01'")


@pytest.mark.parametrize("where", ["x >= '2024-01-01'", "year(x) = 2024", "x >= date '2024-01-01'"])
def test_a_filter_on_a_spreadsheets_serial_dates(kept_by, where):
    with pytest.raises(DataError, match="serial dates") as refusal:
        kept_by(["45291", "45292"], where)
    as_date = str(refusal.value).split(", use ")[1].rstrip(".")
    assert kept_by(["45291", "45292"], f"{as_date} >= '2024-01-01'") == ["45292"]


def test_a_labs_own_codes(scores_of, write):
    codes = ["-999", "-999.0", "-9.99e2", "-999.000", "n.d."]
    assert scores_of(["0.5", *codes, "999"], missing=[-999, "n.d."]) == [999, 0.5, None]
    assert scores_of(["0,5", "-99,9", "9,000"], missing=-99.9) == [9, 0.5, None]
    assert scores_of(["<5", "-999", "7"], missing=-999) == [7, float("-inf"), None]
    path = write("p,y,g\n2,1,a\n1,0,a\n3,-999,a\n3,1,-999\n")
    result = evaluate_table(path, score="p", label="y", group_by="g", missing=-999).roc_auc()
    assert result.table.values == [("a", 1, 1, 1, 1), (None, 1, 0, 0, None)]
