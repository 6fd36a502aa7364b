from dataclasses import replace

import numpy as np
import pytest
import torch

import lenet
from lenet.data.sources import Pictures
from lenet.nets.architectures import architectures
from lenet.nets.layers import Convolution
from lenet.recipes import cifar10, norb, recipes
from lenet.training import loop, pictures
from lenet.training.recipe import Run
from lenet.training.step_sizes import amplified


def noise(*shape):
    return Pictures(np.random.default_rng(0).integers(0, 256, (10, *shape), np.uint8), np.arange(10) % 5)


@pytest.fixture(autouse=True)
def ten_pictures(monkeypatch):
    monkeypatch.setattr(cifar10, "learned_and_held_out", lambda: (noise(3, 32, 32),) * 2)
    monkeypatch.setattr(norb, "load_norb", lambda split: (noise(2, 96, 96), np.arange(10)))


def trained(name, workspace):
    recipe = recipes()[name]
    torch.manual_seed(0)
    network = architectures()[name.partition(".")[0]](**recipe.arguments)
    workspace.mkdir(exist_ok=True)
    recipe.train(network, Run(replace(recipe.schedule, epochs=2, batch_size=5), 1, workspace, None))
    return network.state_dict()


@pytest.mark.parametrize("name", ["lenet7.norb", "tree3.cifar10", "lenet5-wide.cifar10"])
def test_an_interrupted_recipe_ends_with_the_same_weights_under_the_shipped_names(
    name, tmp_path, monkeypatch
):
    def interrupt(history):
        raise KeyboardInterrupt

    whole = trained(name, tmp_path / "whole")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop.History, "end_epoch", interrupt)
        trained(name, tmp_path / "resumed")
    assert list((tmp_path / "resumed").glob("*.pt"))
    torch.testing.assert_close(trained(name, tmp_path / "resumed"), whole, rtol=0, atol=0)
    assert whole.keys() == lenet.load_torch(name).state_dict().keys()


def test_an_amplified_layer_starts_where_it_was_and_takes_larger_steps():
    layer = Convolution(1, 2, size=3)
    start = layer.weight.detach().clone()
    with amplified(layer, "weight", 8), torch.no_grad():
        layer.parametrizations.weight.original += 0.125
    torch.testing.assert_close(layer.weight, start + 1)


def test_lenet7s_first_kernels_ignore_the_level_of_the_light(tmp_path):
    for weights in (trained("lenet7.norb", tmp_path), lenet.load_torch("lenet7").state_dict()):
        assert weights["C1.kernels"].sum((1, 2)).abs().max() < 1e-4


@pytest.mark.parametrize(("done", "reach"), [(0.5, 2), (0.9, 1)])
def test_the_shifts_halve_towards_the_end(done, reach):
    torch.manual_seed(0)
    dots = torch.zeros(200, 1, 9, 9)
    dots[..., 4, 4] = 1
    places = pictures.ShiftsAndFlips(2, halved_after=0.75)(dots, done).nonzero()[:, 2:]
    assert (places - 4).unique().tolist() == list(range(-reach, reach + 1))
