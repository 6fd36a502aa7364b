"""Takes a form's own print away from around one field, and leaves what was filled in."""

from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
from PIL import Image

from lenet.documents.boxed import alone
from lenet.documents.forms.template import FieldBox
from lenet.documents.ink import FAINTEST_SHARE, Blots, Pixels, bar, darkness, runs_of, without
from lenet.images.page import Page, corners_of
from lenet.models.record import RUBBISH
from lenet.reading.pipeline import Pipeline

# In the heights of a box.
OVERHANG, DRIFT, WIDEST_STROKE, SHORTEST_TICK, SPECK = 0.6, 0.1, 0.45, 0.12, 0.22
RULE_LENGTH = 0.75
INKED = 35  # as darkness
PARTS, STIFFNESS = 3, 0.03  # of a box, each aligned apart; the share of its match that a full drift costs
MOST_MARKS = 4  # that a form prints within a number, such as a point or a date's slashes


def _rules(inked: Pixels, height: int) -> Pixels:
    """Level rules, and the walls and ticks that stand on them."""
    level = cv2.morphologyEx(cv2.dilate(inked, bar(3, 1)), cv2.MORPH_OPEN, bar(1, 0.6 * height)) & inked
    upright = cv2.morphologyEx(inked, cv2.MORPH_OPEN, bar(max(SHORTEST_TICK * height, 7), 1))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(upright)
    is_rule = np.isin(np.arange(len(stats)), labels[level > 0]) & (
        stats[:, 4] > 0.6 * stats[:, 2] * stats[:, 3]
    )
    return level | (is_rule[labels.astype(int)] & (upright > 0))


@dataclass(frozen=True)
class PrintedField:
    field: FieldBox
    window: tuple[slice, slice]  # the box, with room for writing that overhangs it
    dark: Pixels
    printed: Pixels
    marks: Pixels  # printed, but a part of the number
    is_comb: bool

    @classmethod
    def of(cls, field: FieldBox, grey: Pixels, pipeline: Pipeline) -> "PrintedField":
        left, top, right, bottom = field.box
        height = bottom - top
        room = round(OVERHANG * height)
        window = np.s_[max(top - room, 0) : bottom + room, max(left - room, 0) : right + room]
        dark = darkness(grey[window], max(WIDEST_STROKE * height, 7))
        inked = (dark > INKED).view(np.uint8)
        rules = _rules(inked, height)
        blots = Blots.of(without(dark, cv2.dilate(rules, bar(3, 3)), 4), height / 2)
        own = _within(blots, field, window)
        own = own[blots.areas[own] > (height / 20) ** 2]
        filled, marks = np.zeros((2, *dark.shape), np.uint8)
        if own.size:  # The image may be of a filled form, whose numbers are no part of the print.
            crop, line = alone(Page.of(Image.fromarray(dark), dark.shape[::-1]), blots, own)
            lines = (
                pipeline.line_reader.read(crop.grey, line, field.grammar)
                if line
                else pipeline(crop.grey, field.grammar)
            )
            for each in lines:
                written = [glyph.written for glyph in each.interpretation.seen]
                if 2 * sum(map(str.isdigit, written)) > 2 * written.count(RUBBISH) + written.count("/"):
                    xs, ys = crop.to_original(
                        *each.strip.on_page(*corners_of(each.edges_of(each.interpretation.seen)))
                    )
                    centres = blots.centres[own]
                    filled |= blots.mask_of(
                        own[((centres >= (xs.min(), ys.min())) & (centres <= (xs.max(), ys.max()))).all(1)]
                    )
            is_text = any(glyph.written == RUBBISH for each in lines for glyph in each.interpretation.seen)
            if len(own) <= MOST_MARKS and (not is_text or blots.heights[own].max() < SPECK * height):
                marks = blots.mask_of(own) & (1 - filled)
        printed = rules | (inked > cv2.dilate(filled | marks, bar(5, 5)))
        inner = rules[
            top - window[0].start : bottom - window[0].start, left - window[1].start : right - window[1].start
        ]
        walls = runs_of(inner.sum(0) > np.median(inner.sum(0)) + SHORTEST_TICK * height / 2).mean(1)
        is_comb = ((walls > height / 3) & (walls < right - left - height / 3)).any()
        return cls(field, window, dark, printed, marks, bool(is_comb))

    def _laid_on(self, dark: Pixels, reach: int) -> tuple[Pixels, Pixels]:
        """The masks of the print and the marks. Each part finds its own shift, since paper stretches."""
        form, padded = (self.dark * self.printed).astype(np.float32), np.pad(dark, reach).astype(np.float32)
        edges = np.linspace(0, dark.shape[1], PARTS + 1).astype(int)
        scores = [
            cv2.matchTemplate(padded[:, left : right + 2 * reach], form[:, left:right], cv2.TM_CCORR) + 1
            for left, right in pairwise(edges)
        ]

        def best(score: Pixels, likely: Pixels) -> Pixels:
            down, across = (np.arange(-reach, reach + 1) - likely[:, None]) ** 2
            favoured = score * (1 - STIFFNESS * (down[:, None] + across) / reach**2)
            return np.subtract(np.unravel_index(favoured.argmax(), score.shape), reach)

        whole, masks = best(np.sum(scores, 0), np.zeros(2)), np.array([self.printed, self.marks])
        parts = [
            np.roll(masks, best(score, whole), (1, 2))[..., left:right]
            for score, (left, right) in zip(scores, pairwise(edges), strict=True)
        ]
        printed, marks = (cv2.dilate(mask, bar(5, 5)) for mask in np.concatenate(parts, 2))
        return printed, marks

    def writing_on(self, grey: Pixels) -> tuple[Blots, Pixels]:
        """The blots in the window of an aligned page, and those of them that are this field's."""
        height = self.field.box[3] - self.field.box[1]
        dark = darkness(grey[self.window], max(WIDEST_STROKE * height, 7))
        printed, marks = self._laid_on(dark, max(round(DRIFT * height), 2))
        blots = Blots.of(without(dark, printed, 8), height / 2)
        # A stroke that lies along a rule shows as what is darker than that rule.
        along = (bar(1, RULE_LENGTH * height), bar(RULE_LENGTH * height, 1))
        rules = np.maximum(*(cv2.morphologyEx(dark, cv2.MORPH_OPEN, each) for each in along))
        over_rules = cv2.subtract(dark, rules) * (cv2.dilate(rules, bar(7, 7)) > INKED)
        blots = replace(blots, dark=np.maximum(blots.dark, over_rules))
        own = _within(blots, self.field, self.window)
        inked = blots.labels > 0
        fresh = np.bincount(blots.labels[inked & ((printed | marks) == 0)], minlength=len(blots.areas) + 1)[
            1:
        ]
        is_new = fresh[own] > (SPECK * height / 3) ** 2
        if not (is_new & (np.maximum(blots.heights, blots.widths)[own] > SPECK * height)).any():
            return blots, own[:0]
        return blots, own[blots.peaks[own] > FAINTEST_SHARE * blots.usual(blots.peaks, own[is_new])]


def _within(blots: Blots, field: FieldBox, window: tuple[slice, slice]) -> Pixels:
    """Writing may overhang its box, but its middle is level with it."""
    left, top, right, bottom = np.subtract(field.box, (window[1].start, window[0].start) * 2)
    ys, (lefts, _, rights, _) = blots.centres[:, 1], blots.boxes.T
    spare = blots.widths / 4
    return np.flatnonzero((ys >= top) & (ys <= bottom) & (rights > left + spare) & (lefts < right - spare))
