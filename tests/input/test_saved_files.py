"""An analyst's export gives the same result as a clean file."""

import bz2
import gzip
import io
import json
import unicodedata

import duckdb
import openpyxl
import pytest

from sqlroc import ArgumentError, DataError, evaluate_table
from support.cases import CASES, HEADER, as_csv, counts_from, counts_of

CLEAN = as_csv([HEADER, *CASES])
GERMAN = as_csv([HEADER, *CASES], ";", "\r\n").replace(".", ",")
OBJECTS = [dict(zip(HEADER, case, strict=True)) for case in CASES]
SAVED = {
    "clean.csv": CLEAN,
    "decimal commas.csv": GERMAN,
    "quoted decimal commas.csv": as_csv([HEADER, *[(s, y, f'"{p}"'.replace(".", ",")) for s, y, p in CASES]]),
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "bars.txt": CLEAN.replace(",", "|"),
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "utf-16.csv": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows.csv": GERMAN.encode("cp1252"),
    "decomposed.csv": unicodedata.normalize("NFD", CLEAN),
    "title.csv": "Scores, by site, as of today, final\n\nscore,all\n" + CLEAN,
    "sep.csv": ("sep=;\r\n" + GERMAN).encode("utf-8-sig"),
    "empty rows.csv": CLEAN.replace("\n7,1", "\n\n  \n,,\n7,1") + ",,\n\n",
    "bare delimiters.csv": CLEAN + ",,\n,,\n",
    "header.csv": CLEAN.replace("site,label,score", "Site , LABEL,Score "),
    "spaces.csv": CLEAN.replace(",", " , "),
    "line ends.csv": CLEAN.replace("\n", "\r\n", 3),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "trailing delimiter.csv": CLEAN.replace("\n", ",\n"),
    "percent.csv": as_csv([HEADER, *[(s, y, f"{p * 100:.3f}%") for s, y, p in CASES]]),
    "exponents.csv": as_csv([HEADER, *[(s, f"{y:.18e}", f"{p:.18e}") for s, y, p in CASES]]),
    "packed.csv.gz": gzip.compress(GERMAN.encode("cp1252")),
    "packed.csv.bz2": bz2.compress(CLEAN.encode()),
    "packed_quickly.csv.bz2": bz2.compress(CLEAN.encode(), 1),
    "it's [1]*? {{x}} \\.CSV": CLEAN,
    "no suffix": CLEAN,
    "array.json": json.dumps(OBJECTS, indent=1),
    "utf-16.json": json.dumps(OBJECTS, ensure_ascii=False).encode("utf-16"),
    "mark.json": json.dumps(OBJECTS).encode("utf-8-sig"),
    "lines.jsonl.gz": gzip.compress("\n".join(map(json.dumps, OBJECTS)).encode()),
}


def by_site(source, **options):
    return counts_from(evaluate_table(source, score="score", label="label", group_by="site", **options))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("name", SAVED)
def test_gives_the_clean_result(write, either_size, name):
    assert by_site(write(SAVED[name], name)) == counts_of(CASES)


@pytest.mark.parametrize("site", ["\x1b[32mZürich\x1b[0m", "2 ℃, 47 µm, 19 ㎡", "é", "夯辩", "a\nb", 'say "x"'])
def test_utf8_is_never_taken_for_another_encoding(write, site):
    quoted = site.replace('"', '""')
    assert by_site(write(f'site,label,score\n"{quoted}",1,1\n')) == {(site, 1): (1, 0)}


def test_windows_text_far_down_a_file(write):
    text = "site,label,score\n" + f"{'a' * 1000},0,1\n" * 2100 + "Zürich €,1,2\n"
    assert by_site(write(text.encode("cp1252"))) == {("a" * 1000, 1): (0, 2100), ("Zürich €", 2): (1, 0)}


def test_options_name_other_delimiters_and_encodings(write):
    path = write("site^label^score\nЛшф^1^2\n".encode("cp1251"))
    assert by_site(path, delimiter="^", encoding="cp1251") == {("Лшф", 2): (1, 0)}


