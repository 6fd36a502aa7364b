"""What spoils a picture: dust, the end of the sheet, uneven light and compression."""

import cv2
import numpy as np

from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.planes import Grey, Shape, axes, ink_box


def dust(shape: Shape, size: float, chance: Chance) -> Plane:
    specks = np.zeros(shape, np.uint8)
    for _ in range(int(chance.log_uniform(1, 14))):
        start = np.array([chance.randrange(shape[1]), chance.randrange(shape[0])])
        end = start + [round(chance.gauss(0, size * 0.025)) for _ in range(2)]
        width = max(1, round(size * chance.log_uniform(0.01, 0.08)))
        cv2.line(specks, start.tolist(), end.tolist(), (chance.randint(90, 255),), width)
    return specks.astype(np.float32) / 255


def beyond_edge(ink: Plane, chance: Chance) -> Plane:
    """Where the sheet ends on one side, clear of the ink: 1 off the sheet."""
    down, across = axes(shape := ink.shape)
    left, top, width, height = ink_box(ink) if ink.any() else (shape[1] // 2, shape[0] // 2, 0, 0)
    tilt = chance.gauss(0, 0.05)
    depth, room = chance.choice((
        (down + tilt * (across - left), top),
        (shape[0] - down + tilt * (across - left), shape[0] - top - height),
        (across + tilt * (down - top), left),
        (shape[1] - across + tilt * (down - top), shape[1] - left - width),
    ))  # fmt: skip
    return ((chance.uniform(0.05, 0.8) * room - depth) / chance.log_uniform(0.7, 5)).clip(0, 1)


def lighting(shape: Shape, contrast: float, chance: Chance) -> Plane:
    """Uneven light, sometimes with the shadow of a hand or a phone. It never overexposes the paper."""
    unevenness = chance.log_uniform(0.005, 0.04 + 0.1 * contrast)
    light = 1 + unevenness * chance.waves(shape, max(shape) / chance.uniform(0.7, 2.5))
    if chance.happens(0.25):
        shadow = chance.waves(shape, max(shape) / chance.uniform(0.6, 1.6)) * chance.log_uniform(1.5, 25)
        light *= 1 - chance.uniform(0.08, min(0.55, 0.1 + contrast)) * shadow.clip(0, 1)
    if chance.happens(0.15):  # Light that falls off from one point: a lamp, or a lens's vignette.
        down, across = axes(shape)
        reach = np.hypot(down / shape[0] - chance.gauss(0.5, 0.6), across / shape[1] - chance.gauss(0.5, 0.6))
        light *= 1 - chance.uniform(0.1, 0.75) * (reach / reach.max()) ** chance.uniform(1, 3)
    return light / float(light.max())


def as_jpeg(grey: Grey, quality: int) -> Grey:
    _, content = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(content, cv2.IMREAD_GRAYSCALE))
