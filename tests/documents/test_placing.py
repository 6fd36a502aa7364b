"""Every number of a printed table goes whole into its own cell, from a PDF's text and from its picture."""

from io import BytesIO

import pypdfium2
import pytest
from pikepdf import Dictionary, Name, Pdf
from PIL import Image

import lenet
from lenet.documents.tables.flattening.pages import flattened
from lenet.images.page import Page

SIZE, PITCH, TOP = 10, 16, 40  # in points
DASH = "\N{EM DASH}"
HELVETICA_WIDTHS = dict.fromkeys(" ,.", 0.278) | dict.fromkeys("-()", 0.333) | {DASH: 1}
NAMES = ["Net sales", "Cost of sales", "Gross margin", "Other income", "Income taxes", "Inventories"]


class Sheet:
    """A small PDF page. Places are in points, from its top left corner."""

    def __init__(self, font="Helvetica", width=400, height=200):
        self.font, self.size, self.drawing = font, (width, height), []

    def write(self, x, y, text, is_flush_right=True, grey=0):
        widths = [0.6 if self.font == "Courier" else HELVETICA_WIDTHS.get(each, 0.556) for each in text]
        left = x - SIZE * sum(widths) if is_flush_right else x
        place, codes = f"{left} {self.size[1] - y}", text.encode("cp1252").hex()
        self.drawing.append(f"BT {grey} g /F {SIZE} Tf {place} Td <{codes}> Tj ET")

    def fill(self, left, top, right, bottom, grey=0):
        self.drawing.append(f"{grey} g {left} {self.size[1] - bottom} {right - left} {bottom - top} re f")

    def row(self, y, name, cells, ends):
        self.write(20, y, name, is_flush_right=False)
        for cell, end in zip(cells, ends, strict=True):
            self.write(end, y, cell)

    def table(self, header, rows, ends, top=TOP, pitch=PITCH):
        self.row(top, "Item" if header else "", header or [""] * len(ends), ends)
        for number, row in enumerate(rows):
            self.row(top + pitch * (number + 1), NAMES[number % len(NAMES)], row, ends)

    def rule(self, xs, ys):
        for x in xs:
            self.fill(x - 0.3, ys[0], x + 0.3, ys[-1])
        for y in ys:
            self.fill(xs[0], y - 0.3, xs[-1], y + 0.3)

    def pdf(self):
        font = Dictionary(
            Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{self.font}"), Encoding=Name.WinAnsiEncoding
        )
        pdf, file = Pdf.new(), BytesIO()
        page = pdf.add_blank_page(page_size=self.size)
        page.Resources = Dictionary(Font=Dictionary(F=font))
        page.Contents = pdf.make_stream("\n".join(self.drawing).encode())
        pdf.save(file)
        return file.getvalue()

    def picture(self):
        return pypdfium2.PdfDocument(self.pdf())[0].render(2.5, grayscale=True).to_pil()


@pytest.fixture(params=["pdf", "picture"])
def read(request):
    def read_sheet(sheet):
        return lenet.read_table(getattr(sheet, request.param)(), words=False, decimal_mark="point")

    return read_sheet


def rows_of(cells, table=0):
    """The rows that have any number or doubt, without their names. A doubt is ?, and no number is empty."""
    rows = {}
    for cell in cells:
        if cell.table == table and cell.column:
            rows.setdefault(cell.row, []).append(cell.label or ("?" if cell.needs_a_person else ""))
    return [row for row in rows.values() if any(row)]


def accepted(cells):
    return [cell.label for cell in cells if cell.label]


def plain(rows):
    return [[cell.translate(dict.fromkeys(map(ord, f" ,${DASH}"))) for cell in row] for row in rows]


def assert_right_or_rejected(found, expected):
    assert [len(row) for row in found] == [len(row) for row in expected]
    pairs = [pair for rows in zip(found, expected, strict=True) for pair in zip(*rows, strict=True)]
    assert [(cell, truth) for cell, truth in pairs if cell not in (truth, "?")] == []


def uneven_sheet():
    sheet, rows, y = Sheet(width=520, height=330), [], 30
    for number in range(20):
        y += (12, 12, 19, 12, 23, 12, 12)[number % 7]
        rows.append(
            [f"{(number * 37 + column * 53) % 89 + 10}{column + 2}.{25 + number}" for column in range(6)]
        )
        sheet.row(y, NAMES[number % 6], rows[-1], range(200, 501, 60))
    return sheet, rows


def test_a_flat_page_is_left_as_it_is():
    picture = uneven_sheet()[0].picture()
    page = Page.of(picture, picture.size)
    assert flattened(page)[0] is page


