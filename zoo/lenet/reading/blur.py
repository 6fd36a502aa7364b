"""A display squeezes its point between two digits, and leaves no gap to show for it once it blurs.

Composed displays did not teach the network to doubt such a reading enough, so a rule does.
"""

from dataclasses import replace

import numpy as np

from lenet.reading.decoding.interpreting import Interpretation
from lenet.reading.decoding.transducer import Transducer, answer_to
from lenet.reading.line import Plane

SHORTEST_METER, SHARP_EDGE = 5, 0.45  # in digits; and as the rise of ink from one column to the next


def doubting_a_lost_point(found: Interpretation, ink: Plane, grammar: Transducer) -> Interpretation:
    answer = found.answer or ""
    if (
        found.log_odds <= 0
        or len(answer) < SHORTEST_METER
        or not all(each.written.isdigit() for each in found.glyphs)
    ):
        return found
    body = ink[len(ink) // 6 : -len(ink) // 6]
    is_blurred = answer_to("0.000", grammar) == "0.000" and np.quantile(abs(np.diff(body)), 0.99) < SHARP_EDGE
    return replace(found, log_odds=0.0) if is_blurred else found
