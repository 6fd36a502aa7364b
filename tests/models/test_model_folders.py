"""A folder is never lost, an old one still opens, and someone else's is not trusted."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import onnx
import pytest
import torch
from helpers import (
    ROOT,
    SAMPLE,
    handwritten,
    labelled_folder,
    run_lenet,
    run_lenet_on_a_full_disk,
    with_network,
)

import lenet
from lenet.files import sha256
from lenet.inference.runtime import NetworkSession
from lenet.models.folder import MAX_FILE_BYTES
from lenet.models.names import shipped_models
from lenet.models.opening import open_as, open_model
from lenet.models.record import ImageRecord

FIRST_RELEASE = ROOT / "tests" / "fixtures" / "format-1"
# For each number that it reads, a fork pulls a model over a folder, and dies at that change to the files.
KILLED = """
import os, sys, onnx, lenet.api.sharing
def count(event, arguments):
    global left
    if event in ("os.rename", "os.link", "os.remove", "os.mkdir", "os.rmdir") and (left := left - 1) < 0:
        os._exit(9)
for left in map(int, sys.stdin):
    if not os.fork():
        os.chdir(sys.argv[2])
        sys.addaudithook(count)
        lenet.pull("net5", sys.argv[1])
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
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
    command = [sys.executable, "-c", KILLED, model_copy, model_copy if from_inside else "."]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:
        for step in range(100):
            print(step, file=killer.stdin, flush=True)
            status = int(killer.stdout.readline())
            seen.append(lenet.model_info(model_copy).architecture)
            assert (model_copy / "notes.txt").read_text() == "mine"
            if status != 9:
                break
    assert (status, seen[0], seen[-1]) == (0, "lenet5", "net5")


def test_a_full_disk_leaves_the_old_model(model_copy, tmp_path):
    scans, before = labelled_folder(tmp_path / "scans"), contents(model_copy)
    done = run_lenet_on_a_full_disk(
        *("calibrate", model_copy, "--data", scans, "-o", model_copy),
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


def test_a_cache_whose_blobs_are_shared_between_repositories_opens(model_copy, tmp_path):
    repository = tmp_path / "hub" / "models--me--digits"
    for folder in (snapshot := repository / "snapshots" / "abc", repository / "blobs"):
        folder.mkdir(parents=True)
    for number, path in enumerate(sorted(model_copy.iterdir())):
        blob = repository / "blobs" / str(number)
        if path.name.endswith("onnx"):
            (store := tmp_path / "hub" / "blobs" / f"0{number}").mkdir(parents=True)
            blob.symlink_to(path.rename(store / "content"))
        else:
            path.rename(blob)
        (snapshot / path.name).symlink_to(blob)
    assert lenet.classify(SAMPLE, snapshot).best == "7"


def test_replacing_keeps_the_modes(model_copy, tmp_path):
    exported = lenet.export_onnx("net1", tmp_path / "mine.onnx")
    modes = {exported: 0o600, model_copy: 0o700, model_copy / "model.onnx": 0o640}
    for path, mode in modes.items():
        path.chmod(mode)
    lenet.export_onnx("net2", exported)
    lenet.pull("net2", model_copy)
    assert {path: path.stat().st_mode & 0o777 for path in modes} == modes


@pytest.mark.parametrize("protected", ["", "model.onnx"])
def test_a_write_protected_model_is_refused(model_copy, protected):
    before = contents(model_copy)
    (model_copy / protected).chmod(0o555)
    with pytest.raises(lenet.LenetError, match="write-protected"):
        lenet.pull("net2", model_copy)
    assert contents(model_copy) == before


def test_a_write_protected_file_is_refused(tmp_path):
    (path := tmp_path / "mine.onnx").touch(0o444)
    with pytest.raises(lenet.LenetError, match="write-protected"):
        lenet.export_onnx("net2", path)


def test_replacing_works_where_the_folder_cannot_be_renamed(model_copy, monkeypatch):
    def in_use(*folders):
        raise PermissionError(13, "The folder is being used by another process")

    monkeypatch.setattr("lenet.models.saving.exchange", in_use)
    monkeypatch.chdir(model_copy)
    assert lenet.model_info(lenet.pull("net5", ".")).architecture == "net5"
    assert list(model_copy.parent.iterdir()) == [model_copy]


@pytest.mark.parametrize(
    ("key", "figure"),
    [
        *(("temperature", figure) for figure in ("0", "-1", "NaN", "1e-320", "1e999")),
        *((key, "-1") for key in ("default_margin", "images", "box", "total", "error_bound", "test_error")),
        ("box", "0"),
        ("seed", "NaN"),
        ("learning_rate", "Infinity"),
    ],
)
def test_an_impossible_figure_is_damage(model_copy, key, figure):
    config = model_copy / "config.json"
    config.write_text(re.sub(f'("{key}": )[-0-9.e]+', rf"\g<1>{figure}", config.read_text(), count=1))
    with pytest.raises(lenet.ModelError, match="is damaged"):
        lenet.Classifier(model_copy)


def test_an_impossible_figure_in_an_exported_file_is_damage(tmp_path):
    graph = onnx.load(path := lenet.export_onnx("net1", tmp_path / "mine.onnx"))
    entry = next(each for each in graph.metadata_props if each.key == "calibration")
    entry.value = re.sub('"temperature":[^,]+', '"temperature":NaN', entry.value)
    onnx.save(graph, path)
    done = run_lenet("classify", SAMPLE, "-m", path, "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


@pytest.mark.parametrize(
    ("name", "version", "start"),
    [
        ("net5.usps320", 1, "174306776c79f78a"),
        ("lenet5.ascii", 1, "29665d81eef212c9"),
        ("lenet5.mnist", 1, "39c8e6c637e419c0"),
        ("lenet5-wide.photos", 1, "695070b20f112a55"),
        ("lenet5.mnist", 3, "7ef4af6d5908363c"),
        ("lenet-deep.photos", 2, "8a41fd62bf991ffd"),
        ("lenet5-sdnn.strings", 1, "8b51065a9a72b6cb"),
        ("lenet5-context.numbers", 3, "e5d0d0fa3ef76565"),
    ],
)
def test_an_old_export_gets_the_front_end_that_it_was_calibrated_with(name, version, start, tmp_path):
    graph = onnx.load(shipped_models()[name] / "model.onnx")
    stamped = {each.key: each.value for each in graph.metadata_props if each.key != "frontend_version"}
    # The first exports name no version.
    onnx.helper.set_model_props(graph, stamped | ({"frontend_version": str(version)} if version > 1 else {}))
    onnx.save(graph, tmp_path / "old.onnx")
    assert sha256(open_as(tmp_path / "old.onnx", ImageRecord).frontend).startswith(start)
