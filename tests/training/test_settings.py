"""Training from scratch, a recipe's settings, and the history of a run."""

import csv
from pathlib import Path

import pytest
import torch
from helpers import handwritten, labelled_folder, run_lenet
from PIL import Image

import lenet
from lenet.data.picture_sets import PICTURE_SETS
from lenet.nets.architectures import architectures
from lenet.training.workspace import workspace_for


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    return labelled_folder(tmp_path_factory.mktemp("scans"), "abc", (48, 56, 70, 84, 98))


def test_an_architecture_learns_a_users_images_and_records_its_settings(scans, tmp_path):
    flags = "--set c1=4 --lr 0.01 --batch-size 16 --epochs 2 --threads 1 --device cpu"
    done = run_lenet("train", "lenet5-modern", "--data", scans, *flags.split(), "-o", tmp_path / "mine")
    assert done.returncode == 0, done.stderr
    record = lenet.model_info(tmp_path / "mine")
    assert (record.arguments["c1"], record.layers[0].shape[0]) == (4, 4)
    wanted = {"learning_rate": 0.01, "batch_size": 16, "epochs": 2, "threads": 1, "device": "cpu"}
    assert wanted.items() <= record.training.settings.items()
    assert [lenet.classify(handwritten(digit), tmp_path / "mine").best for digit in range(3)] == list("abc")

    first, last = csv.DictReader((tmp_path / "mine" / "history.csv").read_text().splitlines())
    assert float(last["loss"]) < float(first["loss"])
    assert float(last["held_out_error"]) == pytest.approx(record.test_error)
    assert Image.open(tmp_path / "mine" / "history.png").width > 400


@pytest.mark.parametrize(
    ("recipe", "settings", "cause"),
    [
        ("lenet5-modern.mnist", {"arguments": {"c9": 3}}, "its arguments are c1"),
        ("lenet5-modern.mnist", {"arguments": {"c1": 0}}, "whole number from 1"),
        ("lenet5-modern.mnist", {"arguments": {"colours": 3}}, "does not fit"),
        ("lenet5-modern.mnist", {"learning_rate": float("nan")}, "learning rate"),
        ("lenet5-modern.mnist", {"device": "abacus"}, "cannot use the device"),
        ("lenet1989", {"batch_size": 32}, "one pattern at a time"),
        ("spotter", {"arguments": {"c1": 3}}, "takes no --set"),
        ("lenet5-sdnn", {"data": "mnist"}, "a reader's network"),
    ],
)
def test_an_unknown_or_unfit_setting_is_wrong_usage(recipe, settings, cause, tmp_path):
    with pytest.raises(lenet.UsageError, match=cause):
        lenet.train(recipe, tmp_path / "mine", **settings)
    assert not list(tmp_path.iterdir())


def test_a_checkpoint_serves_only_its_own_settings(tmp_path, caplog):
    with pytest.raises(KeyboardInterrupt), workspace_for(tmp_path / "run", {"seed": 1, "c1": 6}) as first:
        (first / "training.pt").touch()
        raise KeyboardInterrupt
    with workspace_for(tmp_path / "run", {"seed": 1, "c1": 12}) as other:
        assert not (other / "training.pt").exists()
    assert "c1 6, not 12" in caplog.text
    with workspace_for(tmp_path / "run", {"seed": 1, "c1": 6}) as again:
        assert (again / "training.pt").exists()


def test_every_network_follows_its_weights_to_another_device(any_name):
    """PyTorch's meta device refuses a tensor that stayed on the CPU, as a GPU does."""
    record = lenet.model_info(any_name)
    scores = lenet.load_torch(any_name).to("meta")(torch.zeros(2, *record.input_shape, device="meta"))
    assert scores.is_meta


def test_every_character_architecture_takes_other_classes(model_name):
    record = lenet.model_info(model_name)
    network = architectures()[record.architecture](**record.arguments | {"classes": 3})
    assert network.eval()(torch.zeros(2, *record.input_shape)).shape == (2, 3)


def test_fashion_mnist_comes_from_debians_package():
    if not Path("/usr/share/datasets/fashion-mnist").exists():
        pytest.skip("needs Debian's dataset-fashion-mnist")
    pictures = PICTURE_SETS["fashion-mnist"].load("test")
    assert (pictures.pixels.shape, pictures.labels[:3].tolist()) == ((10_000, 1, 28, 28), [9, 2, 1])
