"""Each layer's states from the ONNX file alone, beside PyTorch's."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from helpers import SAMPLE, handwritten, labelled_folder, run_lenet, saved
from PIL import Image

import lenet
from lenet import nn

# The later networks call these in `forward`. All others have the papers' tanh.
SQUASHES = {
    "lenet5-modern": torch.relu,
    "lenet5-wide": torch.relu,
    "lenet-deep": torch.relu,
    "lenet-tiny": torch.nn.functional.relu6,
    "tree3": torch.sigmoid,
}


def sums_in(network, ink, names):
    sums = {}
    for name in names:
        network.get_submodule(name).register_forward_hook(
            lambda _, __, output, name=name: sums.update({name: output[0].detach().clone()})
        )
    network(torch.from_numpy(ink)[None])
    return sums


def test_every_layer_is_pytorchs_after_its_squashing(model_name):
    record, layers = lenet.model_info(model_name), lenet.layers_of(SAMPLE, model_name)
    assert [(name, states.shape) for name, states in layers.items()] == [
        ("ink", record.input_shape),
        *((layer.name, layer.shape) for layer in record.layers),
    ]
    sums = sums_in(lenet.load_torch(model_name), layers.pop("ink"), layers)
    expected = {name: SQUASHES.get(record.architecture, nn.squash)(sums[name]) for name in layers}
    last = record.layers[-1]
    if "RBF" in last.kind:
        expected[last.name] = -sums[last.name]
    elif record.architecture in SQUASHES:
        expected[last.name] = sums[last.name]
    for name, states in layers.items():
        np.testing.assert_allclose(states, expected[name], atol=2e-3, err_msg=name)


@pytest.mark.parametrize("form", ["image_input", "functions", "int8"])
def test_an_exported_file_has_the_same_layers(form, tmp_path):
    file = lenet.export_onnx("lenet5", tmp_path / "one.onnx", **{form: True})
    ours, theirs = lenet.layers_of(SAMPLE, "lenet5"), lenet.layers_of(SAMPLE, file)
    assert list(theirs) == list(ours)
    for name, states in ours.items():
        assert np.abs(theirs[name] - states).mean() <= (0.05 if form == "int8" else 1e-4) * np.ptp(states), (
            name
        )


def test_the_layers_of_a_users_own_network(tmp_path):
    torch.manual_seed(0)
    module = torch.nn.Sequential(
        *(torch.nn.Conv2d(1, 3, 3, padding=1), torch.nn.BatchNorm2d(3), torch.nn.Tanh()),
        *(torch.nn.Conv2d(3, 3, 3, padding=1), torch.nn.MaxPool2d(2), torch.nn.ReLU()),
        *(torch.nn.Flatten(), torch.nn.Linear(3 * 14 * 14, 3)),
    ).eval()
    folder = lenet.save_model(module, tmp_path / "own", labelled_folder(tmp_path / "scans", "abc"))
    layers = lenet.layers_of(SAMPLE, folder)
    ink = torch.from_numpy(layers.pop("ink"))[None]
    expected = {"0": module[:3](ink), "3": module[:4](ink).relu(), "7": module(ink)}
    assert list(layers) == list(expected)
    for name, states in layers.items():
        np.testing.assert_allclose(states, expected[name][0].detach(), atol=1e-4)


def test_layers_need_no_torch_and_a_character_model(tmp_path):
    program = f"import lenet, sys; sys.modules['torch'] = None; lenet.layers_of({str(SAMPLE)!r}, 'lenet5')"
    subprocess.run([sys.executable, "-c", program], check=True)
    with pytest.raises(lenet.UsageError, match="needs a character model"):
        lenet.layers_of(SAMPLE, "numbers")
    with pytest.raises(lenet.ImageError, match=r"missing\.png"):
        lenet.layers_of(tmp_path / "missing.png")


def test_the_picture_has_a_part_for_each_model_and_spares_a_users_image(tmp_path):
    heights = []
    for models in (["-mlenet5"], ["-mlenet5", "-mlenet5.mnist"]):
        done = run_lenet("classify", SAMPLE, *models, "--layers", tmp_path / "layers.png")
        assert (done.returncode, len(done.stdout.splitlines())) == (0, len(models))
        heights.append(Image.open(tmp_path / "layers.png").height)
    assert heights[1] == 2 * heights[0]
    mine = saved(handwritten(3), tmp_path / "three.png")
    assert run_lenet("classify", "--layers", mine, SAMPLE).returncode == 2


def test_every_model_can_be_drawn(model_name, tmp_path):
    from lenet.api.layers import show_layers

    (result,) = show_layers([lenet.Classifier(model_name)], [SAMPLE], tmp_path / "layers.png")
    assert result == lenet.classify(SAMPLE, model_name)
    assert Image.open(tmp_path / "layers.png").height > 40 * len(lenet.model_info(model_name).layers)
