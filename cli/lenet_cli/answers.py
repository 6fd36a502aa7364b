"""How `classify` and `read` print their items."""

import csv
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from lenet.text import for_spreadsheet, for_terminal
from lenet_cli.console import FAILURE, REJECTED, complain
from lenet_cli.inputs import STANDARD_INPUT

if TYPE_CHECKING:
    from lenet import Reading, Result

Item = TypeVar("Item", bound="Result | Reading")
COLUMNS = ("source", "model", "label", "best", "confidence", "margin", "reject", "error")


def _with_progress(items: Iterable[Item], total: int) -> Iterator[Item]:
    # Results that scroll by on the terminal show progress already.
    if total < 2 or not sys.stderr.isatty() or sys.stdout.isatty():
        yield from items
        return
    from tqdm import tqdm

    with tqdm(total=total, unit="image", delay=0.5) as progress:
        for item in items:
            progress.update(not getattr(item, "line", 0))
            yield item


def print_items(
    items: Iterable[Item],
    images: int,
    given: Namespace,
    more_columns: tuple[str, ...] = (),
    more_cells: Callable[[Item], Iterable[object]] = lambda item: (),
) -> int:
    """Returns the exit status."""
    table, failed, rejected = csv.writer(sys.stdout, lineterminator="\n"), False, False
    if given.csv:
        table.writerow(COLUMNS + more_columns)
    for item in _with_progress(items, images):
        if item.source is None:
            item = replace(item, source=STANDARD_INPUT)
        if item.error:
            complain(f"{item.source}: {item.error}")
        if given.csv:
            cells = (*(getattr(item, column) for column in COLUMNS), *more_cells(item))
            table.writerow(for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in cells)
        elif given.json:
            print(json.dumps(item, default=vars))
        elif not item.error:
            print(for_terminal(f"{item.source}: {item.describe()}"))
        failed, rejected = failed or bool(item.error), rejected or bool(item.reject)
    return FAILURE if failed else REJECTED if rejected else 0
