"""A page's notation, and the numbers and words that are no cell's number."""

import openpyxl
import pytest
from helpers import ROOT, run_lenet
from PIL import Image
from printed import body_of, pdf_of, picture_of, table, text

import lenet
from lenet.documents.brackets import brackets_shown
from lenet.documents.language import decimal_mark_for
from lenet.documents.notation import decimal_mark_shown
from lenet.documents.words import words_in
from lenet.documents.writing.pieces import Piece

ENGLISH = "Net sales, cost of sales and other income for the year"
GERMAN = {
    "header": ["Posten", "Einnahmen", "Ausgaben"],
    "names": ["Löhne und Gehälter", "Sonstige Erträge", "Vorräte"],
}
NO_WORDS = {"header": ["", "A", "B"], "names": ["a", "b", "c"]}


@pytest.mark.parametrize(
    ("columns", "words", "mark"),
    [
        ([["68.351"], ["3.677.472"]], "", "comma"),
        ([["28,408"], ["1,234.50"]], "", "point"),
        ([["28,408"], ["12,34,567"]], "", "point"),
        ([["28,408"], ["$0.31"]], "", "point"),
        ([["28,408", "12.5"]], "", "point"),
        ([["28,408", "4,5"]], "", "comma"),
        ([["28,408"]], ENGLISH, "point"),
        ([["1,759"], ["1.1", "12.03"]], "Gewicht der Schrauben und Muttern", "comma"),
        ([["1,759"], ["1.1", "12.03"]], "", "unknown"),
        ([["1,759", "250"]], "", "unknown"),
        ([["28,408"], ["1,234.50", "3.677.472"]], "", "unknown"),
        ([["68.351"], ["3.677.472"]], ENGLISH, "unknown"),
        ([["68.351"], ["3.677.472"] * 4], ENGLISH, "comma"),
        ([["28,408"], ["1,234.50"] * 9, ["3.677.472"]], "", "unknown"),
        ([["68.351"], ["4,5"] * 9, ["1,234.50"]], "", "unknown"),
        ([["28,408"], ["1,234.50"] * 9, ["4,5"]], "", "point"),
        ([["2,125"], ["21'726"] * 5], "", "comma"),
        ([["1.124"], ["21'726"] * 5], "", "point"),
    ],
    ids=str,
)
def test_the_decimal_mark_that_a_page_shows(columns, words, mark):
    assert decimal_mark_shown(columns, [], lambda: words) == mark


@pytest.mark.parametrize(
    ("words", "mark"),
    [
        ("Ventes de produits, charges du personnel et impôts", "comma"),
        ("Ingresos totales y gastos de la empresa durante el año", None),
        ("Total", None),
        ("Austria Belgium Bulgaria Cyprus Denmark", None),
    ],
)
def test_the_decimal_mark_of_a_language(words, mark):
    assert decimal_mark_for(words) == mark


@pytest.mark.parametrize(
    ("cells", "meaning"),
    [
        (["$ 1,200", "(436)"], "minus"),
        (["0.357", "(0.045)"], "unknown"),
        (["$ 1,200", "-17", "(436)"], "unknown"),
        (["(1)", "(2)", "$ 1,200", "(436)"], "unknown"),
        (["Sales in $", "1,200", "(436)"], "unknown"),
    ],
    ids=str,
)
def test_what_brackets_mean_in_a_table(cells, meaning):
    assert brackets_shown({(0, column): cell for column, cell in enumerate(cells)}) == meaning


