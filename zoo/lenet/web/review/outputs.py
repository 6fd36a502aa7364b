"""The files that follow from a review's entries. One that a person has edited is never overwritten."""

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

SHEET, WORKBOOK, LABELS, MARK = "results.csv", "results.xlsx", "labels.csv", ".reviewing"


def as_csv(rows: Iterable[Row]) -> bytes:
    write_csv(rows, text := StringIO())
    return text.getvalue().encode(errors="backslashreplace")


def spreadsheets_of(first: Item) -> tuple[str, ...]:
    return (SHEET, WORKBOOK) if isinstance(first, Boxed) and find_spec("xlsxwriter") else (SHEET,)


def spreadsheet(name: str, items: Sequence[Item]) -> bytes:
    if name == SHEET:
        return as_csv(type(items[0]).rows(items))  # type: ignore[arg-type]
    from lenet.documents.workbook import workbook_of

    return workbook_of(items)[0]


class Outputs:
    """The folder's mark holds the hashes of what we wrote. In the first release's folders it is empty."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._ours: dict[str, list[str]] = dict(json.loads((folder / MARK).read_bytes() or b"{}"))
        except (ValueError, TypeError):
            self._ours = {}
        for name in (SHEET, WORKBOOK, LABELS):
            if name in self._ours and self._edited(name):
                raise UsageError(
                    f"{folder / name} was edited, and the review would overwrite it; rename it, and resume"
                )

    def _edited(self, name: str) -> bytes | None:
        content = (self._folder / name).read_bytes() if (self._folder / name).exists() else None
        return None if content is None or sha256(content) in self._ours.get(name, ()) else content

    def write(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            if (theirs := self._edited(name)) not in (None, content) and theirs:
                kept = (self._folder / name).with_stem(f"{Path(name).stem}.{sha256(theirs)[:8]}")
                write_atomically(kept, theirs)
                logging.getLogger("lenet").warning(f"{name} may have been edited, and is kept as {kept}")
            # The old file stays ours too, in case the new one is never written.
            old = [sha256(path.read_bytes())] if (path := self._folder / name).exists() else []
            self._ours[name] = [*old, sha256(content)]
        write_atomically(self._folder / MARK, json.dumps(self._ours).encode())
        for name, content in files.items():
            write_atomically(self._folder / name, content)
