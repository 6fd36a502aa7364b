"""A folder is never lost, an old one still opens, and someone else's is not trusted."""

import json
import os
import resource
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch
from helpers import ROOT, SAMPLE, handwritten, labelled_folder, run_lenet, with_network

import lenet
from lenet.inference.runtime import NetworkSession
from lenet.models.folder import MAX_FILE_BYTES
from lenet.models.opening import open_model

FIRST_RELEASE = ROOT / "tests" / "fixtures" / "format-1"
# Pulls a model over a folder, and dies at the given change to the file system.
KILLED = """
import os, sys, lenet.models.sharing
left = int(sys.argv[2])
def count(event, arguments):
    global left
    if event in ("os.rename", "os.link", "os.remove", "os.mkdir", "os.rmdir") and (left := left - 1) < 0:
        os._exit(9)
sys.addaudithook(count)
lenet.pull("net5", sys.argv[1])
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_first_releases_folder_opens_whole(tmp_path):
    config = json.loads((FIRST_RELEASE / "config.json").read_text())
    rewritten = json.loads((lenet.pull(FIRST_RELEASE, tmp_path / "copy") / "config.json").read_text())
    assert {key: rewritten[key] for key in config} == config
    assert lenet.classify(handwritten(1), FIRST_RELEASE).label == "1"
    ink = np.random.default_rng(0).random((3, 1, 16, 16), np.float32)
    scores = lenet.load_torch(FIRST_RELEASE)(torch.from_numpy(ink)).detach()
    np.testing.assert_allclose(scores, NetworkSession(open_model(FIRST_RELEASE).network)(ink), atol=1e-4)
    exported = lenet.export_onnx(FIRST_RELEASE, tmp_path / "one.onnx", image_input=True)
    assert lenet.classify(handwritten(1), exported).label == "1"


@pytest.mark.parametrize("from_inside", [False, True])
def test_a_kill_at_any_step_leaves_the_old_model_or_the_new_one(model_copy, from_inside):
    (model_copy / "notes.txt").write_text("mine")
    seen = []
    for step in range(100):
        command = [sys.executable, "-c", KILLED, model_copy, str(step)]
        status = subprocess.run(command, cwd=model_copy if from_inside else None).returncode
        seen.append(lenet.model_info(model_copy).architecture)
        assert (model_copy / "notes.txt").read_text() == "mine"
        if status != 9:
            break
    assert (status, seen[0], seen[-1]) == (0, "lenet5", "net5")


def test_a_full_disk_leaves_the_old_model(model_copy, tmp_path):
    scans, before = labelled_folder(tmp_path / "scans"), contents(model_copy)
    done = run_lenet(
        *("calibrate", model_copy, "--data", scans, "-o", model_copy),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert (done.returncode, done.stderr) == (1, f"lenet: cannot write {model_copy}: File too large\n")
    assert contents(model_copy) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["my-model", "scans"]


def test_replacing_works_where_folders_cannot_be_swapped(model_copy, monkeypatch):
    monkeypatch.setattr("ctypes.CDLL", lambda name: object())
    assert lenet.model_info(lenet.pull("net5", model_copy)).architecture == "net5"
    assert list(model_copy.parent.iterdir()) == [model_copy]


@pytest.mark.parametrize("command", [["pull", "digits"], ["calibrate", "digits"], ["train", "finetune"]])
def test_output_never_replaces_what_is_not_a_model(command, tmp_path):
    (tmp_path / "config.json").write_text('{"theme": "dark"}')
    done = run_lenet(*command, "-o", tmp_path, *["--data", "usps"] * (command[0] != "pull"))
    assert (done.returncode, contents(tmp_path)) == (2, {"config.json": b'{"theme": "dark"}'})
    assert "is no model" in done.stderr


def test_external_data_is_refused(model_copy, tmp_path, monkeypatch):
    def move_a_tensor_out(graph):
        tensor = next(each for each in graph.graph.initializer if each.raw_data)
        (tmp_path / "secret").write_bytes(tensor.raw_data)
        onnx.external_data_helper.set_external_data(tensor, "secret")
        tensor.ClearField("raw_data")

    with_network(model_copy, move_a_tensor_out)
    monkeypatch.chdir(tmp_path)
    for model in (model_copy, model_copy / "model.onnx"):
        with pytest.raises(lenet.ModelError, match="external data"):
            lenet.Classifier(model)


def link_out(path):
    path.symlink_to(path.rename(path.parent.with_name("outside")))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (link_out, "leads out of the folder"),
        (lambda path: (path.unlink(), os.mkfifo(path)), "not a plain file"),
        (lambda path: os.truncate(path, MAX_FILE_BYTES + 1), "limit of 50 MB"),
    ],
)
def test_a_file_must_be_small_plain_and_inside(model_copy, spoil, cause):
    spoil(model_copy / "model.onnx")
    with pytest.raises(lenet.ModelError, match=cause):
        lenet.Classifier(model_copy)


def test_a_folder_of_links_as_in_the_hubs_cache_opens(model_copy, tmp_path):
    (tmp_path / "snapshot").mkdir()
    for path in model_copy.iterdir():
        (tmp_path / "snapshot" / path.name).symlink_to(path)
    assert lenet.classify(SAMPLE, tmp_path / "snapshot").best == "7"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"format_version": 2}, "upgrade lenet-zoo"), ({"arguments": {"classes": 10**9}}, "from 1 to 1024")],
)
def test_a_record_that_we_cannot_follow_is_refused(model_copy, fields, cause):
    config = model_copy / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | fields))
    with pytest.raises(lenet.ModelError, match=cause):
        lenet.load_torch(model_copy)


def test_an_exported_file_never_replaces_trained_weights(model_copy, tmp_path):
    before = lenet.model_info(model_copy)
    with pytest.raises(lenet.UsageError, match="no PyTorch weights"):
        lenet.pull(lenet.export_onnx(model_copy, tmp_path / "small.onnx", int8=True), model_copy)
    assert lenet.model_info(model_copy) == before


def test_only_an_edited_card_is_kept_when_its_model_is_replaced(tmp_path):
    folder = lenet.pull("net1", tmp_path / "mine")
    lenet.pull("net2", folder)
    (folder / "README.md").write_text("my notes")
    lenet.pull("net3", folder)
    assert [path.read_text() for path in folder.glob("README.*.md")] == ["my notes"]
    assert "net3" in (folder / "README.md").read_text(encoding="utf-8")


def test_a_folder_that_a_shipped_name_hides_is_pointed_out(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    lenet.model_info(str(lenet.pull("net1")))
    assert "write ./net1.usps320" in caplog.text
