"""A user's own module, from PyTorch to ONNX and to a model folder."""

from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from helpers import labelled_folder

import lenet
from lenet import nn
from lenet.data.picture_sets import PICTURE_SETS
from lenet.data.sources import Pictures
from lenet.inference.runtime import open_session

EXAMPLE = torch.rand(1, 1, 12, 12)


def mixed():
    return torch.nn.Sequential(
        nn.Retina(margin=1),
        nn.Convolution(1, 3, size=3),
        torch.nn.BatchNorm2d(3),
        nn.Subsampling(3),
        nn.TableConvolution(((0, 1), (1, 2)), size=3),
        torch.nn.Dropout(),
        nn.LocallyConnected(2, 4, size=2),
        nn.Convolution(1, 6, size=3),
        nn.EuclideanRBF(torch.randn(4, 6).sign()),
    )


def assert_same(file, module):
    batch = torch.rand(5, 1, 12, 12)
    session = open_session(file.read_bytes())
    (scores,) = session.run(None, {session.get_inputs()[0].name: batch.numpy()})
    np.testing.assert_allclose(scores, module.eval()(batch).detach(), atol=1e-4)


def test_a_module_of_mixed_layers_exports_portably_and_stays_as_it_was(tmp_path):
    module = mixed()
    file = lenet.export_onnx(module, tmp_path / "own.onnx", example=EXAMPLE)
    assert module.training
    assert [(each.domain, each.version) for each in onnx.load(file).opset_import] == [("", 13)]
    assert_same(file, module)


def test_pytorchs_own_exporter_takes_the_custom_ops(tmp_path):
    module = mixed().eval()
    torch.onnx.export(module, (torch.rand(5, 1, 12, 12),), tmp_path / "own.onnx", external_data=False)
    assert_same(tmp_path / "own.onnx", module)


def test_a_module_that_the_file_would_not_match_is_refused(tmp_path):
    class Branching(torch.nn.Module):
        def forward(self, ink):
            return ink.flatten(1) * (2 if len(ink) > 2 else 1)

    with pytest.raises(lenet.ModelError, match="differ from PyTorch's"):
        lenet.export_onnx(Branching(), tmp_path / "own.onnx", example=EXAMPLE)
    with pytest.raises(lenet.UsageError, match="needs a batch"):
        lenet.export_onnx(mixed(), tmp_path / "own.onnx")
    assert not list(tmp_path.iterdir())


def test_a_paper_network_and_its_optimiser_refuse_what_they_cannot_train():
    with pytest.raises(lenet.UsageError, match="C1 is a Conv2d"):
        nn.PaperNetwork(nn.Retina(), C1=torch.nn.Conv2d(1, 2, 3))
    with pytest.raises(lenet.UsageError, match="takes a PaperNetwork"):
        nn.DiagonalLevenbergMarquardt(mixed())


def test_saving_needs_a_label_for_each_score(tmp_path):
    module = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(784, 5))
    with pytest.raises(lenet.UsageError, match="5 scores for 3 labels"):
        lenet.save_model(module, tmp_path / "mine", labelled_folder(tmp_path / "scans", "abc"))


def test_a_public_sets_pictures_stay_whole_from_loading_to_the_folder(tmp_path, monkeypatch):
    pictures = Pictures(
        np.random.default_rng(0).integers(0, 256, (20, 1, 28, 28), np.uint8), np.arange(20) % 10
    )
    kind = replace(PICTURE_SETS["fashion-mnist"], load=lambda split: pictures)
    monkeypatch.setitem(PICTURE_SETS, "fashion-mnist", kind)
    ink, _, labels = lenet.load_ink("fashion-mnist")
    np.testing.assert_allclose(ink, pictures.levels(), atol=1e-5)

    torch.manual_seed(0)
    module = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(28 * 28, 10))
    classifier = lenet.Classifier(lenet.save_model(module, tmp_path / "own", "fashion-mnist"), reject=False)
    assert lenet.model_info(tmp_path / "own").licence == "unknown"
    answers = [classifier.classify(image).label for image in pictures.images()]
    assert answers == [labels[best] for best in module(ink).argmax(1)]
