"""Exports a user's own module, and checks the file against it."""

import copy
import warnings
from io import BytesIO

import numpy as np
import onnx
import onnxscript.optimizer
import torch
from onnxscript import ir
from torch import Tensor, nn

from lenet.errors import ModelError, UsageError
from lenet.export.portable import IR_VERSION, OPSET, strip_provenance
from lenet.inference.runtime import open_session, trying_graphs

TOLERANCE = 1e-3  # as a share of an output's largest value


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300]


@torch.no_grad()
def _outputs(module: nn.Module, batch: Tensor) -> list[Tensor]:
    try:
        outputs = module(batch)
    except RuntimeError as error:
        raise UsageError(
            f"the module fails on a batch of {'x'.join(map(str, batch.shape))}: {_first_line(error)}"
        ) from error
    outputs = list(outputs.values()) if isinstance(outputs, dict) else outputs
    outputs = list(outputs) if isinstance(outputs, tuple | list) else [outputs]
    if not all(isinstance(each, Tensor) for each in outputs):
        raise UsageError("the module must give a tensor, or several side by side")
    return outputs


def _traced(module: nn.Module, batch: Tensor) -> onnx.ModelProto:
    """By the older exporter. The newer starts at opset 18, from which many layers do not convert down."""
    names = ["scores", *(f"output_{place}" for place in range(1, len(_outputs(module, batch))))]
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                module,
                (batch,),
                content := BytesIO(),  # type: ignore[arg-type]
                dynamo=False,
                opset_version=OPSET,
                input_names=["ink"],
                output_names=names,
                dynamic_axes={name: {0: "N"} for name in ("ink", *names)},
            )
    except RuntimeError as error:
        raise UsageError(f"the module has no form in opset {OPSET} of ONNX: {_first_line(error)}") from error
    model = ir.serde.deserialize_model(onnx.load_from_string(content.getvalue()))
    onnxscript.optimizer.optimize_ir(
        model,
        input_size_limit=2**20,
        output_size_limit=2**20,
        should_fold=lambda node: node.op_type == "ConstantOfShape" or None,  # Padding is worked out from one.
    )
    graph = ir.serde.serialize_model(model)
    graph.ir_version = IR_VERSION
    return strip_provenance(graph)


def module_to_onnx(module: nn.Module, example: Tensor) -> onnx.ModelProto:
    if not isinstance(module, nn.Module):
        raise UsageError(f"give a model's name or path, or a PyTorch module, not a {type(module).__name__}")
    if not isinstance(example, Tensor) or example.ndim < 2 or not len(example):
        raise UsageError("a module needs a batch of its input, as in example=torch.rand(1, 1, 28, 28)")
    module, example = copy.deepcopy(module).cpu().eval(), example.detach().cpu()
    graph = _traced(module, torch.cat([example, example]))
    # Another batch size and other values show whatever the trace took for constant.
    other = (
        torch.rand(example.shape, generator=torch.Generator().manual_seed(0)).to(example)
        if example.is_floating_point()
        else example
    )
    for batch in (example, torch.cat([other, example, other.flip(-1)])):
        wanted = [each.numpy() for each in _outputs(module, batch)]
        with trying_graphs("the exported module is wrong"):
            got = open_session(graph.SerializeToString()).run(None, {"ink": batch.numpy()})
        for ours, theirs in zip(got, wanted, strict=True):
            if ours.shape != theirs.shape or not np.allclose(
                ours, theirs, 0, TOLERANCE * float(np.abs(theirs).max()) + 1e-6
            ):
                raise ModelError(
                    "the exported module's outputs differ from PyTorch's; it may be random, or branch "
                    "on its input or its batch size"
                )
    return graph
