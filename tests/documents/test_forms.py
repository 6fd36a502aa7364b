"""`lenet form`."""

import pickle
from io import BytesIO

import openpyxl
import pypdf
import pytest
from helpers import blank, run_lenet
from paper import TEMPLATE, blank_form, bound, filled_form, photographed, table_page, template_in, write
from PIL import Image, ImageDraw, ImageFilter

import lenet
from lenet.documents.forms.reader import FormReader

EXPECTED = {"student": "204637", "=total": "38.50", "spare": "blank"}


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return pickle.loads(pickle.dumps(FormReader(template_in(tmp_path_factory.mktemp("form")))))


def outcomes(fields):
    return {each.field: each.label or each.reject for each in fields}


@pytest.mark.parametrize(
    "page",
    [
        filled_form(),
        photographed(filled_form()),
        filled_form().resize((1800, 2200)).rotate(4, Image.Resampling.BICUBIC, True, fillcolor=245),
        filled_form().rotate(90, expand=True),
        filled_form().rotate(180),
    ],
    ids=["scan", "photo", "large and tilted", "sideways", "upside down"],
)
def test_each_field_is_read_under_its_own_grammar(reader, page):
    assert outcomes(reader.read(page)) == EXPECTED


def test_a_short_number_in_a_comb_does_not_match(reader):
    assert outcomes(reader.read(filled_form("20463")))["student"] == "no-match"


@pytest.mark.parametrize("student", ["20 637", "2046371"], ids=["a gap", "an overflow"])
def test_a_comb_that_is_not_filled_in_order_is_rejected(student, tmp_path):
    page = blank_form()
    for place, digit in enumerate(student):
        write(page, (425 + 50 * place, 236), digit)
    template = template_in(tmp_path, TEMPLATE.replace(r"pattern = '\d{6}'", ""))
    assert outcomes(lenet.read_form(page, template))["student"] == (
        "ambiguous" if " " in student else "outside"
    )


CUT_OFF = pytest.mark.xfail(
    strict=True, reason="the page's edge cuts its last digit, which `best` leaves out"
)


@pytest.mark.parametrize(
    "place",
    [(400, 636), (790, 636), pytest.param((855, 636), marks=CUT_OFF), (600, 678), (600, 582)],
    ids=str,
)
def test_writing_that_leaves_its_box_is_never_cut_or_lost(reader, place):
    write(page := filled_form(), place, "53942")
    spare = reader.read(page)[-1]
    assert (spare.reject, spare.best) == ("outside", "53942")


def test_a_sideways_number_beside_the_fields_gets_an_item(reader):
    page = filled_form()
    note = Image.new("L", (160, 60), page.getpixel((850, 330)))
    write(note, (80, 30), "53942")
    page.paste(note.rotate(90, expand=True), (820, 300))
    *fields, extra = reader.read(page)
    assert outcomes(fields) == EXPECTED
    assert (extra.reject, extra.best, extra.turn) == ("outside", "53942", 270)


def test_a_minus_before_the_box_is_not_dropped(tmp_path):
    write(page := blank_form(), (408, 436), "75.66", anchor="lm")
    write(page, (388, 436), "-")
    total = lenet.read_form(page, template_in(tmp_path, TEMPLATE.replace("amount", "decimal")))[1]
    assert total.label in (None, "-75.66")


def test_small_typed_text_is_read(reader):
    write(page := filled_form(), (600, 636), "4428", 14)
    assert outcomes(reader.read(page))["spare"] == "4428"


def test_the_templates_image_may_be_a_filled_form(tmp_path):
    template = template_in(tmp_path, image=filled_form("204999", "38.75"))
    assert outcomes(lenet.read_form(filled_form(), template)) == EXPECTED
    assert set(outcomes(lenet.read_form(blank_form(), template)).values()) == {"blank"}


@pytest.mark.parametrize("old", ["472 EUR", "none"])
def test_words_in_a_filled_templates_box_hide_no_number(old, tmp_path):
    template = template_in(tmp_path, image=filled_form(total=old))
    assert outcomes(lenet.read_form(filled_form(), template)) == EXPECTED


def test_a_caption_in_a_box_is_no_part_of_its_number_and_a_printed_point_is(tmp_path):
    empty, page = blank_form(), filled_form(total="38  50")
    for each in (empty, page):
        write(each, (410, 635), "Remarks", 28, "lm")
        write(each, (560, 436), ".")
    assert outcomes(lenet.read_form(page, template_in(tmp_path, image=empty))) == EXPECTED


