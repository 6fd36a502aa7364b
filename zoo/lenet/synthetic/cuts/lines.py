"""What a reader is shown: a line with what lies around it on its page. Its finder sees the whole page."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from lenet.reading.symbols import SPOILT
from lenet.synthetic.camera.flaws import as_jpeg
from lenet.synthetic.camera.picture import Page, View, Written, picture
from lenet.synthetic.chance import Chance
from lenet.synthetic.cuts.meters import meter_reading
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines.company import any_writing
from lenet.synthetic.lines.writing import Writing
from lenet.synthetic.pages import columns, mail, notes, tables
from lenet.synthetic.pages.forms import Design
from lenet.synthetic.pages.scribe import Scribe
from lenet.synthetic.pages.sheet import Box, Sheet
from lenet.synthetic.pages.stamps import add_watermark

BLANK_SHARE, CROWDED_SHARE, CUT_SHARE = 0.015, 0.07, 0.03
# Of the pages. A table gives a line for each of its cells, and so about a third of all lines.
PAGE_SHARES = {"note": 92, "print": 15, "table": 6.5, "meter": 2, "rule": 0.4}
# As clarity. A label on what nobody could read would teach guessing. A cell's own rules lower it.
CLEAR_NOTE, CLEAR_CELL = 0.6, 0.45
TINY_PRINT, SMALLEST_SIDE = 9, 4  # in pixels: the height of a digit, and a side of a picture
ROWS, COLUMNS = 4, 3  # of a table that is cut into cells

Cut = tuple[Page, Written | None]


def _any_tilt(chance: Chance) -> float:
    return chance.gauss(0, 0.025 if chance.happens(0.65) else 0.08) * chance.happens(0.94)


def page_of(writings: list[Writing], margins: tuple[float, ...], chance: Chance, blank: bool = False) -> Page:
    sheet = notes.stacked(writings, margins, chance, tilt := _any_tilt(chance))
    if blank:
        sheet.ink[:], sheet.items = 0, []
    return picture(sheet, chance, View.tilted(sheet, tilt), wear=chance.choice((0.5, 1)))


def _whole(sheet: Sheet, chance: Chance, photographed: float) -> Page:
    view = View.by_a_phone(sheet, chance) if chance.happens(photographed) else None
    tilt = _any_tilt(chance) / 4 * (sheet.medium != "screen")
    wear = chance.choice((0.3, 1)) if sheet.size > TINY_PRINT else 0.1  # Tiny print survives nothing.
    # Its rules alone would make it seem illegible.
    return picture(sheet, chance, view or View.tilted(sheet, tilt), wear, legible=0.15)


def any_page(sources: Sources, chance: Chance) -> Page:
    """A table, a filled form, a cheque or an envelope."""
    kind = chance.among({"table": 44, "form": 1, "cheque": 3, "envelope": 1})
    if kind == "table":
        sheet = tables.table(sources, chance, chance.randint(3, 6), chance.randint(2, 5)).sheet
    elif kind == "form":
        sheet = Design.any(sources, chance).filled(sources, chance)[0]
    else:
        sheet = (mail.cheque if kind == "cheque" else mail.envelope)(sources, chance).sheet
    return _whole(sheet, chance, photographed=0.12)


def cut_short(page: Page, chance: Chance) -> Page:
    """The picture's edge runs through the first or the last digit of its only line, or along all of them."""
    (written,), (height, width) = page.written, page.grey.shape
    text, line = list(written.text), written.line
    side = chance.choice(("left", "right", "right", "top", "bottom"))
    edges = {"left": 0, "top": 0, "right": width, "bottom": height}
    if side in ("left", "right"):
        place, shown = -(side == "right"), chance.uniform(0.2, 0.62)
        if len(text) == 1 or text[place] not in "023456789":  # What is left of a 1 is a 1, or nothing.
            return page
        edges[side] = round(np.interp(shown if place else 1 - shown, (0, 1), written.spans[place]))
        text[place] = SPOILT
    else:
        beyond = line.height * chance.uniform(-0.08, 0.12) * (1 if side == "bottom" else -1)
        edges[side], text = round(line.ys.mean() + beyond), [SPOILT] * len(text)
    left, top = max(edges["left"], 0), max(edges["top"], 0)
    grey = page.grey[top : edges["bottom"], left : edges["right"]]
    if min(grey.shape) < SMALLEST_SIDE:
        return page
    line = replace(line, xs=(line.xs - left).clip(0, grey.shape[1]), ys=line.ys - top)
    box = tuple(np.subtract(written.box, (left, top) * 2).clip(0, grey.shape[::-1] * 2))
    spans = (written.spans - left).clip(0, grey.shape[1])
    return Page(grey, [Written("".join(text), written.name, box, line, spans)])


