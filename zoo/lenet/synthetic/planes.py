"""Small operations on a plane of ink or of brightness."""

import cv2
import numpy as np
from numpy.typing import NDArray

from lenet.synthetic.chance import Plane

Grey = NDArray[np.uint8]
Points = NDArray[np.float64]
Shape = tuple[int, ...]


def blur(plane: Plane, sigma: float) -> Plane:
    return np.asarray(cv2.GaussianBlur(plane, (0, 0), sigma))


def resize(plane: Plane, scale: float) -> Plane:
    size = [max(1, round(side * scale)) for side in plane.shape[::-1]]
    resized = cv2.resize(plane, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    return np.asarray(resized.clip(0, 1))


def pad(plane: Plane, margin: int) -> Plane:
    return np.asarray(cv2.copyMakeBorder(plane, margin, margin, margin, margin, cv2.BORDER_CONSTANT))


def ink_box(ink: Plane) -> tuple[int, int, int, int]:
    """Left, top, width and height."""
    left, top, width, height = cv2.boundingRect((ink > 0.2 * ink.max()).view(np.uint8))
    return left, top, width, height


def trim(ink: Plane) -> Plane:
    left, top, width, height = ink_box(ink)
    return ink[top : top + max(height, 1), left : left + max(width, 1)]


def paste(canvas: Plane, ink: Plane, top: int, left: int) -> Plane:
    """Adds the ink in place. What falls past the canvas is lost."""
    part = ink[max(-top, 0) : max(len(canvas) - top, 0), max(-left, 0) : max(canvas.shape[1] - left, 0)]
    place = canvas[max(top, 0) :, max(left, 0) :][: len(part), : part.shape[1]]
    np.maximum(place, part, out=place)
    return canvas


def axes(shape: Shape) -> tuple[Plane, Plane]:
    """Pixel coordinates that broadcast to `shape`: down, then across."""
    return np.arange(shape[0], dtype=np.float32)[:, None], np.arange(shape[1], dtype=np.float32)[None]


def stripe(distance: Plane, width: float) -> Plane:
    """A line's coverage, from each pixel's distance to its middle."""
    return ((width + 1) / 2 - np.abs(distance)).clip(0, min(width, 1))