def test_uneven_rows_on_a_skewed_scan_do_not_slip():
    sheet, rows = uneven_sheet()
    scan = sheet.picture().rotate(0.5, Image.Resampling.BICUBIC, fillcolor=255)
    assert_right_or_rejected(rows_of(lenet.read_table(scan, words=False)), rows)


TIGHT = [["125", "236", "748"], ["593", "407", "862"], ["374", "958", "520"], ["689", "243", "375"]]


def test_columns_that_nearly_touch_are_parted_by_their_headers(read):
    (sheet := Sheet()).table(["N", "S", "W"], TIGHT, [200, 220, 240])
    assert rows_of(read(sheet))[-4:] == TIGHT


def test_columns_that_are_one_typed_space_apart_are_parted_by_their_headers(read):
    (sheet := Sheet("Courier")).table(["Jan Feb Mar"], [[" ".join(row)] for row in TIGHT], [240])
    cells = read(sheet)
    assert set(accepted(cells)) <= {cell for row in TIGHT for cell in row}
    assert rows_of(cells)


def test_last_rows_whose_numbers_nearly_touch_stay_in_the_table(read):
    rows = [["916,838", "290,370", "383,583", "892,489"], ["235,848", "959,598", "542,765", "990,857"]]
    rows += [["4,076,002", "8,235,635", "2,254,906", "5,533,786"]] * 2
    (sheet := Sheet()).table(["North", "South", "East", "West"], rows, [180, 228, 276, 324])
    assert_right_or_rejected(rows_of(read(sheet)), plain(rows))


GROUPED = [
    ["1 250 400", "37 905"],
    ["869 835", "2 473 442"],
    ["4 363 632", "58 277"],
    ["7 844 836", "329 383"],
]


@pytest.mark.parametrize("header", [["Sales", "Costs"], ["Net sales", "Total due"], None], ids=str)
def test_groups_of_digits_in_a_fixed_width_font_are_one_number_or_rejected(read, header):
    (sheet := Sheet("Courier")).table(header, GROUPED, [220, 320])
    cells = read(sheet)
    assert set(accepted(cells)) <= {cell for row in plain(GROUPED) for cell in row}
    assert len(rows_of(cells)) == len(GROUPED)


def test_groups_of_digits_that_a_pdf_sets_apart_are_one_number_under_one_header():
    sheet = Sheet("Courier")
    sheet.table(["Sales", "Costs"], [["", ""]] * 4, [220, 320])
    for row, numbers in enumerate(GROUPED):
        for number, end in zip(numbers, [220, 320], strict=True):
            for place, group in enumerate(reversed(number.split())):
                sheet.write(end - 24 * place, TOP + PITCH * (row + 1), group)
    assert rows_of(lenet.read_table(sheet.pdf(), words=False)) == plain(GROUPED)


@pytest.mark.parametrize("is_ruled", [True, False], ids=["ruled", "unruled"])
@pytest.mark.parametrize("shift", [-11, 0], ids=["at the foot", "at the head"])
@pytest.mark.parametrize(("head", "tail"), [("-", "502.89"), ("4 250", "736")], ids=["minus", "group"])
def test_a_number_that_wrapped_is_not_accepted_in_parts(read, head, tail, shift, is_ruled):
    rows = [["573.52", "440.32"], ["657.93", ""], ["902.45", "763.38"], ["698.54", "750.23"]]
    (sheet := Sheet()).table(["North", "South"], rows, [220, 320], pitch=30)
    sheet.write(320, TOP + 60 + shift, head)
    sheet.write(320, TOP + 71 + shift, tail)
    if is_ruled:
        sheet.rule([15, 130, 225, 325], range(TOP - 13 + shift, 190, 30))
    cells = read(sheet)
    assert accepted(cells) == [cell for row in rows for cell in row if cell]
    assert any(cell.needs_a_person for cell in cells)


@pytest.mark.parametrize("dash", ["-", "\N{EN DASH}", DASH], ids=["hyphen", "en dash", "em dash"])
def test_a_dash_in_the_cell_on_the_left_is_no_minus(read, dash):
    rows = [["32,436", "$ 39,768"], [dash, "$ 18,546"], ["2,902", "54,856"], [dash, "25,378"]]
    (sheet := Sheet()).table(["North", "South"], rows, [200, 248])
    found = rows_of(read(sheet))
    assert_right_or_rejected(found, [["32436", "39768"], ["", "18546"], ["2902", "54856"], ["", "25378"]])
    assert [row[1] for row in found] == ["39768", "18546", "54856", "25378"]


def test_a_column_of_dashes_is_a_column():
    rows = [["432", "-", "768"], ["573", "-", "546"], ["902", "-", "856"]]
    (sheet := Sheet()).table(["North", "South", "West"], rows, [200, 250, 300])
    assert rows_of(lenet.read_table(sheet.pdf(), words=False)) == [[a, "", b] for a, _, b in rows]


