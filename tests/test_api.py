import io
import itertools
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import MNIST_DIGITS, MNIST_LABELS, SAMPLE, SAMPLE_LABEL, encoded, handwritten
from PIL import Image

import lenet

PIXELS = np.asarray(Image.open(SAMPLE).convert("RGB"))
SOURCES = {
    "str": str(SAMPLE),
    "Path": SAMPLE,
    "bytes": SAMPLE.read_bytes(),
    "Pillow": Image.open(SAMPLE),
    "RGB": PIXELS,
    "one channel, not contiguous": PIXELS[..., :1],
    "floats to 1": PIXELS / 255,
    "floats to 255": PIXELS.astype(np.float32),
    "floats around 0": PIXELS / 127.5 - 1,
    "int64": PIXELS.astype(np.int64),
    "bool": np.asarray(handwritten(int(SAMPLE_LABEL))) < 128,
}


@pytest.mark.parametrize("kind", SOURCES)
def test_classify_takes_paths_bytes_images_and_arrays(kind):
    assert lenet.classify(SOURCES[kind]).label == SAMPLE_LABEL


def test_the_public_names_stay():
    released = """Classifier DataError ImageError LenetError MissingExtraError ModelError ModelRecord
        ModelSummary Result UsageError classify export_onnx list_models load_torch model_info train"""
    assert set(released.split()) <= {getattr(lenet, name).__name__ for name in lenet.__all__}


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("digits", "lenet5-wide.photos"),
        ("lenet5-wide", "lenet5-wide.photos"),
        ("lenet5", "lenet5.mnist-tuned"),
    ],
)
def test_aliases(alias, name):
    assert lenet.Classifier(alias).name == name


def test_every_model_reads_both_polarities(model_name):
    results = lenet.Classifier(model_name).classify_many([*MNIST_DIGITS, *(255 - MNIST_DIGITS)])
    assert [result.best for result in results] == MNIST_LABELS * 2


def test_classify_many_streams_in_order(digits):
    endless = itertools.cycle([*MNIST_DIGITS, b"no image"])
    results = itertools.islice(digits.classify_many(endless), 21 * 30)
    assert [result.best for result in results] == [*MNIST_LABELS, None] * 30


def test_classify_many_refuses_a_single_path(digits):
    with pytest.raises(lenet.UsageError, match="list of images"):
        digits.classify_many(str(SAMPLE))


def test_classify_raises_on_an_unreadable_image(tmp_path):
    with pytest.raises(lenet.ImageError, match=r"gone\.png: no such file"):
        lenet.classify(tmp_path / "gone.png")


def test_threads_share_a_classifier(digits):
    images = list(MNIST_DIGITS) * 5
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(digits.classify, images)) == [digits.classify(image) for image in images]


def test_a_pickled_classifier_keeps_its_rule_and_needs_no_folder(model_copy):
    classifier = lenet.Classifier(model_copy, margin=1e6, only=[1, 2])
    pickled = pickle.dumps(classifier)
    shutil.rmtree(model_copy)
    result = pickle.loads(pickled).classify(SAMPLE)
    assert result == classifier.classify(SAMPLE)
    assert result.reject == "ambiguous"
    assert result.best in "12"


def test_the_callers_image_is_left_as_it_was():
    content = encoded(handwritten(3, size=3000), "JPEG")
    image = Image.open(io.BytesIO(content))
    assert lenet.classify(image).label == "3"
    assert (image.size, image.mode) == ((3000, 3000), "L")
