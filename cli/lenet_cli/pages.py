"""What `read`, `table` and `form` share."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from lenet import UsageError
from lenet_cli.answers import Item, Writer, write_items
from lenet_cli.console import FAILURE, INTERRUPTED, complain, mute_native_libraries
from lenet_cli.inputs import gather, images_at
from lenet_cli.notation import Waiting
from lenet_cli.workbooks import WorkbookWriter

if TYPE_CHECKING:
    from lenet.reading.page_reader import PageReader


def _remaining(paths: list[str], after: str) -> tuple[list[str], int]:
    """The files from the one that `--after` names, and how many of that one's pages are done."""
    place = re.fullmatch(r"(?P<file>.+):(?P<page>[0-9]{1,9})", after, re.DOTALL)
    if not place or place["file"] not in paths:
        raise UsageError(f"--after takes one of the input files and a page, as in scan.pdf:4, not '{after}'")
    return paths[paths.index(place["file"]) :], int(place["page"])


def _saying_if_none(pages: Iterable[list[Item]], after: str) -> Iterator[list[Item]]:
    remaining = iter(pages)
    if first := next(remaining, None):
        yield first
        yield from remaining
    else:
        complain(f"no page is left after {after}")


def _write_pages(pages: Iterable[list[Any]], files: int, write: Writer[Any]) -> int:
    """Returns the exit status. Printed results need no saving, so only a workbook holds off Ctrl-C."""
    if not isinstance(write, WorkbookWriter):
        return write_items(chain.from_iterable(pages), files, write)
    with write.ctrl_c as ctrl_c:
        status = write_items(chain.from_iterable(ctrl_c.until_pressed(pages)), files, write)
    return INTERRUPTED if ctrl_c.has_stopped_the_run else status


def read_pages(
    reader: "PageReader[Any]",
    inputs: list[str],
    show: str | None,
    write: Writer[Item],
    after: str | None = None,
) -> int:
    """Reads every page of the inputs, writes the items, and returns the exit status."""
    from lenet.images.documents import RestOf

    mute_native_libraries()
    paths, has_failed = gather(inputs, with_pdfs=True)
    paths, pages_done = _remaining(paths, after) if after else (paths, 0)
    images: Iterator[Any] = images_at(paths)
    if pages_done:
        images = chain([RestOf(next(images), pages_done)], images)
    if show and paths:
        pages: Iterable[list[Item]] = [reader.show(images, show)]
    else:
        pages = reader.read_each_page(images)
    if after:
        pages = _saying_if_none(pages, after)
    waiting = Waiting()
    status = _write_pages(map(waiting.counted, pages), len(paths), write)
    waiting.report()
    return FAILURE if has_failed and status != INTERRUPTED else status
