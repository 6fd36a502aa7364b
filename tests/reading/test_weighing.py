"""Whatever odds the weighing is given, it gives probabilities, and never revives a hopeless line."""

import math
from dataclasses import replace

import numpy as np
import pytest

from lenet.reading.decoding.facts import Facts
from lenet.reading.decoding.interpreting import Interpretation, log_odds_of
from lenet.reading.decoding.weighing import reweighed, with_facts
from lenet.reading.expected import grammar_for

SPELLINGS = ["14", "15", "1.5", "1,5", "74", "0"]
LOG_ODDS = [-math.inf, -800, -40, -3, 0, 3, 40, 800, math.inf]
ODDS = [0, 1e-300, 1e-9, 0.5, 1, 60, 1e9, 1e300]
ROUNDING = 1e-9


def any_line(random):
    """Its chances are even, tied, tiny or certain, and a later doubt or support may have set any odds."""
    count = random.integers(1, len(SPELLINGS) + 1)
    shares = random.choice([0, 1e-200, 1e-9, 1, 1, random.random()], count + 2)
    shares[0] = shares[0] or 1
    *listed, _, illegible = (shares / shares.sum()).tolist()
    readings = dict(zip(random.permutation(SPELLINGS).tolist(), sorted(listed, reverse=True), strict=False))
    answer, chance = next(iter(readings.items()))
    log_odds = float(random.choice([log_odds_of(chance), *LOG_ODDS]))
    return Interpretation(answer, log_odds, None, [], [], readings=readings, legible=1 - illegible)


def any_weighing(found, random):
    odds = {said: float(random.choice(ODDS)) for said in SPELLINGS}
    return reweighed(found, odds.get, Facts(), random.random() < 0.5, float(random.choice(ODDS)))


@pytest.mark.parametrize("seed", range(4))
def test_any_odds_give_probabilities(seed):
    random = np.random.default_rng(seed)
    for _ in range(500):
        found = any_line(random)
        for _ in range(3):  # as facts, a column's habit and a sum weigh in turn
            found = any_weighing(found, random)
            assert not math.isnan(found.log_odds)
            assert min(found.readings.values()) >= 0
            assert sum(found.readings.values()) - ROUNDING <= found.legible <= 1 + ROUNDING


def test_no_odds_get_a_line_accepted_that_has_no_chance():
    random = np.random.default_rng(0)
    facts = grammar_for({"range": (0, 20), "decimals": 1}, "0123456789.,").facts
    for _ in range(300):
        hopeless = replace(any_line(random), log_odds=-math.inf, misfit="not-a-character")
        for found in (any_weighing(hopeless, random), with_facts(hopeless, facts)):
            assert (found.reject(0), found.margin) == ("not-a-character", 0)
