"""The fields that `lenet template` proposes for a picture of a form."""

import numpy as np
import pytest
from cover_sheets import CELLS, COMB, QUESTIONS, cover_sheet
from paper import blank_form, filled_form, photographed, write
from PIL import Image, ImageDraw

import lenet
from lenet.documents.forms.proposing.fields import proposals_on

BOXES = [(400, 200, 700, 270), (400, 400, 800, 470), (400, 600, 800, 670)]


@pytest.fixture(scope="module")
def reader():
    return lenet.Reader(grammar="decimal", threads=1)


@pytest.mark.parametrize("draw_form", [blank_form, filled_form])
def test_boxes_combs_and_writing_lines_are_proposed_and_captions_are_not(draw_form, reader):
    form = draw_form()
    ImageDraw.Draw(form).line((400, 850, 800, 850), 30, 2)
    ImageDraw.Draw(form).rectangle((80, 720, 330, 780), None, 30, 2)
    write(form, (200, 750), "Signature", 36)
    found = proposals_on(form, reader)
    names = [("Student number", 6), ("Fee paid", 1), ("Office use only", 1), ("", 1)]
    assert [(proposal.name, proposal.cells) for proposal in found] == names
    np.testing.assert_allclose([proposal.box for proposal in found], [*BOXES, (400, 813, 800, 850)], atol=5)


@pytest.mark.parametrize(
    ("captions", "filled", "names"),
    [
        ("ruled", False, QUESTIONS),
        ("loose", True, QUESTIONS),
        ("numbers", False, [str(number) for number in range(1, 13)]),
    ],
)
def test_marks_under_captions_of_their_own_are_no_comb(captions, filled, names, reader):
    found = proposals_on(cover_sheet(captions, filled), reader)
    assert [proposal.name for proposal in found] == ["Student number", *names, "Total"]
    np.testing.assert_allclose([proposal.box for proposal in found], [COMB, *CELLS], atol=5)


def test_a_leaning_row_keeps_its_order(reader):
    found = proposals_on(photographed(cover_sheet(filled=True)), reader)
    assert [proposal.name for proposal in found] == ["Student number", *QUESTIONS, "Total"]


def test_a_digit_that_fills_a_boxs_height_does_not_cut_it(reader):
    form = blank_form()
    write(form, (600, 433), "1", 104)
    np.testing.assert_allclose([proposal.box for proposal in proposals_on(form, reader)], BOXES, atol=5)


def test_a_small_caption_in_a_boxs_corner_names_it(reader):
    form = blank_form()
    write(form, (408, 615), "Grade", 18, "lm")
    assert proposals_on(form, reader)[-1].name == "Grade"


@pytest.mark.parametrize(("size", "grey"), [((1, 1), 255), ((300, 200), 255), ((200, 300), 0)])
def test_an_empty_picture_has_no_fields(size, grey, reader):
    assert proposals_on(Image.new("L", size, grey), reader) == []
