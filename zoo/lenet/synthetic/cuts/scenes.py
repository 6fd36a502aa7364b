"""Pictures of one subject, as a paint program, a camera or a grid cutter would make them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lenet.synthetic import planes
from lenet.synthetic.camera.picture import View, exposed
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.cuts.subjects import Subject
from lenet.synthetic.lines.writing import Medium
from lenet.synthetic.pages import grids, notes
from lenet.synthetic.pages.sheet import Box, Item, Sheet
from lenet.synthetic.planes import Grey

# Any smaller, and the digit would have too few pixels to deserve its label.
SMALLEST_SHARE = 0.06
LEGIBLE = 0.42  # A lone character may hide more than one of a line's.
LARGEST_PIECE = 0.38  # of a neighbour that may show in a cut
CELLS = 6
SMALL_SHARE, LARGE_SHARE = 0.2, 0.35  # of its picture's side that a subject spans
WHOLE = 0.98  # the share of its own character's box that a cut must show
LONGEST_IN_A_GRID = 3  # characters
MIDDLE_GREY, NEAR_INK = 127, 0.04  # a grey level; and the blurred ink that lies beside a stroke
# Where subjects go: the medium of a grid, or None for a sheet of their own.
Shares = dict[Medium | None, float]
BY_HAND: Shares = {None: 86, "paper": 9, "bitonal": 4, "screen": 1}
IN_PRINT: Shares = {None: 46, "paper": 22, "bitonal": 14, "screen": 2, "glass": 8, "lamps": 8}
LEFT_BLANK: Shares = {None: 66, "paper": 19, "bitonal": 12, "screen": 1, "glass": 2}


class Scene(NamedTuple):
    grey: Grey
    ink: Plane  # the subject alone
    text: str  # empty in a blank scene, which is laid out around its subject but does not show it


def _scene(sheet: Sheet, item: Item | None, chance: Chance, tilt: float, out_of_focus: float) -> Scene:
    view = View.tilted(sheet, tilt)
    grey, is_light, _ = exposed(sheet, chance, view, 1, out_of_focus, LEGIBLE)
    ink = view.plane(sheet.ink_of(item)) if item else 0 * sheet.ink
    if sheet.medium == "bitonal":  # The threshold has changed its strokes.
        is_marked = (grey > MIDDLE_GREY) == is_light
        is_near = planes.blur(ink, sheet.size * 0.05) > NEAR_INK
        ink = (is_marked & is_near).astype(np.float32)
    if sheet.medium == "paper" and chance.happens(0.07):  # Padded to a square, in a flat colour.
        margin = round(chance.uniform(0, 0.25) * max(grey.shape))
        sides = [[margin + (max(grey.shape) - side) // 2] * 2 for side in grey.shape]
        grey, ink = np.pad(grey, sides, constant_values=chance.choice((255, 255, 0))), np.pad(ink, sides)
    return Scene(grey, ink, item.writing.text if item and ink.any() else "")


def _on_its_own(subject: Subject, neighbour: Subject, smallest_share: float, chance: Chance) -> Scene:
    is_tall = bool(subject.text) and chance.happens(0.4 if subject.is_a_stroke else 0.03)
    is_drawn = chance.happens(0.55 if is_tall else 0.32 if subject.text else 0.12)
    ranges = ((1, 1), (0.55, 0.98), (SMALL_SHARE, 0.55), (smallest_share, max(smallest_share, SMALL_SHARE)))
    share = 0.8 if is_tall else chance.log_uniform(*chance.choices(ranges, (15, 46, 27, 12))[0])
    if share < SMALL_SHARE:  # The very smallest are the rarest.
        share = max(share, chance.log_uniform(smallest_share, SMALL_SHARE))
    size = chance.log_uniform(14 if is_drawn else 20, notes.LARGEST_GLYPH)
    size = min(size, share * (200 if share > SMALL_SHARE else 300))
    if share > LARGE_SHARE and chance.happens(0.04):
        size = chance.uniform(notes.LARGEST_GLYPH, share * 330)
    glyph = notes.sized(subject.glyph, max(size, 6, 5 * len(subject.text)))
    sheet, item = notes.with_one_glyph(subject.text or "0", glyph, share, is_tall, chance)
    sheet.medium = "screen" if is_drawn else "paper"
    if not is_drawn:
        for _ in range(chance.choices((0, 1, 2), (8, 1, 1))[0]):
            notes.add_cut_neighbour(sheet, neighbour.text, neighbour.glyph, chance)
        if chance.happens(0.25 if is_tall else 0.55):
            sheet.rule_all_over(chance)
        elif chance.happens(0.08):
            sheet.print_securely(chance.uniform(0.1, 0.35), chance)
    if not subject.text:
        sheet.ink *= sheet.ink_of(item) == 0
    return _scene(sheet, item if subject.text else None, chance, 0, out_of_focus=0.02)


def _shows_too_much(part: Sheet, own: Item | None) -> bool:
    """Whether the cut shows too much of a neighbour, or too little of its own character."""
    for item in part.items:
        box, sides = item.boxes[0], part.ink.shape[::-1]
        across, down = (box[2:].clip(0, sides) - box[:2].clip(0, sides)) / (box[2:] - box[:2])
        is_narrow = box[2] - box[0] < 0.5 * (box[3] - box[1])  # A strip of it would be a whole 1.
        if own and item.name == own.name:
            if across * down < WHOLE:
                return True
        elif down > LARGEST_PIECE and across > LARGEST_PIECE * (not is_narrow):
            return True
    return False


def _from_its_cell(sheet: Sheet, box: Box, item: Item | None, chance: Chance) -> Scene:
    """An even grid cuts a cell with its borders and with bits of its neighbours."""
    middle, pitch = np.add(box[:2], box[2:]) / 2, np.subtract(box[2:], box[:2])
    spread = chance.choice((0.04, 0.08, 0.15))
    slip = np.clip([chance.gauss(0, spread) for _ in pitch], -0.3, 0.3)
    more = np.full(2, chance.uniform(-0.08, 0.35 if chance.happens(0.4) else 0.08))
    if is_meter := sheet.medium in ("glass", "lamps"):
        slip, more = slip * 0.6, np.array([chance.uniform(-0.1, 0.25), chance.uniform(-0.1, 0.45)])
    for error in (1, 0.6, 0.3, 0):
        centre, half = middle + error * slip * pitch, (1 + error * more) * pitch / 2
        if not _shows_too_much(part := sheet.cut((*(centre - half), *(centre + half))), item):
            break
    if sheet.medium == "bitonal" and chance.happens(0.35):  # The cutter cleared the rim.
        rim = max(1, int(min(part.ink.shape) * chance.uniform(0.02, 0.12)))
        part.rules[:rim] = part.rules[-rim:] = part.rules[:, :rim] = part.rules[:, -rim:] = 0
    own = next((each for each in part.items if item and each.name == item.name), None)
    return _scene(part, own, chance, chance.gauss(0, 0.03), out_of_focus=0.08 if is_meter else 0.35)


def _in_a_grid(subjects: list[Subject], medium: Medium, chance: Chance) -> Iterator[Scene]:
    grid = grids.grid([(each.text, each.glyph) if each.text else None for each in subjects], medium, chance)
    return (_from_its_cell(grid.sheet, box, item, chance) for box, item in grid.cells)


def scenes_of(
    subjects: Iterable[Subject], chance: Chance, smallest_share: float = SMALLEST_SHARE
) -> Iterator[Scene]:
    """One for each subject, but not in their order, since those that share a grid wait until it is full."""
    waiting: dict[Medium, list[Subject]] = {}
    neighbour = None
    for subject in subjects:
        medium = chance.among(LEFT_BLANK if not subject.text else IN_PRINT if subject.printed else BY_HAND)
        if medium is None or len(subject.text) > LONGEST_IN_A_GRID:
            yield _on_its_own(subject, neighbour or subject._replace(text="0"), smallest_share, chance)
        elif len(cells := [*waiting.pop(medium, []), subject]) < CELLS:
            waiting[medium] = cells
        else:
            yield from _in_a_grid(cells, medium, chance)
        neighbour = subject if len(subject.text) == 1 and subject.text.isalnum() else neighbour
    for medium, cells in waiting.items():
        yield from _in_a_grid(cells, medium, chance)
