"""Gives each candidate on a page a penalty from its cues, and picks the candidate with the lowest."""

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

# The kind of number that is wanted. The network has an output for each kind. All of a user's patterns share
# one, since a pattern tells how its number is spelled but not how it looks on the page.
Sought = Literal["amount", "zip", "pattern"]
KINDS: tuple[Sought, ...] = get_args(Sought)


def penalties_by(weights: dict[str, Any], cues: Any, kind: Sought) -> Any:
    """Runs the locator's network on `cues`, [candidates, CUE_COUNT], and returns each one's penalty.

    A penalty is a negated logit: the lower it is, the likelier the candidate is the wanted number. The case
    that none of them is has a fixed penalty of 0. Reading passes NumPy arrays, and training passes tensors.
    """
    column = KINDS.index(kind)
    hidden = (cues @ weights["hidden"] + weights["hidden_biases"]).clip(0)  # ReLU
    from_hidden = hidden @ weights["output"][:, column]
    from_cues = cues @ weights["direct"][:, column]
    return from_hidden + from_cues + weights["biases"][column]


def _try_out(weights: dict[str, Numbers]) -> None:
    """Runs the network on blank cues, which raises if an array is missing or has the wrong shape."""
    candidate_count = 2
    blank_cues = np.zeros((candidate_count, CUE_COUNT))
    penalties = penalties_by(weights, blank_cues, KINDS[-1])
    penalties.reshape(candidate_count)  # This raises unless each candidate got one penalty.


def load_locator_weights(reader: Model[ReaderRecord]) -> dict[str, Numbers]:
    """Loads the arrays that `penalties_by` needs, by name. Raises ModelError if they are damaged.

    They come from the reader's own FIELD_LOCATOR file if it has one, and else from the one that is shipped.
    """
    try:
        content = reader.helpers.get(FIELD_LOCATOR) or (WEIGHTS / FIELD_LOCATOR).read_bytes()
        weights = {name: np.array(values, float) for name, values in parse_json(content).items()}
        _try_out(weights)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"the model {reader.path} is damaged: its {FIELD_LOCATOR} does not fit") from error
    return weights


def _chances_of_being_wanted(penalties: Numbers) -> Numbers:
    """The probability that each candidate is the wanted number. What is left over is for none of them."""
    scores = -penalties
    with_none_of_them = np.append(scores, 0)
    return np.exp(scores - np.logaddexp.reduce(with_none_of_them))  # a softmax


def best_candidate(lines: Sequence[AnyLine], penalties: Numbers) -> AnyLine:
    """Returns the line of lowest penalty, with its log-odds adjusted for the other lines.

    The new probability is that of its answer being the page's wanted number. It is the sum, over the lines
    with that answer, of P(the line is the wanted one) * P(it was read correctly). So a rival with another
    answer lowers it, and one with the same answer does not.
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
    adjusted = replace(chosen.interpretation, log_odds=log_odds_of(chance))
    return replace(chosen, interpretation=adjusted)