@pytest.mark.parametrize("is_flush_right", [True, False], ids=["header on the right", "header on the left"])
def test_a_minus_at_the_far_left_of_its_cell_stays_a_minus(read, is_flush_right):
    rows = [["272.72", "423.59"], ["370.25", "905.95"], ["554.42", "698.64"], ["569.03", "279.48"]]
    (sheet := Sheet()).table(None, rows, [200, 300])
    for x, word in zip([200, 300] if is_flush_right else [130, 230], ["North", "South"], strict=True):
        sheet.write(x, TOP, word, is_flush_right)
    sheet.write(230, TOP + 2 * PITCH, "\N{EN DASH}", is_flush_right=False)
    rows[1][1] = "-905.95"
    assert_right_or_rejected(rows_of(read(sheet)), rows)


def test_a_second_table_of_one_row_or_one_column_gives_an_item_for_each_number(read):
    sheet = Sheet(width=500, height=330)
    sheet.table(["North", "South", "West"], TIGHT[:3], [150, 200, 250])
    sheet.row(220, "", ["4825", "7730", "3562"], [100, 220, 340])
    for y, number in [(260, "2947"), (276, "5083"), (292, "6254")]:
        sheet.write(450, y, number)
    cells = read(sheet)
    assert {"4825", "7730", "3562", "2947", "5083", "6254"} <= {cell.best for cell in cells}
    assert rows_of(cells) == TIGHT[:3]


@pytest.mark.parametrize("columns", [1, 3], ids=["a cell", "a row"])
def test_a_dark_cell_does_not_cut_a_table_in_two(read, columns):
    rows = [*TIGHT[:2], ["", "", ""] if columns > 1 else ["374", "", "520"], *TIGHT[2:]]
    (sheet := Sheet()).table(["North", "South", "West"], rows, [180, 250, 320], pitch=24)
    sheet.rule([15, 115, 185, 255, 325], range(24, 170, 24))
    sheet.fill(185 if columns == 1 else 15, 96, 255 if columns == 1 else 325, 120, grey=0.1)
    cells = read(sheet)
    assert {cell.table for cell in cells} == {0}
    assert_right_or_rejected([row for row in rows_of(cells) if set(row) - {"", "?"}], [*filter(any, rows)])


@pytest.mark.parametrize(("middle", "tables"), [("4", 1), ("", 2)])
def test_two_frames_are_one_table_only_if_a_column_fills_the_gap_between_them(middle, tables):
    sheet = Sheet()
    for row in range(4):
        cells = [f"1{row}", f"2{row}", middle and f"{middle}{row}", f"5{row}", f"6{row}"]
        sheet.row(TOP + 24 * row, "", cells, [60, 90, 120, 150, 180])
    for xs in ([40, 70, 100], [130, 160, 190]):
        sheet.rule(xs, range(24, 121, 24))
    assert len({cell.table for cell in read_pdf(sheet)}) == tables


def read_pdf(sheet):
    return lenet.read_table(sheet.pdf(), words=False, decimal_mark="point")


def test_commas_in_a_fixed_width_font_part_no_columns():
    rows = [["3,533,692", "0.0256"], ["20,834,439", "0.0287"], ["226,545,805", "0.0439"]]
    (sheet := Sheet("Courier")).table(["Total", "Share"], rows, [220, 320])
    assert_right_or_rejected(rows_of(lenet.read_table(sheet.picture(), words=False)), plain(rows))


def test_a_far_minus_in_the_first_column_is_part_of_the_table():
    rows = [["272.72", "423.59"], ["370.25", "905.95"], ["554.42", "698.64"]]
    sheet = Sheet()
    for number, row in enumerate(rows):
        sheet.row(TOP + PITCH * number, "", row, [200, 300])
    sheet.write(140, TOP + PITCH, "-")
    assert accepted(read_pdf(sheet))[2] == "-370.25"


def test_a_far_minus_under_a_centred_year_stays_a_minus():
    (sheet := Sheet()).table(["2023", "2024"], [], [185, 285])
    sheet.table(None, [["27", "42"], ["37", "9"], ["55", "69"]], [200, 300])
    sheet.write(245, TOP + 2 * PITCH, "-")
    assert rows_of(read_pdf(sheet))[2] == ["37", "-9"]


def test_the_header_of_a_shaded_table_is_a_row_of_its_own():
    sheet = Sheet()
    for row in (2, 4):
        sheet.fill(15, TOP + PITCH * row - 12, 325, TOP + PITCH * row + 4, grey=0.88)
    sheet.table(["North", "South", "West"], TIGHT, [180, 250, 320])
    assert rows_of(read_pdf(sheet)) == TIGHT


