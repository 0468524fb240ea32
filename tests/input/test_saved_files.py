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
