"""From a line's lattice and a grammar to its answer and that answer's odds."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from lenet.models.record import GAP, RUBBISH
from lenet.reading.decoding.grammars import answer_to, settled
from lenet.reading.decoding.graphs import (
    NO_ORIGIN,
    Arc,
    Graph,
    GraphTooLarge,
    Transducer,
    compose,
    forward,
    said_by,
    spelling,
    viterbi,
)
from lenet.reading.decoding.lattice import BEAM, Lattice
from lenet.reading.decoding.summing import swept_penalty
from lenet.reading.symbols import SPOILT

SUREST = 1e-6  # as a penalty; past it, rounding decides
# Searching a page's words for a reading that fits would take most of its time.
WIDENING_BEAMS, HOPELESS_CHANCE = (2.5, 5, 8), 1e-5


@dataclass(frozen=True)
class Glyph:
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
    said: tuple[str, ...] = ()  # the answer, as the grammar's outputs
    # -log of the posterior of any such outputs: the paper's discriminative forward loss.
    loss_of: Callable[[tuple[str, ...]], float] = lambda said: math.inf

    @property
    def margin(self) -> float:
        return max(self.log_odds, 0.0)

    def confidence(self, temperature: float) -> float:
        return (1 + math.tanh(self.log_odds / temperature / 2)) / 2

    def reject(self, least_margin: float | None) -> str | None:
        """Even with no `least_margin`, a line that breaks the grammar has no label: 12.50 is never 1250."""
        if least_margin is None:
            return None if self.answer and self.misfit != "no-match" else self.misfit
        return self.misfit or ("ambiguous" if self.margin < least_margin else None)


NOTHING = Interpretation(None, -math.inf, "blank", [], [])


def log_odds_of(loss: float) -> float:
    """From -log of a chance."""
    loss = max(loss, SUREST)
    return -loss - math.log(-math.expm1(-loss))


def _glyphs(path: list[Arc], lattice: Lattice, classes: tuple[str, ...]) -> list[Glyph]:
    # Of each class, given that there is a character at all.
    chances = np.exp(lattice.scores)
    chances[:, classes.index(GAP)] = 0
    chances /= chances.sum(1, keepdims=True) + 1e-300
    glyphs: list[Glyph] = []
    previous = GAP
    for _, _, said, _, origin in (arc for arc in path if arc[4] != NO_ORIGIN):
        stretch, column = divmod(origin, len(classes))
        (left, right), chance = lattice.spans[stretch].tolist(), float(chances[stretch, column])
        if classes[column] == previous != GAP and lattice.character_model:
            begun = glyphs.pop()
            said, left, chance = begun.said, begun.left, max(begun.chance, chance)
        if (previous := classes[column]) != GAP:
            glyphs.append(Glyph(previous, said, left, right, chance))
    return glyphs


def _misfit(written: list[str], grammar: Transducer) -> str | None:
    if RUBBISH in written or SPOILT in written:
        return "not-a-character"
    if answer_to("".join(written), grammar):
        return None
    return "no-match" if any(map(str.isalnum, written)) else "not-a-character" if written else "blank"


def _is_surely_no_number(lattice: Lattice, classes: tuple[str, ...]) -> bool:
    unfit = np.exp(lattice.scores[:, np.isin(classes, (RUBBISH, SPOILT))]).sum(1)
    return bool((1 - unfit).prod() < HOPELESS_CHANCE)


def interpret(
    lattice: Lattice,
    classes: tuple[str, ...],
    grammar: Transducer,
    field_penalty: float = 0,
    exactly: bool = False,
) -> Interpretation:
    """`exactly` is for a sweep: every class counts towards the answer, and not only those within the beam."""
    free = lattice.interpretations(classes, 0 if exactly else BEAM)
    likeliest = viterbi(free)[1]
    misfit = _misfit(said_by(likeliest), grammar)
    graphs: Iterable[Graph] = [free]
    if exactly and misfit:
        beams = () if _is_surely_no_number(lattice, classes) else WIDENING_BEAMS
        graphs = (lattice.interpretations(classes, beam) for beam in beams)
    path: list[Arc] = []
    try:
        for graph in graphs:
            if path := viterbi(legal := compose(graph, grammar, lattice.most_arcs))[1]:
                break
    except GraphTooLarge:  # So many readings are plausible that none is.
        misfit = misfit or "ambiguous"
    if not path or misfit == "blank":
        return Interpretation(None, -math.inf, misfit, [], _glyphs(likeliest, lattice, classes))
    total, said = 0 if exactly else lattice.total_penalty(), tuple(said_by(path))

    @cache
    def loss_of(outputs: tuple[str, ...]) -> float:
        if exactly:
            return field_penalty + swept_penalty(lattice.scores, classes, grammar, outputs)
        try:
            return field_penalty + forward(compose(legal, spelling(outputs), lattice.most_arcs)) - total
        except GraphTooLarge:
            return math.inf

    log_odds = log_odds_of(loss_of(said))
    answer, glyphs = "".join(said), _glyphs(path, lattice, classes)
    if answer != settled(answer):
        answer, log_odds = settled(answer), min(log_odds, 0)
        glyphs = [replace(glyph, said=settled(glyph.said)) for glyph in glyphs]
        misfit = misfit or "ambiguous"
    misfit = misfit if log_odds <= 0 else None
    seen = _glyphs(likeliest, lattice, classes) if misfit else glyphs
    return Interpretation(answer, log_odds, misfit, glyphs, seen, said, loss_of)
