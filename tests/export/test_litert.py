"""LiteRT files. Loading the converter is slow, so all conversions share one test and one process."""

import numpy as np
import pytest
import torch
from helpers import MNIST_DIGITS, MNIST_LABELS, handwritten, labelled_folder, needs, run_lenet, typed
from PIL import Image

import lenet
from lenet.models.names import WEIGHTS

READY_MADE = WEIGHTS / "lenet-tiny.camera.tflite"


def on_a_microcontroller(file, pictures):
    from tflite_micro.python.tflite_micro.runtime import Interpreter

    interpreter, scores = Interpreter.from_file(str(file), arena_size=64_000), []
    for picture in pictures:
        grey = np.array(picture.resize((64, 64), Image.Resampling.BILINEAR), int)
        interpreter.set_input((grey - 128).astype(np.int8)[None, ..., None], 0)
        interpreter.invoke()
        scores.append(interpreter.get_output(0)[0])
    return np.array(scores)


def test_the_ready_made_file_reads_digits_in_int8_within_its_limits(tmp_path):
    needs("tflite_micro")
    file = tmp_path / "tiny.tflite"
    assert run_lenet("export", "digits-tiny", "-o", file).returncode == 0
    scores = on_a_microcontroller(file, [*map(handwritten, range(20)), typed("17"), typed("K")])
    assert (scores.dtype, scores.shape) == (np.int8, (22, 11))
    assert scores.argmax(1).tolist() == [*map(int, MNIST_LABELS), 10, 10]
    assert file.stat().st_size <= 150_000


def test_shipped_and_fine_tuned_models_convert(tmp_path):
    needs("litert_torch", "tflite_micro")
    from ai_edge_litert.interpreter import Interpreter

    ink = MNIST_DIGITS[:1, None] / np.float32(255)
    for name in ("digits", "lenet5"):
        interpreter = Interpreter(str(lenet.export_litert(name, tmp_path / "float.tflite")))
        scores = interpreter.get_signature_runner()(ink=ink.transpose(0, 2, 3, 1))["scores"]
        expected = lenet.load_torch(name)(torch.from_numpy(ink)).detach().numpy()
        np.testing.assert_allclose(scores, expected, atol=1e-4 * np.ptp(expected))

    pictures = list(map(handwritten, range(10)))
    fresh = lenet.export_litert(WEIGHTS / "lenet-tiny.camera", tmp_path / "fresh.tflite")
    assert np.array_equal(*(on_a_microcontroller(file, pictures) for file in (fresh, READY_MADE)))

    scans = labelled_folder(tmp_path / "scans", "abc", (48, 56, 70, 84, 98))
    folder = lenet.train("finetune", tmp_path / "mine", base="digits-tiny", data=scans, epochs=2)
    scores = on_a_microcontroller(lenet.export_litert(folder, tmp_path / "mine.tflite"), pictures[:3])
    assert (scores.dtype, scores.argmax(1).tolist()) == (np.int8, [0, 1, 2])


@pytest.mark.parametrize("arguments", [["digits-tiny", "--image-input"], ["digits", "--int8"], ["numbers"]])
def test_what_a_litert_file_cannot_hold_is_wrong_usage(arguments, tmp_path):
    done = run_lenet("export", *arguments, "-o", "model.tflite", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
