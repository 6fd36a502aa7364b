"""Sheets with little on them: a few lines one under another, or one glyph anywhere."""

from collections.abc import Sequence

import numpy as np

from lenet.synthetic import planes
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.glyphs import pens
from lenet.synthetic.lines.writing import Medium, Writing
from lenet.synthetic.pages.backing import close_up_rule
from lenet.synthetic.pages.ruling import draw_field
from lenet.synthetic.pages.sheet import Item, Sheet

LARGEST_SIDE = 400  # of a sheet with one glyph
LARGEST_GLYPH = 110  # Only hairlines are drawn larger.
PAPER_SHARES: dict[Medium, float] = {"paper": 76, "screen": 16, "bitonal": 6, "lamps": 2}


def any_margins(chance: Chance) -> tuple[float, ...]:
    """Of a tight crop, a loose one, or a photo."""
    across, down = chance.choices(((0.4, 0.25), (1.5, 0.8), (4, 3)), (4, 3, 3))[0]
    return tuple(chance.uniform(-0.05, most) for most in (across, down, across, down))


def stacked(writings: Sequence[Writing], margins: Sequence[float], chance: Chance, tilt: float) -> Sheet:
    """The margins, in line heights, run left, top, right, bottom. There is room for the camera's `tilt`."""
    middles, heights = np.array([writing.middle_and_height() for writing in writings]).T
    size, medium = heights[0], writings[len(writings) // 2].medium
    pitch = chance.uniform(1.25, 1.7) if chance.happens(0.5) else chance.uniform(1.7, 3)
    levels, indent = np.cumsum([0, *(pitch * (heights[:-1] + heights[1:]) / 2)]), chance.choice((0.3, 3))
    corners = np.column_stack([[chance.uniform(0, indent) * size for _ in writings], levels - middles])
    corners -= corners.min(0)
    width, height = (corners + [writing.ink.shape[::-1] for writing in writings]).max(0)
    left, top, right, bottom = np.multiply(margins, size)
    rise = abs(tilt) * width / 2 * chance.uniform(0.6, 1)
    sheet = Sheet.empty(left + width + right, top + height + bottom + 2 * rise, size, medium)
    has_fields = chance.happens(0.4 if medium == "paper" else 0.1)
    for writing, (x, y), middle in zip(writings, np.add(corners, (left, top + rise)), middles, strict=True):
        item = sheet.put(writing, x, y + middle)
        if has_fields or writing.walls or writing.comb:
            draw_field(sheet, item, chance)
    if medium != "paper" or any(writing.needs_plain_paper for writing in writings):
        return sheet
    sheet.medium = chance.among(PAPER_SHARES)
    if sheet.medium != "screen":
        if chance.happens(0.45):
            sheet.print_securely(chance.uniform(0.1, 0.55), chance)
        elif chance.happens(0.45):
            sheet.rule_all_over(chance)
    return sheet


def ruled_close_up(size: float, chance: Chance) -> Sheet:
    width, height, magnified = (size * chance.uniform(*span) for span in ((4, 10), (2, 5), (1, 5)))
    sheet = Sheet.empty(width, height, magnified)
    sheet.rules = close_up_rule(sheet.ink.shape, size, chance)
    return sheet


def sized(glyph: Plane, size: float) -> Plane:
    """With its longer side so long, and in full ink."""
    glyph = (pens.hairline if size > LARGEST_GLYPH else planes.resize)(glyph, size / max(glyph.shape))
    return glyph / max(float(glyph.max()), 0.05)


def _shape_around(glyph: Plane, share: float, chance: Chance) -> list[float]:
    """Of a sheet that the glyph spans `share` of. At 1 the crop is tight."""
    (height, width), size = glyph.shape, max(glyph.shape)
    if share < 1:
        stretch = np.exp(chance.gauss(0, chance.choice((0, 0.25, 0.5))))
        sides = (size / share * min(stretch, 1.3), size / share * min(1 / stretch, 3))
        if chance.happens(0.04):  # A strip.
            sides = (size / max(share, 0.5), size * chance.uniform(4, 14))
        return [max(min(side, LARGEST_SIDE), own + 1) for side, own in zip(sides, glyph.shape, strict=True)]
    if chance.happens(0.3):  # It spans the picture from top to bottom, with room at its sides.
        return [height, max(width, size * chance.uniform(0.5, 1.5))]
    slack = chance.choice((0, 0.05, 0.2)) * size
    return [max(side + chance.uniform(0, slack), 0.3 * size) for side in glyph.shape]


def with_one_glyph(
    text: str, glyph: Plane, share: float, is_tall: bool, chance: Chance
) -> tuple[Sheet, Item]:
    """A tall one nearly fills the height of a wide sheet, and stands anywhere along it."""
    height, width = glyph.shape
    shape = _shape_around(glyph, share, chance)
    if is_tall:
        shape = [rows := height / chance.uniform(0.68, 0.98), max(rows * chance.uniform(0.7, 2), 1.1 * width)]
    sheet = Sheet.empty(shape[1], shape[0], max(height, width))
    anywhere = is_tall or (share < 1 and chance.happens(0.5))
    top, left = (
        room * (chance.uniform(0.02, 0.98) if anywhere else chance.betavariate(5, 5))
        for room in (len(sheet.ink) - height, sheet.ink.shape[1] - width)
    )
    return sheet, sheet.put(Writing.whole(text, glyph), left, top + height / 2)


def add_cut_neighbour(sheet: Sheet, text: str, glyph: Plane, chance: Chance) -> None:
    """A character of which the sheet's edge leaves a piece, unless that would touch what is there."""
    glyph, shape = sized(glyph, min(sheet.size * chance.uniform(0.7, 1.2), LARGEST_GLYPH)), sheet.ink.shape
    corner = [chance.randint(-glyph.shape[at] // 2, shape[at] - glyph.shape[at] // 2) for at in (0, 1)]
    # A piece of a narrow character would be a whole 1.
    axis = chance.randrange(2) if glyph.shape[1] > 0.5 * len(glyph) else 0
    shown = round(glyph.shape[axis] * chance.uniform(0.1, 0.38))
    corner[axis] = chance.choice((shown - glyph.shape[axis], shape[axis] - shown))
    (top, left), clear = corner, 0.12 * sheet.size
    around = left - clear, top - clear, left + glyph.shape[1] + clear, top + len(glyph) + clear
    if not sheet.cut(around).items:
        sheet.put(Writing.whole(text, glyph), left, top + len(glyph) / 2)
