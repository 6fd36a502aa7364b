"""What the review page may ask for, and what it may send."""

import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import msgspec

from lenet.errors import UsageError
from lenet.reading.result import Reading
from lenet.web.review.contents import items_to_show
from lenet.web.review.folder import Review
from lenet.web.review.items import Keys, Line
from lenet.web.review.outputs import spreadsheet, spreadsheet_names
from lenet.web.review.proposals import proposal_for
from lenet.web.review.views import hint_views, item_view, overview, page_view, version_of
from lenet.web.server import Action, Maker, as_json, files_of, parsed

LONGEST_POST = 4_000_000  # bytes; undoing a dismissal sends every cell of the page
STALE = {"isStale": True}


class Target(msgspec.Struct, kw_only=True):
    place: int
    seen: str | None = None  # the version that the tab knows, by which a stale one is told


class Entry(Target):
    label: str | None = None  # None says that it is no number
    overrule: bool = False


class Dismissal(Target):
    dismissed: bool = True


class Earlier(Target):
    """What a line was before a change. The tab keeps these, so Undo outlives a restart of the server."""

    entered: str  # as JSON text, since JavaScript would reorder keys that look like numbers


class ReviewSite:
    def __init__(self, review: Review) -> None:
        self._review, self._pile = review, review.pile
        self._files = files_of(Path(__file__).with_name("page"))
        actions = {"check": self._check, "entry": self._enter, "dismiss": self._dismiss, "undo": self._undo}
        self.actions: dict[str, Action] = {
            name: partial(self._locked, action) for name, action in actions.items()
        }

    def _locked(self, function: Callable[..., object], *arguments: object) -> object:
        with self._review.lock:
            return function(*arguments)

    def _view(self, view: Callable[..., Keys], *arguments: object) -> Maker:
        return lambda: as_json(self._locked(view, *arguments))

    def find(self, name: str) -> Maker | None:
        if name in ("rejected.json", "accepted.json"):
            return self._view(overview, self._pile, name.removesuffix(".json"))
        if name in spreadsheet_names(self._pile.originals[0]):
            return partial(self._download, name)
        numbered = re.fullmatch(r"(items|pages)/([0-9]{1,9})(.+)", name)
        if not numbered:
            return self._files.get(name)
        kind, number, ending = numbered.groups()
        makers = self._of_an_item(int(number)) if kind == "items" else self._of_a_page(int(number))
        return makers.get(ending)

    def _of_an_item(self, place: int) -> dict[str, Maker]:
        """What there is of an item, by the ending of its address."""
        return {".json": self._view(item_view, self._review, place)} if place < len(self._pile.lines) else {}

    def _of_a_page(self, number: int) -> dict[str, Maker]:
        """What there is of a page, by the ending of its address."""
        if number >= len(self._pile.pages):
            return {}
        makers = {".json": self._view(page_view, self._review, number)}
        first = self._pile.originals[self._pile.pages[number][0]]
        if isinstance(first, Reading):
            for turn in (0, 90, 180, 270):
                makers[f"-{turn}.jpg"] = partial(self._review.cropper.page_picture, first, turn)
        return makers

    def _download(self, name: str) -> bytes:
        with self._review.lock:
            items = items_to_show(self._pile)
        return spreadsheet(name, items)

    def _line_at(self, target: Target) -> Line:
        if not 0 <= target.place < len(self._pile.lines):
            raise UsageError("there is no such item; reload this tab")
        return self._pile.lines[target.place]

    def _is_stale(self, target: Target) -> bool:
        return target.seen not in (None, version_of(self._line_at(target)))

    def _check(self, body: bytes) -> Keys:
        """What to say of a text while it is typed."""
        entry = parsed(body, Entry)
        line = self._line_at(entry)
        try:
            objection = self._review.judge.verdict(line, entry.label).objection
        except UsageError as error:
            return {"objection": _as_a_sentence(error), "hints": []}
        hints = proposal_for(self._pile, self._review.judge, entry.place, entry.label).hints
        return {"objection": objection or "", "hints": hint_views(hints)}

    def _enter(self, body: bytes) -> Keys:
        entry = parsed(body, Entry)
        if self._is_stale(entry):
            return STALE
        if self._line_at(entry).marks.dismissed:
            raise UsageError("this is dismissed; restore it first")
        proposal = proposal_for(self._pile, self._review.judge, entry.place, entry.label)
        if proposal.objections and not entry.overrule:
            return {"objection": " ".join(proposal.objections), "hints": hint_views(proposal.hints)}
        return self._save(entry.place, proposal.changed)

    def _dismiss(self, body: bytes) -> Keys:
        dismissal = parsed(body, Dismissal)
        if self._is_stale(dismissal):
            return STALE
        changed = {
            place: self._pile.lines[place].changed({"dismissed": dismissal.dismissed})
            for place in self._pile.dismissed_with(dismissal.place)
        }
        return self._save(dismissal.place, changed)

    def _undo(self, body: bytes) -> Keys:
        earlier_lines = parsed(body, list[Earlier])
        if any(map(self._is_stale, earlier_lines)):
            return STALE
        self._review.save({earlier.place: self._restored(earlier) for earlier in earlier_lines})
        return {}

    def _restored(self, earlier: Earlier) -> Line:
        try:
            entered = msgspec.convert(json.loads(earlier.entered), Keys)
            return self._line_at(earlier).with_entered(entered)
        except (ValueError, msgspec.ValidationError) as error:
            raise UsageError(f"the page sent something else: {error}") from error

    def _save(self, place: int, changed: Mapping[int, Line]) -> Keys:
        """Saves the lines. The answer says how to undo that, and what is left on the page of `place`."""
        before = {at: self._pile.lines[at] for at in changed}
        self._review.save(changed)
        return {
            "undo": [
                {"place": at, "seen": version_of(line), "entered": json.dumps(before[at].entered)}
                for at, line in changed.items()
            ],
            "hasReopened": any(line.is_open and not before[at].is_open for at, line in changed.items()),
            "openOnPage": self._pile.open_on(self._pile.page_of(place)),
        }


def _as_a_sentence(error: UsageError) -> str:
    message = str(error)
    return f"{message[0].upper()}{message[1:]}."
