"""What `read`, `table` and `form` share."""

import os
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lenet import UsageError
from lenet.errors import extra_needed_for
from lenet_cli.answers import Item, Writer, write_items
from lenet_cli.console import FAILURE, complain, mute_native_libraries
from lenet_cli.inputs import gather, images_at

if TYPE_CHECKING:
    from lenet.reading.page_reader import PageReader


def _review_line(output: str) -> str:
    words, spellings = sys.argv[1:], (f"-o{output}", f"--output={output}")
    flags = {
        at + step
        for at, pair in enumerate(pairwise(words))
        if pair in (("-o", output), ("--output", output))
        for step in (0, 1)
    }
    again = [word for at, word in enumerate(words) if at not in flags and word not in spellings]
    join, stem = subprocess.list2cmdline if os.name == "nt" else shlex.join, output[: -len(".xlsx")]
    results, review = join([f"{stem}.jsonl"]), join(["review", f"{stem}.jsonl", "-o", f"{stem}-checked"])
    return f"lenet {join([again[0], '--json', *again[1:]])} > {results}; lenet {review}"


def workbook_writer(output: str, has_other_format: bool) -> Writer[Any]:
    with extra_needed_for("a workbook", "documents"):
        from lenet.documents.workbook import write_workbook

    if has_other_format:
        raise UsageError("give only one of --json, --csv and -o")
    if not output.lower().endswith(".xlsx"):
        raise UsageError(f"-o writes a workbook, so '{output}' must end in .xlsx; for text use --csv")

    def write(items: Any) -> None:
        if tally := write_workbook(items, Path(output)):
            complain(f"{output}: " + ", ".join(f"{count:,} {what}" for what, count in tally.rows()))
            if tally.to_check:
                complain(f"to check them in the browser: {_review_line(output)}")

    return write


def read_pages(reader: "PageReader[Any]", inputs: list[str], show: str | None, write: Writer[Item]) -> int:
    mute_native_libraries()
    paths, failed = gather(inputs, with_pdfs=True)
    images = images_at(paths)
    items = reader.show(images, show) if show and paths else reader.read_many(images)
    status = write_items(items, len(paths), write)
    return FAILURE if failed else status