def _crop_of_cell(cell: Box, written: Written | None, size: float, chance: Chance) -> Box:
    """The cell with a margin. It holds all of the cell's writing, and not too much room at its sides."""
    outwards = size * np.array([-1, -1, 1, 1])
    left, top, right, bottom = np.add(cell, outwards * chance.uniform(0, 0.5))
    if not written:
        return left, top, right, bottom
    own_left, own_top, own_right, own_bottom = np.add(written.box, outwards * chance.uniform(0.05, 0.4))
    left = np.clip(left, own_left - size * chance.uniform(0.3, 2), own_left)
    right = np.clip(right, own_right, own_right + size * chance.uniform(0.3, 2))
    return left, min(top, own_top), right, max(bottom, own_bottom)


def _at_row_size(dash: Written, cut: Page, size: float) -> Written:
    """A lone dash has no height of its own, so it is read at that of its row."""
    ys = (dash.line.ys + len(cut.grey) / 2) / 2
    return replace(dash, line=replace(dash.line, ys=ys, height=size))


def cells_of_a_table(sources: Sources, chance: Chance) -> Iterator[Cut]:
    """Each cell with its rules and with the feet of the row above, but short of its neighbours' writing."""
    table = tables.table(sources, chance, ROWS, COLUMNS)
    size = table.sheet.size
    page = _whole(table.sheet, chance, photographed=0)
    by_place = {divmod(int(each.name), COLUMNS): each for each in page.written if each.name}
    for place, (cell, item) in enumerate(table.cells):
        row, column = divmod(place, COLUMNS)
        written = by_place.get((row, column))
        if not written and (row == 0 or chance.happens(0.7)):
            continue
        left, top, right, bottom = _crop_of_cell(cell, written, size, chance)
        if before := by_place.get((row, column - 1)):
            left = max(left, before.box[2] + size * chance.uniform(-0.03, 0.15))
        if after := by_place.get((row, column + 1)):
            right = min(right, after.box[0] - size * chance.uniform(-0.03, 0.15))
        cut = page.cut((left, top, right, bottom))

        if not (item and written):
            if min(cut.grey.shape) > size / 2:
                yield cut, None
            continue
        is_whole = left < written.box[0] + 1 and right > written.box[2] - 1
        if is_whole and written.clarity > CLEAR_CELL:
            shown = next(each for each in cut.written if each.name == written.name)
            yield cut, shown if any(item.writing.is_tall) else _at_row_size(shown, cut, size)


def _from_a_note(sources: Sources, chance: Chance, plain: bool) -> Iterator[Cut]:
    height = max(chance.log_uniform(13, 38), chance.uniform(12, 32))
    writings = [any_writing(height, sources, chance, plain)]
    if writings[0].medium == "paper" and chance.happens(CROWDED_SHARE):
        above, below = (any_writing(height, sources, chance, plain=True) for _ in range(2))
        writings = [above, *writings, below]
    room = 0.25 if chance.happens(0.55) else 0.6
    margins = tuple(chance.uniform(-0.07, most) for most in (2.5 * room, room, 2.5 * room, room))
    page = page_of(writings, margins, chance, blank=chance.happens(BLANK_SHARE))
    if not plain and len(page.written) == 1 and chance.happens(CUT_SHARE):
        page = cut_short(page, chance)
    written = page.written[len(writings) // 2] if page.written else None
    # Real displays are often fainter than any writing.
    if not written or written.clarity > CLEAR_NOTE or writings[0].medium != "paper":
        yield page, written


def printed_figure(
    sources: Sources,
    chance: Chance,
    height: float,
    column: Callable[[Chance, float], columns.Column] = columns.printed_column,
) -> Page:
    """One cell of a printed report, cut out with nothing around it, as from a screenshot or a JPEG."""
    scribe = Scribe(sources, chance)
    writing = scribe.printed(column(chance, height)(), height)
    margins = [chance.uniform(0.05, most) for most in (1.5, 0.6, 1.5, 0.6)]
    sheet = notes.stacked([replace(writing, medium="screen")], margins, chance, tilt=0)
    if chance.happens(0.1):
        add_watermark(sheet, scribe, chance)
    is_tiny = height < TINY_PRINT  # It survives neither paper nor strong compression.
    if not is_tiny and chance.happens(0.4):
        sheet.medium = "paper"
    page = picture(sheet, chance, wear=0.1 if is_tiny else 0.3)
    if chance.happens(0.35):
        return replace(page, grey=as_jpeg(page.grey, chance.randint(55 if is_tiny else 30, 75)))
    return page


def line_cuts(sources: Sources, chance: Chance, plain: bool = False) -> Iterator[Cut]:
    """Without end. A `plain` line needs none of the classes in `reading.symbols`. Some cuts hold no line."""
    while True:
        kind = chance.among(PAGE_SHARES)
        if kind == "table":
            yield from cells_of_a_table(sources, chance)
        elif kind == "print" and not plain:
            page = printed_figure(sources, chance, chance.log_uniform(5.5, 26))
            yield page, page.written[0]
        elif kind == "meter" and sources.meters and not plain:
            yield (page := meter_reading(sources, chance)), page.written[0]
        elif kind == "rule":
            yield picture(notes.ruled_close_up(chance.uniform(8, 32), chance), chance), None
        else:
            yield from _from_a_note(sources, chance, plain)
