"""Weighs a line's readings by what else is known. That is a prior and no filter, as writers break rules."""

from collections.abc import Callable
from dataclasses import replace

from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.grammars import UNSURE_POINT, settled
from lenet.reading.decoding.interpreting import Interpretation, with_reading

# How much likelier a reading is if it keeps the facts. Bayes would give a short roster far more, but the
# network's smallest chances are not to be trusted that far: a stranger would become the nearest pupil.
KEEPING_ODDS = 30
# The readings that are not listed may keep them too, so they gain half as much, on a log scale.
UNLISTED_ODDS = KEEPING_ODDS**0.5
# A rule hides a point so well that a faint hint makes it the best guess. That alone gets nothing accepted.
HIDDEN_POINT_ODDS = 300


def chances_of(found: Interpretation) -> tuple[dict[str, float], float]:
    """Its `readings` and `legible`, in step with any doubt or support that has changed its odds since."""
    own = next((chance for said, chance in found.readings.items() if settled(said) == found.answer), 0)
    if not own:
        return {}, 0
    if (chance := found.confidence(1)) <= own:
        return {
            said: each * chance / own for said, each in found.readings.items()
        }, found.legible * chance / own
    rivals = (1 - chance) / (1 - own)
    readings = {said: chance if each == own else each * rivals for said, each in found.readings.items()}
    return readings, 1 - (1 - found.legible) * rivals


def reweighed(
    found: Interpretation,
    odds_of: Callable[[str], float],
    facts: Facts,
    is_evidence: bool = False,
    unlisted_odds: float = 1,
) -> Interpretation:
    """A fact says which number it is, if it is one. Only what `is_evidence` also makes it more surely one."""
    readings, legible = chances_of(found)
    if not readings:
        return found
    weights = {said: chance * odds_of(said) for said, chance in readings.items()}
    listed = sum(readings.values())
    gained = sum(weights.values()) - listed + (unlisted_odds - 1) * max(legible - listed, 0)
    scale = 1 / (1 + gained) if is_evidence else legible / (legible + gained)
    readings = {
        said: weights[said] * scale for said in sorted(weights, key=weights.__getitem__, reverse=True)
    }
    found = replace(found, readings=readings, legible=(legible + gained) * scale)
    return judged_by(with_reading(found, *next(iter(readings.items()))), facts)


def judged_by(found: Interpretation, facts: Facts) -> Interpretation:
    if found.answer and (broken := facts.broken_by(found.answer)):
        is_unreadable = found.misfit == "not-a-character"
        return found if is_unreadable else replace(found, misfit="no-match", note=broken)
    return replace(found, note=None)


def _with_plain_points(found: Interpretation, decimals: int) -> Interpretation:
    """A comma is then the point, even in 1,250."""
    sources: dict[str, str] = {}
    readings: dict[str, float] = {}
    for said, chance in found.readings.items():
        plain = (said.replace(UNSURE_POINT, ".") if decimals == 3 else said).replace(",", ".")
        sources.setdefault(plain, said)
        readings[plain] = readings.get(plain, 0) + chance
    plain_one = replace(found, readings=readings, glyphs_of=lambda said: found.glyphs_of(sources[said]))
    first = next(iter(readings))
    return found if [*readings] == [*found.readings] else with_reading(plain_one, first, readings[first])


def with_facts(found: Interpretation, facts: Facts) -> Interpretation:
    if not facts or not found.readings:
        return found
    if facts.decimals:
        found = _with_plain_points(found, facts.decimals)
    found = reweighed(
        found,
        lambda said: 1 if facts.broken_by(settled(said)) else KEEPING_ODDS,
        facts,
        unlisted_odds=UNLISTED_ODDS,
    )
    if facts.decimals and found.note and found.answer and "." not in found.answer:
        pointed = f"{found.answer[: -facts.decimals]}.{found.answer[-facts.decimals :]}"
        chance = found.readings.get(pointed, 0)
        if chance * HIDDEN_POINT_ODDS > found.confidence(1) and not facts.broken_by(pointed):
            return with_reading(replace(found, misfit=None, note=None), pointed, chance)
    return found
