"""A review's folder. Its results.jsonl is the record, from which the other files follow."""

import json
import re
import threading
from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import Any

from lenet.documents.results import NO_NUMBER
from lenet.errors import DataError, ImageError, LenetError, UsageError
from lenet.files import write_atomically
from lenet.inference.outcome import Label, Row
from lenet.inference.sheets import write_csv
from lenet.models.record import RUBBISH
from lenet.models.saving import require_free
from lenet.reading.result import Reading
from lenet.web.review.crops import Cropper
from lenet.web.review.items import Item, load_items

RESULTS, SHEET, LABELS, CROPS, MARK = "results.jsonl", "results.csv", "labels.csv", "crops", ".reviewing"
_NUMBER = re.compile(r"[-+.,'/:=*#$€£¥₹%°() 0-9]*[0-9][-+.,'/:=*#$€£¥₹%°() 0-9]*")
LONGEST_LABEL = 200


def _unreviewed(items: list[Item]) -> list[Item]:
    """All that a review leaves as it is."""
    return [replace(item, label=None, reject=None) for item in items]


class Review:
    def __init__(self, results: Path, folder: Path) -> None:
        self._folder, self._lock, self.cropper = folder, threading.Lock(), Cropper(results)
        loaded = load_items(results)
        self.originals = [item for item, _ in loaded]
        self._require_sources()
        if not (folder / MARK).exists():
            require_free(folder)
            write_atomically(folder / MARK, b"")
        if (folder / RESULTS).exists():
            loaded = load_items(folder / RESULTS)
            if _unreviewed([item for item, _ in loaded]) != _unreviewed(self.originals):
                raise UsageError(
                    f"{folder} holds the review of other results, or was edited; name a new folder"
                )
        self.items, self._keys = [item for item, _ in loaded], [keys for _, keys in loaded]
        self._lines = [f"{json.dumps(keys)}\n" for keys in self._keys]
        self._save()

    def _require_sources(self) -> None:
        failure = None
        for item in {item.source: item for item in self.originals if not item.error}.values():
            try:
                self.cropper.path_of(item)
                return
            except ImageError as error:
                failure = failure or error
        raise failure or DataError("every input of these results was unreadable")

    def is_reviewed(self, place: int) -> bool:
        return bool(self._keys[place].get("reviewed"))

    def enter(self, place: int, label: str | None) -> None:
        """None says that it is no number."""
        item = self.items[place]
        if label is not None:
            if not (label := label.strip()) or len(label) > LONGEST_LABEL or not label.isprintable():
                raise UsageError("type what is written, or say that it is no number")
            if isinstance(item, Reading) and not _NUMBER.fullmatch(label):
                raise UsageError("a number needs a digit, and has no letters")
        changes: dict[str, Any] = {"label": label, "reject": None if label else NO_NUMBER}
        with self._lock:
            if self._state() != self._saved:
                raise LenetError(
                    f"something else has changed {self._folder / RESULTS}; start the review again"
                )
            write_atomically(self._folder / self._crop_name(place), self.cropper.to_learn_from(item))
            before = self.items[place], self._keys[place], self._lines[place]
            keys = self._keys[place] | changes | {"reviewed": True}
            self._set(place, replace(item, **changes), keys, f"{json.dumps(keys)}\n")
            try:
                self._save()
            except LenetError:
                self._set(place, *before)
                raise

    def _set(self, place: int, item: Item, keys: dict[str, Any], line: str) -> None:
        self.items[place], self._keys[place], self._lines[place] = item, keys, line

    def _state(self) -> tuple[int, int] | None:
        path = self._folder / RESULTS
        return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None

    def _crop_name(self, place: int) -> str:
        return f"{CROPS}/{place:06}.png"

    def _save(self) -> None:
        labels: list[Row] = [["path", "label"]]
        labels += [
            [self._crop_name(place), Label(item.label or RUBBISH)]
            for place, item in enumerate(self.items)
            if self.is_reviewed(place)
        ]
        for name, rows in ((LABELS, labels), (SHEET, type(self.items[0]).rows(self.items))):  # type: ignore[arg-type]
            write_csv(rows, text := StringIO())
            write_atomically(self._folder / name, text.getvalue().encode(errors="backslashreplace"))
        write_atomically(self._folder / RESULTS, "".join(self._lines).encode())
        self._saved = self._state()
