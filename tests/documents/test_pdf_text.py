"""A PDF's own text is exact where a viewer shows that very text, and is never trusted elsewhere."""

import numpy as np
import pytest
from helpers import handwritten_number
from pikepdf import Array, Dictionary, Name
from printed import (
    HEIGHT,
    WIDTH,
    body_of,
    line,
    pdf_of,
    picture_of,
    place_of,
    placed_picture,
    table,
    text,
    white_box,
)

import lenet

NUMBERS = [["4172.50", "908.36"], ["263.75", "5814.09"], ["77.41", "630.28"]]
X, Y = place_of(1, 1)  # of 4172.50


def first_number(cells):
    return next(cell for cell in cells if (cell.row, cell.column) == (1, 1))


def read(content, **options):
    return [item.label or item.reject for item in lenet.read(pdf_of(content), **options)]


@pytest.mark.parametrize("font", ["Sans", "Serif", "Mono"])
@pytest.mark.parametrize("is_ruled", [True, False])
def test_a_tables_numbers_and_words_come_from_its_text(font, is_ruled):
    cells = lenet.read_table(pdf_of(table(NUMBERS, font=font, is_ruled=is_ruled)))
    assert body_of(cells) == NUMBERS
    assert {cell.read_from for cell in cells} == {"text"}
    assert [cell.words for cell in cells[:4]] == ["Item", "North", "South", "Net sales"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_turned_page_gives_its_boxes_as_a_viewer_shows_them(rotation):
    def turn(pdf, page):
        page.Rotate = rotation

    cells = lenet.read_table(pdf_of(table(NUMBERS), change=turn))
    x, y = X + 18, Y - 3.5
    middle = {0: (x, y), 90: (HEIGHT - y, x), 180: (WIDTH - x, HEIGHT - y), 270: (y, WIDTH - x)}[rotation]
    assert (body_of(cells), first_number(cells).turn) == (NUMBERS, rotation)
    np.testing.assert_allclose(
        np.reshape(first_number(cells).box, (2, 2)).mean(0) * 72 / 200, middle, atol=1.5
    )


@pytest.mark.parametrize("style", ["3 Tr", "1 g", ""], ids=["invisible", "white", "under the scan"])
def test_a_scans_hidden_text_is_not_believed(style):
    scan, hidden = placed_picture(0, 0, WIDTH, HEIGHT), text(X + 45, Y, "99", style=style)
    cells = lenet.read_table(
        pdf_of(scan + hidden if style else hidden + scan, picture=picture_of(table(NUMBERS)))
    )
    assert (body_of(cells), first_number(cells).read_from) == (NUMBERS, "pixels")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (white_box(X - 2, Y - 10, X + 60, Y + 3), "blank"),
        (white_box(X - 2, Y - 10, X + 60, Y + 3) + text(X, Y, "3586.20"), "3586.20"),
        (white_box(X + 22, Y - 10, X + 60, Y + 3), "4172"),
        (line(X - 2, Y - 3.5, X + 38, Y - 3.5, 0.3), "not-a-character"),
        (line(X - 2, Y + 1, X + 38, Y - 8), "not-a-character"),
        (line(X, Y + 1.5, X + 36, Y + 1.5), "4172.50"),
        (text(X + 0.2, Y, "4172.50"), "4172.50"),
    ],
    ids=[
        "covered",
        "overtyped",
        "half covered",
        "struck",
        "struck aslant",
        "underlined",
        "bold",
    ],
)
def test_a_number_is_what_a_viewer_shows(change, expected):
    cells = lenet.read_table(pdf_of(table(NUMBERS) + change))
    assert body_of(cells) == [[expected, NUMBERS[0][1]], *NUMBERS[1:]]


def test_a_covered_digit_within_a_number_is_not_believed():
    cells = lenet.read_table(pdf_of(table(NUMBERS) + white_box(X + 5.7, Y - 10, X + 11, Y + 3)))
    assert first_number(cells).read_from == "pixels"
    assert first_number(cells).best != "4172.50"


def test_a_watermark_hides_nothing():
    watermark = f"q 0.75 g BT /Sans 60 Tf 0.9 0.4 -0.4 0.9 {X - 30} {HEIGHT - Y - 45} Tm (COPY) Tj ET Q\n"
    cells = lenet.read_table(pdf_of(watermark + table(NUMBERS)))
    assert (body_of(cells), first_number(cells).read_from) == (NUMBERS, "text")


def test_a_minus_that_is_drawn_as_a_line_is_not_lost():
    content = table(NUMBERS) + line(X - 6, Y - 3, X - 1, Y - 3, 0.8)
    assert first_number(lenet.read_table(pdf_of(content))).label in ("-4172.50", None)
    assert "4172.50" not in read(content, grammar="decimal")


@pytest.mark.parametrize(
    "names",
    [{"7": "1"}, {"6": "9", "9": "6"}, dict(zip("0123456789", "kmnpqrstuv", strict=True)), {"4": "\ue004"}],
    ids=["one digit", "two swapped", "as letters", "as a private code"],
)
def test_a_font_that_misnames_its_digits_is_read_from_pixels(names):
    cells = lenet.read_table(pdf_of(table(NUMBERS, font="Miscoded"), miscoded=names), words=False)
    assert (body_of(cells), first_number(cells).read_from) == (NUMBERS, "pixels")


def test_handwriting_among_the_text_is_read():
    content = table([["", "908.36"], *NUMBERS[1:]]) + placed_picture(X, Y - 13, 54, 18)
    cells = lenet.read_table(pdf_of(content, picture=handwritten_number("407").convert("L")))
    assert (first_number(cells).best, first_number(cells).read_from) == ("407", "pixels")
    assert (cells[-1].label, cells[-1].read_from) == ("630.28", "text")


