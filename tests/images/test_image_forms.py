"""One digit gives one answer, however it was saved."""

import pytest
from helpers import encoded, handwritten, heic, typed
from image_forms import BLANKS, FORMS, on_page
from PIL import Image, ImageDraw, ImageOps

import lenet
from lenet.images.decoding import decode


@pytest.mark.parametrize("digit", range(10))
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_digit(digits, form, digit):
    assert digits.classify(FORMS[form](handwritten(digit))).label == str(digit)


@pytest.mark.parametrize("image_format", ["JPEG", "PNG"])
def test_a_small_digit_in_48_megapixels(digits, image_format):
    page = on_page(handwritten(5, size=280), (8000, 6000), (7500, 200))
    assert digits.classify(encoded(page, image_format)).label == "5"


@pytest.mark.parametrize("name", ["seven.JPG", "seven.txt", "seven", "sieben-ü-七.png"])
def test_the_name_does_not_matter(digits, name, tmp_path):
    (tmp_path / name).write_bytes(encoded(handwritten(7)))
    assert digits.classify(tmp_path / name).label == "7"


@pytest.mark.parametrize("digit", "0123456789")
def test_print_is_read(digits, digit):
    assert digits.classify(typed(digit)).label == digit


UNSURE = pytest.mark.xfail(strict=True, reason="`digits` rejects it, but only as ambiguous")
AMPERSAND = pytest.param("&", marks=UNSURE)


@pytest.mark.parametrize(
    "text", ["A", "K", "+", "W", "10", "42", "2024", AMPERSAND, "17", "71", "11", "-5", "-1"]
)
def test_what_is_no_digit_is_rejected(digits, text):
    assert digits.classify(typed(text)).reject == "not-a-character"


@pytest.mark.parametrize("slant", [0, 12])
def test_a_straight_stroke_that_spans_the_picture_is_a_1(digits, slant):
    picture = Image.new("L", (80, 100), 255)
    ImageDraw.Draw(picture).line([(40 + slant, 0), (40 - slant, 100)], 0, 7)
    assert digits.classify(picture).label == "1"


@pytest.mark.parametrize("kind", BLANKS)
def test_blank_paper_is_blank(digits, kind):
    for content in (encoded(BLANKS[kind]), encoded(BLANKS[kind].convert("RGB"), "JPEG")):
        result = digits.classify(content)
        assert (result.reject, result.label, result.best, result.confidence) == ("blank", None, None, 0)


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_fax_is_read_with_square_pixels_and_its_boxes_in_its_own(orientation):
    page = typed("2048")
    fax = (
        page.resize((page.width, page.height * 98 // 204)).point(lambda grey: 255 * (grey > 128)).convert("1")
    )
    stored, dpi = (fax, (204, 98)) if orientation == 1 else (fax.rotate(90, expand=True), (98, 204))
    content = encoded(stored, "TIFF", compression="group3", dpi=dpi, tiffinfo={274: orientation})
    assert decode(content).shape[:2] == pytest.approx(page.size[::-1], abs=3)
    (item,) = lenet.read(content)
    assert item.label == "2048"
    assert item.box == pytest.approx(ImageOps.invert(fax.convert("L")).getbbox(), abs=4)


@pytest.mark.parametrize(
    "content", [encoded(handwritten(3), "AVIF"), heic(handwritten(3))], ids=["AVIF", "HEIC"]
)
def test_the_first_brand_may_be_the_containers(digits, content):
    assert digits.classify(content[:8] + b"mif1" + content[12:]).label == "3"
