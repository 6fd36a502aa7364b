"""The sums that a total carries in its result, so that a review can work them out again."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from lenet.documents.sums import Sum

Term = str | tuple[int, int]  # a field's name, or a cell's row and column


@dataclass(frozen=True)
class Parts:
    """The cells that a total adds and subtracts. In JSON, it is one entry of the total's `sums`."""

    plus: tuple[Term, ...]
    minus: tuple[Term, ...]
    wording: str  # such as "q1 + q2" or "its column"


def parts_of(total: object, sums: Iterable[Sum[Any]]) -> tuple[Parts, ...]:
    """The parts of each sum that has this field or cell as its total."""
    return tuple(
        Parts(
            plus=tuple(term for sign, term in stated.parts if sign > 0),
            minus=tuple(term for sign, term in stated.parts if sign < 0),
            wording=stated.wording,
        )
        for stated in sums
        if stated.total == total
    )
