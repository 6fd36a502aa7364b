"""What a review's entries put into its spreadsheets, and into its labels for fine-tuning."""

from collections.abc import Iterator
from dataclasses import replace

from lenet.documents.results import Boxed, Cell, problem_of
from lenet.inference.outcome import Label, Row
from lenet.models.record import RUBBISH
from lenet.reading.result import Reading
from lenet.web.review.entries import Judge, is_a_number
from lenet.web.review.items import Item, Line
from lenet.web.review.pile import Pile
from lenet.web.review.sums import SUM_DIFFERS


def _typed_cells(page: Cell, rows: list[list[str]]) -> Iterator[Cell]:
    """The cells of a table that a person typed for a page that gave none."""
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            cell = replace(page, table=0, row=row, column=column, error=None, reject=None)
            if is_a_number(text):
                yield replace(cell, label=text)
            else:
                yield replace(cell, reject="text" if text else "blank", words=text or None)


def _spreadsheet_items_of(page: range, pile: Pile) -> Iterator[Item]:
    """A page's items without the dismissed ones, and with a typed table's cells in place of "no table"."""
    partly_typed = {place for part in pile.unread_parts(page) if pile.is_begun(part) for place in part}
    for place in page:
        item, marks = pile.lines[place].item, pile.lines[place].marks
        if marks.dismissed:
            continue
        if marks.typed_rows and isinstance(item, Cell):
            yield from _typed_cells(item, marks.typed_rows)
        elif place in partly_typed and isinstance(item, Boxed) and problem_of(item):
            # Its page now has a row, in which it must stand out as a cell to check.
            yield replace(item, reject="ambiguous", error=None, note="it has not been typed yet")
        else:
            yield item


def items_to_show(pile: Pile) -> list[Item]:
    """The items of the spreadsheets: with what was typed for unread pages, and without dismissed ones."""
    items: list[Item] = []
    for page in pile.pages:
        own = list(_spreadsheet_items_of(page, pile))
        if len(own) != len(page):  # Spreadsheets tell a new page by its line 0.
            own = [
                replace(item, line=line) if isinstance(item, Reading) else item
                for line, item in enumerate(own)
            ]
        items += own
    # A workbook cannot be made of nothing.
    return items or [replace(item, label=None, error="dismissed") for item in pile.originals]


def crop_name(place: int) -> str:
    return f"crops/{place:06}.png"


def _may_differ_from_the_ink(original: Item, line: Line) -> bool:
    """Whether an entry may mend the writer's mistake, and not the reader's.

    A person types the right total over a miscounted one, the right number over one that breaks a fact, and a
    number into an empty box.
    """
    if line.item.label in (None, original.best):
        return False
    is_total = bool(getattr(original, "sums", ())) or original.reject == SUM_DIFFERS
    breaks_a_fact = original.reject == "no-match" and bool(getattr(original, "note", None))
    return is_total or breaks_a_fact or original.reject == "blank"


def label_rows(pile: Pile, judge: Judge) -> list[Row]:
    """The rows of labels.csv: each checked item whose entry says what its crop shows."""
    rows: list[Row] = [["path", "label"]]
    for place, (original, line) in enumerate(zip(pile.originals, pile.lines, strict=True)):
        if not line.marks.reviewed or line.marks.dismissed or problem_of(original):
            continue
        # Fine-tuning refuses a label that its grammar does not allow.
        if judge.fits_its_grammar(line.item) and not _may_differ_from_the_ink(original, line):
            rows.append([crop_name(place), Label(line.item.label or RUBBISH)])
    return rows
