"""What the review page may ask for, and what it may send."""

import re
from bisect import bisect_right
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from lenet.documents.results import Cell, Field, problem_of
from lenet.documents.wording import reason_for, starts_a_problem
from lenet.errors import UsageError
from lenet.reading.result import Reading
from lenet.text import for_terminal
from lenet.web.review.crops import upright, whole_box
from lenet.web.review.folder import Review
from lenet.web.review.items import Item
from lenet.web.review.outputs import spreadsheet, spreadsheets_of
from lenet.web.server import Action, Maker, as_json, files_of, parsed


class Entry(msgspec.Struct):
    place: int
    label: str | None = None
    overrule: bool = False
    # What the tab knows, by which a stale one is told.
    review: str | None = None
    seen: str | None = None


def _where(item: Item) -> str:
    parts = [item.source or ""]
    if isinstance(item, Reading):
        parts.append(f"page {item.page + 1}")
    if isinstance(item, Cell) and item.table is not None:
        keys = ("table",) if problem_of(item) or item.row is None else ("table", "row", "column")
        parts += [f"{key} {(getattr(item, key) or 0) + 1}" for key in keys]
    if isinstance(item, Field) and not problem_of(item):
        parts.append(item.field)
    return for_terminal(", ".join(parts))


class ReviewSite:
    def __init__(self, review: Review) -> None:
        self._review, self._files = review, files_of(Path(__file__).with_name("page"))
        self._places = {place for place, item in enumerate(review.originals) if not problem_of(item)}
        # A page is named by the place of its first item.
        firsts = (0 if getattr(item, "line", 0) else place for place, item in enumerate(review.originals))
        self._pages = list(accumulate(firsts, max))
        self.actions: dict[str, Action] = {"check": self._check, "entry": self._enter, "undo": self._undo}

    def _about(self) -> bytes:
        originals = self._review.originals
        unread = [
            for_terminal(f"{_where(each)}: {reason_for(each)}")
            for each in originals
            if starts_a_problem(each)
        ]
        return as_json(
            {"review": self._review.name, "unread": unread, "downloads": spreadsheets_of(originals[0])}
        )

    def _queue(self, rejected: bool) -> bytes:
        originals = self._review.originals

        def turn_of(place: int) -> tuple[bool, float, int]:
            item = originals[place]
            return item.reject in ("blank", "text") and not item.needs_a_person, item.confidence or 0, place

        places = sorted(
            (each for each in self._places if originals[each].needs_a_person == rejected), key=turn_of
        )
        return as_json({"places": places, "done": list(filter(self._review.is_reviewed, places))})

    def _described(self, place: int) -> dict[str, Any]:
        original, item = self._review.originals[place], self._review.items[place]
        is_done, words = self._review.is_reviewed(place), getattr(item, "words", None)
        names = ", ".join(filter(None, (getattr(item, "entry", None) or {}).values()))
        return {
            "place": place,
            "version": self._review.version_of(place),
            "page": self._pages[place] if isinstance(original, Reading) else None,
            "where": _where(original),
            "isDone": is_done,
            "state": ("checked" if item.label or words else "no number") if is_done else "",
            "reason": for_terminal(f"{reason_for(original)}. {names}"),
            "text": words if item.reject == "text" else item.label if is_done else original.best,
            "others": getattr(original, "others", ()),
        }

    def _boxes(self, first: int) -> bytes:
        review, boxes = self._review, []
        top = review.originals[first]
        assert isinstance(top, Reading)
        size = review.cropper.page_of(top).size
        for place in range(first, bisect_right(self._pages, first)):
            item = review.originals[place]
            if place in self._places and isinstance(item, Reading) and (box := whole_box(item)):
                is_open = item.needs_a_person and not review.is_reviewed(place)
                state = "rejected" if is_open else "accepted" if review.items[place].label else ""
                boxes.append({"place": place, "box": upright(box, size, top.turn)[0], "state": state})
        return as_json({"size": upright((0, 0, 0, 0), size, top.turn)[1], "boxes": boxes})

    def find(self, name: str) -> Maker | None:
        review = self._review
        if match := re.fullmatch(r"([a-z]+)/([0-9]{1,9})(\.[a-z]+)", name):
            if (place := int(match[2])) >= len(review.originals):
                return None
            item, makers = review.originals[place], dict[str, Maker]()
            if place in self._places:
                makers["items.json"] = lambda: as_json(self._described(place))
                makers["crops.png"] = partial(review.cropper.to_look_at, item)
            if isinstance(item, Reading) and self._pages[place] == place:
                makers["pages.json"] = partial(self._boxes, place)
                makers["pages.jpg"] = partial(review.cropper.upright_page, item)
            return makers.get(match[1] + match[3])
        if name in spreadsheets_of(review.items[0]):
            return partial(spreadsheet, name, list(review.items))
        lists: dict[str, Maker] = {
            "about.json": self._about,
            "rejected.json": partial(self._queue, True),
            "others.json": partial(self._queue, False),
        }
        return (self._files | lists).get(name)

    def _entry(self, body: bytes) -> Entry:
        entry = parsed(body, Entry)
        if entry.review not in (None, self._review.name):
            raise UsageError("this tab is of another review; reload it")
        if entry.place not in self._places:
            raise UsageError("there is no such item")
        return entry

    def _is_stale(self, entry: Entry) -> bool:
        return entry.seen not in (None, self._review.version_of(entry.place))

    def _check(self, body: bytes) -> object:
        entry = self._entry(body)
        try:
            verdict = self._review.judge.verdict(self._review.items[entry.place], entry.label)
        except UsageError as error:
            return {"objection": f"{str(error).capitalize()}."}
        return {"objection": verdict.objection}

    def _enter(self, body: bytes) -> object:
        entry = self._entry(body)
        with self._review.lock:
            if self._is_stale(entry):
                return self._described(entry.place) | {"isStale": True}
            changes, objection = self._review.judge.verdict(self._review.items[entry.place], entry.label)
            if objection and not entry.overrule:
                return self._described(entry.place) | {"objection": objection}
            self._review.enter(entry.place, changes)
            return self._described(entry.place)

    def _undo(self, body: bytes) -> object:
        entry = self._entry(body)
        with self._review.lock:
            if not (is_stale := self._is_stale(entry)):
                self._review.undo(entry.place)
            return self._described(entry.place) | {"isStale": is_stale}
