"""A review and its folder: saves each change, and keeps the folder's other files up with the changes."""

import logging
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lenet.documents.results import problem_of
from lenet.errors import DataError, ImageError, LenetError, UsageError
from lenet.files import write_atomically
from lenet.models.saving import require_free
from lenet.web.review.contents import crop_name, items_to_show, label_rows
from lenet.web.review.crops import Cropper
from lenet.web.review.entries import Judge
from lenet.web.review.items import Line
from lenet.web.review.merging import load_results
from lenet.web.review.outputs import LABELS, MARK, Outputs, as_csv, spreadsheet, spreadsheet_names
from lenet.web.review.pile import Pile
from lenet.web.review.record import Record

# A review of more items takes too long to write after every entry, so it waits for a pause in the typing.
FEW_ITEMS = 500
PAUSE_SECONDS = 10


def _claim(folder: Path) -> None:
    """Marks a new folder as a review's. One that holds anything else is refused."""
    if (folder / MARK).exists():
        return
    if folder.suffix.lower() in (".xlsx", ".csv"):
        raise UsageError(
            f"-o names a folder, which will hold results{folder.suffix}; try -o {folder.with_suffix('')}"
        )
    require_free(folder)
    write_atomically(folder / MARK, b"")


def _require_an_image(lines: list[Line], cropper: Cropper) -> None:
    """Refuses results of which no image is found, with the first one's cause."""
    failures = []
    an_item_by_source = {line.item.source: line.item for line in lines if not line.item.error}
    for item in an_item_by_source.values():
        try:
            cropper.path_of(item)
            return
        except ImageError as error:
            failures.append(error)
    if failures:
        raise failures[0]
    raise DataError("every input of these results was unreadable")


class Review:
    """A pile of items, kept in step with its folder. Whoever reads or changes the pile holds `lock`."""

    def __init__(self, results: Path, folder: Path, rescans: Sequence[Path] = ()) -> None:
        """Starts or resumes a review. `rescans` are further files of results."""
        paths = [results, *rescans]
        homes = list(dict.fromkeys(home for path in paths for home in path.absolute().parents))
        self.cropper, self.judge = Cropper(homes), Judge(homes)
        given = load_results(paths)
        _require_an_image(given, self.cropper)
        _claim(folder)

        self._folder, self._outputs, self._record = folder, Outputs(folder), Record(folder)
        self.pile = Pile(*self._record.resume(given))
        # At once, since the journal names items by their places in the record.
        self._record.rewrite(self.pile.lines)
        self.lock = threading.RLock()
        self._timer = threading.Timer(PAUSE_SECONDS, self.publish)
        self._is_behind = True
        self._publish_soon()

    def save(self, changed: Mapping[int, Line]) -> None:
        """Puts these lines in their places. When it returns, they are on disk."""
        self._record.require_unchanged()
        for place, line in changed.items():
            self._save_crop(place, line)
        self._record.append(changed)
        self.pile.change(changed)
        self._is_behind = True
        self._publish_soon()

    def _save_crop(self, place: int, line: Line) -> None:
        original, before = self.pile.originals[place], self.pile.lines[place]
        has_its_crop = before.marks.reviewed and before.item.label == line.item.label
        if line.marks.reviewed and not has_its_crop and not problem_of(original):
            crop = self.cropper.to_learn_from(replace(original, label=line.item.label))
            write_atomically(self._folder / crop_name(place), crop)

    def _publish_soon(self) -> None:
        """Publishes a small pile at once, and a large one when the person pauses."""
        self._timer.cancel()
        if len(self.pile.lines) <= FEW_ITEMS:
            self.publish()
        else:
            self._timer = threading.Timer(PAUSE_SECONDS, self.publish)
            self._timer.daemon = True
            self._timer.start()

    def publish(self) -> None:
        """Writes the folder's files, if they are behind. A failure loses nothing, as the journal stays."""
        try:
            self._write_files()
        except LenetError as error:  # A spreadsheet program may hold a file open.
            logging.getLogger("lenet").warning(
                f"the entries are saved, but the spreadsheets are behind: {error}"
            )

    def _write_files(self) -> None:
        """Rewrites the record, the labels and the spreadsheets from a snapshot of the pile.

        The spreadsheets are built outside the lock. If an entry arrives meanwhile, nothing is written.
        """
        with self.lock:
            if not self._is_behind:
                return
            lines = list(self.pile.lines)
            items, labels = items_to_show(self.pile), label_rows(self.pile, self.judge)
        # The slow part, during which entries go on.
        files = {name: spreadsheet(name, items) for name in spreadsheet_names(items[0])}
        with self.lock:
            if lines == self.pile.lines:  # Otherwise the newer entry has asked for another go.
                self._record.rewrite(lines)
                self._outputs.write({LABELS: as_csv(labels)} | files)
                self._is_behind = False