@pytest.mark.parametrize(
    "page",
    [
        blank_form("Travel expenses", ("Staff code", "Fare", "Approved by")),
        blank_form(captions=("Student number", "Office use only", "Fee paid")),
        blank_form(captions=("Student number", "Fee owed", "Office use only")),
        table_page(),
        blank(),
    ],
)
def test_another_form_is_never_read(reader, page):
    assert set(outcomes(reader.read(page)).values()) == {"not-this-form"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[400, 600, 800, 670]", "[400, 600, 8000, 670]", "field 'spare': its box reaches outside"),
        ("[400, 600, 800, 670]", "[400, 600, 400, 70]", "field 'spare': a box is left, top, right"),
        ("[400, 600, 800, 670]", "[400, 600, nan, 670]", "field 'spare': a box is left, top, right"),
        ("[400, 600, 800, 670]", "[400, 600]", "field 'spare': expected `array` of length 4"),
        ("box = [400, 600, 800, 670]", "", "field 'spare': it lacks the required key `box`"),
        ("grammar =", "grammer =", "field '=total': it contains unknown key `grammer`"),
        ('"amount"', '"money"', "field '=total': unknown grammar"),
        (r"\d{6}", "(12", "field 'student': the pattern is not valid"),
        ("blank.png", "lost.png", "its image lost.png: no such file"),
        ("[fields.spare]", "[fields.student]", "line 11"),
    ],
)
def test_a_bad_template_is_refused_with_the_field_and_the_cause(old, new, cause, tmp_path):
    with pytest.raises(lenet.UsageError, match=cause):
        FormReader(template_in(tmp_path, TEMPLATE.replace(old, new)))


def test_a_row_for_each_page_and_no_formula(tmp_path):
    (tmp_path / "=1+1.pdf").write_bytes(bound([filled_form("004637"), table_page()]))
    arguments = "form", "lost.png", "=1+1.pdf", "--template", template_in(tmp_path)
    done = run_lenet(*arguments, "--csv", "--show", "shown.png", cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert done.stdout.splitlines() == [
        "source,page,student,'=total,spare,problem",
        "lost.png,1,?,?,?,no such file or directory",
        "'=1+1.pdf,1,004637,38.50,,",
        "'=1+1.pdf,2,?,?,?,not-this-form",
    ]
    run_lenet(*arguments, "-o", "out.xlsx", cwd=tmp_path)
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet[3]] == ["=1+1.pdf", 1, "004637", 38.5, None, None]
    assert sheet["F4"].value == "not-this-form"
    assert "f" not in {cell.data_type for row in sheet for cell in row}


def test_a_pdf_form_that_another_program_filled_is_read(reader):
    writer = pypdf.PdfWriter(clone_from=BytesIO(bound([blank_form()])))
    name, text = pypdf.generic.NameObject, pypdf.generic.TextStringObject
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}

    def entries(given):
        return pypdf.generic.DictionaryObject(
            {name(key): name(each) if type(each) is str else each for key, each in given.items()}
        )

    box = pypdf.generic.RectangleObject((150, 229, 285, 249))
    keys = {
        "/Subtype": "/Widget",
        "/FT": "/Tx",
        "/T": text("fee"),
        "/DA": text("/Helv 14 Tf 0 g"),
        "/Rect": box,
    }
    field = writer.add_annotation(0, entries(keys)).indirect_reference
    fonts = entries({"/Font": entries({"/Helv": entries(font)})})
    writer.root_object[name("/AcroForm")] = entries(
        {"/Fields": pypdf.generic.ArrayObject([field]), "/DR": fonts}
    )
    writer.update_page_form_field_values(writer.pages[0], {"fee": "38.50"}, auto_regenerate=False)
    writer.write(filled := BytesIO())
    assert outcomes(reader.read(filled.getvalue()))["=total"] == "38.50"


def test_a_field_named_like_a_column_gets_its_own():
    fields = [lenet.Field("a.png", "", "7", line=n, field=name) for n, name in enumerate(("page", "source"))]
    assert next(lenet.Field.rows(fields)) == ["source", "page", "page_", "source_", "problem"]


MARK_TOPS = (200, 310, 420, 530)
MARK_FIELDS = "".join(f"[fields.q{top}]\nbox = [400, {top}, 700, {top + 70}]\n" for top in MARK_TOPS)


def mark_sheet(marks=(), drop=0):
    """A column of like boxes. Its marks stand `drop` pixels too low."""
    page = Image.new("L", (800, 900), 245)
    write(page, (60, 70), "Mathematics exam: mark sheet", 44, "lm")
    write(page, (60, 840), "Signature of the examiner, Riverside School", 26, "lm")
    for top, caption in zip(MARK_TOPS, ("Algebra", "Geometry", "Statistics", "Homework"), strict=True):
        write(page, (60, top + 35), caption, 30, "lm")
        ImageDraw.Draw(page).rectangle((400, top, 700, top + 70), None, 30, 2)
    for top, mark in zip(MARK_TOPS, marks, strict=False):
        write(page, (480, top + 35 + drop), mark, 36)
    return page


@pytest.fixture(scope="module")
def marks_reader(tmp_path_factory):
    text = f'image = "blank.png"\n{MARK_FIELDS}'
    return FormReader(template_in(tmp_path_factory.mktemp("marks"), text, mark_sheet()), words=False)


def answers(fields):
    """A number that no field holds stands in brackets."""
    return [(each.label or each.reject) if each.field else f"({each.best})" for each in fields]


