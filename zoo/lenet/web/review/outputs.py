"""Makes a review's spreadsheets and writes them, but never over one that a person has edited."""

import json
import logging
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from io import StringIO
from pathlib import Path

from lenet.documents.results import Boxed
from lenet.errors import UsageError
from lenet.files import sha256, write_atomically
from lenet.inference.outcome import Row
from lenet.inference.sheets import write_csv
from lenet.web.review.items import Item

MARK = ".reviewing"
SHEET, WORKBOOK, LABELS = "results.csv", "results.xlsx", "labels.csv"


def as_csv(rows: Iterable[Row]) -> bytes:
    text = StringIO()
    write_csv(rows, text)
    return text.getvalue().encode(errors="backslashreplace")


def spreadsheet_names(item: Item) -> tuple[str, ...]:
    """The spreadsheets that are made of items of this kind."""
    return (SHEET, WORKBOOK) if isinstance(item, Boxed) and find_spec("xlsxwriter") else (SHEET,)


def spreadsheet(name: str, items: Sequence[Item]) -> bytes:
    if name == SHEET:
        return as_csv(type(items[0]).rows(items))  # type: ignore[arg-type]
    from lenet.documents.workbook import workbook_of

    return workbook_of(items)[0]


class Outputs:
    """Writes the folder's spreadsheets, and tells by their hashes whether a person has edited one.

    The file MARK holds the hashes of what we wrote. In the first release's folders it is empty.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._our_hashes: dict[str, list[str]] = dict(json.loads((folder / MARK).read_bytes() or b"{}"))
        except (ValueError, TypeError):
            self._our_hashes = {}
        for name in (SHEET, WORKBOOK, LABELS):
            if name in self._our_hashes and not self._is_ours(name, self._content_of(name)):
                raise UsageError(
                    f"{folder / name} was edited, and the review would overwrite it; rename it, and resume"
                )

    def _content_of(self, name: str) -> bytes:
        """The bytes of a file in the folder, or none if it is missing."""
        path = self._folder / name
        return path.read_bytes() if path.exists() else b""

    def _is_ours(self, name: str, content: bytes) -> bool:
        return not content or sha256(content) in self._our_hashes.get(name, ())

    def _keep_aside(self, name: str, content: bytes) -> None:
        path = self._folder / name
        kept = path.with_stem(f"{path.stem}.{sha256(content)[:8]}")
        write_atomically(kept, content)
        logging.getLogger("lenet").warning(f"{name} may have been edited, and is kept as {kept}")

    def write(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            old = self._content_of(name)
            if old != content and not self._is_ours(name, old):
                self._keep_aside(name, old)
            # The old file stays ours too, in case the new one is never written.
            self._our_hashes[name] = [sha256(old), sha256(content)]
        write_atomically(self._folder / MARK, json.dumps(self._our_hashes).encode())
        for name, content in files.items():
            write_atomically(self._folder / name, content)
