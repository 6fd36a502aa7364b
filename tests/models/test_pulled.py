"""A pulled folder stands alone: its card runs, and it borrows no weights from the release."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
from helpers import ROOT, SAMPLE, handwritten, labelled_folder, typed
from paper import table_page
from PIL import Image

import lenet
from lenet.documents.one import locator
from lenet.files import sha256
from lenet.models.folder import FIELD_LOCATOR, LITERT_FILE, ONE_FILE

ONLY_THREE = "import sys; sys.modules.update(dict.fromkeys(('lenet', 'onnx', 'torch', 'cv2')))\n"


def printed_by_the_card(folder, image):
    image.save(folder / "digit.png")
    code = re.search(r"```python\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)[1]
    return subprocess.check_output([sys.executable, "-c", ONLY_THREE + code], cwd=folder, text=True).split()[
        0
    ]


def test_a_cards_code_gives_the_commands_answer(any_name, tmp_path):
    folder, is_reader = lenet.pull(any_name, tmp_path / "model"), any_name.endswith((".strings", ".numbers"))
    image = typed("7") if is_reader else Image.open(SAMPLE)
    expected = "7" if is_reader else lenet.classify(image, any_name).label or "rejected"
    assert printed_by_the_card(folder, image) == expected


@pytest.mark.parametrize(("name", "image"), [("digits", typed("17")), ("numbers", Image.new("L", (90, 40)))])
def test_a_cards_code_rejects(name, image, tmp_path):
    assert printed_by_the_card(lenet.pull(name, tmp_path / "model"), image) == "rejected"


def test_the_files_for_deploying_come_along_and_go_with_their_model(tmp_path):
    folder = lenet.pull(lenet.pull("digits-tiny", tmp_path / "first"), tmp_path / "second")
    shipped = lenet.export_litert("digits-tiny", tmp_path / "shipped.tflite").read_bytes()
    assert (folder / LITERT_FILE).read_bytes() == shipped
    assert lenet.export_litert(folder, tmp_path / "own.tflite").read_bytes() == shipped
    image = np.asarray(handwritten(3).convert("RGBA"))
    assert onnxruntime.InferenceSession(folder / ONE_FILE).run(["class_index"], {"image": image}) == [[3]]
    lenet.calibrate(folder, labelled_folder(tmp_path / "scans"), folder)
    assert ((folder / ONE_FILE).exists(), (folder / LITERT_FILE).exists()) == (False, True)
    lenet.pull("net1", folder)
    assert not (folder / LITERT_FILE).exists()


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    return lenet.pull("numbers", tmp_path_factory.mktemp("pulled") / "frozen")


def test_a_frozen_reader_needs_no_shipped_weights(frozen, monkeypatch):
    def answers(model):
        cheque = lenet.read(ROOT / "examples" / "amounts.jpg", model, grammar="amount", one=True)
        cells = lenet.read_table(table_page([["4", "7", "1"]] * 3), model)
        return [(item.label, round(item.margin, 2)) for item in (*cheque, *cells)]

    expected = answers("numbers")
    monkeypatch.setattr(locator, "WEIGHTS", None)
    assert answers(frozen) == expected


@pytest.mark.parametrize("content", [b"[]", b'{"hidden": [[1]]}', b"NaN"])
def test_a_damaged_field_locator_is_named(frozen, tmp_path, content):
    folder = shutil.copytree(frozen, tmp_path / "copy")
    (folder / FIELD_LOCATOR).write_bytes(content)
    with pytest.raises(lenet.ModelError, match="SHA-256"):
        lenet.read(SAMPLE, folder, one=True)
    config = json.loads((folder / "config.json").read_text())
    config["sha256"][FIELD_LOCATOR] = sha256(content)
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(lenet.ModelError, match="does not fit"):
        lenet.read(SAMPLE, folder, one=True)


def test_a_users_file_with_an_optional_files_name_stays(model_copy):
    (model_copy / LITERT_FILE).write_bytes(b"mine")
    assert (lenet.pull(model_copy, model_copy) / LITERT_FILE).read_bytes() == b"mine"