def test_an_open_stream():
    assert by_site(io.StringIO(GERMAN)) == counts_of(CASES)


def test_the_sheet_that_holds_the_columns_is_read(tmp_path):
    path = workbook(tmp_path / "a.xlsx", notes=[["read me"]], data=[["Scores"], [], HEADER, *CASES, [None]])
    assert by_site(path) == counts_of(CASES)


def test_several_fitting_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", train=[HEADER, *CASES[:2]], test=[HEADER, *CASES[2:]])
    assert by_site(path, sheet="Test") == counts_of(CASES[2:])
    with pytest.raises(ArgumentError, match=r"'train', 'test'.*--sheet"):
        by_site(path)
    with pytest.raises(ArgumentError, match="Did you mean 'test'"):
        by_site(path, sheet="tests")


def test_a_spreadsheet_error_is_not_dropped(tmp_path):
    with pytest.raises(DataError, match="'score' holds '#DIV/0!'"):
        by_site(workbook(tmp_path / "a.xlsx", data=[HEADER, *CASES, ("7", 1, "#DIV/0!")]))


def test_a_glob_matches_columns_by_name(write, tmp_path, either_size):
    write(as_csv([HEADER, *CASES[:3]]), "days/1.csv")
    write(as_csv([row[::-1] for row in [["Site", "Label", "Score"], *CASES[3:]]], ";"), "days/2.csv")
    assert by_site(f"{tmp_path}/days/*.csv") == counts_of(CASES)
    write("site,score\n7,0.5\n", "days/3.csv")
    with pytest.raises(DataError, match=r"3\.csv has no column 'label'"):
        by_site(f"{tmp_path}/days/*.csv")


def test_a_real_name_is_not_a_glob(write):
    write(as_csv([HEADER, *CASES[:1]]), "a1.csv")
    assert by_site(str(write(CLEAN, "a[1].csv"))) == counts_of(CASES)


def test_parquet_files_keep_their_own_types_and_partitions(tmp_path):
    for site, row in (("a", "1 as label, 1 as score"), ("b", "0.4::double as score, 0 as label")):
        (tmp_path / f"site={site}").mkdir()
        duckdb.sql(f"select {row}").write_parquet(f"{tmp_path}/site={site}/0.parquet")
    expected = {("a", 1): (1, 0), ("b", 0.4): (0, 1)}
    assert by_site(f"{tmp_path}/*/*.parquet") == by_site(tmp_path) == expected


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_nothing_is_created_on_the_callers_connection(write, tmp_path, suffix):
    duckdb.read_csv(write(CLEAN)).write_parquet(f"{tmp_path}/scored.parquet")
    connection = duckdb.connect()
    assert by_site(tmp_path / f"scored.{suffix}", connection=connection) == counts_of(CASES)
    assert connection.sql("show all tables").fetchall() == []


def test_a_file_is_parsed_once_and_again_only_for_a_new_column(write):
    path = write("label,score,cost\n1,3,10\n0,2,1\n1,1,20\n")
    evaluation = evaluate_table(path, score="score", label="label")
    with pytest.raises(ArgumentError, match="no column"):
        evaluation.cost_curve(cost_fn="price", cost_fp=1).rows()
    assert evaluation.confusion_matrix(2, cost_fn="cost", cost_fp=1).rows()[0]["total_cost"] == 21
    path.unlink()
    assert evaluation.auc == 0.5
    assert 'from "scored"' in evaluation.roc_auc().sql