def test_a_header_over_several_columns_goes_into_the_first():
    sheet = Sheet()
    sheet.table(["North", "South", "West"], TIGHT, [180, 250, 320])
    sheet.write(246, TOP - PITCH, "2024")
    sheet.fill(150, TOP - PITCH + 3, 320, TOP - PITCH + 3.6)
    assert rows_of(read_pdf(sheet)) == [["2024", "", ""], *TIGHT]


def test_rows_of_dashes_do_not_cut_a_table_in_two():
    rows = [*TIGHT[:2], *[[DASH] * 3] * 4, *TIGHT[2:]]
    (sheet := Sheet()).table(["North", "South", "West"], rows, [180, 250, 320])
    assert rows_of(read_pdf(sheet)) == TIGHT


def test_a_short_paragraph_parts_two_tables():
    sheet = Sheet(width=500, height=260)
    sheet.table(None, TIGHT[:2], [180, 300, 420], top=20)
    sheet.write(20, 85, "the quick brown fox jumps over a lazy dog and runs off", is_flush_right=False)
    sheet.table(None, TIGHT[2:], [220, 320, 420], top=95)
    cells = read_pdf(sheet)
    assert [rows_of(cells, table) for table in (0, 1)] == [TIGHT[:2], TIGHT[2:]]


def test_a_far_minus_that_nearly_touches_the_number_before_it_is_not_lost(read):
    rows = [["382.4", "58.48"], ["576.7", "68.56"], ["274.8", "803.77"]]
    (sheet := Sheet()).table(["North", "South"], rows, [200, 250])
    sheet.write(206, TOP + 2 * PITCH, "-", is_flush_right=False)
    rows[1][1] = "-68.56"
    assert_right_or_rejected(rows_of(read(sheet)), rows)


def test_typewritten_prose_is_no_row_of_a_table():
    sheet = Sheet("Courier")
    sheet.table(["North", "South", "West"], TIGHT, [200, 260, 320])
    sheet.write(
        20, TOP + 5 * PITCH, "the quick brown fox jumps over 12 lazy dogs again", is_flush_right=False
    )
    assert max(cell.row or 0 for cell in lenet.read_table(sheet.picture(), words=False)) == len(TIGHT)


@pytest.mark.parametrize(("number", "turn"), [("4812.60", 90), ("73905", 270)])
def test_a_sideways_number_beside_a_table_gets_an_item(number, turn):
    (sheet := Sheet()).table(["North", "South", "West"], TIGHT, [180, 250, 320])
    (note := Sheet(width=50, height=14)).write(3, 11, number, is_flush_right=False)
    page = sheet.picture()
    page.paste(note.picture().rotate(turn, expand=True), (900, 340))
    cells = lenet.read_table(page, words=False)
    assert [(cell.best, cell.turn) for cell in cells if cell.reject == "outside"] == [(number, 360 - turn)]
    assert rows_of(cells) == TIGHT


def test_a_number_that_a_long_name_runs_into_is_never_lost(read):
    rows = [["34", "13"], ["35", "20"], ["36", "48"], ["37", "52"], ["38", "69"]]
    sheet = Sheet()
    sheet.row(TOP, "Team", ["P", "W"], [120, 136])
    for row, name in enumerate(["Mainz", "Bochum", "Borussia Dortmund", "Bremen", "Hamburg"]):
        sheet.row(TOP + PITCH * (row + 1), name, rows[row], [120, 136])
    assert_right_or_rejected(rows_of(read(sheet))[-5:], rows)


def test_the_edges_of_shaded_cells_make_no_columns():
    sheet, ends = Sheet(), [180, 230, 280]
    for row in range(len(TIGHT)):
        for column, end in enumerate(ends):
            if (row + column) % 2:
                top = TOP + PITCH * row + 4
                sheet.fill(end - 42, top, end + 8, top + PITCH, grey=0.55)
    sheet.table(["North", "South", "West"], TIGHT, ends)
    assert_right_or_rejected(rows_of(lenet.read_table(sheet.picture(), words=False))[-4:], TIGHT)


def test_a_column_of_signs_before_its_numbers_keeps_them(read):
    signs, sheet = "+-+--+", Sheet()
    rows = [[f"{row + 3}1.5", f"{row + 2}4.7"] for row in range(len(signs))]
    sheet.table(["Sales", "Change"], rows, [180, 260])
    for row, sign in enumerate(signs):
        sheet.write(230, TOP + PITCH * (row + 1), sign.replace("-", "\N{EN DASH}"))
        rows[row][1] = sign + rows[row][1]
    assert_right_or_rejected(rows_of(read(sheet)), rows)
