"""The front end of a network that takes the whole picture: it only lays it on white and resizes it.

It has no weights and needs no PyTorch, so an exported network can always get one again.
"""

import numpy as np
import onnx
from onnx.helper import make_tensor_value_info

from lenet.images.resampling import resampler
from lenet.models.graph_builder import FLOAT, Builder, Value
from lenet.models.record import Framing

LUMINANCE = (0.299, 0.587, 0.114)  # as a camera's grey frame has it
LEAST_RANGE = 1.5 / 255


def along(side: Value, points: Value, reach: Value) -> Value:
    """Weights [points, side] that resample an axis of `side` pixels."""
    # Of a fixed size, onnxruntime does not see that a Squeeze gives one number.
    pixels = side.builder.node("Range", 0.5, side.op("ReduceMax", keepdims=0), 1.0)
    return resampler(
        points.clamp(0.5).op("Min", side - 0.5), pixels, reach, lambda each: each.reduce("Sum", 1)
    )


def picture_frontend(framing: Framing) -> onnx.ModelProto:
    builder = Builder("picture")
    image, views = builder["image"], 2 if framing.content == "stereo" else 1
    planes = image.op("Cast", to=FLOAT).op("Transpose", perm=[2, 0, 1]) / 255
    colours, alpha = planes.part(0, 0, 3), planes.part(0, 3, 4)
    if framing.content != "colour":
        colours = (colours * np.reshape(LUMINANCE, (3, 1, 1))).reduce("Sum", 0)
    rows, columns = (
        along(side, side * ((np.arange(count)[:, None] + 0.5) / count), side / count)
        for side, count in ((image.side(0), framing.size), (image.side(1), framing.size * views))
    )
    pixels = rows @ alpha.choose(colours, 1) @ columns.op("Transpose")
    if views > 1:
        pixels = pixels.reshape(framing.size, 2, framing.size).op("Transpose", perm=[1, 0, 2])
    ink = pixels.reshape(1, *framing.shape).named("ink")
    spread = (ink.reduce("Max", 2, 3) - ink.reduce("Min", 2, 3)).op("ReduceMax")
    spread.reshape(1).op("Less", LEAST_RANGE).named("blank")
    return builder.model(
        "picture",
        [make_tensor_value_info("image", onnx.TensorProto.UINT8, ["H", "W", 4])],
        [
            make_tensor_value_info("ink", FLOAT, [1, *framing.shape]),
            make_tensor_value_info("blank", onnx.TensorProto.BOOL, [1]),
        ],
        [],
    )
