"""Gives each candidate on a page its penalty, and lets them compete."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, get_args

import numpy as np

from lenet.documents.one.cues import CUE_COUNT
from lenet.errors import ModelError
from lenet.images.page import Numbers
from lenet.models.folder import FIELD_LOCATOR
from lenet.models.model import Model
from lenet.models.names import WEIGHTS
from lenet.models.record import ReaderRecord, parse_json
from lenet.reading.decoding.interpreting import log_odds_of
from lenet.reading.found import AnyLine

# A pattern says much about its number, and nothing of how it looks.
Sought = Literal["amount", "zip", "pattern"]
KINDS: tuple[Sought, ...] = get_args(Sought)


def penalties_by(weights: dict[str, Any], cues: Any, kind: Sought) -> Any:
    """Each candidate's penalty, by a network with one hidden layer. It takes arrays or tensors.

    The lower it is, the likelier the candidate is the wanted one. That none of them is has a penalty of 0.
    """
    column = KINDS.index(kind)
    hidden = (cues @ weights["hidden"] + weights["hidden_biases"]).clip(0)
    from_hidden = hidden @ weights["output"][:, column]
    from_cues = cues @ weights["direct"][:, column]
    return from_hidden + from_cues + weights["biases"][column]


def weights_for(reader: Model[ReaderRecord]) -> dict[str, Numbers]:
    """The weights of the reader's own locator, or else the shipped ones. Raises if they are damaged."""
    try:
        content = reader.helpers.get(FIELD_LOCATOR) or (WEIGHTS / FIELD_LOCATOR).read_bytes()
        weights = {name: np.array(values, float) for name, values in parse_json(content).items()}
        # A trial on two blank candidates: it fails on a missing or misshapen weight, or without 2 penalties.
        penalties_by(weights, np.zeros((2, CUE_COUNT)), KINDS[-1]).reshape(2)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"the model {reader.path} is damaged: its {FIELD_LOCATOR} does not fit") from error
    return weights


def _chances_of_being_wanted(penalties: Numbers) -> Numbers:
    """The probability that each candidate is the wanted number. What is left over is for none of them."""
    scores = -penalties
    with_none_of_them = np.append(scores, 0)
    return np.exp(scores - np.logaddexp.reduce(with_none_of_them))  # a softmax


def the_one(lines: Sequence[AnyLine], penalties: Numbers) -> AnyLine:
    """The candidate of least penalty. Its odds become those that the page's wanted number is its answer.

    That takes a candidate that is the wanted one, has this answer, and was read rightly. So a rival with
    another answer lowers the odds, and one with the same answer does not.
    """
    chosen = lines[int(penalties.argmin())]
    answer = chosen.interpretation.answer
    if not answer:
        return chosen
    chances_of_the_answer = [
        line.interpretation.confidence(temperature=1) if line.interpretation.answer == answer else 0
        for line in lines
    ]
    chance = float(_chances_of_being_wanted(penalties) @ chances_of_the_answer)
    weighed = replace(chosen.interpretation, log_odds=log_odds_of(chance))
    return replace(chosen, interpretation=weighed)
