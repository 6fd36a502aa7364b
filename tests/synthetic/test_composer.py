"""The composer says truly what it drew, and where."""

import re
from itertools import chain, islice

import numpy as np
import pytest

from lenet.data.scans import load_meter_digits, load_swiss_numbers
from lenet.reading.symbols import RAISED, SPOILT
from lenet.synthetic import planes
from lenet.synthetic.camera.picture import View, picture
from lenet.synthetic.chance import Chance
from lenet.synthetic.cuts import rare, subjects
from lenet.synthetic.cuts.lines import line_cuts
from lenet.synthetic.cuts.scenes import scenes_of
from lenet.synthetic.glyphs.sources import HELD_OUT_FONTS, HELD_OUT_GROUPS, SCRIBBLE, Sources, each_of
from lenet.synthetic.lines import alterations, drums, texts
from lenet.synthetic.lines.in_type import in_font
from lenet.synthetic.lines.writing import Writing
from lenet.synthetic.pages import mail, tables
from lenet.synthetic.pages.forms import Design
from lenet.synthetic.pages.scribe import Scribe

SHEETS = {
    "table": lambda sources, chance: tables.table(sources, chance, rows=4, columns=3).sheet,
    "form": lambda sources, chance: Design.any(sources, chance).filled(sources, chance)[0],
    "cheque": lambda sources, chance: mail.cheque(sources, chance).sheet,
    "envelope": lambda sources, chance: mail.envelope(sources, chance).sheet,
}


@pytest.mark.parametrize("kind", SHEETS)
def test_each_box_holds_its_own_ink_even_on_a_curled_and_slanted_page(kind, sources):
    sheet = SHEETS[kind](sources[False], chance := Chance(kind))
    page = picture(sheet, chance, view := View.by_a_phone(sheet, chance))
    assert len(page.written) == len(sheet.items) > 5
    assert np.array_equal(sheet.ink, np.max([sheet.ink_of(item) for item in sheet.items], 0))
    for item, written in zip(sheet.items, page.written, strict=True):
        ink, (left, top, right, bottom) = view.plane(sheet.ink_of(item)), map(round, written.box)
        room = round(written.line.height / 2)  # Boxes are those of upright characters, and hands lean.
        inside = ink[max(top - 2, 0) : bottom + 2, max(left - room, 0) : right + room]
        assert inside.sum() > 0.9 * ink.sum()
        assert planes.ink_box(ink)[2] > 0.7 * (right - left) - 4


def test_each_subject_gets_one_scene():
    chance = Chance("scenes")
    shown = [chance.choice((subjects.digit, subjects.rubbish))(Sources(), chance) for _ in range(200)]
    scenes = list(scenes_of(shown, chance))
    assert sorted(each.text for each in scenes) == sorted(each.text for each in shown)
    assert all(each.ink.shape == each.grey.shape and each.ink.any() for each in scenes)


def test_lines_follow_from_their_seed_and_need_no_data_set():
    def cuts(seed):
        return [page.grey.tobytes() for page, _ in islice(line_cuts(Sources(), Chance(seed)), 60)]

    assert cuts(1) == cuts(1) != cuts(2)


@pytest.mark.parametrize(
    ("kind", "label"),
    [
        (rare.footnote_first, r"\^+[^^]+"),
        (rare.after_capitals, r"([A-Za-z]+ )?[A-Z]{2} \d+"),
        (rare.cents_without_a_point, r"\d+( \d\d|\^\^)"),
        (rare.in_an_amount_box, r"[₹$€£]\|?\d[\d.,/=-]*|\d[\d.,/=-]*\|[₹$€£]"),
    ],
)
def test_a_rare_line_is_labelled_as_its_kind(kind, label, sources):
    for seed in range(20):
        (written,) = kind(sources[False], Chance(seed)).written
        assert re.fullmatch(label, written.text)
        assert len(written.spans) == len(written.text)


