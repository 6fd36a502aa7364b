"""Statements as spreadsheets and browsers print them: no sign is dropped, and no amount hides in words."""

import pytest
from printed import HEIGHT, body_of, line, pdf_of, place_of, table, text

import lenet

NAMES = ["Revenue", "Materials", "Rent", "Interest"]
AMOUNTS = [["272.72", "423.59"], ["370.25", "905.95"], ["554.42", "698.64"], ["569.03", "279.48"]]
NEGATIVE = {(0, 0), (1, 1), (2, 0), (2, 1)}
ENDS, TOP, PITCH = (220, 320), 60, 18  # in points
NUMBER_WIDTH = 30.6


def cells_of(content, **options):
    return lenet.read_table(pdf_of(content), threads=1, **options)


def statement(marks_for, is_ruled=False):
    """The amounts, flush right. `marks_for` tells, by whether one is negative, what stands how far off."""
    content = text(30, TOP, "Item") + text(192, TOP, "North") + text(292, TOP, "South")
    for row, (name, amounts) in enumerate(zip(NAMES, AMOUNTS, strict=True)):
        y = TOP + PITCH * (row + 1)
        content += text(30, y, name)
        for column, (amount, end) in enumerate(zip(amounts, ENDS, strict=True)):
            content += text(end - NUMBER_WIDTH, y, amount)
            for offset, marks in marks_for((row, column) in NEGATIVE).items():
                content += text(end + offset, y, marks)
    if is_ruled:
        content += "".join(line(x, TOP - 13, x, TOP + 77) for x in (25, 123, 223, 323))
        content += "".join(line(25, y, 323, y) for y in range(TOP - 13, TOP + 78, PITCH))
    return content


def outcomes(cells):
    """For each amount, its true value and its label, which is None if a person has to check it."""
    pairs = []
    for row, amounts in enumerate(AMOUNTS):
        for column, amount in enumerate(amounts):
            (cell,) = [
                cell
                for cell in cells
                if cell.row == row + 1
                and cell.box
                and 0 < ENDS[column] - cell.box[2] * 0.36 + 15 < 30
                and (cell.label or cell.needs_a_person)
            ]
            pairs.append(("-" * ((row, column) in NEGATIVE) + amount, cell.label))
    return pairs


@pytest.mark.parametrize("is_ruled", [True, False], ids=["ruled", "unruled"])
@pytest.mark.parametrize(("plus", "minus"), [("£", "-£"), ("€", "€ -"), ("$", "-$")], ids=str)
def test_the_accounting_format_keeps_its_minus(plus, minus, is_ruled):
    content = statement(lambda is_negative: {-94: minus if is_negative else plus}, is_ruled)
    assert all(label == truth for truth, label in outcomes(cells_of(content)))


@pytest.mark.parametrize(
    "marks_for",
    [
        lambda is_negative: {-94: "-R$" if is_negative else "R$"},
        lambda is_negative: {-94: "-USD" if is_negative else "USD"},
        lambda is_negative: {9: "-"} if is_negative else {},
        lambda is_negative: {9: "-" if is_negative else "+"},
        lambda is_negative: {-90: "(", 3: ")"} if is_negative else {},
    ],
    ids=["before a code", "before three letters", "after", "a column of signs", "far brackets"],
)
def test_a_sign_that_stands_apart_is_never_dropped_or_given_to_the_next_number(marks_for):
    pairs = outcomes(cells_of(statement(marks_for)))
    assert [(truth, label) for truth, label in pairs if label not in (truth, None)] == []


def test_a_browsers_space_between_single_glyphs_keeps_a_suffix_with_its_number():
    content = table([[amount, ""] for amount, _ in AMOUNTS], is_ruled=False)
    x = 238
    for character, width in zip("980.15 m", [5.56] * 3 + [2.78, 5.56, 5.56, 2.78, 8.33], strict=True):
        content += text(x, 97, character)
        x += width
    cells = cells_of(content)
    assert [cell.words for cell in cells if cell.reject == "with-text"] == ["980.15 m"]


@pytest.mark.parametrize(("whole", "width", "raised"), [("980,", 19.5, "15"), ("1.51", 19.5, "9")], ids=str)
def test_raised_decimals_are_no_footnote(whole, width, raised):
    content = table([[amount, ""] for amount, _ in AMOUNTS])
    content += text(238, 97, whole) + text(238 + width, 94, raised, size=6)
    assert body_of(cells_of(content))[0][1] == "no-match"


def test_a_footnote_that_is_barely_raised_is_no_digit():
    content = table([[amount, ""] for amount, _ in AMOUNTS])
    content += text(238, 97, "149.4") + text(263.1, 95.7, "4", size=9)
    assert body_of(cells_of(content))[0][1] == "149.4"


def test_type_that_is_sheared_into_an_italic_stays_whole():
    content = table([[amount, ""] for amount, _ in AMOUNTS])
    content += f"BT /Sans 10 Tf 1 0 0.25 1 238 {HEIGHT - 97} Tm (3.79) Tj ET"
    (cell,) = [cell for cell in cells_of(content) if (cell.row, cell.column) == (1, 2)]
    assert (cell.label, cell.read_from) == ("3.79", "text")


