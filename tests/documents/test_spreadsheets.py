"""A table's template, its words, and the workbook."""

import csv
import re
import shlex
import subprocess

import openpyxl
import pytest
from helpers import ROOT, needs, run_lenet, saved
from paper import TEMPLATE, bound, filled_form, table_page, template_in

import lenet
from lenet.documents.tables.reader import TableReader
from lenet.documents.workbook import workbook_of

RAIN = [
    ["Year", "Rain", "Total"],
    ["1941", "4.72", "4.72"],
    ["2042", "6.12", "6.72"],
    ["Sum", "10.84", "11.44"],
]
GUIDE = (ROOT / "docs" / "guides" / "tables.md").read_text()
SHEET = """header_rows = 1
total_row = true
sums = ["total = rain"]
[columns.year]
range = [1900, 1999]
summed = false
[columns.rain]
range = [0, 9]
[columns.total]
decimals = 2
"""


def reader_with(text, folder):
    (folder / "sheet.toml").write_text(text)
    return TableReader(template=folder / "sheet.toml", words=False)


def test_a_template_holds_for_the_body_and_its_sums_for_the_totals(tmp_path):
    cells = reader_with(SHEET, tmp_path).read(table_page(RAIN))
    assert [cell.label or cell.reject for cell in cells[3:]] == [
        *("1941", "4.72", "4.72"), *("no-match", "6.12", "sum-differs"), *("text", "10.84", "sum-differs"),
    ]  # fmt: skip
    assert (cells[8].best, cells[8].note, cells[0].words) == ("6.72", "rain comes to 6.12", None)


def test_a_table_with_other_columns_is_not_this_form(tmp_path):
    cells = reader_with(SHEET + "[columns.more]", tmp_path).read(table_page(RAIN))
    assert {(cell.label, cell.reject) for cell in cells} == {(None, "not-this-form")}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("total = rain", "total = snow", "sums: .* 'snow' is no name"),
        ("decimals = 2", "repeat = 2", "'total' is repeated"),
        ("decimals = 2", "repeat = 1000", "from 1 to 1,000 columns"),
        ("[0, 9]", "[9, 0]", "column 'rain': range: it is empty"),
        ("summed", "sum", "column 'year': it contains unknown key `sum`"),
        ("columns.", "fields.", "it is for `lenet form`"),
    ],
)
def test_a_bad_template_is_refused_before_any_page(old, new, cause, tmp_path):
    with pytest.raises(lenet.UsageError, match=cause):
        reader_with(SHEET.replace(old, new), tmp_path)


def test_a_number_beside_a_word_needs_a_person_unless_words_are_ignored():
    page = table_page([["472", "3058", "96"], ["72 kg", "35", "47"]])
    cell = lenet.read_table(page)[3]
    assert (cell.label, cell.best, cell.reject, cell.words) == (None, "72", "with-text", "72 kg")
    assert lenet.read_table(page, ignore_words=True)[3].label == "72"


def test_every_word_and_number_of_a_statement_is_in_the_workbook(data_set, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(
        workbook_of(lenet.read_table(data_set("hard-pages") / "table-statement.png"))[0]
    )
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)
    assert rows[:2] == [("Details", "Out", "In", "Balance"), ("Standing order", 8317.3, None, 271.7)]
    assert (len(rows), "?" in {cell for row in rows for cell in row}) == (9, False)


def test_the_guide_from_a_pdf_of_tables_to_a_tidy_csv_and_a_workbook(tmp_path):
    (tmp_path / "rain.pdf").write_bytes(bound([table_page(RAIN)]))
    (tmp_path / "sheet.toml").write_text(
        re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1].replace("repeat = 12", "")
    )
    on_rain = GUIDE.replace("examples/statement.pdf", "rain.pdf --template sheet.toml")
    commands = re.findall("(?m)^lenet (table.*)", on_rain)
    long, book = (
        run_lenet(*command.split(" > ")[0].split(), cwd=tmp_path)
        for command in commands
        if "--long" in command or "rain.xlsx" in command
    )
    rows = list(csv.DictReader(long.stdout.splitlines()))
    assert (long.returncode, len(rows), rows[0]["words"], rows[0]["label"]) == (3, 12, "Year", "")
    assert list(rows[4].values())[:7] == ["rain.pdf", "1", "1", "2", "2", "4.72", "4.72"]

    counts, advice = book.stderr.splitlines()
    assert counts == "lenet: rain.xlsx: 5 accepted, 3 to check, 0 not read"
    assert shlex.split(advice.split(": ")[2]) == shlex.split(
        "lenet table --json rain.pdf --template sheet.toml > rain.jsonl; "
        "lenet review rain.jsonl -o rain-checked"
    )
    sheet, summary = openpyxl.load_workbook(tmp_path / "rain.xlsx")
    assert (sheet["A1"].value, sheet.freeze_panes, sheet.oddHeader.left.text) == (
        "Year",
        "A2",
        "rain.pdf, page 1",
    )
    assert (sheet["C3"].value, sheet["C3"].fill.fgColor.rgb) == ("?", "FFFFE8A3")
    assert re.match(r"Best guess: 6\.72\nThis total does not match", sheet["C3"].comment.text)
    assert [row[:2] for row in summary.values][:2] == [("accepted", 5), ("to check", 3)]
    assert ("1 rain p1", "A3", "rain.pdf", 1, "2042?") in [row[:5] for row in summary.values]


def test_words_and_names_stay_text(tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\n204637,=Ada\x1b\n")
    template = template_in(tmp_path, TEMPLATE.replace("pattern =", 'one_of = "roster.csv"\npattern ='))
    arguments = "form", saved(filled_form(), tmp_path / "a.png"), "--template", template
    header, row = run_lenet(*arguments, "--csv").stdout.splitlines()
    assert (header.split(",")[-2:], row.split(",")[-2]) == (["name", "problem"], r"'=Ada\x1b")
    cell = lenet.Cell("a", "", reject="text", table=0, row=0, column=0, words="=SUM(A2)")
    (tmp_path / "a.xlsx").write_bytes(workbook_of([cell])[0])
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["A1"].data_type == "s"
    assert next(lenet.Cell.rows([cell])) == ["=SUM(A2)"]


AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true"


def test_libreoffice_opens_the_workbook_with_the_right_values(tmp_path):
    needs("soffice")
    (tmp_path / "a.xlsx").write_bytes(workbook_of(lenet.read_table(table_page(), range=(-50, 999)))[0])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", AS_SHOWN, "a.xlsx"], cwd=tmp_path, check=True
    )
    assert (tmp_path / "a.csv").read_text().split() == [
        "Item,Mass,Count",
        "472,12.50,007",
        "?,,-34",
        "96,0.75,5",
    ]
