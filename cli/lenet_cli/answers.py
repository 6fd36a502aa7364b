"""How the commands that read images print their items."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from lenet import UsageError
from lenet.inference.outcome import Row, as_json
from lenet.inference.sheets import write_csv
from lenet.text import for_terminal
from lenet_cli.console import FAILURE, REJECTED, complain
from lenet_cli.inputs import STANDARD_INPUT

if TYPE_CHECKING:
    from lenet import Reading, Result

Item = TypeVar("Item", bound="Result | Reading")
Writer = Callable[[Iterable[Item]], None]


def _print_plain(items: Iterable[Item]) -> None:
    for item in items:
        if not item.error:
            page = f", page {number + 1}" if (number := getattr(item, "page", 0)) else ""
            field = f", {name}" if (name := getattr(item, "field", None)) else ""
            print(for_terminal(f"{item.source}{page}{field}: {item.describe()}"))


def _print_json(items: Iterable[Item]) -> None:
    for item in items:
        print(as_json(item))


def writer_of(
    kind: type[Item],
    is_json: bool,
    is_csv: bool,
    plain: Writer[Item] = _print_plain,
    rows: Callable[[Iterable[Item]], Iterable[Row]] | None = None,
) -> Writer[Item]:
    if is_json and is_csv:
        raise UsageError("give only one of --json and --csv")
    if not is_csv:
        return _print_json if is_json else plain
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # Not Windows's code page.
    return lambda items: write_csv((rows or kind.rows)(items), sys.stdout)  # type: ignore[arg-type]


def _with_progress(items: Iterable[Item], files: int) -> Iterator[Item]:
    # Results that scroll by on the terminal show progress already.
    if not sys.stderr.isatty() or sys.stdout.isatty():
        yield from items
        return
    from tqdm import tqdm

    with tqdm(total=files, unit="image", delay=0.5) as progress:
        for item in items:
            if not getattr(item, "line", 0):
                progress.total = files = files + bool(getattr(item, "page", 0))
                progress.update()
            yield item


def write_items(items: Iterable[Item], files: int, write: Writer[Item]) -> int:
    """Returns the exit status."""
    statuses = set()

    def noted(item: Item) -> Item:
        if item.source is None:
            item = replace(item, source=STANDARD_INPUT)
        if item.error and not getattr(item, "line", 0):
            complain(f"{item.source}: {item.error}")
        statuses.add(FAILURE if item.error else REJECTED if item.needs_a_person else 0)
        return item

    write(map(noted, _with_progress(items, files)))
    return FAILURE if FAILURE in statuses else max(statuses, default=0)
