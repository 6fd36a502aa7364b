"""`lenet read --one`."""

import pytest
from helpers import blank, handwritten_number, json_lines, run_lenet, saved, typed
from paper import write
from PIL import Image, ImageDraw, ImageOps

import lenet


def cheque(amount="4720", corner=(900, 190)):
    page, (left, top) = Image.new("L", (1300, 600), 235), corner
    for place, text in {
        (60, 50): "Bank of Somewhere",
        (1100, 50): "1043",
        (60, 330): "Pay to the order of",
    }.items():
        write(page, place, text, 26, "lm")
    write(page, (200, 540), "052813      730264958      4471", 30, "lm")
    write(page, (700, 100), "Date 12/03/2024", 26, "lm")
    write(page, (left - 30, top + 40), "$", 44)
    ImageDraw.Draw(page).rectangle((left, top, left + 320, top + 80), None, 40, 2)
    if amount:
        page.paste(20, (left + 30, top + 10), ImageOps.invert(handwritten_number(amount, 60)))
    return page


@pytest.mark.parametrize("corner", [(900, 190), (150, 170), (700, 390)])
def test_a_cheque_gives_its_amount_wherever_that_stands(corner):
    assert [item.label for item in lenet.read(cheque(corner=corner), grammar="amount", one=True)] == ["4720"]


def test_a_cheque_with_no_amount_gives_no_other_number():
    assert [item.label for item in lenet.read(cheque(""), grammar="amount", one=True)] == [None]


def test_a_pattern_picks_its_own_number():
    assert [item.label for item in lenet.read(cheque(), pattern=r"\d{9}", one=True)] == ["730264958"]


def test_an_envelope_gives_the_receivers_code(tmp_path):
    page = Image.new("L", (1100, 600), 240)
    write(page, (40, 40), "Ann Weber\n12 Hill Road\nAkron, OH 44302", 22, "la")
    write(page, (380, 270), "Mark Turner\n3057 Park Avenue\nDenver, CO 80247", 36, "la")
    done = run_lenet("read", saved(page, tmp_path / "a.png"), "--grammar", "zip", "--one", "--json")
    assert [item["label"] for item in json_lines(done)] == ["80247"]


def test_two_equal_candidates_are_ambiguous_and_one_is_not():
    page = Image.new("L", (900, 300), 255)
    page.paste(typed("4720"), (50, 100))
    assert [item.label for item in lenet.read(page, grammar="amount", one=True)] == ["4720"]
    page.paste(typed("3865"), (550, 100))
    assert [item.reject for item in lenet.read(page, grammar="amount", one=True)] == ["ambiguous"]


def test_a_blank_page_gives_one_item():
    assert [item.reject for item in lenet.read(blank(), one=True)] == ["blank"]
