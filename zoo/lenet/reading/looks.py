"""More looks at a doubtful number, at other sizes and slants. Their mean errs less than any one."""

from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from lenet.models.record import StripGeometry
from lenet.reading.decoding.interpreting import log_odds_of
from lenet.reading.line import Plane
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.slant import UPRIGHT, more_upright

HOPELESS, SURE = -5.0, 3.0  # as log-odds; outside these, another look seldom changes anything
RUN_OUT = 8  # columns of paper, as a line has in its training bundle; a cut digit is named only there
USUAL_PITCH = 21  # from one digit to the next, in a strip's columns
PITCH_CORRECTION, WIDEST_CORRECTION = 0.6, 1.45  # as a power, and as a factor


@dataclass(frozen=True)
class Look:
    size: float
    stretch: float
    gamma: float  # below 1, it brings out faint strokes
    upright: float  # the share of the writing's slant that goes

    def at(self, ink: Plane) -> Plane:
        """What the network gets."""
        return np.hstack(
            [more_upright(ink**self.gamma, self.upright), np.zeros((len(ink), RUN_OUT), np.float32)]
        )

    def geometry_for(self, first: ReadLine, geometry: StripGeometry) -> StripGeometry:
        """It also widens crowded digits, and narrows wide ones."""
        centres = [glyph.centre for glyph in first.interpretation.seen if glyph.written.isdigit()]
        pitch = float(np.median(np.diff(centres))) if len(centres) > 1 else USUAL_PITCH
        correction = np.clip(
            (USUAL_PITCH / pitch) ** PITCH_CORRECTION, 1 / WIDEST_CORRECTION, WIDEST_CORRECTION
        )
        stretch = geometry.stretch * self.stretch * float(correction)
        return replace(geometry, digit_height=geometry.digit_height * self.size, stretch=stretch)


FIRST_LOOK = Look(size=1, stretch=1, gamma=1, upright=UPRIGHT)
LOOKS = (
    Look(size=0.87, stretch=1.2, gamma=1, upright=0.5),
    Look(size=1.13, stretch=0.85, gamma=0.7, upright=0.9),
)


def needs_another(looks: list[ReadLine]) -> bool:
    """Two that agree are enough."""
    first, last = looks[0].interpretation, looks[-1].interpretation
    if len(looks) == 1:
        return HOPELESS < first.log_odds < SURE
    return first.answer != last.answer or max(first.log_odds, last.log_odds) < 0


def mean_of(looks: list[ReadLine]) -> ReadLine:
    """The look whose answer is likeliest over them all, with those odds."""
    if len(looks) == 1:
        return looks[0]
    every = [each.interpretation for each in looks]
    readings = {
        said: fmean(other.readings.get(said, 0) for other in every)
        for found in every
        for said in found.readings
    }

    def sureness(look: ReadLine) -> tuple[float, float]:
        return readings.get(next(iter(look.interpretation.readings), ""), 0), look.interpretation.log_odds

    best = max(looks, key=sureness)
    found = best.interpretation
    own = {said: readings[said] for said in found.readings}  # Only those have a path in this look.
    odds = min(log_odds_of(next(iter(own.values()))), found.log_odds)
    legible = fmean(each.legible for each in every)
    return replace(best, interpretation=replace(found, log_odds=odds, readings=own, legible=legible))
