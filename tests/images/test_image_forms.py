"""One digit gives one answer, however it was saved."""

import pytest
from helpers import encoded, handwritten, typed
from image_forms import BLANKS, FORMS, on_page


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_digit(digits, form):
    results = digits.classify_many(FORMS[form](handwritten(digit)) for digit in range(10))
    assert [result.label for result in results] == list("0123456789")


@pytest.mark.parametrize("image_format", ["JPEG", "PNG"])
def test_a_small_digit_in_48_megapixels(digits, image_format):
    page = on_page(handwritten(5, size=280), (8000, 6000), (7500, 200))
    assert digits.classify(encoded(page, image_format)).label == "5"


@pytest.mark.parametrize("name", ["seven.JPG", "seven.txt", "seven", "sieben-ü-七.png"])
def test_the_name_does_not_matter(digits, name, tmp_path):
    (tmp_path / name).write_bytes(encoded(handwritten(7)))
    assert digits.classify(tmp_path / name).label == "7"


def test_print_is_read(digits):
    assert [digits.classify(typed(digit)).best for digit in "0123456789"] == list("0123456789")


@pytest.mark.parametrize("text", ["A", "K", "+", "W", "10", "42", "2024"])
def test_what_is_no_digit_is_rejected(digits, text):
    assert digits.classify(typed(text)).reject == "not-a-character"


@pytest.mark.parametrize("kind", BLANKS)
def test_blank_paper_is_blank(digits, kind):
    for content in (encoded(BLANKS[kind]), encoded(BLANKS[kind].convert("RGB"), "JPEG")):
        result = digits.classify(content)
        assert (result.reject, result.label, result.best, result.confidence) == ("blank", None, None, 0)
