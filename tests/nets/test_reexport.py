"""The weights, the shipped graphs and a fresh export all compute the same thing."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import onnx
import pytest
import torch
from helpers import MNIST_DIGITS, SAMPLE, handwritten, typed

import lenet
from lenet.classifying.sessions import FrontEndSession
from lenet.images.decoding import decode
from lenet.inference.runtime import NetworkSession, open_session
from lenet.models import credits
from lenet.models.names import shipped_models
from lenet.models.opening import open_as
from lenet.models.record import ImageRecord
from lenet.nets.architectures import architectures
from lenet.nets.counts import layer_table
from lenet.nets.to_onnx import network_to_onnx
from lenet.nets.weights import load_frontend, load_line_finder
from lenet.recipes import RETIRED, recipes

TOLERANCE = 1e-4


@cache
def shipped(name):
    return open_as(name, ImageRecord)


@cache
def inputs(name, kind):
    model = shipped(name)
    if kind == "random":
        return np.random.default_rng(0).random((20, *model.record.input_shape), np.float32)
    if isinstance(model.record, lenet.ReaderRecord):
        ink = MNIST_DIGITS[:, None] / np.float32(255)
        pairs = np.pad(np.concatenate([ink, ink[::-1]], 3), [(0, 0), (0, 0), (2, 2), (2, 3)])
        return pairs if model.record.method == "sweep" else ink
    frontend = FrontEndSession(model.frontend)
    return np.stack([frontend(decode(digit))[0] for digit in MNIST_DIGITS])


@cache
def fresh_export(name):
    return network_to_onnx(lenet.load_torch(name), lenet.model_info(name).input_shape).SerializeToString()


def assert_agree(network, graphs, ink):
    with torch.no_grad():
        expected = network(torch.from_numpy(ink)).numpy()
    for graph in graphs:
        scores = NetworkSession(graph)(ink)
        assert scores.shape == expected.shape
        assert np.abs(scores - expected).max() <= TOLERANCE * np.abs(expected).max(), "the scores differ"


@pytest.mark.parametrize("batch", [1, 3, 20])
@pytest.mark.parametrize("kind", ["digits", "random"])
def test_pytorch_the_shipped_graph_and_a_fresh_export_agree(any_name, kind, batch):
    graphs = [shipped(any_name).network, fresh_export(any_name)]
    assert_agree(lenet.load_torch(any_name), graphs, inputs(any_name, kind)[:batch])


def test_one_perturbed_weight_breaks_the_agreement(any_name):
    network = lenet.load_torch(any_name)
    with torch.no_grad():
        list(network.parameters())[-1].view(-1)[0] += 0.05
    for graph in (shipped(any_name).network, fresh_export(any_name)):
        with pytest.raises(AssertionError, match="the scores differ"):
            assert_agree(network, [graph], inputs(any_name, "digits"))


def test_the_graph_keeps_the_onnx_contract(any_name):
    for content in (shipped(any_name).network, fresh_export(any_name)):
        graph = onnx.load_from_string(content)
        onnx.checker.check_model(graph, full_check=True)
        assert graph.ir_version == 7
        assert [(opset.domain, opset.version) for opset in graph.opset_import] == [("", 13)]
        assert not graph.functions
        ends = (*graph.graph.input, *graph.graph.output)
        assert [(end.name, end.type.tensor_type.shape.dim[0].dim_param) for end in ends] == [
            ("ink", "N"),
            ("scores", "N"),
        ]
        assert len(content) <= {
            "lenet5-sdnn.strings": 2e6,
            "lenet5-context.numbers": 7.5e6,
            "lenet5-wide.cifar10": 1.2e6,
        }.get(any_name, 1e6)


def test_no_graph_holds_a_source_path(any_name):
    model = shipped(any_name)
    for content in (model.network, model.frontend, fresh_export(any_name)):
        assert b'.py"' not in content
        assert b"pkg.torch" not in content


@pytest.mark.parametrize("name", ["digits", "lenet5"])
def test_the_shipped_front_end_is_the_pytorch_one(name):
    model = shipped(name)
    frontend, session = (
        load_frontend(model.record.framing),
        FrontEndSession(model.frontend),
    )
    for image in (SAMPLE, handwritten(3), MNIST_DIGITS[8], typed("17")):
        pixels = decode(image)
        with torch.no_grad():
            expected, blank, several = frontend(torch.tensor(pixels))
        assert session(pixels)[1] == (1 if blank else 2 * several.item())
        np.testing.assert_allclose(session(pixels)[0], expected[0], atol=2e-3)


@pytest.mark.parametrize("size", [(16, 24), (72, 200)])
def test_the_shipped_line_finder_is_the_pytorch_one(reader_name, size):
    grey = np.asarray(handwritten(3).resize(size[::-1]), np.float32)[None, None]
    (maps,) = open_session(shipped(reader_name).frontend).run(None, {"grey": grey})
    with torch.no_grad():
        np.testing.assert_allclose(
            maps,
            load_line_finder(shipped(reader_name).record.frontend_version)(torch.tensor(grey)),
            atol=2e-3,
        )


def test_the_record_describes_its_network_and_its_recipe(any_name):
    record, recipe = lenet.model_info(any_name), recipes().get(any_name)
    assert record.layers == layer_table(lenet.load_torch(any_name), record.input_shape)
    if recipe is None:
        with pytest.raises(lenet.UsageError, match=f"retired; check out commit {record.training.commit[:7]}"):
            lenet.train(any_name)
        return
    defaults = {"device": "cpu", "threads": 1}  # Older folders do not record these.
    assert defaults | record.training.settings == defaults | json.loads(json.dumps(vars(recipe.schedule)))
    notes = recipe.notes
    if any_name.endswith(".strings"):  # They were trained before the composer had these sources.
        later = {credits.METERS, credits.BHMSDS, credits.PENDIGITS}
        assert set(record.notes.credits) == set(notes.credits) - later
        notes = replace(notes, credits=record.notes.credits)
    assert (record.arguments, record.notes) == (recipe.arguments, notes)
    assert (record.training.seed, tuple(record.training.models)) == (recipe.seed, recipe.learns_from)
    assert getattr(record, "framing", None) == getattr(recipe, "framing", None)


def test_every_architecture_and_model_recipe_is_shipped():
    helpers = {
        "spotter",
        "locator",
        "line-finder",
        "line-finder-2",
        "line-finder-3",
        "line-finder-4",
        "field-locator",
    }
    assert set(shipped_models()) == {*recipes(), *RETIRED} - helpers
    assert {model.architecture for model in lenet.list_models()} == set(architectures())
