"""The measuring sets of hard printed pages, and how items are scored against them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import lenet
from benchmarks.common import data_path
from benchmarks.measurements.table_sets import is_lost

Truth = dict[str, Any]


def pages_of(name: str) -> Iterator[tuple[Path, Truth]]:
    """Each page of hard-print's `drawn` or `reported`, with its truth."""
    folder = data_path(f"hard-print/{name}")
    for line in (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines():
        truth = json.loads(line)
        yield folder / truth["file"], truth


def _is_among(label: str | None, values: Sequence[str]) -> bool:
    try:
        return label is not None and Decimal(label) in map(Decimal, values)
    except InvalidOperation:
        return False


def _lies_on(item: lenet.Reading, box: Sequence[float]) -> bool:
    """Whether the two share a third of the smaller one."""
    if item.box is None:
        return False
    width = min(item.box[2], box[2]) - max(item.box[0], box[0])
    height = min(item.box[3], box[3]) - max(item.box[1], box[1])
    smaller = min((each[2] - each[0]) * (each[3] - each[1]) for each in (item.box, box))
    return min(width, height) > 0 and 3 * width * height > smaller


def _misplaced(pairs: list[tuple[lenet.Cell, Truth]], key: str) -> set[int]:
    """The lines of the items that are in another row or column than their fellows, or in that of others."""
    own: dict[Any, Counter[Any]] = defaultdict(Counter)
    true: dict[Any, Counter[Any]] = defaultdict(Counter)
    places = [(cell, (cell.table, getattr(cell, key)), truth[key]) for cell, truth in pairs]
    places = [each for each in places if each[2] is not None]
    for _, place, true_place in places:
        own[true_place][place] += 1
        true[place][true_place] += 1
    return {
        cell.line
        for cell, place, true_place in places
        if own[true_place].most_common(1)[0][0] != place or true[place].most_common(1)[0][0] != true_place
    }


def on_drawn_page(cells: Sequence[lenet.Cell], truths: Sequence[Truth]) -> Counter[str]:
    """An accepted number is right if it lies on a truth that it may stand for, in its row and column."""
    accepted = [cell for cell in cells if cell.label]
    pairs = [
        (cell, truth)
        for cell in accepted
        for truth in truths
        if _lies_on(cell, truth["box"]) and _is_among(cell.label, truth["may"])
    ]
    misplaced = _misplaced(pairs, "row") | _misplaced(pairs, "column")
    right = [(cell, truth) for cell, truth in pairs if cell.line not in misplaced]
    reported = [cell for cell in cells if cell.reject not in ("blank", "text")]
    with_values = [truth for truth in truths if truth["may"]]
    return Counter(
        pages=1,
        numbers=len(with_values),
        accepted_right=len(right),
        accepted_wrong=len(accepted) - len({cell.line for cell, _ in right}),
        lost=sum(not any(_lies_on(cell, truth["box"]) for cell in reported) for truth in with_values),
        must_read=sum(truth["must"] for truth in truths),
        must_read_accepted=sum(truth["must"] for _, truth in right),
    )


def on_reported_page(items: Sequence[Any], truth: Any) -> Counter[str]:
    """A table's truth lacks its header and its first column. That of `read` is one number."""
    if isinstance(truth, str):
        pairs = [(item, truth) for item in items if item.label] or [(items[0], truth)]
        numbers = 1
    else:
        cells = {(cell.row, cell.column): cell for cell in items if cell.table == 0}
        pairs = [
            (cells.get((row, column)), value)
            for row, values in enumerate(truth, 1)
            for column, value in enumerate(values, 1)
        ]
        numbers = len(pairs)
    labels = [(item.label, value) for item, value in pairs if item and item.label]
    right = sum(_is_among(label, [value]) for label, value in labels)
    return Counter(
        pages=1,
        numbers=numbers,
        accepted_right=right,
        accepted_wrong=len(labels) - right,
        lost=sum(is_lost(item, value, items) for item, value in pairs),
    )
