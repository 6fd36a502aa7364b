"""The real handwriting and the fonts that pages are made of, on a training and a held-out side."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lenet.data import fonts
from lenet.data.emnist import load_emnist_letters
from lenet.data.mnist import load_mnist
from lenet.data.pendigits import Trajectory, load_pendigits
from lenet.data.scans import Scan, load_bhmsds, load_lectaurep, load_meter_digits, load_swiss_numbers
from lenet.data.usps import load_usps
from lenet.synthetic.chance import Chance
from lenet.synthetic.planes import Grey

HELD_OUT_GROUPS = (
    "0003_CH3M", "0008_CH3F", "0013_CH3M", "0017_CH4M",
    "powermeter-Heliowatt", "watermeter-integra", "watermeter-Metrona", "lcd2",
    "riant-4", "mixed-FRAN_0025_0149", "mixed-FRAN_0025_0422", "mixed-FRAN_0025_2352",
)  # fmt: skip
HELD_OUT_FONTS = (
    "adf-gillius", "b612", "breip", "cabin", "clear-sans", "crosextra-caladea", "hack", "karla", "manrope",
    "paratype", "sora", "tomsontalks",
)  # fmt: skip
# The first so many of each training set.
HELD_OUT_LETTERS, HELD_OUT_USPS, HELD_OUT_TABLET = 2000, 3600, 1000
# Handwritten, these letters cannot be told from digits. EMNIST merges the cases of most.
DIGIT_LOOKALIKES = "OILZSJgqb"
SCRIBBLE = "¤"  # Like a letter, it is rubbish to a reader.

Sample = TypeVar("Sample")
Font = Path | None  # None is Pillow's own
ByCharacter = dict[str, list[Grey]]


def _by_character(samples: Iterable[tuple[Sample, object]]) -> dict[str, list[Sample]]:
    grouped = defaultdict(list)
    for sample, character in samples:
        grouped[str(character)].append(sample)
    return dict(grouped)


@dataclass(frozen=True)
class Sources:
    """With no arguments it needs no data set: it has templates and Pillow's font. Scans are dark on light."""

    families: Sequence[Sequence[Font]] = ((None,),)
    icons: Font = None
    templates: bool = True
    tablet: dict[str, list[Trajectory]] = field(default_factory=dict)
    mnist: ByCharacter = field(default_factory=dict)
    swiss: ByCharacter = field(default_factory=dict)
    usps: ByCharacter = field(default_factory=dict)
    bhmsds: ByCharacter = field(default_factory=dict)
    letters: ByCharacter = field(default_factory=dict)
    meters: list[Scan] = field(default_factory=list)  # whole photos, whose ink cannot be lifted off
    registers: list[Scan] = field(default_factory=list)  # whole numbers
    traced: dict[int, NDArray[np.float16]] = field(default_factory=dict)  # centre lines, by a scan's id

    @classmethod
    def load(cls, held_out: bool) -> "Sources":
        def side(count: int, samples: Iterable[Sample], texts: Iterable[object]) -> dict[str, list[Sample]]:
            pairs = list(zip(samples, texts, strict=True))
            return _by_character(pairs[:count] if held_out else pairs[count:])

        def of_groups(scans: list[Scan]) -> list[Scan]:
            return [each for each in scans if (each.group in HELD_OUT_GROUPS) == held_out]

        families = fonts.find_fonts()
        (icons,) = families.pop("font-awesome")
        (letters, names), (mnist, digits) = load_emnist_letters(), load_mnist("train")
        ink, zip_digits = load_usps("train")
        usps = (255 - 255 * np.pad(ink[:, 0], ((0, 0), (2, 2), (2, 2)))).astype(np.uint8)
        tablet = load_pendigits("train")
        return cls(
            [files for family, files in families.items() if (family in HELD_OUT_FONTS) == held_out],
            icons,
            templates=not held_out,  # Training knows every one, so calibration takes real writers.
            tablet=side(HELD_OUT_TABLET, tablet, (each.digit for each in tablet)),
            mnist=side(0, 255 - mnist, digits),
            swiss=_by_character(each[:2] for each in of_groups(load_swiss_numbers())),
            usps=side(HELD_OUT_USPS, usps, zip_digits),
            bhmsds=_by_character(each[:2] for each in of_groups(load_bhmsds())),
            letters=side(HELD_OUT_LETTERS, 255 - letters, names),
            meters=of_groups(load_meter_digits()),
            registers=of_groups(load_lectaurep()),
        )

    def any_font(self, chance: Chance) -> Font:
        return chance.choice(chance.choice(self.families))

    def any_scan(self, digit: str, shares: Sequence[float], chance: Chance) -> Grey:
        """`shares` are those of MNIST, the Swiss set, USPS and bhmsds."""
        sets = self.mnist, self.swiss, self.usps, self.bhmsds
        (scans,) = chance.choices(sets, np.multiply(shares, list(map(bool, sets))).tolist())
        return chance.choice(scans[digit])


def each_of(scans: ByCharacter) -> list[tuple[Grey, str]]:
    return [(grey, character) for character, greys in scans.items() for grey in greys]
