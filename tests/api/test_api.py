import io
import itertools
import pickle
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import (
    DIGIT_MODELS,
    MNIST_DIGITS,
    MNIST_LABELS,
    SAMPLE,
    SAMPLE_LABEL,
    encoded,
    handwritten,
    json_lines,
    run_lenet,
    typed,
)
from PIL import Image, ImageSequence

import lenet
from lenet.models.names import ALIASES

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
        ModelSummary Result UsageError classify export_onnx list_models load_torch model_info nn train
        Cell Field Reader Reading read read_form read_table export_litert load_ink save_model
        compare ink_of layers_of"""
    assert set(released.split()) <= {
        getattr(lenet, name).__name__.removeprefix("lenet.") for name in lenet.__all__
    }


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("digits", "lenet-deep.photos"),
        ("digits-tiny", "lenet-tiny.camera"),
        ("lenet5-wide", "lenet5-wide.photos"),
        ("lenet5", "lenet5.mnist-tuned"),
    ],
)
def test_aliases(alias, name):
    assert lenet.Classifier(alias).name == name


@pytest.mark.parametrize("model_name", DIGIT_MODELS)
def test_every_model_of_digits_reads_both_polarities(model_name):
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


def through_a_tiff(pages):
    content = encoded(pages[0], "TIFF", save_all=True, append_images=pages[1:])
    return ImageSequence.Iterator(Image.open(io.BytesIO(content)))


def through_one_array(images):
    frame = np.zeros_like(images[0])
    for image in images:
        frame[:] = image
        yield frame


def through_one_file(images):
    file = io.BytesIO()
    for image in images:
        file.truncate(file.seek(0))
        image.save(file, "PNG")
        yield file


@pytest.mark.parametrize("stream", [through_a_tiff, through_one_array, through_one_file])
def test_pixels_are_taken_as_they_are_handed_over(digits, stream, tmp_path):
    pages, labels = [handwritten(digit) for digit in range(10)] * 4, list("0123456789" * 4)
    assert [result.best for result in digits.classify_many(stream(pages))] == labels
    assert [result.best for result in digits.show(stream(pages), tmp_path / "shown.png")] == labels
    numbers = [str(number) for number in range(230, 250)]
    assert [item.best for item in lenet.Reader().read_many(stream(list(map(typed, numbers))))] == numbers


def test_an_open_file_is_an_image(digits):
    with SAMPLE.open("rb") as file:
        assert (digits.classify(file).label, lenet.read(file)[0].source) == (SAMPLE_LABEL, str(SAMPLE))
        with pytest.raises(lenet.UsageError, match="list of images"):
            digits.classify_many(file)
    with pytest.raises(lenet.ImageError, match="closed file"):
        digits.classify(file)
    with SAMPLE.open() as text, pytest.raises(lenet.ImageError, match="'rb'"):
        digits.classify(text)


def test_a_result_as_a_dictionary_is_what_json_prints():
    assert [lenet.classify(SAMPLE).to_dict()] == json_lines(run_lenet("classify", SAMPLE, "--json"))
    assert [item.to_dict() for item in lenet.read(SAMPLE)] == json_lines(run_lenet("read", SAMPLE, "--json"))


@pytest.mark.parametrize("threads", [1, 3])
def test_no_more_threads_work_than_were_asked_for(threads, monkeypatch):
    classifier, seen = lenet.Classifier(threads=threads), set()
    frontend = classifier._frontend
    monkeypatch.setattr(
        classifier, "_frontend", lambda pixels: seen.add(threading.get_ident()) or frontend(pixels)
    )
    assert len(list(classifier.classify_many([SAMPLE] * 60))) == 60
    assert len(seen - {threading.get_ident()}) in (range(1, 4) if threads > 1 else [0])
    with pytest.raises(lenet.UsageError, match="threads"):
        lenet.Reader(threads=0)


def test_a_maximum_error_that_the_default_cannot_promise_is_refused(tmp_path):
    tightest = lenet.model_info("digits").calibration.tightest_limit
    assert lenet.Classifier(max_error=tightest).name == "lenet-deep.photos"
    for call in (
        lambda **rule: lenet.Classifier(**rule),
        lambda **rule: lenet.evaluate("digits", tmp_path, **rule),
        lambda **rule: lenet.export_onnx("digits", tmp_path / "strict.onnx", image_input=True, **rule),
    ):
        with pytest.raises(lenet.UsageError, match=f"tightest that it supports is {tightest:.2%}"):
            call(max_error=0.9 * tightest)


def test_a_maximum_error_among_some_labels_is_not_promised(caplog):
    lenet.Classifier(max_error=0.02)
    assert not caplog.text
    lenet.Classifier(max_error=0.02, only="1-9")
    assert "not promised" in caplog.text


def test_a_bare_architecture_keeps_its_model():
    released = """denker1988.usps lenet1989.usps lenet1.usps lenet4.mnist lenet4-boosted.mnist tree3.mnist
        lenet5.mnist-tuned lenet5-modern.mnist lenet5-sdnn.strings lenet5-segmenter.strings lenet5-wide.photos
        net1.usps320 net2.usps320 net3.usps320 net4.usps320 net5.usps320"""
    assert [ALIASES.get(name.partition(".")[0]) for name in released.split()] == released.split()
