"""The range of every activation, which quantising needs and which takes data to find."""

import numpy as np
import onnx

from lenet.inference.runtime import Floats, open_session


def activation_ranges(network: onnx.ModelProto, ink: Floats) -> dict[str, tuple[float, ...]]:
    """The least and greatest value of each tensor in `network`, by its name there."""
    probe = onnx.shape_inference.infer_shapes(network)
    probe.graph.output.extend(
        value
        for value in probe.graph.value_info
        if value.type.tensor_type.elem_type == onnx.TensorProto.FLOAT
    )
    session = open_session(probe.SerializeToString())
    ranges: dict[str, tuple[float, ...]] = {"ink": (0.0, 1.0)}
    for batch in np.array_split(ink, -(-len(ink) // 100)):
        for output, values in zip(probe.graph.output, session.run(None, {"ink": batch}), strict=True):
            seen = (
                *ranges.get(output.name, ()),
                *(round(float(end), 5) for end in (values.min(), values.max())),
            )
            ranges[output.name] = (min(seen), max(seen))
    return ranges
