"""A graph that would hang or fill the memory is refused, wherever it comes from."""

from dataclasses import replace

import onnx
import onnx.parser
import pytest
from helpers import with_network

import lenet
from lenet.models.vetting import vet

VAST = "vast = Constant <value_ints = [20000, 20000]> ()"
ONE = "one = Constant <value_float = 1.0> ()"
COLUMN = "side = Constant <value_ints = [50000, 1]> () column = ConstantOfShape (side)"
BOMBS = {
    "loop": (
        """turns = Constant <value_int = 1099511627776> () yes = Constant <value = bool {1}> ()
        out = Loop (turns, yes, ink) <body =
        step (int64 turn, bool on, float[N,1,28,28] x) => (bool more, float y) {
            more = Identity (on) y = Identity (x)
        }>""",
        "the operator Loop",
    ),
    "expanded constant": (f"{VAST} {ONE} out = Expand (one, vast)", "memory"),
    "constant of a shape": (f"{VAST} out = ConstantOfShape (vast)", "memory"),
    "broadcast": (f"{COLUMN} row = Transpose (column) out = Add (column, row)", "memory"),
    "padding": (
        "pads = Constant <value_ints = [0,0,0,0,0,0,30000,30000]> () out = Pad (ink, pads)",
        "memory",
    ),
    "shape from the image": (
        f"{ONE} total = ReduceSum <keepdims = 0> (ink) out = Range (one, total, one)",
        "cannot be told",
    ),
    "many products": (
        """shape = Constant <value_ints = [1, 1, 2000, 2000]> () plane = ConstantOfShape (shape)
        out = MaxPool <kernel_shape = [1000, 1000]> (plane)""",
        "time",
    ),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_bomb_is_refused_in_a_folder_and_in_a_file(model_copy, kind):
    steps, cause = BOMBS[kind]
    bomb = onnx.parser.parse_graph(f"bomb (float[N,1,28,28] ink) => (float out) {{ {steps} }}")
    with_network(model_copy, lambda model: model.graph.node.extend(bomb.node))
    for model in (model_copy, model_copy / "model.onnx"):
        with pytest.raises(lenet.ModelError, match=f"is refused: .*{cause}"):
            lenet.Classifier(model)


def test_a_function_may_not_call_a_function(tmp_path):
    model = onnx.load(lenet.export_onnx("lenet5", tmp_path / "named.onnx", functions=True))
    vet(model.SerializeToString(), "it")
    step = model.functions[0].node[0]
    step.domain, step.op_type = "lenet", model.functions[0].name
    with pytest.raises(lenet.ModelError, match="is refused"):
        vet(model.SerializeToString(), "it")


def test_the_shipped_graphs_would_pass(any_name, tmp_path):
    pulled, shipped = lenet.model_info(lenet.pull(any_name, tmp_path / "copy")), lenet.model_info(any_name)
    assert pulled == replace(shipped, sha256=pulled.sha256 | shipped.sha256)
