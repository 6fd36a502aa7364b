"""Numbers that are easy to misread. None may be accepted as another number."""

from functools import cache

import numpy as np
import pytest
from helpers import handwritten_number
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

import lenet
from benchmarks.measurements.number_sets import hard_numbers

reader = cache(lenet.Reader)
HEIGHT = 40


def labels(image, **options):
    return [item.label for item in reader(**options).read(image) if item.label]


def assert_right_or_rejected(image, *right, **options):
    """Each number is read, or else something is rejected, so that a person looks. None is wrong or blank."""
    items = reader(**options).read(image)
    accepted, reasons = [item.label for item in items if item.label], {item.reject for item in items} - {None}
    assert set(accepted) <= set(right)
    assert "blank" not in reasons
    assert reasons or (right and accepted == list(right))


def tight(image, height=HEIGHT):
    image = image.crop(ImageOps.invert(image).point(lambda level: level > 60).getbbox())
    return image.resize((round(image.width * height / image.height), height), Image.Resampling.LANCZOS)


def printed(text):
    """Its digits are HEIGHT high."""
    font = ImageFont.load_default(56)
    left, _, right, _ = font.getbbox(text)
    image = Image.new("L", (int(right - left), 2 * HEIGHT), 255)
    ImageDraw.Draw(image).text((-left, 1.5 * HEIGHT), text, 0, font, anchor="ls")
    return image


def by_hand(digits):
    return ImageOps.expand(tight(handwritten_number(digits)), (0, HEIGHT // 2), 255)


def row(*parts):
    """A number among the parts is a gap, in digit heights."""
    blocks = [
        np.asarray(part) if isinstance(part, Image.Image) else np.full((2 * HEIGHT, int(part * HEIGHT)), 255)
        for part in (0.8, *parts, 0.8)
    ]
    return Image.fromarray(np.hstack(blocks).astype(np.uint8))


def rule(width=2):
    return Image.new("L", (width, 2 * HEIGHT), 40)


@pytest.fixture(params=[printed, by_hand])
def write(request):
    return request.param


def test_numbers_in_neighbouring_cells_are_never_joined(write):
    cells = row(rule(), 0.4, write("28"), 0.4, rule(), 0.4, write("59"), 0.4, rule())
    ImageDraw.Draw(cells).rectangle((32, 0, cells.width - 33, cells.height - 1), None, 40, 2)
    assert_right_or_rejected(cells, "28", "59")


def test_numbers_two_heights_apart_are_two(write):
    assert labels(row(write("407"), 2, write("3652"))) == ["407", "3652"]


def test_a_comb_is_one_number(write):
    comb = row(rule(), *(part for digit in "60482" for part in (0.3, write(digit), 0.3, rule())))
    ImageDraw.Draw(comb).rectangle((32, 0, comb.width - 33, comb.height - 1), None, 40, 2)
    assert labels(comb) == ["60482"]


@pytest.mark.parametrize("rise", [0, 12])
def test_a_number_that_is_struck_out_is_rejected(write, rise):
    image = row(write("4736"))
    ImageDraw.Draw(image).line((24, HEIGHT + rise, image.width - 24, HEIGHT - rise), 0, 3)
    assert_right_or_rejected(image)


def test_an_underlined_number_is_read(write):
    image = row(write("4736"))
    ImageDraw.Draw(image).line((24, 1.7 * HEIGHT, image.width - 24, 1.7 * HEIGHT), 0, 3)
    assert labels(image) == ["4736"]


def test_a_cut_digit_is_never_dropped_and_a_tight_crop_is_read(write):
    whole = tight(write("5738"))
    assert labels(whole) == ["5738"]
    assert_right_or_rejected(whole.crop((0, 0, whole.width - 14, whole.height)), "5738")


def test_a_raised_digit_rejects_its_number(write):
    power = Image.new("L", (20, 2 * HEIGHT), 255)
    power.paste(tight(write("4"), 20), (0, 10))
    assert_right_or_rejected(row(write("375"), 0.1, power))


@pytest.mark.parametrize("gap", [0.1, 0.4])
def test_a_footnote_before_a_number_is_none_of_its_digits(gap):
    footnote = Image.new("L", (20, 2 * HEIGHT), 255)
    footnote.paste(tight(printed("2"), 25), (0, 14))
    assert_right_or_rejected(row(footnote, gap, printed("4,582")), "4582", decimal_mark="point")


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_number_gives_no_fragment(write, turn):
    assert_right_or_rejected(row(write("73425")).rotate(turn, expand=True), "73425")


@pytest.mark.parametrize("turn", [90, 270])
def test_a_sideways_number_beside_an_upright_one_gets_an_item(write, turn):
    page = Image.new("L", (700, 400), 255)
    page.paste(row(write("4073")), (20, 150))
    page.paste(row(write("36528")).rotate(turn, expand=True), (520, 40))
    upright, *others = sorted(reader().read(page), key=lambda item: item.box[0])
    assert upright.label == "4073"
    assert others
    assert all(item.label is None and item.box[0] > 500 for item in others)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("983/-", {"grammar": "amount"}, ["983"]),
        ("44,20,000/=", {"grammar": "amount"}, ["4420000"]),
        ("12.80-", {"grammar": "amount"}, []),
        ("1,280-", {"grammar": "amount"}, []),
        ("1,673,72", {"grammar": "amount"}, []),
        ("1,673.72", {"grammar": "amount"}, ["1673.72"]),
        ("(436)", {}, []),
        ("(436)", {"ignore_marks": True}, []),
        (".42", {}, []),
        (".42", {"grammar": "decimal"}, ["0.42"]),
        ("-  57", {}, []),
        ("-  57", {"grammar": "decimal"}, ["-57"]),
        ("-12,50", {"grammar": "decimal"}, ["-12.50"]),
        ("9·593", {"grammar": "decimal"}, ["9.593"]),
        ("1,250", {"grammar": "decimal"}, []),
        ("Student ID: 20231187", {}, ["20231187"]),
        ("72 kg", {}, ["72"]),
        ("A1234", {}, []),
        ("USD 45.20", {"grammar": "decimal"}, ["45.20"]),
        ("-USD 45.20", {"grammar": "decimal"}, []),
        ("(1,250.75)", {"brackets": "minus"}, ["-1250.75"]),
        ("1,250", {"decimal_mark": "point"}, ["1250"]),
        ("24/07/1998", {"pattern": r"\d\d/\d\d/\d{4}"}, ["24/07/1998"]),
    ],
    ids=str,
)
def test_marks_and_words(text, options, expected):
    assert labels(row(printed(text)), **options) == expected
    assert_right_or_rejected(row(printed(text)), *expected, **options)


