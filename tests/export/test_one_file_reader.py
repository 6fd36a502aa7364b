"""`lenet export numbers --image-input`."""

import json

import numpy as np
import pytest
from helpers import blank, example, handwritten_number, saved, typed
from PIL import Image, ImageOps

import lenet
from benchmarks.measurements import runtimes
from lenet.images.decoding import decode
from lenet.inference.runtime import open_session


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return lenet.export_onnx("numbers", tmp_path_factory.mktemp("reader") / "one.onnx", image_input=True)


@pytest.fixture(scope="module")
def read(file):
    session = open_session(file.read_bytes())

    def run(image):
        text, confidence, reject = session.run(["text", "confidence", "reject"], {"image": decode(image)})
        assert (text.dtype, confidence.shape, reject.shape) == (np.int64, (1,), (1,))
        return "".join(map(chr, text)), confidence.item(), reject.item()

    return run


@pytest.mark.parametrize("text", ["7", "2048", "1100", "-12.50", "1,250.75"])
@pytest.mark.parametrize("change", [Image.Image.copy, ImageOps.invert, lambda crop: ImageOps.scale(crop, 4)])
def test_it_gives_the_text_with_its_marks(read, text, change):
    assert read(change(typed(text)))[0] == text


def test_the_reject_codes(read):
    assert read(handwritten_number("2590"))[::2] == ("2590", 0)
    assert read(blank()) == read(Image.new("L", (1, 1))) == ("", 0, 1)
    assert read(typed("hello"))[2] == 2
    assert read(Image.fromarray(np.vstack([typed("2048"), typed("5931")])))[2] != 0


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


def test_the_file_works_as_a_model_and_in_the_example(file, tmp_path):
    crop = saved(typed("2048"), tmp_path / "crop.png")
    assert lenet.read(crop, file) == lenet.read(crop)
    assert example("read_number.py", file, crop).decode().startswith(f"{crop}: 2048 (")


def test_the_segmenter_has_no_such_file(tmp_path):
    with pytest.raises(lenet.UsageError, match="take `numbers`"):
        lenet.export_onnx("lenet5-segmenter", tmp_path / "one.onnx", image_input=True)
