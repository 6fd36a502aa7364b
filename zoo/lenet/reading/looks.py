"""The ways in which a line is shown to the network.

The verdict comes from the first look. Further ones, at other sizes and slants, improve the guess for a number
that the first finds unlikely. Only what is known besides, such as a range or a sum, can then accept it.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from lenet.models.record import StripGeometry
from lenet.reading.decoding.interpreting import log_odds_of
from lenet.reading.line import Plane
from lenet.reading.read_line import ReadLine
from lenet.reading.recognising.slant import UPRIGHT, more_upright

HOPELESS = -5.0  # as log-odds; below this, another look seldom finds a guess
RUN_OUT = 8  # columns of paper, as a line has in its training bundle; a cut digit is named only there
USUAL_PITCH = 21  # from one digit to the next, in a strip's columns
# A further look goes this far towards the usual pitch, as a power, and at most by this factor.
PITCH_CORRECTION, WIDEST_CORRECTION = 0.6, 1.45


@dataclass(frozen=True)
class Look:
    """A way to show a line to the network."""

    size: float  # times the reader's own digit height
    stretch: float  # times its own stretch
    gamma: float  # below 1, it brings out faint strokes
    upright: float  # the share of the writing's slant that goes

    def at(self, ink: Plane) -> Plane:
        """The network's input for a strip."""
        upright = more_upright(ink**self.gamma, self.upright)
        return np.hstack([upright, np.zeros((len(ink), RUN_OUT), np.float32)])

    def geometry_for(self, first: ReadLine, geometry: StripGeometry) -> StripGeometry:
        """How to cut its strip: wider if the digits were crowded at the first look, or else narrower."""
        pitches = [right.centre - left.centre for left, right in pairwise(first.digits)]
        pitch = median(pitches) if pitches else USUAL_PITCH
        correction = (USUAL_PITCH / pitch) ** PITCH_CORRECTION
        correction = min(max(correction, 1 / WIDEST_CORRECTION), WIDEST_CORRECTION)
        stretch = geometry.stretch * self.stretch * correction
        return replace(geometry, digit_height=geometry.digit_height * self.size, stretch=stretch)


FIRST_LOOK = Look(size=1, stretch=1, gamma=1, upright=UPRIGHT)
FURTHER_LOOKS = (
    Look(size=0.87, stretch=1.2, gamma=1, upright=0.5),
    Look(size=1.13, stretch=0.85, gamma=0.7, upright=0.9),
)


def needs_another(looks: list[ReadLine]) -> bool:
    """Whether a guess needs one more look. It does not once a later look finds the first answer likely."""
    first, last = looks[0].interpretation, looks[-1].interpretation
    if len(looks) == 1:
        return HOPELESS < first.log_odds < 0
    return first.answer != last.answer or not last.is_likely


def mean_of(looks: list[ReadLine]) -> ReadLine:
    """Merges several looks at a number: averages their chances, and keeps the look with the best answer."""
    if len(looks) == 1:
        return looks[0]

    def mean_chance(reading: str) -> float:
        return fmean([look.interpretation.readings.get(reading, 0) for look in looks])

    def sureness(look: ReadLine) -> tuple[float, float]:
        """The mean chance of its own answer. Among looks that agree, their own odds decide."""
        return mean_chance(look.interpretation.likeliest_reading), look.interpretation.log_odds

    best = max(looks, key=sureness)
    chance, own_log_odds = sureness(best)
    log_odds = min(log_odds_of(chance), own_log_odds, 0)  # It stays a guess.
    # The readings of the other looks are left out, as they have no path through this one's lattice.
    readings = {reading: mean_chance(reading) for reading in best.interpretation.readings}
    legible = fmean([look.interpretation.legible for look in looks])
    found = replace(best.interpretation, log_odds=log_odds, readings=readings, legible=legible)
    return replace(best, interpretation=found)