def test_an_amount_that_a_long_name_runs_into_goes_into_its_column():
    rows = [("Rent", "1,200.00"), ("Fees", "12.50"), ("Salary", "2,310.75")]
    rows += [("CARD PAYMENT TO ACME TOOLS LTD", "134,567.89"), ("Water", "48.20")]
    rows += [("Power", "91.35"), ("Refund", "7.80")]
    content = ""
    for row, (name, amount) in enumerate(rows):
        y = TOP + 13 * row
        if len(name) + len(amount) == 40:
            content += text(30, y, f"{name} {amount}", font="Mono")
        else:
            content += text(30, y, name, font="Mono") + text(276 - 6 * len(amount), y, amount, font="Mono")
    labels = [cell.label for cell in cells_of(content) if cell.column == 1]
    assert labels == [amount.replace(",", "") for _, amount in rows]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Balance due (including VAT at 20%): £4,312.60"], 1),
        (
            [
                "Over the year the firm raised its prices by $4.50",
                "and it sold as many units as it did before",
            ],
            0,
        ),
        (["More control by the large retailers (Tables 6.10 - 6.12)"], 0),
    ],
    ids=["a total", "a paragraph", "a heading"],
)
def test_a_long_line_that_ends_in_money_is_outside_unless_it_is_prose(lines, expected):
    content = table(AMOUNTS) + "".join(text(30, 240 + 12 * row, words) for row, words in enumerate(lines))
    assert sum(cell.reject == "outside" for cell in cells_of(content)) == expected


def test_a_short_amount_with_letters_needs_a_person_among_numbers():
    rows = [["272.72", "12.5bn"], ["5bn", "7bn"], ["USD5", "3.25bn"], ["569.03", "4.75bn"]]
    assert [row[0] for row in body_of(cells_of(table(rows)))] == [
        "272.72",
        "with-text",
        "with-text",
        "569.03",
    ]
    assert {row[1] for row in body_of(cells_of(table(rows)))} == {"with-text"}


@pytest.mark.parametrize(
    "names",
    [["01 Mar", "Mar 4", "06 Mar 24", "01.03."], ["4000 Sales", "4100 Fees", "Cheque 000412", "401(k) plan"]],
    ids=["dates", "accounts"],
)
def test_common_headers_and_row_names_need_no_person(names):
    cells = cells_of(table(AMOUNTS, header=["Item", "Q2", "2023/24"], names=names))
    assert not any(cell.needs_a_person for cell in cells)
    assert [cell.words for cell in cells if cell.reject] == ["Item", "Q2", "2023/24", *names]


def test_standard_errors_under_dollars_are_not_negative():
    rows = [["$711.49", "$786.77"], ["(10.19)", "(70.64)"], ["$273.14", "$494.12"], ["(63.55)", "(16.02)"]]
    assert body_of(cells_of(table(rows, names=["Earnings", "", "Rent", ""])))[1] == ["ambiguous"] * 2


def test_the_language_alone_makes_no_fraction_of_thousands_among_whole_numbers():
    rows = [["290.400", "275.100"], ["850", "912"], ["12.750", "11.300"], ["1.250", "980"]]
    assert body_of(cells_of(table(rows)))[0] == ["ambiguous"] * 2


def test_a_list_of_notes_is_no_fraction_and_no_sign_of_the_decimal_mark():
    rows = [["4", "28,408"], ["5,6", "12,750"], ["7", "3,120"], ["12,13", "9,045"]]
    expected = [["4", "28408"], ["ambiguous", "12750"], ["7", "3120"], ["ambiguous", "9045"]]
    assert body_of(cells_of(table(rows, header=["Item", "Note", "Sum"]))) == expected


def test_small_decimals_that_look_like_notes_keep_the_language_from_deciding_alone():
    rows = [["1,5", "1,250"], ["2", "2,375"], ["2,5", "3,125"], ["3,5", "4,750"]]
    assert {weight for _, weight in body_of(cells_of(table(rows)))} == {"ambiguous"}


@pytest.mark.parametrize("ending", ["  -", "  CR"])
def test_a_closing_sign_after_two_spaces_is_not_lost_beside_a_column_of_credits(ending):
    rows = [["12.80" + ending, ""], ["", "45.10"], ["17.25" + ending, ""], ["", "88.00"], ["", "9.50"]]
    cells = cells_of(table(rows, is_ruled=False))
    assert [cell.label for cell in cells if cell.label] == ["45.10", "88.00", "9.50"]


def test_raised_cents_after_thousands_are_no_footnote():
    x, y = place_of(1, 1)
    content = table([["$1,299", "14"], ["$45.50", "15"]]) + text(x + 30.6, y - 3.5, "99", size=6)
    assert body_of(cells_of(content))[0] == ["no-match", "14"]
