"""What `read`, `table` and `form` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from lenet import UsageError
from lenet.errors import extra_needed_for
from lenet_cli.answers import Item, Writer, write_items
from lenet_cli.console import FAILURE, mute_native_libraries
from lenet_cli.inputs import gather, images_at

if TYPE_CHECKING:
    from lenet.reading.page_reader import PageReader


def workbook_writer(output: str, has_other_format: bool) -> Writer[Any]:
    with extra_needed_for("a workbook", "documents"):
        from lenet.documents.workbook import write_workbook

    if has_other_format:
        raise UsageError("give only one of --json, --csv and -o")
    if not output.lower().endswith(".xlsx"):
        raise UsageError(f"-o writes a workbook, so '{output}' must end in .xlsx; for text use --csv")
    return lambda items: write_workbook(items, Path(output))


def read_pages(reader: "PageReader[Any]", inputs: list[str], show: str | None, write: Writer[Item]) -> int:
    mute_native_libraries()
    paths, failed = gather(inputs, with_pdfs=True)
    images = images_at(paths)
    items = reader.show(images, show) if show and paths else reader.read_many(images)
    status = write_items(items, len(paths), write)
    return FAILURE if failed else status
