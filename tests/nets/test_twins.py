"""Python and the graphs treat transparency alike, and resample alike."""

import numpy as np
import onnx
import pytest
import torch
from helpers import handwritten
from onnx.helper import make_tensor_value_info
from PIL import Image, ImageOps

from lenet.classifying.sessions import FrontEndSession
from lenet.export.reader.crop import grey_of
from lenet.images.grey import to_grey
from lenet.images.resampling import resampler
from lenet.inference.runtime import open_session
from lenet.models.graph_builder import FLOAT, Builder
from lenet.models.opening import open_model
from lenet.models.picture_frontend import picture_frontend
from lenet.models.record import Framing

DIGIT = handwritten(3, 96)
ONE_PIXEL = pytest.mark.xfail(strict=True, reason="one of the front end's 784 pixels differs by 0.052")


def strokes(colour):
    image = Image.new("RGBA", DIGIT.size, colour)
    image.putalpha(ImageOps.invert(DIGIT))
    return image


def sheet(margin):
    return ImageOps.expand(DIGIT.point(lambda level: 40 + level // 2).convert("RGBA"), margin, (9, 99, 9, 0))


@pytest.mark.parametrize(
    ("image", "behind"),
    [
        (strokes("navy"), 255),
        (strokes("white"), 0),
        (sheet(1), 150),
        pytest.param(sheet(30), 150, marks=ONE_PIXEL),
    ],
    ids=["dark strokes", "light strokes", "a sheet", "a sheet with a margin"],
)
def test_transparency_has_one_rule(image, behind):
    in_python = to_grey(image)
    assert in_python.getpixel((0, 0)) == pytest.approx(behind, abs=12)
    builder = Builder("grey")
    grey_of(builder["image"]).named("grey")
    graph = builder.model(
        "grey",
        [make_tensor_value_info("image", onnx.TensorProto.UINT8, ["H", "W", 4])],
        [make_tensor_value_info("grey", FLOAT, ["H", "W"])],
        [],
    )
    (in_the_reader,) = open_session(graph.SerializeToString()).run(None, {"image": np.asarray(image)})
    np.testing.assert_allclose(in_the_reader, in_python, atol=1.5)
    frontend = FrontEndSession(open_model("digits").frontend)
    as_given, made_grey = (frontend(np.asarray(each.convert("RGBA")))[0] for each in (image, in_python))
    np.testing.assert_allclose(as_given, made_grey, atol=0.05)


@pytest.mark.parametrize("size", [(200, 77), (32, 32), (11, 500)], ids=str)
def test_the_resampler_is_pillows_bilinear_filter(size):
    noise = Image.fromarray(np.random.default_rng(0).integers(256, size=size[::-1], dtype=np.uint8))
    expected = np.asarray(noise.convert("F").resize((32, 32), Image.Resampling.BILINEAR))
    graph = FrontEndSession(picture_frontend(Framing.whole(32, "grey")).SerializeToString())
    np.testing.assert_allclose(255 * graph(np.asarray(noise.convert("RGBA")))[0][0], expected, atol=0.02)
    columns, rows = (
        resampler(
            (torch.arange(32)[:, None] + 0.5) * side / 32,
            torch.arange(side) + 0.5,
            torch.tensor(side / 32),
            lambda weights: weights.sum(1, keepdim=True),
        ).numpy()
        for side in size
    )
    np.testing.assert_allclose(rows @ np.asarray(noise) @ columns.T, expected, atol=0.02)