def test_a_pasted_picture_of_a_table_is_read():
    picture = picture_of(table(NUMBERS)).crop((0, 140, 1166, 440))
    content = text(30, 30, "The figures of the last year are given below") + placed_picture(0, 50, WIDTH, 108)
    assert body_of(lenet.read_table(pdf_of(content, picture=picture), words=False)) == NUMBERS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (text(50, 50, "431") + text(67, 46, "2", 6), ["431"]),
        (text(50, 50, "190²"), ["190"]),
        (text(50, 50, "12.5") + text(70, 46, "(a)", 6), ["12.5"]),
        (text(50, 50, "10") + text(61.2, 46, "3", 6), ["no-match"]),
        (text(50, 50, "$12") + text(67, 46, "50", 6), ["no-match"]),
        (text(50, 50, "1 250 400", font="Mono"), ["1250400"]),
        (text(50, 50, "12.5 13.7", font="Mono"), ["12.5", "13.7"]),
        (text(50, 50, "125") + text(69.5, 50, "236"), ["ambiguous", "ambiguous"]),
        (text(50, 50, "-USD 45.20"), ["not-a-character"]),
        (text(50, 50, "USD 45.20"), ["45.20"]),
        (text(50, 50, "Total due: $ 4,812.60"), ["4812.60"]),
        (text(50, 50, "Alabama..........57.5"), ["57.5"]),
        (text(50, 50, "1.79E+00"), ["1.79e+00"]),
        (text(50, 50, "5¾"), ["no-match"]),
        (text(50, 50, "(436)"), ["no-match"]),
        (text(50, 50, "only words"), ["not-a-character"]),
        ("".join(text(50 + 16 * place, 50, digit) for place, digit in enumerate("60482")), ["60482"]),
        (text(50, 50, "4073") + "BT /Sans 10 Tf 0 1 -1 0 200 100 Tm (36528) Tj ET", ["4073", "36528"]),
    ],
    ids=lambda each: "-".join(each) if isinstance(each, list) else "",
)
def test_what_read_makes_of_a_phrase(content, expected):
    assert read(content, grammar="decimal") == expected


def test_text_is_held_to_the_grammar_and_the_facts():
    assert read(text(50, 50, "555 0134"), pattern=r"\d{3} \d{4}") == ["5550134"]
    assert read(text(50, 50, "12.50")) == ["no-match"]
    assert read(text(50, 50, "99"), range=(0, 10)) == ["no-match"]


def test_the_one_number_of_a_page_is_exact_too():
    content = text(30, 40, "Pay to the order of the bearer") + text(250, 120, "$ 1,250.75", 18)
    (item,) = lenet.read(pdf_of(content), grammar="amount", one=True)
    assert (item.best, item.read_from) == ("1250.75", "text")


FORM = (
    text(30, 40, "Annual return of goods held in store", 16)
    + text(30, 100, "Weight of the goods")
    + text(30, 150, "Fee that was paid")
    + text(30, 270, "Please hand in this return by the last Friday in June")
    + f"150 {HEIGHT - 108} 120 24 re S 150 {HEIGHT - 158} 120 24 re S\n"
)
FIELDS = """
[fields.weight]
box = [417, 233, 750, 300]
grammar = "decimal"

[fields.fee]
box = [417, 372, 750, 439]
grammar = "amount"
"""


def read_form(folder, content, keys="", print_="", change=None, **options):
    (folder / "blank.pdf").write_bytes(pdf_of(FORM + print_))
    (folder / "form.toml").write_text(f'image = "blank.pdf"\nturn = 0\n{keys}\n{FIELDS}')
    return lenet.read_form(pdf_of(FORM + print_ + content, change=change), folder / "form.toml", **options)


def test_a_forms_typed_fields_are_text_in_the_pages_notation(tmp_path):
    def type_the_fee(pdf, page):
        field = Dictionary(Type=Name.Annot, Subtype=Name.Widget, FT=Name.Tx, T="fee", V="38.50", F=4)
        field.Rect, field.DA = Array([155, HEIGHT - 156, 265, HEIGHT - 136]), "/Helv 11 Tf 0 g"
        page.Annots = Array([pdf.make_indirect(field)])

    fields = read_form(tmp_path, text(160, 100, "28,408"), change=type_the_fee)
    assert [(field.label, field.read_from) for field in fields] == [("28408", "text"), ("38.50", "text")]


def test_a_template_or_a_call_states_a_forms_notation(tmp_path):
    content = text(160, 100, "28,408") + text(160, 150, "(436)")
    by_keys = read_form(tmp_path, content, 'decimal_mark = "comma"\nbrackets = "minus"')
    assert [field.label for field in by_keys] == ["28.408", "-436"]
    by_call = read_form(tmp_path, content, 'brackets = "minus"', brackets="ignore")
    assert [field.label for field in by_call] == ["28408", "436"]


def test_a_forms_printed_minus_belongs_to_the_typed_number(tmp_path):
    weight, _ = read_form(tmp_path, text(172, 100, "57.5", 12), print_=line(161, 96, 168, 96, 1))
    assert weight.label in ("-57.5", None)


def test_a_number_in_no_field_is_outside(tmp_path):
    fields = read_form(tmp_path, text(160, 100, "57") + text(160, 150, "20") + text(60, 185, "4812.60"))
    assert [(field.field, field.best, field.reject) for field in fields[2:]] == [("", "4812.60", "outside")]
    assert [row[2:] for row in lenet.Field.rows(fields)] == [
        ["weight", "fee", "problem"],
        ["57", "20", "outside"],
    ]
