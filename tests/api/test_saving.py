"""Results saved as Markdown, LaTeX and workbooks, and read back by other programs."""

import datetime
import html
import pickle
import re
import shutil
import subprocess

import duckdb
import openpyxl
import pytest
from markdown_it import MarkdownIt
from openpyxl.utils.escape import unescape

import sqlroc
from sqlroc import evaluate_table

TEXTS = sorted(
    [
        *("a|b", "*x*", "_x_ a_b", "`c`", "[l](u)", "<b>&amp;", "a\\|", "~~s~~", "$5 & 10% #1 {x} ^~", "\\input{x}"),
        *("=1+1", "@SUM(A1)", "#N/A", "007", "1e5", "a--b", "TNF-\N{GREEK SMALL LETTER ALPHA}", "Zürich", "_x0041_"),
    ]
)


def by_group(groups):
    return evaluate_table(score=[1, 0] * len(groups), label=[1, 0] * len(groups), group_by={"=g|": twice(groups)})


def twice(items):
    return [item for item in items for _ in range(2)]


def sheet_of(path, title):
    return [list(row) for row in openpyxl.load_workbook(path)[title].iter_rows()]


def test_markdown_keeps_text_as_text(tmp_path):
    path = by_group(TEXTS).roc_auc().save(tmp_path / "a.md")
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(path.read_text("utf-8"))
    first_cells = re.findall(r"<tr>\n<t[dh][^>]*>([^<]*)</t[dh]>", page)
    assert list(map(html.unescape, first_cells)) == ["=g|", *TEXTS]
    assert page.count("<td") == 5 * len(TEXTS)


def test_latex_has_no_command_of_the_datas():
    latex = by_group(TEXTS).roc_auc().to_latex()
    assert "\\input" not in latex
    assert r"\$5 \& 10\% \#1 \{x\}" in latex
    assert {len(re.findall(r"(?<!\\)&", line)) for line in latex.splitlines() if line.endswith("\\\\")} == {4}
    assert latex.isascii()


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX and Poppler")
def test_latex_compiles(tmp_path):
    by_group(TEXTS).roc_auc().save(tmp_path / "short.tex")
    by_group(TEXTS).diagnostic_table().save(tmp_path / "study.tex")
    evaluate_table(score=range(100), label=[0, 1] * 50).score_counts().save(tmp_path / "long.tex")
    inputs = "\n\n".join(rf"\input{{{name}}}" for name in ("short", "study", "long"))
    preamble = r"\documentclass{article}\usepackage{graphicx,longtable}"
    (tmp_path / "paper.tex").write_text(rf"{preamble}\begin{{document}}{inputs}\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
    text = subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], cwd=tmp_path, encoding="utf-8")
    for shown in ("a|b", "*x*", "[l](u)", "<b>&amp;", "\\input{x}", "a--b", "99", "Youden"):
        assert shown in text


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    texts = sorted([*TEXTS, "a\x1bb"])
    header, *rows = sheet_of(by_group(texts).roc_auc().save(tmp_path / "a.xlsx"), "roc_auc")
    assert [(unescape(row[0].value), row[0].data_type) for row in [header, *rows]] == [
        (t, "s") for t in ["=g|", *texts]
    ]
    assert [cell.value for cell in rows[0][1:]] == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("sql", "held"),
    [
        ("'inf'::double", "inf"),
        ("12345678901234567", "12345678901234567"),
        ("0.25", 0.25),
        ("0.12345678901234567891", "0.12345678901234567891"),
        ("date '2026-03-01'", datetime.datetime(2026, 3, 1)),
        ("timestamptz '2026-03-01 09:00:00+00'", "2026-03-01 09:00:00+00:00"),
        ("[1, 2]", "[1, 2]"),
        ("true", True),
    ],
)
def test_what_a_workbook_cannot_hold_becomes_text(tmp_path, sql, held):
    connection = duckdb.connect().execute("set timezone = 'UTC'")
    source = sqlroc.expr(f"select 1 as p, 1 as y, {sql} as g")
    result = evaluate_table(source, connection=connection, score="p", label="y", group_by="g").roc_auc()
    assert sheet_of(result.save(tmp_path / "a.xlsx"), "roc_auc")[1][0].value == held


def test_a_studys_workbook_has_the_table_its_methods_and_its_numbers(tmp_path):
    table = sqlroc.two_by_two(tp=9, fp=2, fn=1, tn=8)
    laid_out = [[cell.value for cell in row] for row in sheet_of(table.save(tmp_path / "a.xlsx"), "Table")]
    assert (laid_out[1][:2], laid_out[-1][0]) == (["Sensitivity, %", "90.0"], table.methods)
    assert [cell.value for cell in sheet_of(tmp_path / "a.xlsx", "Numbers")[1][:5]] == [9, 2, 1, 8, 0.9]


def test_a_saved_result_keeps_the_rows_that_were_saved(tmp_path):
    result = evaluate_table(sqlroc.expr("select random() as p, 1 as y"), score="p", label="y").score_counts()
    saved = result.save(tmp_path / "a.csv").read_text()
    assert float(saved.splitlines()[1].split(",")[0]) == result["score"]


def test_an_input_is_never_replaced(tmp_path):
    path = tmp_path / "lab.csv"
    path.write_text("p,y\n1,1\n0,0\n")
    ev = evaluate_table(path, score="p", label="y")
    for table in (ev.roc_auc(), pickle.loads(pickle.dumps(ev.roc_auc())), ev.diagnostic_table()):
        with pytest.raises(sqlroc.ArgumentError, match="is the input"):
            table.save(path)
    with pytest.raises(sqlroc.ArgumentError, match=r"End it in one of .*\.xlsx"):
        ev.roc_auc().save(tmp_path / "a.docx")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"lab.csv": "p,y\n1,1\n0,0\n"}
