"""`lenet form`."""

import pickle
from io import BytesIO

import openpyxl
import pypdf
import pytest
from helpers import blank, run_lenet
from paper import TEMPLATE, blank_form, bound, filled_form, photographed, table_page, template_in, write
from PIL import Image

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


@pytest.mark.parametrize("place", [(400, 636), (790, 636), (855, 636), (600, 678), (600, 582)], ids=str)
def test_writing_that_leaves_its_box_is_never_cut_or_lost(reader, place):
    write(page := filled_form(), place, "53942")
    spare = reader.read(page)[-1]
    assert (spare.reject, spare.best) == ("outside", "53942")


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
