"""Both readers, through the library."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from helpers import ROOT, encoded, handwritten_number, typed
from image_forms import BLANKS, FORMS, on_page, with_exif
from PIL import Image, ImageDraw, ImageFont, ImageOps

import lenet
from lenet.reading.line import Line
from lenet.reading.recognising.strips import cut_strip

reader = cache(lenet.Reader)


def outcomes(image, model="numbers", **options):
    return [item.label or item.reject for item in reader(model, **options).read(image)]


def test_a_photo_gives_an_item_for_each_line(reader_name):
    photo = ROOT / "examples" / "amounts.jpg"
    assert outcomes(photo, reader_name, grammar="amount") == ["1250.75", "38400", "not-a-character"]


def test_handwriting_is_read(reader_name):
    for digits in ("01234", "56789", "11", "4000"):
        assert [item.best for item in reader(reader_name).read(handwritten_number(digits))] == [digits]


@pytest.mark.parametrize("form", sorted(FORMS.keys() - {"16 pixels", "ruled and shaded"}))
def test_every_form_gives_the_number(form):
    assert outcomes(FORMS[form](handwritten_number("3062", size=34))) == ["3062"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("007", {}, "007"),
        ("12.50", {}, "no-match"),
        ("12.50", {"ignore_marks": True}, "1250"),
        ("12.50", {"grammar": "amount"}, "12.50"),
        ("$3,456.78", {"grammar": "amount"}, "3456.78"),
        ("**2.340,00**", {"grammar": "amount"}, "2340.00"),
        ("12.50", {"reject": False}, "no-match"),
        ("38  50", {"grammar": "amount"}, "no-match"),
        ("38  500", {"grammar": "amount"}, "38500"),
        ("38  50", {}, "3850"),
        ("-45", {"grammar": "amount"}, "no-match"),
        ("90210", {"grammar": "zip"}, "90210"),
        ("9021", {"grammar": "zip"}, "no-match"),
        ("902105", {"grammar": "zip"}, "no-match"),
        ("555-0134", {"pattern": r"\d{3}-\d{4}"}, "555-0134"),
        ("382", {"pattern": "[0-7]+"}, "no-match"),
        ("hello", {"pattern": r"\d{5}"}, "not-a-character"),
        ("Total", {"ignore_marks": True}, "not-a-character"),
        ("47K2", {"ignore_marks": True}, "not-a-character"),
    ],
    ids=str,
)
def test_a_grammar_reads_what_fits_it_and_forces_nothing(text, options, expected):
    (item,) = lenet.read(typed(text), **options)
    assert (item.label or item.reject) == expected
    assert (item.confidence > 0.5) == (item.label is not None)


def test_raised_cents_are_not_read_as_hundreds():
    page = on_page(typed("38"), (260, 110), (0, 0))
    ImageDraw.Draw(page).text((132, 14), "50", 0, ImageFont.load_default(50))
    assert outcomes(page, grammar="amount") == ["no-match"]
    assert outcomes(page, "lenet5-sdnn.strings", grammar="amount") == ["ambiguous"]  # by rule


def test_a_wide_gap_parts_two_columns_but_not_a_sign_from_its_amount(reader_name):
    page = Image.new("L", (640, 160), 255)
    for text, place in {
        "Total": (20, 20),
        "4250": (175, 20),
        "367": (335, 20),
        "$": (20, 90),
        "983": (105, 90),
    }.items():
        ImageDraw.Draw(page).text(place, text, 0, ImageFont.load_default(40))
    word = [] if reader_name.endswith(".numbers") else ["not-a-character"]  # Beside a number it is no item.
    assert outcomes(page, reader_name) == [*word, "4250", "367", "983"]


def test_the_box_of_a_rejected_line_holds_all_its_ink():
    (item,) = lenet.read(word := typed("hello"))
    np.testing.assert_allclose(item.box, ImageOps.invert(word).getbbox(), atol=8)


@pytest.mark.parametrize("tilt", [-6, 0, 5])
@pytest.mark.parametrize("pitch", [28, 60])
def test_lines_come_in_reading_order_despite_tilt_and_a_shadow(tilt, pitch):
    rows = [("12345", "67"), ("907", "8080"), ("4400123", "5"), ("18", "263")]
    page = Image.new("L", (520, 320), 235)
    for row, pair in enumerate(rows):
        for left, text in zip((50, 350), pair, strict=True):
            ImageDraw.Draw(page).text((left, 50 + pitch * row), text, 30, ImageFont.load_default(24))
    shadow = np.where(np.add.outer(np.arange(320) / 2, np.arange(520)) > 170, 0.5, 1)
    photo = np.asarray(page.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=235)) * shadow
    items = reader().read(photo.astype(np.uint8))
    assert [(item.line, item.best) for item in items] == list(enumerate(sum(rows, ())))


def test_a_blot_of_a_digit_is_not_removed_as_a_shadow():
    page = Image.new("L", (200, 60), 255)
    ImageDraw.Draw(page).rectangle((95, 20, 105, 40), 0)
    line = Line(np.array([20, 180]), np.array([30, 30]), 22, is_light=False)
    assert cut_strip(page, line, lenet.model_info("numbers").strip).ink.sum() > 250


def test_the_small_print_of_a_screenshot_is_read_whole():
    rows, page = ["4358321", "22323", "15836112", "6093"], Image.new("L", (400, 300), 255)
    ImageDraw.Draw(page).text((40, 60), "\n".join(rows), 0, ImageFont.load_default(12), spacing=9)
    assert [item.best for item in reader().read(page)] == rows


@pytest.mark.parametrize("size", [(900, 600), (4800, 3600)])
def test_boxes_are_in_the_pixels_of_the_upright_original(reader_name, size):
    line, corner = handwritten_number("345", size=size[0] // 10), (size[0] // 2, size[1] // 5)
    page = on_page(line, size, corner)
    (item,) = reader(reader_name).read(with_exif(page, 6, "JPEG"))
    np.testing.assert_allclose(item.box, ImageOps.invert(page).getbbox(), atol=line.height / 6)
    assert [each.label for each in item.characters] == list("345")
    middles = [(each.box[0] + each.box[2]) / 2 - corner[0] for each in item.characters]
    np.testing.assert_allclose(np.divide(middles, line.height), [0.625, 1.375, 2.125], atol=0.15)


def test_sixty_digits_are_one_line(reader_name):
    digits = "".join(map(str, np.random.default_rng(0).integers(10, size=60)))
    assert [item.best for item in reader(reader_name).read(typed(digits))] == [digits]


@pytest.mark.parametrize("kind", BLANKS)
def test_blank_paper_is_one_blank_item(kind):
    (item,) = reader().read(encoded(BLANKS[kind].convert("RGB"), "JPEG"))
    assert (item.reject, item.best, item.confidence, item.box, item.characters) == (
        "blank",
        None,
        0,
        None,
        (),
    )


@pytest.mark.parametrize("seed", range(8))
def test_a_scribble_gets_no_label(reader_name, seed):
    random, page = np.random.default_rng(seed), Image.new("L", (400, 120), 255)
    points = [(30 + 11 * step + random.uniform(-25, 25), random.uniform(25, 95)) for step in range(30)]
    ImageDraw.Draw(page).line(points, 0, 3, "curve")
    assert {item.label for item in reader(reader_name, ignore_marks=True).read(page)} == {None}


@pytest.mark.parametrize("turns", [5, 9])
def test_a_coil_is_no_row_of_zeros(reader_name, turns, request):
    if reader_name.endswith(".strings"):
        request.applymarker(pytest.mark.xfail(strict=True, reason="the readers of 1998 never saw a coil"))
    angles, page = np.linspace(0, 2 * np.pi * turns, 600), Image.new("L", (90 + 32 * turns, 140), 255)
    points = np.column_stack([40 + 5 * angles + 22 * np.cos(angles), 70 + 30 * np.sin(angles)])
    ImageDraw.Draw(page).line(points.ravel().tolist(), 0, 3, "curve")
    assert outcomes(page, reader_name) == ["not-a-character"]


@pytest.mark.parametrize("count", [5, 9])
def test_a_row_of_zeros_is_no_coil(reader_name, count):
    assert outcomes(typed("0" * count), reader_name) == ["0" * count]


def test_noise_and_blots_get_no_label(reader_name):
    random, blots = np.random.default_rng(0), Image.new("L", (1500, 1500), 255)
    for centre, radius in zip(random.uniform(0, 1500, (4000, 2)), random.uniform(2, 8, 4000), strict=True):
        ImageDraw.Draw(blots).circle(tuple(centre), radius, 0)
    noises = (
        random.integers(256, size=shape, dtype=np.uint8) for shape in ((900, 900), (3, 5000), (5000, 3))
    )
    assert {item.label for item in reader(reader_name).read_many([blots, *noises])} == {None}


@pytest.mark.parametrize(("rows", "text", "limit"), [(101, "4711", "100 lines"), (40, "4711" * 25, "2,000")])
def test_a_page_past_a_limit_is_refused(rows, text, limit, monkeypatch):
    monkeypatch.setattr("lenet.reading.finding.lines.MAX_LINES", 100)
    monkeypatch.setattr("lenet.reading.pipeline.MAX_WRITING", 2000)
    page = Image.new("L", (40 + 14 * len(text), 32 * rows), 255)
    for row in range(rows):
        ImageDraw.Draw(page).text((10, 32 * row), text, 0, ImageFont.load_default(22))
    with pytest.raises(lenet.ImageError, match=limit):
        reader().read(page)


def test_a_dense_a4_page_at_300_dpi_is_read():
    page, numbers = (
        Image.new("L", (2480, 3508), 255),
        np.random.default_rng(0).integers(10_000, 99_999, (55, 9)),
    )
    for (row, column), number in np.ndenumerate(numbers):
        ImageDraw.Draw(page).text(
            (120 + 255 * column, 100 + 60 * row), str(number), 0, ImageFont.load_default(40)
        )
    assert [item.best for item in reader().read(page)] == list(map(str, numbers.flat))


def test_the_reject_rule_is_the_callers():
    (item,) = lenet.read(typed("42"), margin=1000)
    assert (item.label, item.best, item.reject) == (None, "42", "ambiguous")
    assert outcomes(typed("42"), reject=False) == outcomes(typed("42"), max_error=0.02) == ["42"]
    with pytest.raises(lenet.UsageError, match="the tightest"):
        lenet.Reader(max_error=1e-5)


def test_a_reader_is_picklable_and_thread_safe():
    copy, texts = pickle.loads(pickle.dumps(lenet.Reader(grammar="amount"))), ["3.50", "7204", "68"] * 4
    with ThreadPoolExecutor(4) as pool:
        assert [item.label for (item,) in pool.map(copy.read, map(typed, texts))] == texts


@pytest.mark.parametrize("int8", [False, True])
def test_an_exported_network_works_as_a_reader(reader_name, int8, tmp_path):
    path = lenet.export_onnx(reader_name, tmp_path / "reader.onnx", int8=int8)
    assert outcomes(typed("8305"), path) == ["8305"]


def test_each_kind_of_model_points_to_its_own_command(tmp_path):
    with pytest.raises(lenet.UsageError, match="lenet classify"):
        lenet.Reader("digits")
    with pytest.raises(lenet.UsageError, match="lenet read"):
        lenet.Classifier("numbers")
    with pytest.raises(lenet.UsageError, match="take `numbers`"):
        lenet.export_onnx("lenet5-segmenter", tmp_path / "one.onnx", image_input=True)
