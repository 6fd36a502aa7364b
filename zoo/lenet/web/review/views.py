"""What the review page is told of an item, of a page and of the whole pile. page/server.mjs has the types."""

import base64
from dataclasses import replace

from lenet.documents.results import NO_NUMBER, Cell, Field, problem_of
from lenet.documents.wording import reason_for
from lenet.errors import ImageError, UsageError
from lenet.files import sha256
from lenet.reading.result import Reading
from lenet.text import for_terminal
from lenet.web.review.crops import turned_box, turned_size, whole_box
from lenet.web.review.entries import text_of
from lenet.web.review.folder import Review
from lenet.web.review.items import Item, Keys, Line, lacks_a_table, lacks_words
from lenet.web.review.naming import name_in, page_name, term_name, where
from lenet.web.review.outputs import spreadsheet_names
from lenet.web.review.pile import Pile
from lenet.web.review.proposals import Hint, hints_for
from lenet.web.review.sums import SUM_DIFFERS, has_a_note_on_its_sum

PROBLEMS = {"no-table": "no table", "not-this-form": "does not fit the template"}


def version_of(line: Line) -> str:
    """A hash that changes with every entry. A tab sends it back, which shows whether the tab is stale."""
    return sha256(ascii([line.identity, sorted(line.entered.items())]).encode())[:12]


def hint_views(hints: list[Hint]) -> list[Keys]:
    return [{"text": for_terminal(hint.text), "tone": hint.tone} for hint in hints]


def _has_a_correction(page: range, pile: Pile) -> bool:
    checked = [pile.lines[place].item for place in page if pile.lines[place].marks.reviewed]
    return any(item.label != item.best for item in checked)


def _reason(pile: Pile, place: int) -> str:
    """Why the item is shown. What its sums come to is left to the hints, which follow the typing."""
    original, line = pile.originals[place], pile.lines[place]
    item = line.item
    if line.marks.dismissed:
        return "Dismissed, and so left out of the spreadsheets"
    if line.marks.reviewed:
        return "Checked: no number" if item.reject == NO_NUMBER else "Checked"
    if line.marks.withheld:
        return "This total no longer matches its parts"
    if original.reject == SUM_DIFFERS and item.reject != SUM_DIFFERS:
        return "A part of this total has changed"
    if lacks_words(item):
        return "These seem to be words, but they were not read"
    if isinstance(item, Reading) and has_a_note_on_its_sum(item):
        return reason_for(replace(item, note=None))
    if item.reject == SUM_DIFFERS and _has_a_correction(pile.page_of(place), pile):
        # Results without the key `sums` do not say which the parts are.
        return "This total did not match its parts before your corrections. Add them up again"
    return reason_for(item)


def _picture(review: Review, item: Item) -> Keys:
    """The item's crop, or what to say in its place."""
    if problem_of(item) and not whole_box(item):
        if lacks_a_table(item):
            task = "Type its rows, with semicolons between the cells"
        else:
            task = "Type its fields" if isinstance(item, Field) else "Type its number"
        return {"crop": None, "instead": f"Nothing was read on this page. {task}, or dismiss it."}
    try:
        crop = base64.b64encode(review.cropper.to_look_at(item)).decode()
    except ImageError as error:
        return {"crop": None, "instead": for_terminal(str(error))}
    return {"crop": f"data:image/png;base64,{crop}", "instead": ""}


def _keyboard(line: Line) -> str:
    """What the page should expect to be typed: "digits", "letters", or the "rows" of a whole table."""
    if lacks_a_table(line.item):
        return "rows"
    has_letters = any(map(str.isalpha, text_of(line)))
    return "letters" if line.item.reject == "text" or has_letters else "digits"


def _others(item: Item) -> list[str]:
    """The further likely readings. A number beside a word may be a heading, so its words are one of them."""
    others = list(getattr(item, "others", ()))
    words = getattr(item, "words", None)
    return [*others, words] if words and item.reject == "with-text" else others


def _hints(review: Review, place: int) -> list[Hint]:
    """The hints for an item as it would be if the person confirmed the text that its field starts with."""
    line = review.pile.lines[place]
    try:
        confirmed = line.changed(review.judge.verdict(line, text_of(line)).changes)
    except UsageError:  # That text is no valid entry, as when the reader had no guess.
        confirmed = line
    return hints_for(review.pile, place, confirmed)


