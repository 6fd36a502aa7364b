"""How `classify` and `read` print their items."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypeVar

from lenet import UsageError
from lenet.inference.outcome import as_json
from lenet.text import for_spreadsheet, for_terminal
from lenet_cli.console import FAILURE, REJECTED, complain
from lenet_cli.inputs import STANDARD_INPUT

if TYPE_CHECKING:
    from lenet import Reading, Result

Item = TypeVar("Item", bound="Result | Reading")
COLUMNS = ("source", "model", "label", "best", "confidence", "margin", "reject", "error")
Form = Literal["plain", "json", "csv"]
NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def output_form(is_json: bool, is_csv: bool) -> Form:
    if is_json and is_csv:
        raise UsageError("give only one of --json and --csv")
    if is_csv and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # Not Windows's code page.
    return "json" if is_json else "csv" if is_csv else "plain"


def _cell(column: str, value: object) -> object:
    """A signed number is no formula, and a guard before it would make it text."""
    is_number = column in ("label", "best") and NUMBER.fullmatch(str(value))
    return for_spreadsheet(value) if isinstance(value, str) and not is_number else value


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
    form: Form,
    more_columns: tuple[str, ...] = (),
    more_cells: Callable[[Item], Iterable[object]] = lambda item: (),
) -> int:
    """Returns the exit status."""
    table, failed, rejected = csv.writer(sys.stdout, lineterminator="\n"), False, False
    if form == "csv":
        table.writerow(COLUMNS + more_columns)
    for item in _with_progress(items, images):
        if item.source is None:
            item = replace(item, source=STANDARD_INPUT)
        if item.error:
            complain(f"{item.source}: {item.error}")
        if form == "csv":
            table.writerow([*(_cell(column, getattr(item, column)) for column in COLUMNS), *more_cells(item)])
        elif form == "json":
            print(as_json(item))
        elif not item.error:
            print(for_terminal(f"{item.source}: {item.describe()}"))
        failed, rejected = failed or bool(item.error), rejected or bool(item.reject)
    return FAILURE if failed else REJECTED if rejected else 0
