"""Files that release 0.1.0 wrote still open. Model and review folders are tested beside their code."""

import json
import shutil

import numpy as np
import onnx
import pytest
from helpers import ROOT, handwritten, run_lenet, typed
from web.serving import ask, serving

import lenet

EXPORTED = ROOT / "tests" / "fixtures" / "exported-format-1"
TEMPLATES = ROOT / "tests" / "fixtures" / "templates-format-1"


@pytest.mark.parametrize("file", ["network.onnx", "image-input.onnx"])
def test_an_exported_classifier_opens_with_its_calibration(file):
    stored = {entry.key: entry.value for entry in onnx.load(EXPORTED / file).metadata_props}
    margin = json.loads(stored["calibration"])["default_margin"]
    assert lenet.model_info(EXPORTED / file).calibration.default_margin == margin
    classifier = lenet.Classifier(EXPORTED / file)
    assert classifier.classify(handwritten(1)).label == "1"
    assert classifier.classify(np.full((60, 60), 240, np.uint8)).reject == "blank"


def test_an_exported_reader_opens():
    (reading,) = lenet.read(typed("4,072.50"), EXPORTED / "reader-int8.onnx", grammar="amount")
    assert reading.label == "4072.50"


@pytest.mark.parametrize("command", ["form", "table"])
def test_a_template_gives_the_answers_and_the_keys_that_it_gave(command):
    done = run_lenet(command, f"{command}.png", "--template", f"{command}.toml", "--json", cwd=TEMPLATES)
    stored = [json.loads(line) for line in (TEMPLATES / f"{command}.jsonl").read_text().splitlines()]
    items = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0, done.stderr
    for item, before in zip(items, stored, strict=True):
        assert item.keys() >= before.keys()
        assert (item["label"], item["reject"]) == (before["label"], before["reject"])
        assert item["entry"] == before["entry"]
        assert item["expects"].items() >= before["expects"].items()


@pytest.mark.parametrize("command", ["form", "table"])
def test_review_opens_stored_results_of_whole_pages(command, tmp_path):
    folder = shutil.copytree(TEMPLATES, tmp_path / "stored")
    stored = [json.loads(line) for line in (folder / f"{command}.jsonl").read_text().splitlines()]
    with serving(folder, "review", f"{command}.jsonl", "-o", "checked") as address:
        assert ask(address, "/")[0] == 200
    kept = [json.loads(line) for line in (folder / "checked" / "results.jsonl").read_text().splitlines()]
    for item, before in zip(kept, stored, strict=True):
        assert item.items() >= before.items()