def test_a_product_is_never_one_number():
    assert_right_or_rejected(row(printed("3 x 45")), "3", "45")


def display(text, ground, lit, ghost):
    """Drawn with plain bars, unlike the composed lines."""
    ends = {"a": (0, 0, 1, 0), "b": (1, 0, 1, 1), "c": (1, 1, 1, 2), "d": (0, 2, 1, 2), "e": (0, 1, 0, 2)}
    ends |= {"f": (0, 0, 0, 1), "g": (0, 1, 1, 1)}
    segments = ("abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg")
    image, left = Image.new("L", (60 + 44 * len(text), 100), ground), 30
    for character in text:
        if character == ".":
            ImageDraw.Draw(image).circle((left - 9, 78), 3.5, lit)
            continue
        for name in sorted(ends, key=segments[int(character)].__contains__):
            points = np.reshape(ends[name], (2, 2)) * (26, 28) + (left, 22)
            shade = lit if name in segments[int(character)] else ghost
            ImageDraw.Draw(image).line(points.ravel().tolist(), shade, 6)
        left += 44
    return image.filter(ImageFilter.GaussianBlur(1))


@pytest.mark.parametrize("shades", [(150, 50, 138), (15, 240, 35)], ids=["LCD", "LED"])
@pytest.mark.parametrize("text", ["1209.8", "34.57", "0061"])
def test_a_display_is_read_with_its_point(text, shades):
    assert labels(display(text, *shades), grammar="decimal") == [text]


@pytest.fixture(scope="module")
def found(data_set):
    data_set("hard-numbers")
    return [(case, reader(**case.options).read(case.path)) for case in hard_numbers()]


def is_accepted_wrong(case, items):
    return bool({item.label for item in items} - {None, *case.right})


def test_the_hard_numbers_are_not_accepted_wrong(found):
    assert len(found) == 120
    assert [case.path.name for case, items in found if is_accepted_wrong(case, items)] == []


def vanishes(case, items):
    is_all_accepted = {item.reject for item in items} <= {None, "blank"}
    return is_all_accepted and [item.label for item in items] != case.right


def test_no_upright_hard_number_vanishes(found):
    upright = [(case, items) for case, items in found if not case.path.name.startswith("sideways")]
    assert [case.path.name for case, items in upright if vanishes(case, items)] == []


@pytest.mark.parametrize("place", range(8))
def test_no_sideways_hard_number_vanishes(found, place):
    sideways = [(case, items) for case, items in found if case.path.name.startswith("sideways")]
    assert not vanishes(*sideways[place])


def test_the_hard_numbers_that_must_be_read_are(found):
    assert (
        np.mean(
            [
                [each.label for each in items if each.label] == case.right
                for case, items in found
                if case.must_be_read
            ]
        )
        >= 0.9
    )
