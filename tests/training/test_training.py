import gzip
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.torch
import torch
from helpers import MNIST_DIGITS, MNIST_LABELS, handwritten, heed_ctrl_c
from PIL import Image, ImageDraw
from torch.nn import functional as F

import lenet
from lenet.data.mnist import load_mnist
from lenet.documents.one.locator import KINDS, load_locator_weights, penalties_by
from lenet.models.folder import FIELD_LOCATOR
from lenet.nets.lenet5_wide import LeNet5Wide
from lenet.nets.line_finder import LineFinder
from lenet.reading.finding.votes import CELL, LINE
from lenet.recipes import field_locator, line_finder, mnist_tuned, scene_sets, spotter
from lenet.synthetic.glyphs.sources import each_of
from lenet.training import loop

INK = torch.from_numpy(MNIST_DIGITS[:, None] / np.float32(255))
LABELS = torch.tensor(list(map(int, MNIST_LABELS)))
# It also saves its checkpoints sooner, and takes the shipped front end, whose export other tests cover.
LENET_ON_PART_OF_MNIST = """
from lenet.data import mnist
from lenet.models.opening import open_model
from lenet.training import loop, recipe
from lenet_cli.main import main

load_all, sizes = mnist.load_mnist_ink, {"train": 15_000, "test": 2000}
mnist.load_mnist_ink = lambda split: tuple(values[: sizes[split]] for values in load_all(split))
loop.CHECKPOINT_SECONDS = 1
recipe.frontend_of = lambda framing: open_model("lenet5-modern.mnist").frontend
main()
"""


def fit_small_network(checkpoint, stop_at=2):
    torch.manual_seed(0)
    network = LeNet5Wide(10, 4, 8, 16, 16)

    def batch_loss(batch, done):
        if done > stop_at:
            raise KeyboardInterrupt
        return F.cross_entropy(network(mnist_tuned.DISTORTIONS(INK[batch], 0.3)), LABELS[batch])

    loop.fit(network, batch_loss, len(INK), loop.Schedule(20, 10, 0.03, 0.01), 5, checkpoint)
    return network


def test_an_interrupted_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    whole = fit_small_network(tmp_path / "whole.pt")
    with pytest.raises(KeyboardInterrupt):
        fit_small_network(tmp_path / "resumed.pt", stop_at=0.42)
    assert torch.load(tmp_path / "resumed.pt")["step"] == 17
    torch.testing.assert_close(
        fit_small_network(tmp_path / "resumed.pt").state_dict(), whole.state_dict(), rtol=0, atol=0
    )
    assert (whole(INK).argmax(1) == LABELS).float().mean() > 0.8


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / "training.pt").write_bytes(b"half a file")
    with pytest.raises(lenet.LenetError, match="damaged; delete it"):
        fit_small_network(tmp_path / "training.pt")


def test_a_damaged_data_set_is_named(tmp_path, monkeypatch):
    (tmp_path / "mnist").mkdir()
    (tmp_path / "mnist" / "t10k-images-idx3-ubyte.gz").write_bytes(gzip.compress(b"other bytes"))
    monkeypatch.setenv("LENET_DATA", str(tmp_path))
    with pytest.raises(lenet.DataError, match="hash is wrong"):
        load_mnist("test")


def test_train_never_replaces_a_folder(model_copy):
    with pytest.raises(lenet.UsageError, match="already exists"):
        lenet.train("lenet5", model_copy)


def test_an_unknown_recipe_gets_the_nearest_names():
    with pytest.raises(lenet.UsageError, match="nearest names are locator"):
        lenet.train("locater")


