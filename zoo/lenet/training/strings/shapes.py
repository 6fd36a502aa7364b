"""The path of the pen in each character, as points: from a tablet, from scans thinned to their centre
lines, and from templates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lenet.data.emnist import load_emnist_letters
from lenet.data.pendigits import Trajectory, load_pendigits
from lenet.data.usps import load_usps
from lenet.training.strings.templates import CURSIVE, HURRIED, MARKS
from lenet.training.strings.texts import SCRIBBLE
from lenet.training.synthetic import glyphs, strokes
from lenet.training.synthetic.chance import Chance
from lenet.training.synthetic.strokes import Points

TEMPLATE_SHARE, TABLET_SHARE = 0.46, 0.12
BARE_ONE_SHARE = 0.17  # One plain stroke, which must be told from the wall of a box.
SCAN_SHARES = (0.42, 0.13, 0.45)  # of the rest: Swiss, USPS and MNIST
POINTS_PER_SEGMENT = 5

Grey = NDArray[np.uint8]


def _with_loose_ends(curve: Points, chance: Chance) -> Points:
    """The pen lands late or lifts early, or leaves a hook as it does."""
    for _ in range(2):
        curve, kind = curve[::-1], chance.random()
        if kind < 0.15 and len(curve) > 20:
            curve = curve[: -chance.randint(1, 3)]
        elif kind > 0.88:
            curve = np.vstack([curve, curve[-1] + (chance.gauss(0, 0.9), chance.gauss(0, 0.7))])
    return curve


def from_template(template: str, jitter: float, chance: Chance) -> Points:
    """In a box from -0.5 to 0.5."""
    steps = np.arange(POINTS_PER_SEGMENT)[:, None, None] / POINTS_PER_SEGMENT
    curves = [_with_loose_ends(curve, chance) for curve in strokes.curves_of(template, jitter, chance)]
    return (
        np.concatenate([(each[:-1] + steps * (each[1:] - each[:-1])).reshape(-1, 2) for each in curves]) / 9
    )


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


ByCharacter = defaultdict[str, list[Grey]]


@dataclass
class Shapes:
    """The characters that lines are composed of."""

    families: Sequence[Sequence[Path | None]]  # None is Pillow's own font
    templates: bool = True
    tablet: defaultdict[str, list[Trajectory]] = field(default_factory=lambda: defaultdict(list))
    mnist: ByCharacter = field(default_factory=lambda: defaultdict(list))
    swiss: ByCharacter = field(default_factory=lambda: defaultdict(list))
    usps: ByCharacter = field(default_factory=lambda: defaultdict(list))
    letters: ByCharacter = field(default_factory=lambda: defaultdict(list))
    _traced: dict[int, NDArray[np.float16]] = field(default_factory=dict)

    @classmethod
    def built_in(cls) -> "Shapes":
        return cls([[None]])

    @classmethod
    def load(cls, held_out: bool) -> "Shapes":
        """One side of the split. Training knows every template, so calibration takes real writers alone."""
        sources = glyphs.load_sources(held_out)
        shapes = cls(sources.families, templates=not held_out)
        for scans, by_digit in ((sources.mnist, shapes.mnist), (sources.swiss, shapes.swiss)):
            for scan in scans:
                by_digit[str(scan.digit)].append(scan.grey)
        for ink, digit in () if held_out else zip(*load_usps("train"), strict=True):
            shapes.usps[str(digit)].append(
                np.pad(255 - ink[0] * 255, 2, constant_values=255).astype(np.uint8)
            )
        part = slice(glyphs.HELD_OUT_LETTERS) if held_out else slice(glyphs.HELD_OUT_LETTERS, None)
        for image, letter in zip(*(each[part] for each in load_emnist_letters()), strict=True):
            shapes.letters[letter].append(255 - image)
        for written in load_pendigits("test" if held_out else "train"):
            shapes.tablet[written.digit].append(written)
        return shapes

    def _trace(self, grey: Grey) -> Points:
        if id(grey) not in self._traced:
            rows, columns = np.nonzero(glyphs.scanned_lines(glyphs.scanned_ink(grey), grey))
            points = _one_high(np.column_stack([columns, rows]).astype(float))
            # Most of its own slant goes, so that it can take the writer's.
            points[:, 0] -= 0.7 * points[:, 1] * np.cov(points.T)[0, 1] / (points[:, 1].var() + 1e-3)
            self._traced[id(grey)] = points.astype(np.float16)
        return self._traced[id(grey)].astype(float)

    def _digit(self, digit: str, chance: Chance) -> Points:
        if digit == "1" and self.templates and chance.happens(BARE_ONE_SHARE):
            return _one_high(from_template("50 54 59", 0.12, chance))
        if (kind := chance.random()) < TABLET_SHARE and self.tablet:
            return _along(chance.choice(self.tablet[digit]), chance)
        if not self.templates:
            return self._trace(chance.choice(self.swiss[digit]))
        if kind > TABLET_SHARE + TEMPLATE_SHARE and self.mnist:
            scans = chance.choices((self.swiss, self.usps, self.mnist), SCAN_SHARES)[0]
            return self._trace(chance.choice(scans[digit]))
        template = chance.choice(strokes.DIGITS[int(digit)] + HURRIED[int(digit)] + CURSIVE[int(digit)])
        points = from_template(template, chance.uniform(0.15, 0.48), chance)
        points[:, 0] *= chance.uniform(0.35, 0.7) if digit == "1" else chance.uniform(0.5, 0.85)
        return _one_high(points)

    def of(self, character: str, chance: Chance) -> Points:
        """One unit high and centred. A mark fills as much of the unit box as its template does."""
        if character in MARKS:
            return from_template(chance.choice(MARKS[character]), 0.3, chance)
        if character.isdigit():
            return self._digit(character, chance)
        if character != SCRIBBLE and self.letters:
            return self._trace(chance.choice(self.letters.get(character) or self.letters[character.upper()]))
        if chance.happens(0.3):
            return _one_high(from_template(chance.choice(strokes.SHAPES[:13]), 0.3, chance))
        stroke = chance.choice(("", "", "=")) + strokes.random_stroke(chance.randint(7, 16), chance)
        return _one_high(from_template(stroke, 0.3, chance) * [chance.log_uniform(0.6, 2), 1])