@pytest.mark.parametrize(
    ("rows", "meaning"),
    [
        ("Sales; $900 / Costs; (200) / Rent; (100) / Tax; (50) / Profit; $550", "minus"),
        ("; 2023 / Sales; $900; (2.5) / Costs; (200); (1.5) / Rent; (100); (4.0) / Tax; 50; 1.0", "minus"),
        ("Fees; $9; $(3) / Rent; 12; (1) / Tax; 15; (2)", "minus"),
        ("Acme; (3); $495 / Cobalt; (7); $262 / Dynamo; (4); $661", "unknown"),
        ("Earnings; $5,976 / Standard error; (402) / Hours; 1,210", "unknown"),
        ("Women, n (%); 215; (53.3) / Cost; ; $4,120", "unknown"),
    ],
    ids=["expenses", "changes", "deficits", "ranks", "errors", "shares"],
)
def test_brackets_among_dollars_are_no_minus_where_the_table_shows_otherwise(rows, meaning):
    lines = [row.split(";") for row in rows.split("/")]
    cells = {(row, column): cell for row, line in enumerate(lines) for column, cell in enumerate(line)}
    assert brackets_shown(cells) == meaning


@pytest.mark.parametrize(
    ("prose", "mark"),
    [
        ("as shown in [1,2], [3,4], [5,6] and [9,10]", "point"),
        ("F(1,24) = 9, F(2,24) = 3, F(1,12) = 8 and F(3,12) = 5", "point"),
        ("pages 14,15, and notes 3,4 and 5,6 and 7,8", "unknown"),
        ("at 12,5 and 9,3 and 7,1 and 8,2", "comma"),
    ],
)
def test_citations_in_english_prose_make_no_decimal_comma(prose, mark):
    assert decimal_mark_shown([["781,993", "8,209"]], [prose], lambda: ENGLISH) == mark


@pytest.mark.parametrize("drawn", [pdf_of, picture_of])
def test_a_german_table_parts_thousands_with_a_point(drawn):
    rows = [["€ 4.380", "1,759"], ["€ 23.301", "7,422"], ["€ 64.414", "2,836"]]
    expected = [["4380", "1.759"], ["23301", "7.422"], ["64414", "2.836"]]
    assert body_of(lenet.read_table(drawn(table(rows, **GERMAN)), words=False)) == expected


@pytest.mark.parametrize("drawn", [pdf_of, picture_of])
def test_an_english_statement_has_thousands_and_negative_brackets(drawn):
    rows = [["$ 28,408", "$ 39,768"], ["(436)", "54,856"], ["2,902", "(97,967)"]]
    expected = [["28408", "39768"], ["-436", "54856"], ["2902", "-97967"]]
    assert body_of(lenet.read_table(drawn(table(rows)), words=False)) == expected


def test_the_guides_statement_is_read_whole():
    cells = lenet.read_table(ROOT / "examples" / "statement.pdf")
    assert body_of(cells)[:2] == [["128408", "116444"], ["-67791", "-66499"]]
    assert not any(cell.needs_a_person for cell in cells)


