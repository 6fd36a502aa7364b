"""Keeps a review's lines on disk. A change goes to a journal at once, and from there into results.jsonl."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from lenet.errors import LenetError, UsageError
from lenet.files import write_atomically
from lenet.web.review.items import Keys, Line, load_lines
from lenet.web.review.merging import Merged, merged

RESULTS, JOURNAL = "results.jsonl", "entries.jsonl"


class Record:
    """It writes nothing once something else, such as a second review, has changed its files."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._results, self._journal = folder, folder / RESULTS, folder / JOURNAL
        self._last_stamps = self._stamps()

    def resume(self, given: list[Line]) -> Merged:
        """The lines on disk with the journal's changes, and after them the given pages that are new."""
        recorded = load_lines(self._results) if self._results.exists() else []
        originals, lines = merged(given, recorded, self._folder)
        for place, line in self._journal_lines():
            if not 0 <= place < len(lines) or line.identity != lines[place].identity:
                raise UsageError(f"{self._journal} holds entries for other results; name a new folder")
            lines[place] = line
        return Merged(originals, lines)

    def _journal_lines(self) -> Iterator[tuple[int, Line]]:
        for text in self._journal.read_bytes().splitlines() if self._journal.exists() else ():
            with suppress(ValueError, msgspec.ValidationError):  # A kill may have cut it short.
                place, keys = msgspec.convert(json.loads(text), tuple[int, Keys])
                yield place, Line.of(keys)

    def append(self, changed: Mapping[int, Line]) -> None:
        """Adds these lines, given by their places, to the journal."""
        self.require_unchanged()
        text = "".join(f"\n{json.dumps([place, line.keys])}" for place, line in changed.items())
        try:
            with self._journal.open("ab") as journal:
                journal.write(text.encode())
                journal.flush()
                os.fsync(journal.fileno())
        except OSError as error:
            raise LenetError(f"cannot write {self._journal}: {error.strerror}") from error
        finally:
            self._last_stamps = self._stamps()

    def rewrite(self, lines: Sequence[Line]) -> None:
        """Writes all lines to results.jsonl, after which the journal is not needed."""
        self.require_unchanged()
        write_atomically(self._results, "".join(f"{json.dumps(line.keys)}\n" for line in lines).encode())
        self._journal.unlink(missing_ok=True)
        self._last_stamps = self._stamps()

    def require_unchanged(self) -> None:
        if self._stamps() != self._last_stamps:
            raise LenetError(f"something else has changed {self._results}; start the review again")

    def _stamps(self) -> list[tuple[int, int]]:
        """Each file's time of change and its size."""
        stats = [path.stat() for path in (self._results, self._journal) if path.exists()]
        return [(stat.st_mtime_ns, stat.st_size) for stat in stats]