@pytest.mark.parametrize(
    ("drop", "expected"),
    [
        (55, ["outside"] * 4),
        (110, ["blank", "outside", "outside", "outside", "(21)"]),
        (-110, ["outside", "outside", "outside", "blank", "(37)"]),
    ],
    ids=["half a row low", "a row low", "a row high"],
)
def test_writing_that_has_slipped_is_never_accepted_or_lost(marks_reader, drop, expected):
    page = mark_sheet(("37", "25", "48", "21"), drop)
    assert answers(marks_reader.read(page)) == expected


def with_instructions(page):
    """They stand where a box before the first would be."""
    write(page, (60, 125), "Write one number in each box, and leave no box empty.", 26, "lm")
    return page


@pytest.fixture(scope="module")
def instructed_reader(tmp_path_factory):
    text, image = f'image = "blank.png"\n{MARK_FIELDS}', with_instructions(mark_sheet())
    return FormReader(template_in(tmp_path_factory.mktemp("instructed"), text, image), words=False)


@pytest.mark.parametrize("first", ["37", "20231187"])
def test_a_slip_shows_though_its_first_number_lands_on_print(instructed_reader, first):
    page = with_instructions(mark_sheet((first, "25", "48", "21"), -110))
    assert answers(instructed_reader.read(page))[:4] == ["outside", "outside", "outside", "blank"]


def test_print_that_is_bolder_or_underlined_is_no_slip(instructed_reader):
    page = with_instructions(mark_sheet(("37", "25", "48")))
    bolder = page.filter(ImageFilter.MinFilter(3))
    ImageDraw.Draw(page).line((410, 148, 650, 150), 20, 3)
    assert answers(instructed_reader.read(bolder)) == ["37", "25", "48", "blank"]
    assert answers(instructed_reader.read(page)) == ["37", "25", "48", "blank"]


def test_only_the_fields_below_a_skipped_one_are_in_doubt(marks_reader):
    write(page := mark_sheet(("37", "", "25", "48")), (480, 675), "21", 36)
    assert answers(marks_reader.read(page)) == ["37", "blank", "outside", "outside", "(21)"]


def test_a_number_below_a_full_column_or_beside_it_is_no_slip(marks_reader):
    write(full := mark_sheet(("37", "25", "48", "21")), (480, 675), "2024", 36)
    write(with_a_gap := mark_sheet(("37", "", "48", "21")), (200, 675), "2024", 36)
    assert answers(marks_reader.read(full)) == ["37", "25", "48", "21", "(2024)"]
    assert answers(marks_reader.read(with_a_gap)) == ["37", "blank", "48", "21", "(2024)"]


TOO_SMALL = pytest.mark.xfail(strict=True, reason="at half its size, so sparse a form is not-this-form")


@pytest.mark.parametrize(
    ("across", "down", "turn"), [(2, 1, 0), (1, 2, 90), pytest.param(2, 2, 0, marks=TOO_SMALL)], ids=str
)
def test_each_copy_on_a_page_gets_its_row(marks_reader, across, down, turn):
    marks = [[f"{tens}{ones}" for ones in "2347"] for tens in "2345"[: across * down]]
    page = Image.new("L", (800 * across, 900 * down))
    for number, own in enumerate(marks):
        page.paste(mark_sheet(own), (800 * (number % across), 900 * (number // across)))
    _, *rows = lenet.Field.rows(marks_reader.read(page.rotate(turn, expand=True)))
    assert rows == [[None, 1, *own, None] for own in marks]


def test_a_spoilt_second_copy_is_reported(marks_reader):
    page = Image.new("L", (1600, 900))
    page.paste(mark_sheet(("37", "25", "48", "21")))
    page.paste(mark_sheet(("12", "34", "56", "78")).crop((0, 0, 800, 500)), (800, 0))
    assert answers(marks_reader.read(page)) == ["37", "25", "48", "21", *["not-this-form"] * 4]


def turned_template(folder, degrees, more=""):
    """Its image is turned clockwise, and its boxes are drawn on that."""
    fields = ""
    for top in MARK_TOPS:
        mask = Image.new("L", (800, 900))
        mask.paste(255, (400, top, 700, top + 70))
        fields += f"[fields.q{top}]\nbox = {list(mask.rotate(-degrees, expand=True).getbbox())}\n"
    return template_in(
        folder, f'image = "blank.png"\n{more}\n{fields}', mark_sheet().rotate(-degrees, expand=True)
    )


@pytest.mark.parametrize(("degrees", "more"), [(90, ""), (180, ""), (270, ""), (180, "turn = 180")])
def test_a_templates_image_may_lie_any_way_up(degrees, more, tmp_path):
    marks = ["9", "14", "6", "98"]
    fields = lenet.read_form(mark_sheet(marks), turned_template(tmp_path, degrees, more), words=False)
    assert (answers(fields), fields[0].turn) == (marks, 0)


def test_the_hard_sheets(data_set):
    folder = data_set("hard-documents") / "sheets"
    reader = FormReader(folder / "sheet.toml", words=False)
    both = answers(reader.read(folder / "two-sheets.png"))
    assert " ".join(both) == "20231187 7 5 9 21 20231203 3 4 6 13"
    assert answers(reader.read(folder / "half-a-row-low.png")) == ["outside"] * 5
    assert answers(reader.read(folder / "a-row-low.png")) == ["blank", *["outside"] * 4, "(21)"]
