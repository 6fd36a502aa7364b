"""The measuring sets of whole pages, and how a table's cells are scored against them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from pathlib import Path
from typing import Any

import numpy as np

import lenet
from benchmarks.common import data_path

Rows = list[list[str | None]]
Pair = tuple[lenet.Reading | None, str]  # an item, and its truth; "" is an empty cell
FIRST_TABLE_SETS = ("sudoku", "score-sheets", "weather")
ANY_TABLE_SETS = ("reports", "articles", "assorted")  # Their pages may hold other tables too.
SHIFTS = range(-3, 4)  # A set's truth may leave out a table's header.


def truths_of(name: str) -> list[tuple[Path, Any]]:
    folder = data_path(f"real-pages/{name}")
    rows = map(json.loads, (folder / "truth.jsonl").read_text().splitlines())
    return sorted((folder / row["file"], row.get("rows") or row["amount"]) for row in rows)


def as_a_label(text: str | None) -> str:
    """A peer's text as the truths spell it: without thousands commas, and with a digit before the point."""
    text = re.sub(r"\s|(?<=\d),(?=\d{3}\b)", "", text or "").replace("\N{MINUS SIGN}", "-").replace("·", ".")
    return re.sub(r"^(-?)\.", r"\g<1>0.", text)


def scored(item: lenet.Reading | None, truth: str | None) -> Counter[str]:
    """A truth of None is an empty cell or field."""
    label, best = (item.label, item.best) if item else (None, None)
    return Counter(
        numbers=truth is not None,
        right=truth is not None and best == truth,
        accepted_right=truth is not None and label == truth,
        accepted_wrong=label is not None and label != truth,
    )


def _in_order(gains: Any) -> dict[int, int]:
    """The matching of rows to columns of `gains` that keeps their order and gains most."""
    totals = np.zeros(np.add(gains.shape, 1))
    for row, own in enumerate(gains):
        totals[row + 1, 1:] = np.maximum.accumulate(np.maximum(totals[row, 1:], totals[row, :-1] + own))
    (row, column), matched = gains.shape, {}
    while row and column:
        if totals[row, column] == totals[row, column - 1]:
            column -= 1
        elif totals[row, column] == totals[row - 1, column]:
            row -= 1
        else:
            row, column = row - 1, column - 1
            matched[row] = column
    return matched


def _fitted(table: list[lenet.Cell], rows: Rows) -> tuple[dict[int, int], dict[int, int]]:
    read = np.array(
        [[cell.best or "" for cell in row] for _, row in groupby(table, lambda cell: cell.row)], object
    )
    truth = np.array([[each or None for each in row] for row in rows], object)
    agrees = truth[:, None, :, None] == read[None, :, None, :]  # true row, read row, true column, read column
    # A small gain for any match, so that a wrong row counts as wrong and not as lost.
    columns = _in_order(agrees.any(1).sum(0) + 0.01)
    for _ in range(2):
        down = _in_order(agrees[:, :, [*columns], [*columns.values()]].sum(2) + 0.01)
        columns = _in_order(agrees[[*down], [*down.values()]].sum(0) + 0.01)
    return down, columns


def _pairs(
    table: list[lenet.Cell], rows: Rows, down: dict[int, int], across: dict[int, int]
) -> Iterator[Pair]:
    found = {(cell.row, cell.column): cell for cell in table}
    for row, column in product(range(len(rows)), range(len(rows[0]))):
        if (truth := rows[row][column]) is not None:
            yield found.get((down.get(row), across.get(column))), truth


def matched(cells: Sequence[lenet.Cell], rows: Rows, any_table: bool = False) -> list[Pair]:
    """A number counts only in its own cell: of the first table, or in order in the one that fits best."""
    placed = (cell for cell in cells if cell.row is not None)
    tables = [list(table) for _, table in groupby(placed, lambda cell: cell.table)]
    if any_table and tables:
        ways = [list(_pairs(table, rows, *_fitted(table, rows))) for table in tables]
    else:
        across = {at: at for at in range(len(rows[0]))}
        shifted = ({at: at + shift for at in range(len(rows))} for shift in sorted(SHIFTS, key=abs))
        ways = [list(_pairs(tables[0] if tables else [], rows, down, across)) for down in shifted]
    return max(ways, key=lambda pairs: sum(item is not None and item.best == truth for item, truth in pairs))


def _digits_of(text: str | None) -> str:
    return "".join(filter(str.isdigit, text or ""))


def is_lost(item: lenet.Reading | None, truth: str, items: Sequence[lenet.Reading]) -> bool:
    """Whether nothing tells of this very number: no cell, `outside` item with its digits, or `no-table`."""
    if item is not None and item.reject not in ("blank", "text"):
        return False
    outside = (each for each in items if each.reject == "outside")
    is_outside = any(_digits_of(each.best) == _digits_of(truth) for each in outside)
    return not is_outside and all(each.reject != "no-table" for each in items)


def on_table(cells: Sequence[lenet.Cell], rows: Rows, any_table: bool = False) -> Counter[str]:
    pairs = matched(cells, rows, any_table)
    counts = sum((scored(item, truth or None) for item, truth in pairs), Counter())
    counts["lost"] = sum(is_lost(item, truth, cells) for item, truth in pairs if truth)
    counts["whole"] = counts["right"] == counts["numbers"] and not counts["accepted_wrong"]
    return counts


def hard_pages(command: str) -> Iterator[tuple[dict[str, Any], list[Any], list[Pair]]]:
    """Each page of `table` or of `form`, with all its items, and those that stand for its truths."""
    folder = data_path("hard-pages")
    for page in map(json.loads, (folder / "truth.jsonl").read_text(encoding="utf-8").splitlines()):
        if page["args"][0] == command == "table":
            cells = lenet.read_table(folder / page["file"], words=False, threads=1)
            yield page, cells, matched(cells, page["truth"])
        elif page["args"][0] == command:
            fields = lenet.read_form(folder / page["file"], folder / page["args"][2], words=False, threads=1)
            yield page, fields, list(zip(fields, page["truth"], strict=True))


def on_hard_page(page: dict[str, Any], items: list[Any], pairs: list[Pair]) -> Counter[str]:
    """No number may stand for a truth that starts with `!`, but for those after a `|`."""
    counts = Counter[str]()
    for item, truth in pairs:
        label, is_plain = item and item.label, not truth.startswith("!")
        allowed = [truth] if is_plain else truth.split("|")[1:]
        has_a_number = any(map(str.isdigit, truth)) and "" not in allowed
        counts.update(
            cells=1,
            accepted_wrong=label is not None and label not in allowed,
            lost=has_a_number and is_lost(item, truth, items),
            must_read=page["must_read"] and is_plain and has_a_number,
            must_read_accepted=page["must_read"] and label == truth,
        )
    return counts
