"""Weighs a line's readings by what else is known. That is a prior and no filter, as writers break rules."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.grammars import settled
from lenet.reading.decoding.interpreting import Interpretation, with_reading

# How much likelier a reading is if it keeps the facts. Bayes would give a short roster far more, but the
# network's smallest chances are not to be trusted that far: a stranger would become the nearest pupil.
KEEPING_ODDS = 30
# The readings that are not listed may keep them too, so they gain half as much, on a log scale.
UNLISTED_ODDS = KEEPING_ODDS**0.5
# A rule hides a point so well that a faint hint makes it the best guess. That alone gets nothing accepted.
HIDDEN_POINT_ODDS = 300


class Chances(NamedTuple):
    """The probabilities of what a line may say."""

    readings: dict[str, float]  # of each listed reading
    legible: float  # that it is a line of characters at all, listed or not


def chances_of(found: Interpretation) -> Chances:
    """The chances of a line's readings, rescaled to agree with its odds, which a rule may have changed.

    A line whose answer has no chance at all has no readings.
    """
    own = next((said for said in found.readings if settled(said) == found.answer), None)
    chance_now = found.confidence(temperature=1)
    if own is None or not found.readings[own] or not chance_now:
        return Chances({}, 0)
    chance_as_read = found.readings[own]
    if chance_now <= chance_as_read:  # A doubt lowers all readings alike.
        share = chance_now / chance_as_read
        readings = {said: chance * share for said, chance in found.readings.items()}
        return Chances(readings, found.legible * share)
    # Support raises the answer, and everything else shares what is left.
    rivals_share = (1 - chance_now) / (1 - chance_as_read)
    readings = {said: chance * rivals_share for said, chance in found.readings.items()}
    readings[own] = chance_now
    return Chances(readings, 1 - (1 - found.legible) * rivals_share)


def reweighed(
    found: Interpretation,
    odds_of: Callable[[str], float],
    facts: Facts,
    is_evidence: bool = False,
    unlisted_odds: float = 1,
) -> Interpretation:
    """Multiplies each reading's chance by its odds, and takes the likeliest as the answer.

    That only moves chance between readings, so it never makes a scribble a number. If the odds are
    evidence, as a sum that holds is, they also make it likelier that the line is legible.
    """
    readings, legible = chances_of(found)
    weights = {said: chance * odds_of(said) for said, chance in readings.items()}
    if not any(weights.values()):
        return found
    unlisted = max(legible - sum(readings.values()), 0)
    legible_weight = sum(weights.values()) + unlisted_odds * unlisted
    if is_evidence:
        legible = legible_weight / (legible_weight + max(1 - legible, 0))
    likeliest_first = sorted(weights, key=weights.__getitem__, reverse=True)
    readings = {said: weights[said] / legible_weight * legible for said in likeliest_first}
    best = likeliest_first[0]
    found = replace(found, readings=readings, legible=legible)
    return judged_by(with_reading(found, best, readings[best]), facts)


def judged_by(found: Interpretation, facts: Facts) -> Interpretation:
    """Makes an answer that breaks a fact `no-match`, with a note that names the fact."""
    broken = facts.broken_by(found.answer) if found.answer else None
    if not broken:
        return replace(found, note=None)
    if found.misfit == "not-a-character":
        return found
    return replace(found, misfit="no-match", note=broken)


def _with_hidden_point(found: Interpretation, facts: Facts, decimals: int) -> Interpretation:
    """Guesses the point that an answer lacks, if the network saw a hint of it in the stated place."""
    breaks_a_fact = bool(found.note)
    if not breaks_a_fact or not found.answer or "." in found.answer:
        return found
    pointed = f"{found.answer[:-decimals]}.{found.answer[-decimals:]}"
    chance = found.readings.get(pointed, 0)
    if chance * HIDDEN_POINT_ODDS <= found.confidence(temperature=1) or facts.broken_by(pointed):
        return found
    return with_reading(replace(found, misfit=None, note=None), pointed, chance)


def with_facts(found: Interpretation, facts: Facts) -> Interpretation:
    """Favours the readings that keep the facts, and rejects an answer that still breaks one."""
    if not facts or not chances_of(found).readings:
        return found

    def odds_of(said: str) -> float:
        return 1 if facts.broken_by(settled(said)) else KEEPING_ODDS

    found = reweighed(found, odds_of, facts, unlisted_odds=UNLISTED_ODDS)
    if facts.decimals:
        found = _with_hidden_point(found, facts, facts.decimals)
    return found