def test_calibrate_gives_every_column_in_the_files_order(write):
    path = write(CLEAN)
    fit = evaluate_table(path, score="score", label="label").fit_isotonic()
    result = evaluate_table(path, score="score").calibrate(fit)
    assert result.columns == [*HEADER, "calibrated"]
    assert [row[:3] for row in result.table.values] == CASES


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "is empty"),
        (CLEAN + "7,1,0,5\n", "a.csv", "line 10: the header has 3 cells, and this row 4"),
        (CLEAN + "7,1", "a.csv", "line 10: the header has 3 cells, and this row 2"),
        (CLEAN + '"7,1,0.5\n7,0,0.1\n', "a.csv", "a quote is out of place"),
        (CLEAN + "Total,1,4.035\n", "a.csv", "row of totals"),
        ("site,label,score,score\na,1,2,3\n", "a.csv", "2 columns 'score'"),
        (gzip.compress(CLEAN.encode())[:-12], "a.csv.gz", r"cannot read .*a\.csv\.gz"),
        (CLEAN.encode("utf-16-le"), "a.csv", "--encoding"),
        (json.dumps(OBJECTS)[:-30], "a.json", r"cannot read .*a\.json"),
        (CLEAN, "a.parquet", "not Parquet"),
        (b"PAR1 cut short", "a.parquet", r"cannot read .*a\.parquet"),
        (b"PK\3\4 cut short", "a.xlsx", "not a readable"),
    ],
    ids=range(12),
)
def test_a_damaged_file_is_refused_by_its_cause(write, either_size, content, name, message):
    with pytest.raises((DataError, ArgumentError), match=message):
        by_site(write(content, name))


def test_a_missing_file_suggests_its_neighbour(write, tmp_path):
    write(CLEAN)
    with pytest.raises(DataError, match=r"no file .*scord\.csv\. Did you mean 'scored\.csv'"):
        by_site(tmp_path / "scord.csv")
    with pytest.raises(DataError, match="no file matches"):
        by_site(f"{tmp_path}/*.tsv")
    with pytest.raises(DataError, match="If it is a table, pass its connection"):
        by_site("analytics.scored")


HEADLESS = "0.9,1\n0.8,1\n0.1,0\n0,1\n0.3,1\n0.6,0\n"


@pytest.mark.parametrize(
    ("content", "score", "label"),
    [
        (HEADLESS, "0", "1"),
        ("0,1\n" + HEADLESS, "0", "1"),
        (HEADLESS, "0.9", "1"),
        (HEADLESS, "p", "y"),
        ("0.9,yes\n0.1,no\n0.8,yes\n", "0.9", "yes"),
        ("ann,0.9,1\nbob,0,1\ncy,0.2,0\n", "0", "1"),
    ],
)
def test_a_case_is_never_taken_for_the_header(write, content, score, label):
    with pytest.raises(DataError, match="--no-header"):
        evaluate_table(write(content), score=score, label=label)


@pytest.mark.parametrize(
    "content",
    [HEADLESS, HEADLESS.replace(",", ";").replace(".", ","), HEADLESS.encode("utf-16"), HEADLESS.encode("utf-8-sig")],
)
def test_a_file_with_no_header(write, either_size, content):
    result = evaluate_table(write(content), score=0, label="1", header=False).roc_auc()
    assert result.table.values == [(4, 2, 0, 0.625)]


def test_a_sheet_with_no_header(tmp_path):
    path = workbook(tmp_path / "a.xlsx", data=CASES)
    assert counts_from(evaluate_table(path, group_by=0, label=1, score=2, header=False)) == counts_of(CASES)


@pytest.mark.parametrize(
    ("content", "options"),
    [("0,1\n0.9,1\n0.1,0\n", {"header": True}), (",0,1\n0,0.9,1\n1,0.1,0\n", {}), ("id,0,1\n7,0.9,1\n8,0.1,0\n", {})],
)
def test_a_header_of_numbers(write, content, options):
    assert evaluate_table(write(content), score="0", label="1", **options).roc_auc().table.values == [(1, 1, 0, 1)]


