"""`lenet export numbers --image-input`, with a grammar and without."""

import json
import math
import re
import shutil
import subprocess
import sys
from functools import cache

import numpy as np
import onnx
import pytest
from helpers import SAMPLE, blank, example, handwritten_number, run_lenet, saved, typed
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

import lenet
from benchmarks.measurements import runtimes
from lenet.images.decoding import decode
from lenet.inference.runtime import open_session

REASONS = (None, "blank", "not-a-character", "ambiguous", "no-match")
DATE = r"\d\d/\d\d/\d{4}"


@pytest.fixture(scope="module")
def file_of(tmp_path_factory):
    @cache
    def export(model="numbers", **options):
        return lenet.export_onnx(
            model, tmp_path_factory.mktemp("one") / "one.onnx", image_input=True, **options
        )

    return export


@pytest.fixture(scope="module")
def read(file_of):
    session_of = cache(lambda **options: open_session(file_of(**options).read_bytes()))

    def run(image, **options):
        text, confidence, reject = session_of(**options).run(None, {"image": decode(image)})
        assert (text.dtype, confidence.shape, reject.shape) == (np.int64, (1,), (1,))
        return "".join(map(chr, text)), confidence.item(), reject.item()

    return run


def struck_out(text, width):
    image = typed(text)
    ImageDraw.Draw(image).line((28, 58, image.width - 28, 52), 0, width)
    return ImageOps.expand(image, (60, 0), 255)


@pytest.mark.parametrize("text", ["7", "2048", "1100", "-12.50", "1,250.75"])
@pytest.mark.parametrize("change", [Image.Image.copy, ImageOps.invert, lambda crop: ImageOps.scale(crop, 4)])
def test_it_gives_the_text_with_its_marks(read, text, change):
    assert read(change(typed(text)))[0] == text


def test_the_reject_codes(read):
    assert read(handwritten_number("2590"))[::2] == ("2590", 0)
    assert read(blank()) == read(Image.new("L", (1, 1))) == ("", 0, 1)
    assert read(typed("hello"))[2] == 2
    assert read(Image.fromarray(np.vstack([typed("2048"), typed("5931")])))[1:] == (0, 3)


@pytest.mark.parametrize("size", [(1, 900), (9000, 1), (9000, 20), (3, 3)], ids=str)
def test_a_crop_of_any_shape_gets_a_verdict(read, size):
    noise = np.random.default_rng(0).integers(256, size=size[::-1], dtype=np.uint8)
    _, confidence, reject = read(Image.fromarray(noise))
    assert reject and math.isfinite(confidence)


@pytest.mark.parametrize("options", [{}, {"grammar": "amount"}], ids=str)
def test_a_line_that_is_too_long_for_the_file_gives_no_fragment(read, options):
    assert read(typed("4071582936" * 3), **options)[2] == 3


@pytest.mark.parametrize("width", [1, 2, 5])
def test_a_struck_out_number_is_rejected(read, width):
    assert read(struck_out("2000", width))[2] == read(struck_out("2000", width), grammar="amount")[2] == 2


@pytest.mark.parametrize(
    ("text", "options", "label", "reason"),
    [
        ("$1,673.72", {"grammar": "amount"}, "1673.72", None),
        ("983/-", {"grammar": "amount"}, "983", None),
        ("12.80-", {"grammar": "amount"}, None, "no-match"),
        ("72 kg", {"grammar": "amount"}, "72", None),
        ("A1234", {"grammar": "amount"}, None, "not-a-character"),
        ("", {"grammar": "amount"}, None, "blank"),
        ("-12,50", {"grammar": "decimal"}, "-12.50", None),
        (".42", {"grammar": "decimal"}, "0.42", None),
        ("1,250", {"grammar": "decimal"}, None, "ambiguous"),
        ("24/07/1998", {"pattern": DATE}, "24/07/1998", None),
        ("24/07/98", {"pattern": DATE}, None, "no-match"),
        ("#12.500-", {"ignore_marks": True}, "12500", None),
        ("(436)", {"ignore_marks": True}, None, "no-match"),
    ],
    ids=str,
)
def test_with_a_grammar_it_gives_the_commands_label_and_verdict(read, text, options, label, reason):
    (item,) = lenet.read(typed(text), **options)
    said, confidence, reject = read(typed(text), **options)
    assert (said or None, REASONS[reject]) == (item.label, item.reject) == (label, reason)
    assert reason or confidence == pytest.approx(item.confidence, abs=0.01)


