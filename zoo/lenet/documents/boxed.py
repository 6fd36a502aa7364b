"""Reads the writing that belongs to one cell or field, apart from all else on its page."""

from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from lenet.documents.ink import Blots, Pixels, bar, runs_of
from lenet.images.page import Numbers, Page
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.line import Line
from lenet.reading.pipeline import Pipeline
from lenet.reading.read_line import ReadLine

# All in the heights of its characters.
MARGIN, HALO, FADED, COMB_GAP = 0.7, 0.08, 0.7, 0.3
TALL, ONE_LINE = 0.55, 1.9  # a blot that is a character; the most that one line of them spans


def alone(page: Page, blots: Blots, own: Pixels, is_comb: bool = False) -> tuple[Page, Line | None]:
    """A clean picture of some blots, and their line if they make just one."""
    boxes, heights = blots.boxes[own], blots.heights[own]
    tall = boxes[heights >= TALL * heights.max()]
    height = max(float(np.quantile(tall[:, 3] - tall[:, 1], 0.7)), 6)
    room = round(MARGIN * height)
    left, top = np.maximum(boxes[:, :2].min(0) - room, 0)
    window = np.s_[top : boxes[:, 3].max() + room, left : boxes[:, 2].max() + room]
    mask = blots.mask_of(own, window)
    # Faint strokes between its blots stay, and so do the specks that they break into.
    halo = 1 + HALO * height
    is_beyond = (blots.boxes[:, :2] < boxes[:, :2].min(0) - halo) | (
        blots.boxes[:, 2:] > boxes[:, 2:].max(0) + halo
    )
    hull = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, bar(FADED * height, FADED * height))
    strangers = blots.mask_of(np.flatnonzero(is_beyond.any(1)), window)
    ink = blots.dark[window] * (cv2.dilate(hull, bar(2 * halo + 1, 2 * halo + 1)) > strangers)
    is_kept = np.ones(ink.shape[1], bool)
    if is_comb:  # Without its walls, a comb's digits would pass for separate numbers.
        for start, end in runs_of(~mask.any(0))[1:-1]:
            is_kept[start + round(COMB_GAP * height / 2) : end - round(COMB_GAP * height / 2)] = False
    columns = np.append(np.flatnonzero(is_kept), len(is_kept))

    def back(xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
        return left + np.interp(xs, np.arange(len(columns)), columns), top + ys

    crop = page.seen_as(Image.fromarray(255 - ink[:, is_kept]), back)
    if tall[:, 3].max() - tall[:, 1].min() > ONE_LINE * height:
        return crop, None
    xs = columns.searchsorted(np.array([boxes[:, 0].min(), boxes[:, 2].max()]) - left).astype(float)
    middles = columns.searchsorted((tall[:, 0] + tall[:, 2]) / 2 - left), (tall[:, 1] + tall[:, 3]) / 2 - top
    across, down = (each - each.mean() for each in middles)
    slope = across @ down / (across @ across + height**2)
    return crop, Line(xs, middles[1].mean() + slope * (xs - middles[0].mean()), height, is_light=False)


def read_alone(crop: Page, line: Line | None, pipeline: Pipeline, grammar: Transducer) -> ReadLine | None:
    """A box is for one number, so two make it ambiguous."""
    lines = pipeline.line_reader.read(crop.grey, line, grammar) if line else pipeline(crop.grey, grammar)
    if not lines:
        return None
    found = (widest := max(lines, key=lambda each: each.width)).interpretation
    if len(lines) > 1:
        found = replace(found, log_odds=min(found.log_odds, 0), misfit=found.misfit or "ambiguous")
    return replace(widest, interpretation=found)
