"""From a line's lattice and a grammar to its answer and that answer's odds."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from lenet.models.record import GAP, RUBBISH
from lenet.reading.decoding.grammars import settled
from lenet.reading.decoding.lattice import Lattice
from lenet.reading.decoding.notation import LIKELIER
from lenet.reading.decoding.search import Step, candidates_in
from lenet.reading.decoding.transducer import Transducer, answer_to, outputs_for
from lenet.reading.spelling import is_figure, is_letter
from lenet.reading.symbols import SPOILT, kind_of

SUREST = 1e-6  # Nearer to certainty than this, rounding decides.
# Searching a page's words for a reading that fits would take most of its time.
HOPELESS_CHANCE = 1e-5
NEVER_ACCEPTED = ("no-match", "with-text", "sum-differs")  # even when nothing is to be rejected
PLAUSIBLE_CHANCE = 1e-9  # A less likely reading is not even a guess.
NEARLY_ZERO = 1e-300  # It keeps a division finite where a stretch is surely a gap.


class Glyph(NamedTuple):
    """A character or a mark on the winning path."""

    written: str
    said: str  # what the grammar makes of it; empty if it drops it
    left: int  # in the strip's columns
    right: int
    chance: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


@dataclass(frozen=True)
class Interpretation:
    answer: str | None
    log_odds: float  # of the answer against every other reading, whether that fits the grammar or not
    misfit: str | None  # why the likeliest reading is no answer
    glyphs: list[Glyph]  # of the answer
    seen: list[Glyph]  # the same or, with a misfit, those of the likeliest reading
    readings: Mapping[str, float] = field(default_factory=dict)  # the chance of each that fits the grammar
    legible: float = 0  # the chance that it is a line of characters at all, whichever they are
    glyphs_of: Callable[[str], list[Glyph]] = lambda reading: []
    note: str | None = None  # the fact or the sum that the answer breaks

    @property
    def margin(self) -> float:
        """The answer's log-odds, or 0 if it is less likely than not."""
        return max(self.log_odds, 0.0)

    @property
    def is_likely(self) -> bool:
        """Whether the answer is more likely than not."""
        return self.log_odds > 0

    @property
    def likeliest_reading(self) -> str:
        """The first of its readings, with any mark of two meanings still unsettled. Empty if it has none."""
        return next(iter(self.readings), "")

    def confidence(self, temperature: float) -> float:
        """The answer's probability: the sigmoid of its log-odds over the temperature."""
        return (1 + math.tanh(self.log_odds / temperature / 2)) / 2

    def reject(self, least_margin: float | None) -> str | None:
        """Why it is not accepted, or None. Even with no `least_margin`, 12.50 is never taken for 1250."""
        if least_margin is None:
            return None if self.answer and self.misfit not in NEVER_ACCEPTED else self.misfit
        return self.misfit or ("ambiguous" if self.margin < least_margin else None)


NOTHING = Interpretation(None, -math.inf, "blank", [], [])


def log_odds_of(chance: float) -> float:
    return math.log(chance / max(1 - chance, SUREST)) if chance > 0 else -math.inf


def _glyphs(steps: list[Step], lattice: Lattice, classes: tuple[str, ...]) -> list[Glyph]:
    """The characters along a path. In a sweep, neighbouring stretches of one class are one character."""
    chances = np.exp(lattice.scores)  # of each class, given that there is a character at all
    chances[:, classes.index(GAP)] = 0
    chances /= chances.sum(1, keepdims=True) + NEARLY_ZERO
    glyphs: list[Glyph] = []
    previous = GAP
    for stretch, column, said in steps:
        name = classes[column]
        left, right = lattice.spans[stretch].tolist()
        chance = float(chances[stretch, column])
        runs_on = lattice.is_swept and name != GAP and kind_of(name) == kind_of(previous)
        if runs_on:
            begun = glyphs[-1]
            glyphs[-1] = Glyph(begun.written, begun.said, begun.left, right, max(begun.chance, chance))
        elif name != GAP:
            glyphs.append(Glyph(name, settled(said), left, right, chance))
        previous = name
    return glyphs


