"""Whether a picture holds one character is the front end's question, so every model gets the answer."""

import json

import numpy as np
import pytest
from helpers import DIGIT_MODELS, handwritten_number, typed
from PIL import Image, ImageDraw

import lenet
from lenet.inference.runtime import open_session


def drawn(*strokes, width=14):
    image = Image.new("L", (420, 280), 255)
    for stroke in strokes:
        ImageDraw.Draw(image).line(stroke, 0, width, "curve")
    return image


SEVERAL = [
    *map(typed, ("17", "-4", "11", "10", "71", "-1", "+5", "123")),
    *map(handwritten_number, ("17", "40", "81")),
    *(drawn((x, 25, x, 255), (190, 30, 350, 30, 260, 255)) for x in (40, 90, 140)),
]
TALL_ONES = [drawn((x, 20, x, 260), width=width) for x in (35, 100, 210, 330, 385) for width in (8, 16)]


@pytest.mark.parametrize("name", DIGIT_MODELS)
def test_no_model_takes_a_pair_or_a_signed_digit_for_one_character(name):
    assert [each.label for each in lenet.Classifier(name).classify_many(SEVERAL)] == [None] * len(SEVERAL)


@pytest.mark.parametrize("name", ["digits", "digits-tiny", "lenet5", "lenet1", "lenet5-wide"])
def test_a_tall_straight_1_is_read_wherever_it_stands(name):
    assert [each.label for each in lenet.Classifier(name).classify_many(TALL_ONES)] == ["1"] * len(TALL_ONES)


@pytest.fixture(scope="module")
def hard_pages(data_set):
    """The pictures of one digit or of two, each with its label, or None if it must be rejected."""
    folder = data_set("hard-pages")
    truths = map(json.loads, (folder / "truth.jsonl").read_text().splitlines())
    pages = sorted((each["file"], each["truth"]) for each in truths if each["args"][0] == "classify")
    assert len(pages) == HARD_PAGES
    return [(folder / file, None if truth.startswith("!") else truth) for file, truth in pages]


HARD_PAGES = 15
RULES = {"default": {}, "lenet5": {"model": "lenet5"}, "max_error": {"max_error": 0.003}}
TOO_STRICT = pytest.mark.xfail(
    strict=True, reason="that limit rejects half of all digits, and this tall 1 too"
)


@pytest.mark.parametrize("page", range(HARD_PAGES))
@pytest.mark.parametrize("rule", RULES)
def test_a_hard_page_that_holds_one_digit_or_two(hard_pages, rule, page, request):
    path, label = hard_pages[page]
    result = lenet.classify(path, **RULES[rule])
    assert result.label in (label, None), path
    if rule == "max_error" and path.name.startswith("classify-tall-one"):
        request.applymarker(TOO_STRICT)
    assert result.label == label, path


def test_a_model_without_a_rubbish_class_says_why_and_so_does_its_one_file(tmp_path):
    file = lenet.export_onnx("lenet5", tmp_path / "one.onnx", image_input=True)
    for model in ("lenet5", file, lenet.export_onnx("lenet5", tmp_path / "plain.onnx")):
        result = lenet.classify(typed("17"), model)
        assert (result.reject, result.confidence, result.margin) == ("not-a-character", 0, 0)
    feed = {"image": np.asarray(typed("17").convert("RGBA"))}
    assert [each.item() for each in open_session(file.read_bytes()).run(["reject", "margin"], feed)] == [2, 0]
