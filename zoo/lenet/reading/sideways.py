"""Finds the numbers that lie on their side on an upright page. The finder sees only level lines."""

from dataclasses import replace
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageStat

from lenet.images.page import Box, Page
from lenet.reading.accounting import left_over
from lenet.reading.arrangement import overlap
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.found import AnyLine, box_on_page
from lenet.reading.pipeline import Pipeline
from lenet.reading.printed.placing import Printed
from lenet.reading.read_line import INKED, ReadLine
from lenet.reading.spelling import spelled

CROP_HEIGHT = 2.5  # in the heights of its writing; a lower picture has no room for a sideways number
PAINTED_RIM = 0.2  # around a line that was read, in its heights
SURE_MARGIN = 2.0  # as log-odds; about what it takes for a number to be accepted
FEWEST_DIGITS = 2  # other than 1. Turned, a dash or a rule is a 1, and any blot a single digit.


class Sideways(NamedTuple):
    page: Page  # turned so that it is upright
    line: ReadLine

    @property
    def box(self) -> tuple[float, float, float, float]:
        return box_on_page(self.line)

    @property
    def spelling(self) -> str:
        return spelled(glyph.written for glyph in self.line.interpretation.seen)


def _may_be_a_fragment(line: AnyLine) -> bool:
    """Whether it is so short that it may be a digit on its side, which passes for one or two upright ones."""
    return isinstance(line, ReadLine) and len(line.interpretation.seen) <= FEWEST_DIGITS


def _box_of_ink(grey: Image.Image, paper: int, contrast: int) -> Box | None:
    """The box around all ink, with its shorter side as a rim of paper. None if there is no ink."""
    inked = grey.point(lambda level: abs(level - paper) > INKED * contrast).getbbox()
    if inked is None:
        return None
    left, top, right, bottom = inked
    rim = min(right - left, bottom - top)
    return max(left - rim, 0), max(top - rim, 0), min(right + rim, grey.width), min(bottom + rim, grey.height)


def _unexplained_part(page: Page, lines: list[AnyLine]) -> Page | None:
    """The part of the page that has ink once these lines are painted out. None if it has no room for any."""
    printed = Printed.on(page)
    boxes = list(map(box_on_page, lines))
    tallest = max((bottom - top for _, top, _, bottom in boxes), default=0)
    if not printed.windows or page.grey.height < CROP_HEIGHT * tallest:
        return None
    rest = printed.rest_in((0, 0, *page.grey.size), page.grey)
    greys = ImageStat.Stat(rest)
    paper = greys.median[0]
    darkest, lightest = greys.extrema[0]
    for line, (left, top, right, bottom) in zip(lines, boxes, strict=True):
        if not _may_be_a_fragment(line):
            rim = PAINTED_RIM * (bottom - top)
            ImageDraw.Draw(rest).rectangle((left - rim, top - rim, right + rim, bottom + rim), paper)
    ink_box = _box_of_ink(rest, paper, contrast=lightest - darkest)
    if ink_box is None:
        return None
    ink_left, ink_top, _, _ = ink_box
    part = page.seen_as(rest.crop(ink_box), lambda xs, ys: (xs + ink_left, ys + ink_top))
    return replace(part, text=None)


def _is_legible(found: Sideways) -> bool:
    """Whether it has no letter, and enough digits that no turned dash or rule could give."""
    telling = sum(character in "023456789" for character in found.spelling)
    return telling >= FEWEST_DIGITS and "x" not in found.spelling


def _is_sure(found: Sideways) -> bool:
    """Whether it may replace what was read upright. Zeros do not count, as an 8 on its side is a sure 00."""
    telling = sum(character in "23456789" for character in found.spelling)
    is_long = len(found.spelling) > FEWEST_DIGITS
    return is_long and telling >= FEWEST_DIGITS and found.line.interpretation.margin > SURE_MARGIN


def _candidates_in(part: Page, pipeline: Pipeline, grammar: Transducer) -> list[Sideways]:
    """Its numbers when it is turned either way, the surest first."""
    candidates: list[Sideways] = []
    for degrees in (90, 270):
        turned = part.turned(degrees)
        found = [Sideways(turned, line) for line in pipeline(turned.grey, grammar)]
        if not found:  # The finder sees a line either way up.
            break
        alone = left_over(
            found, is_placed=lambda _: False, spelling_of=lambda number: number.spelling, page_size=None
        )
        candidates += filter(_is_legible, alone)
    return sorted(candidates, key=lambda number: -number.line.interpretation.log_odds)


def with_sideways_numbers(
    page: Page, lines: list[AnyLine], pipeline: Pipeline, grammar: Transducer
) -> tuple[list[AnyLine], list[Sideways]]:
    """The upright lines to keep, and the sideways numbers in the ink that they leave unexplained.

    A sideways number that overlaps upright lines replaces them only if it is sure, and they may all be
    fragments of it. Otherwise it is dropped. Of two sideways numbers that overlap, the first is kept.
    """
    part = _unexplained_part(page, lines)
    if part is None:
        return lines, []
    # The boxes of the lines that are still kept, by their places in `lines`.
    upright = {place: page.in_original(box_on_page(line)) for place, line in enumerate(lines)}
    numbers: dict[Box, Sideways] = {}
    for candidate in _candidates_in(part, pipeline, grammar):
        box = candidate.page.in_original(candidate.box)
        covered = [place for place, its_box in upright.items() if overlap(box, its_box)]
        may_replace = _is_sure(candidate) and all(_may_be_a_fragment(lines[place]) for place in covered)
        is_taken = any(overlap(box, taken) for taken in numbers)
        if not is_taken and (may_replace or not covered):
            numbers[box] = candidate
            upright = {place: its_box for place, its_box in upright.items() if place not in covered}
    return [lines[place] for place in upright], list(numbers.values())
