"""Finds the numbers that lie on their side on an upright page. The finder sees only level lines."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageStat

from lenet.images.page import Box, Page
from lenet.images.printed.records import Edges
from lenet.reading.accounting import left_over
from lenet.reading.arrangement import overlap
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.found import AnyLine, box_on_page
from lenet.reading.pipeline import Pipeline
from lenet.reading.printed.placing import Printed
from lenet.reading.read_line import INKED, ReadLine
from lenet.reading.spelling import spelled

CROP_HEIGHT = 2.5  # in the heights of its writing; a lower picture has no room for a sideways number
PAINTED_RIM = 0.2  # around what has been explained, in the heights of its writing
SURE_MARGIN = 2.0  # as log-odds; about what it takes for a number to be accepted
FEWEST_DIGITS = 2  # other than 1. Turned, a dash or a rule is a 1, and any blot a single digit.
LONGEST_FRAGMENT = 2  # in characters. A digit on its side passes for one or two upright ones.


class Sideways(NamedTuple):
    page: Page  # turned so that it is upright
    line: ReadLine

    @property
    def box(self) -> Edges:
        return box_on_page(self.line)

    @property
    def box_in_original(self) -> Box:
        return self.page.in_original(self.box)

    @property
    def spelling(self) -> str:
        return spelled(glyph.written for glyph in self.line.interpretation.seen)


class Upright(NamedTuple):
    """Ink that has been explained as the page lies: a line of writing, or a whole table or field."""

    box: Edges
    height: float  # of its writing
    may_be_a_fragment: bool = False  # of a sideways number

    @classmethod
    def of(cls, line: AnyLine) -> "Upright":
        box = box_on_page(line)
        _, top, _, bottom = box
        is_short = isinstance(line, ReadLine) and len(line.interpretation.seen) <= LONGEST_FRAGMENT
        return cls(box, bottom - top, is_short)


class _Rest(NamedTuple):
    page: Page
    ink: Image.Image  # 1 where the page has ink, and else 0


def _around_all_ink(ink: Image.Image) -> list[Box]:
    """One box around all the ink of a mask, or none if it has none."""
    box = ink.getbbox()
    return [box] if box else []


def _unexplained(page: Page, upright: Collection[Upright]) -> _Rest | None:
    """The page with its text and this writing painted out. None if it has no room for a sideways number."""
    tallest = max((writing.height for writing in upright), default=0)
    has_only_text = page.text is not None and not page.text.has_other_ink.any()
    if has_only_text or page.grey.height < CROP_HEIGHT * tallest:
        return None
    grey = Printed.on(page).rest_in((0, 0, *page.grey.size), page.grey)
    greys = ImageStat.Stat(grey)
    paper = greys.median[0]
    darkest, lightest = greys.extrema[0]
    for (left, top, right, bottom), height, may_be_a_fragment in upright:
        if not may_be_a_fragment:
            rim = PAINTED_RIM * height
            ImageDraw.Draw(grey).rectangle((left - rim, top - rim, right + rim, bottom + rim), paper)
    ink = grey.point(lambda level: abs(level - paper) > INKED * (lightest - darkest))
    return _Rest(replace(page, grey=grey, text=None), ink)


def _part_around(box: Box, page: Page) -> Page:
    """That part of a page, with the box's shorter side as a rim around it."""
    left, top, right, bottom = box
    rim = min(right - left, bottom - top)
    left, top = max(left - rim, 0), max(top - rim, 0)
    right, bottom = min(right + rim, page.grey.width), min(bottom + rim, page.grey.height)
    return page.seen_as(page.grey.crop((left, top, right, bottom)), lambda xs, ys: (xs + left, ys + top))


def _is_legible(found: Sideways) -> bool:
    """Whether it has no letter, and enough digits that no turned dash or rule could give."""
    telling = sum(character in "023456789" for character in found.spelling)
    return telling >= FEWEST_DIGITS and "x" not in found.spelling


def _is_sure(found: Sideways) -> bool:
    """Whether it may replace what was read upright. Zeros do not count, as an 8 on its side is a sure 00."""
    telling = sum(character in "23456789" for character in found.spelling)
    is_long = len(found.spelling) > LONGEST_FRAGMENT
    return is_long and telling >= FEWEST_DIGITS and found.line.interpretation.margin > SURE_MARGIN


def _candidates_in(part: Page, pipeline: Pipeline, grammar: Transducer) -> list[Sideways]:
    """Its numbers when it is turned either way."""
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
    return candidates


def sideways_numbers(
    page: Page,
    upright: Collection[Upright],
    pipeline: Pipeline,
    grammar: Transducer,
    places_in: Callable[[Image.Image], list[Box]] = _around_all_ink,
) -> tuple[list[Sideways], set[Upright]]:
    """The sideways numbers in the ink that `upright` leaves unexplained, and the fragments that they replace.

    A sideways number that overlaps upright writing replaces that only if it is sure, and all that may be
    fragments of it. Otherwise it is dropped. Of two sideways numbers that overlap, the surer is kept.
    `places_in` takes the mask of that ink, and gives the boxes that are worth turning.
    """
    rest = _unexplained(page, upright)
    if rest is None:
        return [], set()
    parts = [_part_around(box, rest.page) for box in places_in(rest.ink)]
    candidates = [candidate for part in parts for candidate in _candidates_in(part, pipeline, grammar)]
    candidates.sort(key=lambda candidate: -candidate.line.interpretation.log_odds)
    kept = {writing: page.in_original(writing.box) for writing in upright}
    numbers: list[Sideways] = []
    for candidate in candidates:
        box = candidate.box_in_original
        covered = [writing for writing, its_box in kept.items() if overlap(box, its_box)]
        may_replace = _is_sure(candidate) and all(writing.may_be_a_fragment for writing in covered)
        is_taken = any(overlap(box, number.box_in_original) for number in numbers)
        if not is_taken and (may_replace or not covered):
            numbers.append(candidate)
            for fragment in covered:
                del kept[fragment]
    return numbers, set(upright).difference(kept)
