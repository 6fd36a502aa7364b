"""How the commands that read images print their items."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import cycle
from typing import TYPE_CHECKING, TypeVar

from lenet import UsageError
from lenet.inference.outcome import Row, as_json
from lenet.text import for_terminal
from lenet_cli.console import FAILURE, REJECTED, complain
from lenet_cli.inputs import STANDARD_INPUT

if TYPE_CHECKING:
    from lenet import Reading, Result

Item = TypeVar("Item", bound="Result | Reading")
Writer = Callable[[Iterable[Item]], None]


def _plain_line(item: Item, shares_its_page: bool) -> str:
    place = [str(item.source)]
    if page := getattr(item, "page", 0):
        place.append(f"page {page + 1}")
    if field := getattr(item, "field", None):
        place.append(field)
    elif shares_its_page and (box := getattr(item, "box", None)):
        left, top, _, _ = box
        place.append(f"at x {left} y {top}")
    return for_terminal(f"{', '.join(place)}: {item.describe()}")


def print_plain(items: Iterable[Item]) -> None:
    """Prints a line for each readable item. On a page with several, it says where the item's box begins."""
    first: list[Item] = []  # A page's first item waits, as only the next shows whether it is alone there.
    try:
        for item in items:
            follows = bool(getattr(item, "line", 0))
            if first:
                print(_plain_line(first.pop(), follows))
            if getattr(item, "box", None) and not follows and not item.error:
                first.append(item)
            elif not item.error:
                print(_plain_line(item, follows))
    finally:
        if first:
            print(_plain_line(first.pop(), shares_its_page=False))


def _print_json(items: Iterable[Item]) -> None:
    for item in items:
        print(as_json(item))


def print_csv(rows: Iterable[Row]) -> None:
    from lenet.inference.sheets import write_csv

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # Not Windows's code page.
    write_csv(rows, sys.stdout)


def require_one_format(is_json: bool, is_csv: bool) -> None:
    if is_json and is_csv:
        raise UsageError("give only one of --json and --csv")


def writer_of(
    kind: type[Item],
    is_json: bool,
    is_csv: bool,
    plain: Writer[Item] = print_plain,
    rows: Callable[[Iterable[Item]], Iterable[Row]] | None = None,
) -> Writer[Item]:
    require_one_format(is_json, is_csv)
    if not is_csv:
        return _print_json if is_json else plain
    return lambda items: print_csv((rows or kind.rows)(items))  # type: ignore[arg-type]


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


def write_items(items: Iterable[Item], files: int, write: Writer[Item], models: int = 1) -> int:
    """Returns the exit status. With several `models`, each file has an item from each of them in turn."""
    statuses, turns = set(), cycle(range(models))

    def noted(item: Item) -> Item:
        is_first_model = next(turns) == 0
        if item.source is None:
            item = replace(item, source=STANDARD_INPUT)
        if item.error and is_first_model and not getattr(item, "line", 0):
            complain(f"{item.source}: {item.error}")
        statuses.add(FAILURE if item.error else REJECTED if item.needs_a_person else 0)
        return item

    write(map(noted, _with_progress(items, files * models)))
    return FAILURE if FAILURE in statuses else max(statuses, default=0)
