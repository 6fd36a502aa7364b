"""What the review page may ask for, and what it may send."""

import json
import re
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

import msgspec

from lenet.documents.results import Cell, Field, problem_of
from lenet.errors import UsageError
from lenet.reading.result import Reading
from lenet.text import for_terminal
from lenet.web.review.folder import Review
from lenet.web.review.items import Item
from lenet.web.server import Maker, files_of, server_of


class Entry(msgspec.Struct):
    place: int
    label: str | None


def _where(item: Item) -> str:
    parts = [item.source or ""]
    if isinstance(item, Reading):
        parts.append(f"page {item.page + 1}")
    if isinstance(item, Cell):
        parts += [f"{key} {(getattr(item, key) or 0) + 1}" for key in ("table", "row", "column")]
    if isinstance(item, Field):
        parts.append(item.field)
    return for_terminal(", ".join(parts))


def review_server(results: Path, folder: Path, port: int) -> ThreadingHTTPServer:
    review, files = Review(results, folder), files_of(Path(__file__).with_name("page"))
    places = {place for place, item in enumerate(review.originals) if not problem_of(item)}

    def described(place: int) -> dict[str, Any]:
        original, is_done = review.originals[place], review.is_reviewed(place)
        return {
            "place": place,
            "where": _where(original),
            "verdict": original.describe(),
            "isRejected": original.needs_a_person,
            "isDone": is_done,
            "label": review.items[place].label if is_done else original.label or original.best,
        }

    def listed() -> bytes:
        def turn_of(place: int) -> tuple[bool, float, int]:
            item = review.originals[place]
            return item.reject in ("blank", "text") and not item.needs_a_person, item.confidence or 0, place

        return json.dumps(list(map(described, sorted(places, key=turn_of)))).encode()

    def find(name: str) -> Maker | None:
        if (match := re.fullmatch(r"crops/([0-9]{1,9})\.png", name)) and int(match[1]) in places:
            return partial(review.cropper.to_look_at, review.originals[int(match[1])])
        return listed if name == "items.json" else files.get(name)

    def post(body: bytes) -> bytes:
        try:
            entry = msgspec.json.decode(body, type=Entry)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise UsageError(f"this is no entry: {error}") from error
        if entry.place not in places:
            raise UsageError("there is no such item")
        review.enter(entry.place, entry.label)
        return json.dumps(described(entry.place)).encode()

    return server_of(find, port, post)
