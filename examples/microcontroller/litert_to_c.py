"""Writes the layers of digits-tiny's LiteRT file as the C tables that digits_tiny.c reads."""

from pathlib import Path

import numpy as np
from ai_edge_litert.schema_py_generated import BuiltinOperator
from ai_edge_litert.tools import flatbuffer_utils

RANGE_FLOOR = 8  # in grey levels, as in lenet.nets.lenet_tiny


def header_of(file: Path, least_margin: int) -> str:
    model = flatbuffer_utils.read_model(str(file))
    (graph,) = model.subgraphs
    kinds = [model.operatorCodes[step.opcodeIndex].builtinCode for step in graph.operators]

    def values(tensor, kind):
        return np.frombuffer(bytes(model.buffers[tensor.buffer].data), kind)

    def array(kind, numbers):
        return f"(const {kind}[]){{{','.join(map(str, numbers))}}}"

    layers, patches = [], []
    for kind, step in zip(kinds, graph.operators, strict=True):
        source, *weights, result = (graph.tensors[at] for at in (*step.inputs, *step.outputs))
        if kind == BuiltinOperator.MAX_POOL_2D and layers:
            layers.append(f"{{1, {result.shape[3]}}}")
        elif kind in (BuiltinOperator.CONV_2D, BuiltinOperator.DEPTHWISE_CONV_2D):
            (kernels, biases), (_, side, _, maps) = weights, result.shape
            taps = values(kernels, np.int8)
            # The converter calls the first layer depthwise, since it has one input, and puts its maps last.
            taps = taps.reshape(maps, -1) if kind == BuiltinOperator.CONV_2D else taps.reshape(-1, maps).T
            scales = [np.float64(each.quantization.scale) for each in (source, kernels, result)]
            gains = np.round(2**32 * scales[0] * scales[1] / scales[2]).astype(int)
            assert taps.shape[1] % 16 == 0 and gains.max() < 2**31
            zeros = [each.quantization.zeroPoint[0] for each in (source, result)]
            sizes = [side, maps, kernels.shape[1], step.builtinOptions.strideH, *zeros]
            arrays = (
                array("int8_t", taps.flat),
                array("int32_t", values(biases, "<i4")),
                array("int32_t", gains),
            )
            layers.append(f"{{{', '.join([*map(str, sizes), *arrays])}}}")
            patches.append(taps.shape[1])
    constants = {
        "SIDE": graph.tensors[graph.inputs[0]].shape[1],
        "LARGEST_PATCH": max(patches),
        "RANGE_FLOOR": RANGE_FLOOR,
        "LEAST_MARGIN": least_margin,
    }
    listed, table = ", ".join(f"{name} = {value}" for name, value in constants.items()), ",\n".join(layers)
    return f"enum {{ {listed} }};\nstatic const Layer LAYERS[] = {{\n{table}\n}};\n"
