"""Colour and transparency to grey."""

from typing import Any, TypeVar

import numpy as np
from PIL import Image

# More blue than in luminance, so that yellow strokes keep a quarter of full contrast.
GREY_WEIGHTS = (0.3, 0.45, 0.25)
# What is opaque is a sheet if it covers most of the image, or most of its own box and has marks on it.
SHEET_SHARE, BOX_SHARE, LEAST_VARIATION = 0.9, 0.75, 0.02
STEEP, TINY = 1e4, 1e-6

Mean = TypeVar("Mean", bound=Any)  # of numpy, of PyTorch or of a graph, so that all share one rule


def _above(values: Any, level: float) -> Any:
    """As arithmetic, because ncnn cannot compare."""
    return (STEEP * (values - level)).clip(0.0, 1.0)


def backdrop(coverage: Mean, shown: Mean, squares: Mean, spanned: Mean) -> Mean:
    """The grey behind what is transparent. A sheet is continued, and bare strokes get the opposite tone.

    The arguments are means, from 0 to 1: of the opacity, of the opacity times the grey, and times its square.
    `spanned` is the share of rows that hold something opaque, times that of columns.
    """
    tone = shown / (coverage + TINY)
    variance = squares / (coverage + TINY) - tone * tone
    fills_its_box = _above(coverage / (spanned + TINY), BOX_SHARE) * _above(variance, LEAST_VARIATION**2)
    is_sheet = (_above(coverage, SHEET_SHARE) + fills_its_box).clip(0.0, 1.0)
    behind: Mean = is_sheet * tone + (1 - is_sheet) * (1 - _above(tone, 0.5))
    return behind


def to_grey(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image.copy() if image.mode == "L" else image.convert("RGB").convert("L", (*GREY_WEIGHTS, 0))
    image = image.convert("RGBA")
    opaque, mask = to_grey(image.convert("RGB")), image.getchannel("A")
    grey, alpha = (np.asarray(each, np.float32) / 255 for each in (opaque, mask))
    coverage, shown, squares = (each.mean(dtype=float) for each in (alpha, alpha * grey, alpha * grey * grey))
    behind = backdrop(coverage, shown, squares, alpha.max(0).mean() * alpha.max(1).mean())
    return Image.composite(opaque, Image.new("L", image.size, round(255 * behind)), mask)
