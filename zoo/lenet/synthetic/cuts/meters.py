"""A meter's reading, from real photos of single digits of one kind of meter."""

import cv2
import numpy as np

from lenet.reading.line import Line
from lenet.synthetic.camera.picture import Page, Written
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import Sources

HEIGHT, DIGIT_SHARE = 40, 0.72


def meter_reading(sources: Sources, chance: Chance) -> Page:
    kind = chance.choice(sources.meters).group
    scans = chance.choices([each for each in sources.meters if each.group == kind], k=chance.randint(3, 7))
    width = round(HEIGHT * chance.uniform(0.55, 0.85))
    photos = np.array(
        [cv2.resize(each.grey, (width, HEIGHT), interpolation=cv2.INTER_AREA) for each in scans]
    )
    # They were taken in different light.
    photos = (photos - photos.mean((1, 2), keepdims=True)) / (photos.std((1, 2), keepdims=True) + 1)
    # Strokes are narrower than their ground, so their side of the mean reaches further.
    inner = photos[:, HEIGHT // 8 : -HEIGHT // 8, width // 8 : -width // 8]
    is_light = ((inner - inner.mean((1, 2), keepdims=True)) ** 3).sum() > 0
    grey = (128 + chance.uniform(20, 45) * np.hstack(list(photos))).clip(0, 255).astype(np.uint8)
    spans = width * (np.arange(len(scans))[:, None] + np.array([0.2, 0.8]))
    line = Line(spans[(0, -1), (0, 1)], np.full(2, HEIGHT / 2), DIGIT_SHARE * HEIGHT, bool(is_light))
    box = line.xs[0], (HEIGHT - line.height) / 2, line.xs[1], (HEIGHT + line.height) / 2
    return Page(grey, [Written("".join(each.text for each in scans), "", box, line, spans)])
