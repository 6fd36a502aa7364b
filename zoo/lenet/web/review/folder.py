"""A review's folder. An entry goes to a journal at once, and from there into results.jsonl, the record."""

import json
import logging
import os
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from lenet.documents.results import problem_of
from lenet.errors import DataError, ImageError, LenetError, UsageError
from lenet.files import sha256, write_atomically
from lenet.inference.outcome import Label, Row
from lenet.models.record import RUBBISH
from lenet.models.saving import require_free
from lenet.web.review.crops import Cropper
from lenet.web.review.entries import Judge
from lenet.web.review.items import Item, load_items
from lenet.web.review.outputs import LABELS, MARK, Outputs, as_csv, spreadsheet, spreadsheets_of

RESULTS, JOURNAL, CROPS = "results.jsonl", "entries.jsonl", "crops"
ENTERED = ("label", "reject", "words", "entry")  # the keys that a review may change
# A larger review takes too long to write after every entry, so it waits for a pause of this many seconds.
FEW_ITEMS, PAUSE = 500, 10


def _unreviewed(item: Item) -> Item:
    return replace(item, **{key: None for key in ENTERED if hasattr(item, key)})  # type: ignore[arg-type]


class Review:
    def __init__(self, results: Path, folder: Path) -> None:
        if folder.suffix.lower() in (".xlsx", ".csv") and not (folder / MARK).exists():
            raise UsageError(
                f"-o names a folder, which will hold results{folder.suffix}; try -o {folder.with_suffix('')}"
            )
        self._folder, self.cropper, self.judge = folder, Cropper(results), Judge(results)
        self.lock, self._timer = threading.RLock(), threading.Timer(PAUSE, self.publish)
        loaded = load_items(results)
        self.originals = [item for item, _ in loaded]
        self.name = sha256(results.read_bytes())[:16]
        self._require_sources()
        if not (folder / MARK).exists():
            require_free(folder)
            write_atomically(folder / MARK, b"")
        self._outputs = Outputs(folder)
        if (folder / RESULTS).exists():
            loaded = load_items(folder / RESULTS)
            if [_unreviewed(item) for item, _ in loaded] != list(map(_unreviewed, self.originals)):
                raise UsageError(
                    f"{folder} holds the review of other results, or was edited; name a new folder"
                )
        self.items, self._keys = [item for item, _ in loaded], [keys for _, keys in loaded]
        self._earlier: dict[int, list[dict[str, Any]]] = defaultdict(list)
        self._replay()
        self._saved = self._state()
        self._is_behind = True
        self._publish_soon()

    def _require_sources(self) -> None:
        failure = None
        for item in {item.source: item for item in self.originals if not item.error}.values():
            try:
                self.cropper.path_of(item)
                return
            except ImageError as error:
                failure = failure or error
        raise failure or DataError("every input of these results was unreadable")

    def _replay(self) -> None:
        for line in path.read_bytes().splitlines() if (path := self._folder / JOURNAL).exists() else ():
            with suppress(ValueError, LookupError, msgspec.ValidationError):  # A kill may have cut it short.
                self._set(*json.loads(line))

    def _set(self, place: int, keys: dict[str, Any]) -> None:
        self.items[place], self._keys[place] = msgspec.convert(keys, type(self.originals[place])), keys

    def is_reviewed(self, place: int) -> bool:
        return bool(self._keys[place].get("reviewed"))

    def version_of(self, place: int) -> str:
        return sha256(ascii([self._keys[place].get(key) for key in (*ENTERED, "reviewed")]).encode())[:12]

    def enter(self, place: int, changes: dict[str, Any]) -> None:
        before = self._keys[place]
        self._record(place, before | changes | {"reviewed": True})
        self._earlier[place].append(before)

    def undo(self, place: int) -> None:
        if not self._earlier[place]:
            raise UsageError("there is nothing to undo since the review was started again")
        self._record(place, self._earlier[place][-1])
        self._earlier[place].pop()

    def _record(self, place: int, keys: dict[str, Any]) -> None:
        self._require_unchanged()
        crop = self.cropper.to_learn_from(replace(self.originals[place], label=keys["label"]))
        write_atomically(self._folder / self._crop_name(place), crop)
        try:
            with (self._folder / JOURNAL).open("ab") as journal:
                journal.write(f"\n{json.dumps([place, keys])}".encode())
                journal.flush()
                os.fsync(journal.fileno())
        except OSError as error:
            raise LenetError(f"cannot write {self._folder / JOURNAL}: {error.strerror}") from error
        finally:
            self._saved = self._state()
        self._set(place, keys)
        self._is_behind = True
        self._publish_soon()

    def _state(self) -> list[tuple[int, int]]:
        stats = (path.stat() for name in (RESULTS, JOURNAL) if (path := self._folder / name).exists())
        return [(each.st_mtime_ns, each.st_size) for each in stats]

    def _require_unchanged(self) -> None:
        if self._state() != self._saved:
            raise LenetError(f"something else has changed {self._folder / RESULTS}; start the review again")

    def _crop_name(self, place: int) -> str:
        return f"{CROPS}/{place:06}.png"

    def _labels(self) -> list[Row]:
        return [["path", "label"]] + [
            [self._crop_name(place), Label(item.label or RUBBISH)]
            for place, item in enumerate(self.items)
            if self.is_reviewed(place)
            and not problem_of(self.originals[place])
            and self.judge.can_teach(item)
        ]

    def _publish_soon(self) -> None:
        self._timer.cancel()
        if len(self.items) <= FEW_ITEMS:
            return self.publish()
        self._timer = threading.Timer(PAUSE, self.publish)
        self._timer.daemon = True
        self._timer.start()

    def publish(self) -> None:
        """A failure loses nothing, as the journal stays. A spreadsheet program may hold a file open."""
        try:
            with self.lock:
                if not self._is_behind:
                    return
                items, keys, labels = list(self.items), list(self._keys), self._labels()
            # The slow part, during which entries go on.
            files = {name: spreadsheet(name, items) for name in spreadsheets_of(items[0])}
            record = "".join(f"{json.dumps(each)}\n" for each in keys).encode()
            with self.lock:
                if keys == self._keys:  # Else the newer entry has asked for another go.
                    self._require_unchanged()
                    write_atomically(self._folder / RESULTS, record)
                    (self._folder / JOURNAL).unlink(missing_ok=True)
                    self._saved = self._state()
                    self._outputs.write({LABELS: as_csv(labels)} | files)
                    self._is_behind = False
        except LenetError as error:
            logging.getLogger("lenet").warning(
                f"the entries are saved, but the spreadsheets are behind: {error}"
            )
