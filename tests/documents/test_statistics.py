"""Statistics, price lists and accounts in a PDF's own text: each number is whole, and in its own column."""

from itertools import groupby

import pytest
from printed import line, pdf_of, table, text

import lenet

TOP, PITCH, DIGIT_WIDTH = 60, 18, 5.56  # in points
TEAMS = ["Mainz", "Bochum", "Bremen", "Freiburg"]


def rows_in(content, **options):
    """Each cell's label or words, and ? for one that needs a person."""
    cells = lenet.read_table(pdf_of(content), threads=1, **options)
    return [
        ["?" if cell.needs_a_person else cell.label or cell.words or "" for cell in row]
        for _, row in groupby(cells, lambda cell: (cell.table, cell.row))
    ]


def flush_right(end, row, digits):
    return text(end - DIGIT_WIDTH * len(digits), TOP + PITCH * row, digits)


def test_a_long_name_that_nearly_touches_its_numbers_keeps_none_of_them():
    names = [*TEAMS[:2], "Borussia Dortmund", *TEAMS[2:]]
    rows = [[name, str(30 + row), str(11 + row), str(60 + row)] for row, name in enumerate(names)]
    content = ""
    for row, (name, *numbers) in enumerate(rows):
        content += text(30, TOP + PITCH * row, name)
        content += "".join(
            flush_right(end, row, own) for end, own in zip((129, 143, 200), numbers, strict=True)
        )
    assert rows_in(content) == rows


@pytest.mark.parametrize(("amount", "expected"), [("1 250.00", "1250.00"), ("-$ 45.20", "-45.20")])
def test_a_long_name_keeps_no_part_of_the_amount_after_it(amount, expected):
    content = ""
    for row, name in enumerate(TEAMS):
        content += text(30, TOP + PITCH * row, name) + text(130.2, TOP + PITCH * row, "310.25")
        content += flush_right(220, row, "14")
    start = 160.8 - {"1 250.00": 38.9, "-$ 45.20": 36.7}[amount]
    content += text(start - 87, TOP + 4 * PITCH, "Borussia Dortmund") + text(start, TOP + 4 * PITCH, amount)
    content += flush_right(220, 4, "14")
    assert rows_in(content)[-1] == ["Borussia Dortmund", expected, "14"]


def test_a_number_that_a_name_has_run_into_needs_a_person_if_it_fits_no_column():
    rows = [*zip(TEAMS, ["310", "422", "135", "918"], strict=True), ("Borussia Dortmund", "48125")]
    content = ""
    for row, (name, number) in enumerate(rows):
        content += text(30, TOP + PITCH * row, name) + text(117.5, TOP + PITCH * row, number)
        content += flush_right(220, row, "14")
    assert rows_in(content)[-1] == ["?", "", "14"]


def test_a_unit_in_another_font_stays_with_its_number():
    content = ""
    for row, name in enumerate(TEAMS):
        content += (
            text(30, TOP + PITCH * row, name) + flush_right(120, row, "14") + flush_right(200, row, "77")
        )
        content += text(202.8, TOP + PITCH * row, "million", font="Serif") + flush_right(290, row, "15")
    assert rows_in(content) == [[name, "14", "?", "15"] for name in TEAMS]


def test_quantities_that_nearly_touch_their_names_get_a_column():
    rows = [["2", "Chair", "149"], ["12", "Notebook", "3"], ["1", "Desk", "620"], ["100", "Envelope", "12"]]
    content = ""
    for row, (quantity, name, price) in enumerate(rows):
        content += flush_right(50, row, quantity) + text(53, TOP + PITCH * row, name)
        content += flush_right(200, row, price) + flush_right(250, row, price)
    assert rows_in(content) == [[*row, row[-1]] for row in rows]


def test_an_accounts_outer_column_is_part_of_its_table():
    rows = [["Sales", "", "842"], ["Stock", "41", ""], ["Purchases", "397", ""], ["Carriage", "12", ""]]
    rows += [["Costs", "", "450"], ["Margin", "", "392"], ["Rent", "60", ""], ["Wages", "184", ""]]
    rows += [["Profit", "", "148"]]
    content = ""
    for row, (name, inner, outer) in enumerate(rows):
        content += text(30, TOP + PITCH * row, name) + flush_right(200 if inner else 300, row, inner or outer)
    assert rows_in(content) == rows


def test_the_names_of_every_second_row_are_kept():
    rows = [[TEAMS[row // 2] * (row % 2 == 0), str(11 + row), str(51 + row)] for row in range(8)]
    content = ""
    for row, (name, first, second) in enumerate(rows):
        content += (
            text(30, TOP + PITCH * row, name) + flush_right(150, row, first) + flush_right(200, row, second)
        )
    assert rows_in(content) == rows


def test_the_names_beside_a_frame_are_kept():
    rows = [[name, str(11 + row), str(51 + row)] for row, name in enumerate(TEAMS)]
    content = "".join(line(x, TOP - 13, x, TOP + 59) for x in (80, 120, 160))
    content += "".join(line(80, y, 160, y) for y in range(TOP - 13, TOP + 60, PITCH))
    for row, (name, first, second) in enumerate(rows):
        content += (
            text(30, TOP + PITCH * row, name) + flush_right(110, row, first) + flush_right(150, row, second)
        )
    assert rows_in(content) == rows


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("3.529 759", "?"),
        ("2\N{SUPERSCRIPT THREE}", "?"),
        ("7\N{SUPERSCRIPT THREE}", "7"),
        ("6424\N{DAGGER}", "6424"),
        (". . . . . .12", "?"),
        (". . . . . .28.50", "28.50"),
        ("...... .12", "0.12"),
    ],
)
def test_a_number_is_read_whole_or_rejected(written, expected):
    rows = rows_in(
        table([[written, "14"], [written, "15"], [written, "16"]], is_ruled=False), decimal_mark="point"
    )
    assert [row[1:] for row in rows[1:]] == [[expected, "14"], [expected, "15"], [expected, "16"]]
