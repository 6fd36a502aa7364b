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
    "alpha to 1, colours to 255": np.dstack([PIXELS, np.ones(PIXELS.shape[:2])]),
    "mask of 0 and 1": (np.asarray(handwritten(int(SAMPLE_LABEL))) < 128).astype(np.uint8),
    "int64": PIXELS.astype(np.int64),
    "bool": np.asarray(handwritten(int(SAMPLE_LABEL))) < 128,
}


@pytest.mark.parametrize("kind", SOURCES)
def test_classify_takes_paths_bytes_images_and_arrays(kind):
    assert lenet.classify(SOURCES[kind]).label == SAMPLE_LABEL


def test_the_public_names_stay():
    released = """Classifier DataError ImageError LenetError MissingExtraError ModelError ModelRecord
        ModelSummary Result UsageError classify export_onnx list_models load_torch model_info nn train"""
    assert set(released.split()) <= {
        getattr(lenet, name).__name__.removeprefix("lenet.") for name in lenet.__all__
    }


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
    results = lenet.Classifier(model_name, only="0-9").classify_many([*MNIST_DIGITS, *(255 - MNIST_DIGITS)])
    answers = [result.best for result in results]
    right = sum(answer == label for answer, label in zip(answers, MNIST_LABELS, strict=False))
    assert answers[:20] == answers[20:]
    # The USPS models have never seen MNIST's style, and some have seen only 320 digits.
    assert right >= {"usps320": 8, "usps": 14}.get(model_name.partition(".")[2], 19)


def test_classify_many_streams_in_order(digits):
    endless = itertools.cycle([*MNIST_DIGITS, b"no image"])
    results = itertools.islice(digits.classify_many(endless), 21 * 30)
    assert [result.best for result in results] == [*MNIST_LABELS, None] * 30


@pytest.mark.parametrize("kind", ["str", "Pillow", "RGB", "bool"])
def test_classify_many_refuses_a_single_image(digits, kind):
    with pytest.raises(lenet.UsageError, match="list of images"):
        digits.classify_many(SOURCES[kind])


def test_classify_many_answers_for_all_that_came_before_a_failure(digits):
    def failing():
        yield from MNIST_DIGITS
        raise ConnectionError

    answers = []
    with pytest.raises(ConnectionError):
        for result in digits.classify_many(failing()):
            answers.append(result.best)
    assert answers == MNIST_LABELS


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
