"""Gives each candidate on a page its penalty, and lets them compete."""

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
from lenet.reading.read_line import ReadLine

# A pattern says much about its number, and nothing of how it looks.
Sought = Literal["amount", "zip", "pattern"]
KINDS: tuple[Sought, ...] = get_args(Sought)


def penalties_by(weights: dict[str, Any], cues: Any, kind: Sought) -> Any:
    """Of arrays or of tensors. They are against an arc of penalty 0, which says that no candidate is it."""
    column = KINDS.index(kind)
    hidden = cues @ weights["hidden"] + weights["hidden_biases"]
    return (
        hidden.clip(0) @ weights["output"][:, column]
        + cues @ weights["direct"][:, column]
        + weights["biases"][column]
    )


def weights_for(reader: Model[ReaderRecord]) -> dict[str, Numbers]:
    """Tries them, so that damaged ones fail here and not amid a user's batch."""
    try:
        content = reader.helpers.get(FIELD_LOCATOR) or (WEIGHTS / FIELD_LOCATOR).read_bytes()
        weights = {name: np.array(each, float) for name, each in parse_json(content).items()}
        penalties_by(weights, np.zeros((2, CUE_COUNT)), KINDS[-1]).reshape(2)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError(f"the model {reader.path} is damaged: its {FIELD_LOCATOR} does not fit") from error
    return weights


def the_one(lines: list[ReadLine], penalties: Numbers) -> ReadLine:
    """The likeliest field. Its odds are against every other reading of every field, legible or not."""
    line, shares = (
        lines[int(penalties.argmin())],
        np.exp(-penalties - np.logaddexp.reduce(np.append(-penalties, 0))),
    )
    if not (found := line.interpretation).answer:
        return line
    agreeing = [
        each.interpretation.confidence(1) * (each.interpretation.answer == found.answer) for each in lines
    ]
    return replace(line, interpretation=replace(found, log_odds=log_odds_of(float(shares @ agreeing))))