def test_it_doubts_a_point_that_blur_may_hide_as_the_command_does(read):
    blurred = typed("407258").filter(ImageFilter.GaussianBlur(4))
    (item,) = lenet.read(blurred, grammar="decimal")
    assert (item.best, item.reject, read(blurred, grammar="decimal")[2]) == ("407258", "ambiguous", 3)
    assert read(blurred, grammar="amount")[0] == "407258"


def with_cents_at(place):
    crop, font = Image.new("L", (240, 80), 255), ImageFont.load_default(56)
    for text, corner in (("47", (32, 60)), ("20", place)):
        ImageDraw.Draw(crop).text(corner, text, 0, font, anchor="ls")
    return crop


def test_it_doubts_raised_cents_as_the_command_does(read):
    crop = with_cents_at((100, 43))
    (item,) = lenet.read(crop, grammar="amount")
    assert item.reject == REASONS[read(crop, grammar="amount")[2]] == "ambiguous"


def test_a_reader_that_sees_no_spaces_doubts_cents_by_the_commands_rule(read):
    crop, model = with_cents_at((122, 60)), "lenet5-sdnn.strings"
    (item,) = lenet.read(crop, model=model, grammar="amount")
    assert (item.best, item.reject, read(crop, model=model, grammar="amount")[2]) == ("4720", "ambiguous", 3)
    assert read(crop, model=model, ignore_marks=True)[0] == "4720"


def test_without_rejection_a_text_that_breaks_the_grammar_still_has_no_label(read):
    options = {"grammar": "decimal", "reject": False}
    assert read(typed("1,250"), **options)[::2] == ("1.250", 0)
    assert read(typed("12/50"), **options)[::2] == ("", 4)


def test_on_real_crops_the_verdict_is_the_commands(read, data_set):
    crops = sorted(data_set("real-strings").glob("cheques/*"))[:100]
    labels = [item.label for item in lenet.Reader(ignore_marks=True, threads=1).read_many(crops)]
    texts = [read(crop, ignore_marks=True)[0] or None for crop in crops]
    assert sum(text == label for text, label in zip(texts, labels, strict=True)) >= 98


def test_the_reference_is_that_of_the_shipped_weights(read):
    image, scores = (
        json.loads((runtimes.REFERENCES / f"{name}.json").read_text()) for name in ("number", "scores")
    )
    expected = scores["lenet5-context.numbers"]["number.json"]
    assert "".join(map(chr, expected["text"])) == "259"
    assert read(np.array(image, np.uint8)) == (
        "259",
        pytest.approx(*expected["confidence"], abs=1e-3),
        *expected["reject"],
    )


def test_a_cards_code_reads_our_own_sample(reader_name, tmp_path):
    folder = lenet.pull(reader_name, tmp_path / "model")
    shutil.copy(SAMPLE, folder)
    code = re.search(r"```python\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)[1]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=folder, text=True).split()[0] == "7"


def test_the_file_works_as_a_model_and_in_the_example(file_of, tmp_path):
    crop, date = saved(typed("2048"), tmp_path / "crop.png"), file_of(pattern=DATE)
    assert lenet.read(crop, date) == lenet.read(crop)
    assert example("read_number.py", file_of(), crop).decode().startswith(f"{crop}: 2048 (")
    assert example("read_number.py", date, crop).decode() == f"{crop}: rejected: no-match\n"


def test_the_command_builds_the_grammar_in_and_says_so(tmp_path):
    file = tmp_path / "zip.onnx"
    run_lenet("export", "numbers", "-o", file, "--image-input", "--grammar", "zip", "--ignore-marks")
    (expects,) = (entry.value for entry in onnx.load(file).metadata_props if entry.key == "expects")
    assert json.loads(expects) == {"grammar": "zip", "ignore_marks": True}


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("lenet5-segmenter", {"image_input": True}, "take `numbers`"),
        ("numbers", {"grammar": "zip"}, "need --image-input"),
        ("digits", {"image_input": True, "ignore_marks": True}, "takes no grammar"),
        ("numbers", {"image_input": True, "grammar": "iban"}, "unknown grammar"),
        ("numbers", {"image_input": True, "pattern": r"\d{12}1\d*"}, "too large for a file"),
    ],
)
def test_what_cannot_be_exported_is_refused_with_its_cause(model, options, message, tmp_path):
    with pytest.raises(lenet.UsageError, match=message):
        lenet.export_onnx(model, tmp_path / "one.onnx", **options)
