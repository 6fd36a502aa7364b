"""Gives each candidate on a page its penalty, and lets them compete as the arcs of one graph."""

import math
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
from lenet.reading.decoding.graphs import NO_ORIGIN, NULL, Graph, compose, forward, spelling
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
    arcs = [(0, 1, NULL, 0.0, NO_ORIGIN)]
    for place, (line, penalty) in enumerate(zip(lines, penalties.tolist(), strict=True)):
        found = line.interpretation
        arcs.append((0, 1, NULL, penalty + float(np.logaddexp(0, found.log_odds)), NO_ORIGIN))
        if found.answer and found.log_odds > -math.inf:
            arcs.append((0, 1, found.answer, penalty + float(np.logaddexp(0, -found.log_odds)), place))
    graph, line = Graph(arcs, 2, 1), lines[int(penalties.argmin())]
    found = line.interpretation
    if not found.answer or found.log_odds == -math.inf:
        return line
    loss = forward(compose(graph, spelling([found.answer]))) - forward(graph)
    return replace(line, interpretation=replace(found, log_odds=log_odds_of(loss)))
