"""Finds the numbers that lie on their side on an upright page. The finder sees only level lines."""

from dataclasses import replace
from typing import NamedTuple

from PIL import ImageDraw, ImageStat

from lenet.images.page import Box, Page
from lenet.reading.accounting import left_over
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.found import AnyLine, box_on_page
from lenet.reading.pipeline import Pipeline
from lenet.reading.printed.placing import Printed
from lenet.reading.read_line import ReadLine
from lenet.reading.spelling import spelled

CROP_HEIGHT = 2.5  # in the heights of its writing; a lower picture has no room for a sideways number
PAINTED_RIM = 0.2  # around a line that was read, in its heights
INK_SHARE = 0.4  # of a page's range of greys; fainter marks are its paper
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
    """A digit on its side can pass for one or two upright ones."""
    return isinstance(line, ReadLine) and len(line.interpretation.seen) <= FEWEST_DIGITS


def _unexplained_part(page: Page, lines: list[AnyLine]) -> Page | None:
    """The part of the page that has ink once these lines are painted out. None if it has no room for any."""
    printed = Printed.on(page)
    boxes = list(map(box_on_page, lines))
    tallest = max((bottom - top for _, top, _, bottom in boxes), default=0)
    if not printed.windows or page.grey.height < CROP_HEIGHT * tallest:
        return None
    rest = printed.rest_in((0, 0, *page.grey.size), page.grey)
    paper, (darkest, lightest) = ImageStat.Stat(rest).median[0], ImageStat.Stat(rest).extrema[0]
    for left, top, right, bottom in (box_on_page(line) for line in lines if not _may_be_a_fragment(line)):
        rim = PAINTED_RIM * (bottom - top)
        ImageDraw.Draw(rest).rectangle((left - rim, top - rim, right + rim, bottom + rim), paper)
    inked = rest.point(lambda level: abs(level - paper) > INK_SHARE * (lightest - darkest)).getbbox()
    if inked is None:
        return None
    room = min(inked[2] - inked[0], inked[3] - inked[1])
    left, top = max(inked[0] - room, 0), max(inked[1] - room, 0)
    part = rest.crop((left, top, min(inked[2] + room, rest.width), min(inked[3] + room, rest.height)))
    return replace(page.seen_as(part, lambda xs, ys: (xs + left, ys + top)), text=None)


def _is_legible(found: Sideways) -> bool:
    telling = sum(character in "023456789" for character in found.spelling)
    return telling >= FEWEST_DIGITS and "x" not in found.spelling


def _is_sure(found: Sideways) -> bool:
    """On its side, an upright 8 is a sure 00. So zeros do not count here either."""
    telling = sum(character in "23456789" for character in found.spelling)
    is_long = len(found.spelling) > FEWEST_DIGITS
    return is_long and telling >= FEWEST_DIGITS and found.line.interpretation.margin > SURE_MARGIN


def _overlap(first: Box, second: Box) -> bool:
    return first[0] < second[2] and second[0] < first[2] and first[1] < second[3] and second[1] < first[3]


def _candidates_in(part: Page, pipeline: Pipeline, grammar: Transducer) -> list[Sideways]:
    """Its numbers when it is turned either way, the surest first."""
    candidates: list[Sideways] = []
    for degrees in (90, 270):
        turned = part.turned(degrees)
        found = [Sideways(turned, line) for line in pipeline(turned.grey, grammar)]
        if not found:  # The finder sees a line either way up.
            break
        alone = left_over(found, lambda _: False, lambda each: each.spelling, None)
        candidates += filter(_is_legible, alone)
    return sorted(candidates, key=lambda each: -each.line.interpretation.log_odds)


def with_sideways_numbers(
    page: Page, lines: list[AnyLine], pipeline: Pipeline, grammar: Transducer
) -> tuple[list[AnyLine], list[Sideways]]:
    """The upright lines that stand, and the numbers in the ink that they leave unexplained.

    A sure sideways number takes the place of the fragments that were read in it. A doubtful one yields.
    """
    part = _unexplained_part(page, lines)
    if part is None:
        return lines, []
    upright = {place: page.in_original(box_on_page(line)) for place, line in enumerate(lines)}
    numbers: dict[Box, Sideways] = {}
    for candidate in _candidates_in(part, pipeline, grammar):
        box = candidate.page.in_original(candidate.box)
        covered = [place for place, its_box in upright.items() if _overlap(box, its_box)]
        may_replace = _is_sure(candidate) and all(_may_be_a_fragment(lines[place]) for place in covered)
        if (may_replace or not covered) and not any(_overlap(box, taken) for taken in numbers):
            numbers[box] = candidate
            upright = {place: its_box for place, its_box in upright.items() if place not in covered}
    return [lines[place] for place in upright], list(numbers.values())
