"""examples/node/read.mjs prints what the command says."""

import re
import subprocess

import pytest
from helpers import ROOT, SAMPLE, blank, encoded, handwritten, needs, saved, typed
from PIL import Image

import lenet

EXAMPLE = ROOT / "examples" / "node"


@pytest.fixture(autouse=True)
def _installed():
    needs("node")
    if not (EXAMPLE / "node_modules").exists():
        pytest.skip("needs `npm install --prefix examples/node`")


def run(*arguments):
    return subprocess.run(["node", EXAMPLE / "read.mjs", *arguments], capture_output=True, text=True)


def assert_it_prints(done, items):
    for line, item in zip(done.stdout.splitlines(), items, strict=True):
        if item.reject:
            assert line == f"{item.source}: rejected: {item.reject}"
        else:
            source, label, confidence = re.fullmatch(r"(.*): (.*) \(confidence (.*)\)", line).groups()
            assert (source, label) == (item.source, item.label)
            assert float(confidence) == pytest.approx(item.confidence, abs=0.01)


def test_digits(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    (on_its_side := tmp_path / "phone.jpg").write_bytes(encoded(handwritten(3).rotate(90), "JPEG", exif=exif))
    images = [SAMPLE, on_its_side, saved(blank(), tmp_path / "a.png"), saved(typed("17"), tmp_path / "b.png")]
    done = run(lenet.export_onnx("digits", tmp_path / "digits.onnx", image_input=True), *images)
    items = list(lenet.Classifier().classify_many(images))
    assert [item.label or item.reject for item in items] == ["7", "3", "blank", "not-a-character"]
    assert_it_prints(done, items)
    assert done.returncode == 3


def test_numbers_with_a_grammar(tmp_path):
    images = [
        saved(typed(text), tmp_path / f"{place}.png") for place, text in enumerate(["$1,673.72", "12.80-"])
    ]
    file = lenet.export_onnx("numbers", tmp_path / "amount.onnx", image_input=True, grammar="amount")
    done = run(file, tmp_path / "missing.png", *images)
    items = list(lenet.Reader(grammar="amount").read_many(images))
    assert [item.label or item.reject for item in items] == ["1673.72", "no-match"]
    assert_it_prints(done, items)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)


def test_a_file_without_its_front_end_gets_one_line(tmp_path):
    done = run(file := lenet.export_onnx("net1", tmp_path / "plain.onnx"), SAMPLE)
    assert (done.returncode, done.stderr) == (1, f"{file}: export it with --image-input\n")