def _misfit(written: list[str], grammar: Transducer) -> str | None:
    """Why these characters are no answer. None if they are one."""
    if RUBBISH not in written and answer_to("".join(written), grammar):
        return None
    if SPOILT in written or any(map(is_letter, written)):
        return "not-a-character"
    if not written:
        return "blank"
    return "no-match" if any(map(is_figure, written)) else "not-a-character"


def with_reading(found: Interpretation, reading: str, chance: float) -> Interpretation:
    """Make one of its `readings` the answer. If that is more likely than not, it overrules a misfit."""
    answer, log_odds, glyphs = settled(reading), log_odds_of(chance), found.glyphs_of(reading)
    if answer != reading:  # It has a mark with two meanings.
        log_odds = min(log_odds, 0)
        found = replace(found, misfit=found.misfit or "ambiguous")
    misfit = found.misfit if log_odds <= 0 else None
    return replace(
        found,
        answer=answer,
        log_odds=log_odds,
        misfit=misfit,
        glyphs=glyphs,
        seen=found.seen if misfit else glyphs,
    )


def in_doubt(found: Interpretation) -> Interpretation:
    """The same answer, as no more than a guess."""
    return replace(found, log_odds=min(found.log_odds, 0), misfit=found.misfit or "ambiguous")


def interpret(
    lattice: Lattice, classes: tuple[str, ...], grammar: Transducer, penalty: float = 0
) -> Interpretation:
    """Find the likeliest answer that fits the grammar.

    `penalty` is -log of the chance that the line is writing, and was cut where the number ends.
    """
    best_path = [(stretch, column, classes[column]) for stretch, column in lattice.likeliest()]
    seen = _glyphs(best_path, lattice, classes)
    misfit = _misfit([glyph.written for glyph in seen], grammar)
    readable = [column for column, name in enumerate(classes) if name not in (RUBBISH, SPOILT)]
    # The share of all paths that hold nothing but readable classes.
    legible = math.exp(lattice.forward(readable)[-1] - lattice.forward()[-1])
    is_hopeless = misfit == "blank" or legible < HOPELESS_CHANCE
    candidates = {} if is_hopeless else candidates_in(lattice, classes, grammar)
    line_chance = math.exp(-penalty)
    plausible = {said: token.chance for said, token in candidates.items() if token.chance > PLAUSIBLE_CHANCE}
    readings = {said: chance * line_chance for said, chance in plausible.items()}
    if not readings:  # If the likeliest reading fits, so many are plausible that none is.
        return Interpretation(None, -math.inf, misfit or "ambiguous", [], seen)

    def glyphs_of(reading: str) -> list[Glyph]:
        return _glyphs(candidates[reading].steps(), lattice, classes)

    found = Interpretation(None, -math.inf, misfit, [], seen, readings, legible * line_chance, glyphs_of)
    return with_reading(found, found.likeliest_reading, readings[found.likeliest_reading])


def interpret_sure(seen: list[Glyph], grammar: Transducer) -> Interpretation:
    """Interpret characters that are known for certain, as those of a PDF's own text are."""
    written = [glyph.written for glyph in seen]
    outputs = outputs_for(written, grammar)
    if outputs is None:
        return Interpretation(None, -math.inf, _misfit(written, grammar), [], seen)
    reading = "".join(outputs)
    glyphs = [
        Glyph(glyph.written, LIKELIER.get(output, output), glyph.left, glyph.right, glyph.chance)
        for glyph, output in zip(seen, outputs, strict=True)
    ]
    answer = settled(reading)
    found = Interpretation(
        answer,
        log_odds_of(1),
        misfit=None,
        glyphs=glyphs,
        seen=glyphs,
        readings={reading: 1},
        legible=1,
        glyphs_of=lambda _: glyphs,
    )
    return found if answer == reading else in_doubt(found)