def item_view(review: Review, place: int) -> Keys:
    pile = review.pile
    original, line = pile.originals[place], pile.lines[place]
    is_part_of_its_page = len(pile.dismissed_with(place)) < len(pile.page_of(place))
    return {
        "place": place,
        "version": version_of(line),
        "page": pile.page_number_of(place),
        "where": for_terminal(page_name(original)),
        "name": for_terminal(where(original).removeprefix(page_name(original)).removeprefix(", ")),
        "reason": for_terminal(f"{_reason(pile, place)}."),
        "text": text_of(line),
        "others": _others(original),
        "hints": hint_views(_hints(review, place)),
        "keyboard": _keyboard(line),
        "isOpen": line.is_open,
        "isDismissed": line.marks.dismissed,
        "dismisses": "table" if is_part_of_its_page else "page",
        **_picture(review, original),
    }


def _reading_of(line: Line) -> Keys:
    """The text that stands in an item's box on the page, and its state, which gives it its colour."""
    text = for_terminal(text_of(line))
    if line.marks.dismissed:
        return {"text": "", "state": "empty"}
    if line.is_open:
        return {"text": f"{text}?", "state": "rejected"}
    if line.marks.reviewed:
        return {"text": text, "state": "checked"}
    return {"text": text, "state": "accepted"} if line.item.label else {"text": "", "state": "empty"}


def page_view(review: Review, number: int) -> Keys:
    """A page's upright size and its boxes. The fields of a page that did not align have no boxes."""
    pile = review.pile
    page = pile.pages[number]
    first = pile.originals[page[0]]
    turn = getattr(first, "turn", 0)
    try:
        size = review.cropper.page_of(first).size if isinstance(first, Reading) else None
    except ImageError:
        size = None

    boxes, fields = [], []
    for place in page:
        item = pile.originals[place]
        view = {"place": place, "name": for_terminal(term_name(item)), **_reading_of(pile.lines[place])}
        box = whole_box(item)
        if box and size:
            ink = getattr(item, "box", None) or box
            boxes.append(view | {"box": turned_box(box, size, turn), "ink": turned_box(ink, size, turn)})
        elif isinstance(item, Field):
            fields.append(view)
    return {
        "number": number,
        "size": size and turned_size(size, turn),
        "turn": turn,
        "boxes": boxes,
        "fields": fields,
    }


def _status(pile: Pile, page: range, is_repeated: bool) -> tuple[str, str]:
    """What the list says of a page, and in which tone."""
    if all(pile.lines[place].marks.dismissed for place in page):
        return "dismissed", "note"
    for part in pile.unread_parts(page):
        if pile.lines[part[0]].is_open and not pile.is_begun(part):
            return PROBLEMS.get(pile.originals[part[0]].reject or "", "unreadable"), "rejected"
    left = len(pile.open_on(page))
    if left:
        return f"{left} to check", "rejected"
    return ("number stands twice", "rejected") if is_repeated else ("done", "accepted")


def _page_row(pile: Pile, page: range, repeated: set[int]) -> Keys:
    items = [pile.lines[place].item for place in page]
    names = [name_in(item) for item in items if item.label and not isinstance(item, Cell)]
    status, tone = _status(pile, page, not repeated.isdisjoint(page))
    needing_a_look = pile.open_on(page) or list(repeated.intersection(page))
    start = needing_a_look[0] if needing_a_look else page[0]
    return {
        "title": for_terminal(page_name(items[0])),
        "person": for_terminal(next(filter(None, names), "")),
        "status": status,
        "tone": tone,
        "start": start,
    }


def overview(pile: Pile, which: str) -> Keys:
    """The queue of "rejected" or of "accepted" items, and a row for each page."""
    rejected, repeated = pile.rejected_queue(), pile.repeated_places()
    open_places = [place for place in rejected if pile.lines[place].is_open]
    if which == "rejected":
        queue, waiting = rejected, open_places
    else:
        queue = pile.accepted_queue()
        waiting = [place for place in queue if not pile.lines[place].marks.reviewed]
    return {
        "queue": queue,
        "waiting": waiting,
        "rejectedLeft": len(open_places),
        "hasRepeats": bool(repeated),
        "pages": [_page_row(pile, page, repeated) for page in pile.pages],
        "downloads": spreadsheet_names(pile.originals[0]),
    }