def test_the_command_survives_ctrl_c_and_writes_a_working_model(data_set, tmp_path):
    data_set("mnist")
    command = [sys.executable, "-c", LENET_ON_PART_OF_MNIST, "train", "lenet5-modern.mnist"]
    command += ["--epochs", "1", "--batch-size", "32", "-o", tmp_path / "model"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
        while process.poll() is None and not list(tmp_path.glob("model.partial/*/training.pt")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
        assert process.wait() == 130
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    assert " 0/469" not in done.stderr
    assert "469/469" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert lenet.model_info(tmp_path / "model").test_error < 0.05
    assert lenet.classify(handwritten(3), tmp_path / "model").best == "3"


def test_the_front_ends_recipe_follows_from_its_seed(sources, tmp_path, monkeypatch):
    monkeypatch.setattr(spotter, "SHARDS", 2)
    for size in ("SCENES_PER_SHARD", "SCANS_PER_SHARD", "METERS_PER_SHARD"):
        monkeypatch.setattr(spotter, size, 15)
    folders = [
        lenet.train("spotter", tmp_path / str(run), epochs=1, seed=seed) for run, seed in enumerate((1, 1, 2))
    ]
    first, again, other = ((folder / "spotter.safetensors").read_bytes() for folder in folders)
    assert first == again != other


@pytest.fixture
def swiss_held_out(sources):
    return [(grey, int(digit)) for grey, digit in each_of(sources[True].swiss)[::5]]


def test_the_photo_recipe_learns_on_a_short_run(swiss_held_out, tmp_path, monkeypatch):
    monkeypatch.setattr(scene_sets, "SCENES_PER_SHARD", 14)
    monkeypatch.setattr(scene_sets, "real_pictures", lambda sources: each_of(sources.swiss)[::4])
    monkeypatch.setattr(scene_sets, "held_out_images", lambda: swiss_held_out)
    folder = lenet.train("digits", tmp_path / "model", epochs=3)
    assert lenet.model_info(folder).test_error < 0.15
    assert lenet.classify(handwritten(3), folder).best == "3"


def test_the_tiny_recipe_learns_from_its_teacher(swiss_held_out, tmp_path, monkeypatch):
    monkeypatch.setattr(scene_sets, "SHARDS", 2)
    monkeypatch.setattr(scene_sets, "SCENES_PER_SHARD", 60)
    monkeypatch.setattr(scene_sets, "real_pictures", lambda sources: each_of(sources.swiss)[::16])
    monkeypatch.setattr(scene_sets, "held_out_images", lambda smallest_share: swiss_held_out)
    folder = lenet.train("digits-tiny", tmp_path / "model", epochs=4, batch_size=32)
    assert lenet.model_info(folder).test_error < 0.3


def test_the_line_finders_recipe_writes_weights_that_find_a_line(sources, tmp_path, monkeypatch):
    monkeypatch.setattr(line_finder, "SHARDS", 1)
    monkeypatch.setattr(line_finder, "TILES_PER_SHARD", 300)
    folder = lenet.train(line_finder.NAME, tmp_path / "run", epochs=8, batch_size=8)
    finder = LineFinder(line_finder.VERSION)
    finder.load_state_dict(safetensors.torch.load_file(folder / f"{line_finder.NAME}.safetensors"))

    page = Image.new("L", (160, 96), 240)
    ImageDraw.Draw(page).text((80, 62), "402816", 30, font_size=22, anchor="mm")
    odds = finder.eval()(torch.tensor(np.asarray(page), dtype=torch.float32)[None, None])[0, LINE]
    row, column = divmod(int(odds.argmax()), odds.shape[1])
    assert CELL * (row + 0.5) == pytest.approx(62, abs=6)
    assert CELL * column == pytest.approx(80, abs=42)
    assert odds[: 32 // CELL].max() < odds.max() - 2


def test_the_field_locators_recipe_writes_penalties_that_find_an_amount(sources, tmp_path, monkeypatch):
    monkeypatch.setattr(field_locator, "SHARDS", 1)
    monkeypatch.setattr(field_locator, "ROUNDS_PER_SHARD", 1)
    shards = []
    monkeypatch.setattr(field_locator, "in_shards", lambda _, make, __: shards.append(make(0)) or shards[0])
    content = (lenet.train("field-locator", tmp_path / "run", epochs=300) / FIELD_LOCATOR).read_bytes()
    weights = load_locator_weights(SimpleNamespace(helpers={FIELD_LOCATOR: content}))

    (made,) = shards
    ends = made["counts"].cumsum()[:-1]
    pages = zip(np.split(made["cues"], ends), np.split(made["worths"], ends), made["kinds"], strict=True)
    found = [
        worths[penalties_by(weights, cues, KINDS[kind]).argmin()] > 0.5
        for cues, worths, kind in pages
        if len(worths) > 1 and worths.max() > 0.5
    ]
    assert len(found) > 2
    assert all(found)
