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
    return (
        hidden @ weights["output"][:, column]
        + cues @ weights["direct"][:, column]
        + weights["biases"][column]
    )


def weights_for(reader: Model[ReaderRecord]) -> dict[str, Numbers]:
    """The reader's own locator, or the shipped one. It is tried, so that damage shows before any page."""
    try:
        content = reader.helpers.get(FIELD_LOCATOR) or (WEIGHTS / FIELD_LOCATOR).read_bytes()
        weights = {name: np.array(each, float) for name, each in parse_json(content).items()}
        penalties_by(weights, np.zeros((2, CUE_COUNT)), KINDS[-1]).reshape(2)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"the model {reader.path} is damaged: its {FIELD_LOCATOR} does not fit") from error
    return weights


def the_one(lines: Sequence[AnyLine], penalties: Numbers) -> AnyLine:
    """The candidate of least penalty, with the odds that the wanted number is its answer.

    Those count the chance that another candidate is the wanted one, unless that says the same.
    """
    chosen = lines[int(penalties.argmin())]
    found = chosen.interpretation
    if not found.answer:
        return chosen
    none_of_them = 0
    chances_of_being_wanted = np.exp(-penalties - np.logaddexp.reduce(np.append(-penalties, none_of_them)))
    chances_of_the_answer = [
        line.interpretation.confidence(1) if line.interpretation.answer == found.answer else 0
        for line in lines
    ]
    chance = float(chances_of_being_wanted @ chances_of_the_answer)
    return replace(chosen, interpretation=replace(found, log_odds=log_odds_of(chance)))