@pytest.mark.parametrize("delimiter", "\t|;")
def test_a_point_that_may_stand_between_thousands(write, delimiter):
    path = write(as_csv([("p", "y"), ("1.200", 1), ("950", 0), ("2.400", 1), ("80", 0)], delimiter))
    with pytest.raises(DataError, match="--decimal"):
        evaluate_table(path, score="p", label="y").roc_auc().rows()
    assert [evaluate_table(path, score="p", label="y", decimal=mark).auc for mark in ",."] == [1, 0]


def test_a_decimal_comma_does_not_move_a_sheets_own_numbers(tmp_path):
    path = workbook(tmp_path / "a.xlsx", data=[("p", "y"), (1.234, 0), ("2,5", 1)])
    assert evaluate_table(path, score="p", label="y", decimal=",").score_counts()["score"] == [2.5, 1.234]


BANDS = "band,p,sick,well\nhigh,3,8,1\nmid,2,3,4\nlow,1,1,9\n"
COUNTED = {"score": "p", "positives": "sick", "negatives": "well"}


@pytest.mark.parametrize(
    ("content", "arguments", "word"),
    [
        (BANDS + "Overall,0,12,14\n", COUNTED, "Overall"),
        (BANDS + "合计,,12,14\n,,,\n", COUNTED, "合计"),
        (BANDS + "All sites,,12,\n", COUNTED, "All sites"),
        ("band,p,y,n\nhigh,3,1,8\nlow,1,0,9\nOverall,2,1,17\n", {"score": "p", "label": "y", "count": "n"}, "Overall"),
        (BANDS + "nil,0,1,2\nYhteensä,2,1,16\n", {"score": "p", "label": "sick", "count": "well"}, "Yhteensä"),
        (CLEAN + "Gesamt,4,4.03501\n", {"score": "score", "label": "label"}, "Gesamt"),
        ("id,p,y\n" + "a,0.5,1\nb,0.25,0\n" * 150_000 + "Total,0.4,1\n", {"score": "p", "label": "y"}, "Total"),
    ],
    ids=range(7),
)
def test_a_row_of_totals(write, either_size, tmp_path, content, arguments, word):
    write(content[: content.index(word)], "days/2.csv")
    for source in (write(content, "days/1.csv"), f"{tmp_path}/days/*.csv"):
        with pytest.raises(DataError, match=rf"1\.csv ends in a row of totals \('{word}'\)"):
            evaluate_table(source, **arguments).roc_auc().rows()


def test_a_last_row_that_is_a_case(write):
    assert evaluate_table(write(BANDS + "none,0,12,5\n"), **COUNTED).roc_auc()["n_positive"] == 24
    path = write("id,p,y,w\nann,0.9,1,1\nbob,0.5,0,2\ncy,0.1,1,3\n")
    assert evaluate_table(path, score="p", label="y", weight="w").auc == 0.25


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (json.dumps(OBJECTS)[:-1] + ",", "a.json", "cut short"),
        (json.dumps(OBJECTS)[:-1] + ",\n", "no suffix", "cut short"),
        ((json.dumps(OBJECTS)[:-1] + ",").encode("utf-16"), "a.json", "cut short"),
        ("\n".join(map(json.dumps, OBJECTS))[:-3], "a.jsonl", "cannot read"),
        (CLEAN + '7,1,"0.', "a.csv", "a quote is out of place"),
        (CLEAN.encode("utf-16")[:-1], "a.csv", "not text in the encoding"),
        (bz2.compress(CLEAN.encode())[:-5], "a.csv.bz2", "cannot read"),
        ("% Weka\n\n@RELATION scored\n@attribute score numeric\n@data\n0.5\n", "a.arff", "is an ARFF file"),
        (json.dumps({"data": OBJECTS}), "a.json", "'data' holds nested JSON"),
        (json.dumps([{**row, "score": {"p": 0.5}} for row in OBJECTS]), "a.json", "It is nested JSON"),
    ],
    ids=range(10),
)
def test_a_file_that_is_cut_off_or_of_another_shape(write, either_size, content, name, message):
    with pytest.raises((DataError, ArgumentError), match=message):
        by_site(write(content, name))