def test_what_the_page_does_not_settle_waits_for_a_flag(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf_of(table([["28,408", "(45)"], ["68.351", "12"]], **NO_WORDS)))
    waiting = [cell for cell in lenet.read_table(tmp_path / "a.pdf") if cell.reject == "ambiguous"]
    assert [(cell.best, cell.others, cell.note.split()[-1]) for cell in waiting] == [
        ("28.408", ("28408",), "--decimal-mark"),
        ("-45", ("45",), "--brackets"),
        ("68.351", ("68351",), "--decimal-mark"),
    ]
    done = run_lenet("table", "a.pdf", "--csv", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (3, "lenet: 3 items wait for --decimal-mark or --brackets\n")
    done = run_lenet(
        "table", "a.pdf", "--csv", "--decimal-mark", "comma", "--brackets", "ignore", cwd=tmp_path
    )
    assert (done.returncode, done.stdout.splitlines()[1:]) == (0, ["a,28.408,45", "b,68351,12"])


def test_a_column_of_a_template_may_have_its_own_notation(tmp_path):
    (tmp_path / "a.toml").write_text(
        'header_rows = 1\ndecimal_mark = "comma"\n'
        '[columns.name]\n[columns.a]\n[columns.b]\ndecimal_mark = "point"\n'
    )
    cells = lenet.read_table(pdf_of(table([["1,759", "1,759"]] * 2)), template=tmp_path / "a.toml")
    assert body_of(cells) == [["1.759", "1759"]] * 2


@pytest.mark.parametrize("options", [{"decimal_mark": "dot"}, {"brackets": "plus"}], ids=str)
def test_an_unknown_notation_is_wrong_usage(options):
    with pytest.raises(lenet.UsageError, match="give"):
        lenet.Reader(**options)


def test_an_exponent_is_a_number_in_a_workbook(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf_of(table([["1.79E+00", "-6.77E-01"], ["8.84E+03", "5"]])))
    assert run_lenet("table", "a.pdf", "-o", "a.xlsx", cwd=tmp_path).returncode == 0
    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").worksheets[0].values)
    assert [row[1:3] for row in rows[1:]] == [(1.79, -0.677), (8840, 5)]


def test_a_dash_a_date_a_time_and_a_range_are_text():
    written = ["—", "31.12.2023", "10:45", "12-15", "Apr 1, 2023"]
    cells = lenet.read_table(pdf_of(table([["472", each] for each in written])))
    assert [(cell.reject, cell.words) for cell in cells[5::3]] == [("text", each) for each in written]


def test_what_only_looks_like_a_date_or_a_range_needs_a_person():
    cells = lenet.read_table(pdf_of(table([["472", each] for each in ("25-5", "7/8", "45.13.2023", "19 l")])))
    assert [row[1] for row in body_of(cells)] == ["no-match", "no-match", "no-match", "with-text"]


def test_a_small_number_in_a_header_or_a_name_is_text():
    cells = lenet.read_table(
        pdf_of(table([["472", "58"]] * 3, ["Item", "Level 1", "Level 2"], ["Cash", "Loans", "Under 5 years"]))
    )
    assert [cell.words for cell in cells if cell.needs_a_person] == []


@pytest.mark.parametrize("drawn", [pdf_of, picture_of])
def test_a_number_that_stands_alone_is_outside_and_prose_is_not(drawn):
    content = (
        text(30, 30, "The 25 stores that were open in the year sold 4,310 items between them")
        + table([["472", "58"], ["3058", "263"]])
        + text(200, 215, "Total due 4,812.60")
        + text(350, 245, "96")
        + text(205, 290, "7")
    )
    cells = lenet.read_table(drawn(content), words=False)
    assert [cell.best for cell in cells if cell.reject == "outside"] == ["4812.60", "96"]


def test_a_number_after_a_name_is_no_headings_number():
    far_row = text(30, 240, "Other") + text(250, 240, "83") + text(275, 240, "n/a")
    cells = lenet.read_table(
        pdf_of(table([["472", "58"]] * 2) + text(30, 200, "3.1") + text(60, 200, "Notes") + far_row)
    )
    assert [cell.best for cell in cells if cell.needs_a_person] == ["83"]


def test_digits_eight_pixels_high_are_read():
    rows = [["30151", "16948"], ["374", "6663"], ["24743", "41893"], ["89100", "46482"]]
    cells = lenet.read_table(picture_of(table(rows), dots_per_inch=80), words=False)
    assert [cell.best for cell in cells if cell.row and cell.column] == [each for row in rows for each in row]


def test_a_table_of_sixes_eights_and_nines_is_turned_by_its_words():
    rows = [["86", "88"], ["69", "96"], ["68", "98"]]
    assert body_of(lenet.read_table(picture_of(table(rows)).rotate(180), words=False)) == rows


def test_a_long_low_line_does_not_crash_the_reader_of_words():
    page = Image.new("L", (2400, 40), 255)
    note = picture_of(text(0, 50, "a long note in very small print " * 5, 5)).crop((0, 120, 1000, 150))
    page.paste(note, (0, 5))
    assert "small print" in words_in(page, [Piece(0, 2400, 20, 8, odds=5)])
