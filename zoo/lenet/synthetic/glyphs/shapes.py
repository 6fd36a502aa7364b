"""The path of the pen in each character, as points: from a tablet, from scans thinned to their centre
lines, and from templates."""

import numpy as np

from lenet.data.pendigits import Trajectory
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs import characters, strokes
from lenet.synthetic.glyphs.sources import SCRIBBLE, Sources
from lenet.synthetic.glyphs.templates import CURSIVE, DIGITS, HURRIED, MARKS, SHAPES
from lenet.synthetic.planes import Grey, Points

TEMPLATE_SHARE, TABLET_SHARE = 0.46, 0.12
BARE_ONE_SHARE = 0.17  # One plain stroke, which must be told from the wall of a box.
SCAN_SHARES = (45, 42, 13, 0)
POINTS_PER_SEGMENT = 5
CUT_END_SHARE, HOOKED_END_SHARE = 0.15, 0.12
SHORTEST_TO_CUT = 20  # points of a curve


def _with_loose_ends(curve: Points, chance: Chance) -> Points:
    """The pen lands late or lifts early, or leaves a hook as it does."""
    for _ in range(2):
        curve, kind = curve[::-1], chance.random()
        if kind < CUT_END_SHARE and len(curve) > SHORTEST_TO_CUT:
            curve = curve[: -chance.randint(1, 3)]
        elif kind > 1 - HOOKED_END_SHARE:
            curve = np.vstack([curve, curve[-1] + (chance.gauss(0, 0.9), chance.gauss(0, 0.7))])
    return curve


def from_template(template: str, jitter: float, chance: Chance) -> Points:
    """In a box from -0.5 to 0.5."""
    steps = np.arange(POINTS_PER_SEGMENT)[:, None, None] / POINTS_PER_SEGMENT
    curves = [_with_loose_ends(curve, chance) for curve in strokes.curves_of(template, jitter, chance)]
    dense = [(each[:-1] + steps * (each[1:] - each[:-1])).reshape(-1, 2) for each in curves]
    return np.concatenate(dense) / 9


def _one_high(points: Points) -> Points:
    low, high = points.min(0), points.max(0)
    return np.asarray((points - (low + high) / 2) / max(high[1] - low[1], 0.5 * (high[0] - low[0]), 1e-3))


def _along(written: Trajectory, chance: Chance) -> Points:
    """A tablet knows where the pen went between two strokes, and a fast hand leaves it down."""
    paths = [np.concatenate(written.strokes)] if chance.happens(0.12) else written.strokes
    dense = []
    for path in paths:
        travelled = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
        stops = np.linspace(0, travelled[-1], 2 + int(travelled[-1] / 4))
        dense.append(np.column_stack([np.interp(stops, travelled, axis) for axis in path.T]))
    return _one_high(np.concatenate(dense))


def _traced(grey: Grey, sources: Sources) -> Points:
    if id(grey) not in sources.traced:
        rows, columns = np.nonzero(characters.scanned_lines(characters.scanned_ink(grey), grey))
        points = _one_high(np.column_stack([columns, rows]).astype(float))
        # Most of its own slant goes, so that it can take the writer's.
        points[:, 0] -= 0.7 * points[:, 1] * np.cov(points.T)[0, 1] / (points[:, 1].var() + 1e-3)
        sources.traced[id(grey)] = points.astype(np.float16)
    return sources.traced[id(grey)].astype(float)


def _digit(digit: str, sources: Sources, chance: Chance) -> Points:
    if digit == "1" and sources.templates and chance.happens(BARE_ONE_SHARE):
        return _one_high(from_template("50 54 59", 0.12, chance))
    if (kind := chance.random()) < TABLET_SHARE and sources.tablet:
        return _along(chance.choice(sources.tablet[digit]), chance)
    if sources.swiss and (kind > TABLET_SHARE + TEMPLATE_SHARE or not sources.templates):
        return _traced(sources.any_scan(digit, SCAN_SHARES, chance), sources)
    template = chance.choice(DIGITS[int(digit)] + HURRIED[int(digit)] + CURSIVE[int(digit)])
    points = from_template(template, chance.uniform(0.15, 0.48), chance)
    points[:, 0] *= chance.uniform(0.35, 0.7) if digit == "1" else chance.uniform(0.5, 0.85)
    return _one_high(points)


def path_of(character: str, sources: Sources, chance: Chance) -> Points:
    """One unit high and centred. A mark fills as much of the unit box as its template does."""
    if character in MARKS:
        return from_template(chance.choice(MARKS[character]), 0.3, chance)
    if character.isdigit():
        return _digit(character, sources, chance)
    if character != SCRIBBLE and (letters := sources.letters):
        return _traced(chance.choice(letters.get(character) or letters[character.upper()]), sources)
    if chance.happens(0.3):
        return _one_high(from_template(chance.choice(SHAPES[:13]), 0.3, chance))
    stroke = chance.choice(("", "", "=")) + strokes.random_stroke(chance.randint(7, 16), chance)
    return _one_high(from_template(stroke, 0.3, chance) * [chance.log_uniform(0.6, 2), 1])