def test_broken_type_loses_hairlines_and_keeps_its_stems():
    ink = np.zeros((64, 60), np.float32)
    ink[2:62, 40:52] = ink[40:42, 4:40] = 1
    worn = [rare.with_broken_hairlines(Writing.whole("4", ink), Chance(seed)).ink for seed in range(10)]
    assert min(each[10:54, 46].min() for each in worn) > 0.9
    assert sum(each[40, 8:36].min() < 0.3 * each[40, 8:36].max() for each in worn) >= 5


def test_whole_writers_meters_and_font_families_are_held_out(sources):
    training, held_out = sources[False], sources[True]
    scans = [each for each in load_swiss_numbers() + load_meter_digits() if each.group in HELD_OUT_GROUPS]
    assert {each.group for each in scans} == set(HELD_OUT_GROUPS) - {
        each.group for each in held_out.registers
    }
    assert len(each_of(held_out.swiss) + held_out.meters) == len(scans)
    assert len(held_out.families) == len(HELD_OUT_FONTS)
    assert {*chain(*held_out.families)}.isdisjoint(chain(*training.families))
    assert (len(each_of(training.usps)), len(each_of(held_out.usps))) == (3691, 3600)
    assert not held_out.mnist


@pytest.mark.parametrize(
    ("text", "labelled"),
    [
        ("1.79E+00", "1.79E+00"),
        ("2e-5", "2E-5"),
        ("TEN", "TeN"),
        ("12E45", "12e45"),
        ("9 ¾", f"9{SCRIBBLE}¾"),
        ("2 l", "2 l"),
    ],
)
def test_only_an_exponents_letter_is_a_label_and_a_fraction_is_no_word(text, labelled):
    assert texts.as_labelled(text) == labelled


@pytest.mark.parametrize("mark", "¹⁷ᵃ")
def test_a_footnote_stands_small_and_high_even_in_a_font_that_lacks_it(mark):
    writing = in_font("8" + mark, None)
    (_, _, _, foot), (_, mark_top, _, mark_foot) = writing.boxes
    height = writing.middle_and_height()[1]
    assert writing.text == "8" + RAISED
    assert mark_foot < foot - 0.25 * height
    assert mark_foot - mark_top < 0.75 * height


@pytest.mark.parametrize("seed", range(20))
def test_a_strike_adds_ink_between_the_digits_and_spoils_them(seed):
    writing = in_font("1.1", None, tracking=30)
    struck = alterations.struck_out(writing, Chance(seed))
    between = slice(round(struck.boxes[0, 2]), round(struck.boxes[2, 0]))
    assert struck.text == f"{SPOILT}.{SPOILT}"
    assert struck.ink[:, between].max(0).min() > 0.7


@pytest.mark.parametrize("alter", [alterations.mirrored, alterations.upside_down])
def test_a_turned_lines_boxes_follow_its_ink(alter):
    turned = alter(in_font("4.7", None, tracking=10))
    inside = sum(
        turned.ink[top:bottom, left:right].sum() for left, top, right, bottom in turned.boxes.astype(int)
    )
    assert inside == pytest.approx(turned.ink.sum())
    assert turned.text == 3 * SPOILT
    assert (np.diff(turned.boxes[:, 0]) > 0).all()


@pytest.mark.parametrize(("roll", "last"), [(0.05, "1"), (0.25, "1"), (0.5, SPOILT), (0.8, SPOILT)])
def test_a_rolling_drum_is_never_labelled_as_the_next_digit(roll, last, monkeypatch):
    monkeypatch.setattr(texts, "digits_of", lambda count, chance: "1" * count)
    monkeypatch.setattr(drums, "_rolls", lambda text, chance: [0] * (len(text) - 1) + [roll])
    assert drums.drums(Sources(), Chance(0)).text.endswith("1" + last)


@pytest.mark.parametrize(
    ("text", "labels"), [("- 25", "-25"), ("- USD 25", "-USD 25"), ("1 250 $", "1 250$")]
)
def test_no_space_parts_a_lone_sign_from_its_number(text, labels):
    assert Scribe(Sources(), Chance(0)).printed(text, 20).text == labels
