"""Takes a sheet's picture, and says where each item lies in it."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from lenet.reading.line import Line
from lenet.synthetic import planes
from lenet.synthetic.camera import flaws
from lenet.synthetic.camera.surfaces import Exposure
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.pages.sheet import Box, Item, Sheet, window_of
from lenet.synthetic.planes import Grey, Points

OUT_OF_FOCUS, LEGIBLE = 0.05, 0.56
MOST_TRIES, FADING = 6, 0.8  # The rules fade with each try.
LARGE_WRITING, MOST_ON_A_NOTE = 13, 3  # a digit's height in pixels; and lines


@dataclass(frozen=True)
class Written:
    text: str
    name: str  # its field's, or its cell's number
    box: Box
    line: Line
    spans: Points  # the left and right of each character
    clarity: float = 1  # how well its strokes show, as their correlation with the picture

    def moved(self, across: float, down: float) -> "Written":
        (left, top, right, bottom), line = self.box, self.line
        return replace(
            self,
            box=(left + across, top + down, right + across, bottom + down),
            line=replace(line, xs=line.xs + across, ys=line.ys + down),
            spans=self.spans + across,
        )


@dataclass(frozen=True)
class Page:
    grey: Grey
    written: list[Written]  # in the order of the sheet's items
    rules: list[Points] = field(default_factory=list)  # of frames and tables: the xs and ys along each
    is_ruled_paper: bool = False

    def cut(self, box: Box) -> "Page":
        """It lists all that shows in the part."""
        rows, columns = window_of(box)
        grey = self.grey[rows, columns]
        moved = (each.moved(-columns.start, -rows.start) for each in self.written)
        shown = [
            each for each in moved if min(*each.box[2:], *np.subtract(grey.shape[::-1], each.box[:2])) > 0
        ]
        return Page(
            grey, shown, [each - [[columns.start], [rows.start]] for each in self.rules], self.is_ruled_paper
        )


@dataclass(frozen=True)
class View:
    """From a sheet's places to the picture's. A curled sheet first sags by `curl` at its middle."""

    matrix: Points
    shape: planes.Shape
    curl: float = 0
    on_a_desk: bool = False

    @classmethod
    def tilted(cls, sheet: Sheet, tilt: float = 0) -> "View":
        rows, columns = sheet.ink.shape
        turn = cv2.getRotationMatrix2D((columns / 2, rows / 2), np.degrees(tilt), 1)
        return cls(np.vstack([turn, (0, 0, 1)]), sheet.ink.shape)

    @classmethod
    def by_a_phone(cls, sheet: Sheet, chance: Chance) -> "View":
        """On a desk, at a slant and a little curled."""
        rows, columns = sheet.ink.shape
        corners = np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)], np.float32)
        seen = corners + [[chance.uniform(0, 0.14) * side for side in (columns, rows)] for _ in corners]
        matrix = np.asarray(cv2.getPerspectiveTransform(corners, seen.astype(np.float32)), float)
        return cls(matrix, (round(1.14 * rows), round(1.14 * columns)), chance.gauss(0, 0.005) * rows, True)

    def plane(self, plane: Plane, beyond: float = 0) -> Plane:
        if self.curl:
            down, across = planes.axes(plane.shape)
            rows = (down - self.curl * np.sin(np.pi * across / plane.shape[1])).astype(np.float32)
            plane = np.asarray(cv2.remap(plane, across + 0 * down, rows, cv2.INTER_LINEAR))
        if (self.matrix == np.eye(3)).all():  # Resampling would blur what a screen keeps sharp.
            return plane
        return np.asarray(cv2.warpPerspective(plane, self.matrix, self.shape[::-1], borderValue=(beyond,)))

    def places(self, xs: Points, ys: Points | float, sheet: Sheet) -> tuple[Points, Points]:
        ys = ys + self.curl * np.sin(np.pi * xs / sheet.ink.shape[1])
        xs, ys, depths = (row[0] * xs + row[1] * ys + row[2] for row in self.matrix)
        return xs / depths, ys / depths


def _likeness(ink: Plane, grey: Grey, size: float) -> float:
    """The correlation of the strokes with their picture, which is negative for dark ink."""
    left, top, width, height = planes.ink_box(abs(ink))
    near = np.s_[max(top - 2, 0) : top + height + 2, max(left - 2, 0) : left + width + 2]
    parts, wide = (plane[near].astype(np.float32) for plane in (ink, grey)), max(round(size / 3), 4)
    drawn, seen = (cv2.blur(part, (2, 2)) - cv2.blur(part, (wide, wide)) for part in parts)
    return float(np.vdot(drawn, seen) / (np.linalg.norm(drawn) * np.linalg.norm(seen) + 1e-6))


def _written(item: Item, sheet: Sheet, view: View, ink: Plane, grey: Grey, is_light: bool) -> Written:
    (middle, height), boxes = item.writing.middle_and_height(), item.boxes
    spans, levels = view.places(boxes[:, ::2], item.top + middle, sheet)
    xs, ys = view.places(boxes[:, [0, 2, 2, 0]], boxes[:, [1, 1, 3, 3]], sheet)
    _, rim = view.places(boxes[0, [0, 0]], item.top + middle + np.array([-0.5, 0.5]) * height, sheet)
    box = xs.min(), ys.min(), xs.max(), ys.max()
    near = window_of((box[0] - 2, box[1] - 2, box[2] + 2, box[3] + 2))
    clarity = abs(_likeness(ink[near], grey[near], height)) if ink[near].size else 0
    is_light ^= bool(ink[near].sum() < 0)
    line = Line(spans[(0, -1), (0, 1)], levels[(0, -1), (0, 1)], float(rim[1] - rim[0]), is_light)
    return Written(item.writing.text, item.name, box, line, spans, clarity)


def exposed(
    sheet: Sheet, chance: Chance, view: View, wear: float, out_of_focus: float, legible: float
) -> tuple[Grey, bool, Plane]:
    """The picture, whether its ink is light, and that ink.

    A label on what nobody could read would teach guessing, so it is taken again until it is `legible`.
    """
    ink, rules = sheet.as_printed()
    ink, rules = view.plane(ink), view.plane(rules, chance.uniform(0.2, 0.8) * view.on_a_desk)
    ink = ink / max(float(abs(ink).max()), 0.3)
    for attempt in range(MOST_TRIES):
        exposure = Exposure(ink.clip(0), rules * FADING**attempt, sheet.size, chance, wear, out_of_focus)
        likeness = _likeness(ink, grey := exposure.of(sheet.medium), sheet.size)
        if abs(likeness) > legible or not ink.any():
            break
    if view.on_a_desk:
        grey = (grey * flaws.lighting(grey.shape, 0.8, chance)).astype(np.uint8)
    return grey, likeness > 0, ink


def picture(
    sheet: Sheet, chance: Chance, view: View | None = None, wear: float = 1, legible: float = LEGIBLE
) -> Page:
    view = view or View.tilted(sheet)
    # A phone often misses its focus on a whole page, and large writing survives that.
    is_whole_page = len(sheet.items) > MOST_ON_A_NOTE
    out_of_focus = OUT_OF_FOCUS * (4 if is_whole_page and sheet.size > LARGE_WRITING else 1)
    grey, is_light, ink = exposed(sheet, chance, view, wear, out_of_focus, legible)
    written = [_written(item, sheet, view, ink, grey, is_light) for item in sheet.items]
    along = (np.linspace(ends[:2], ends[2:], 5).T for ends in sheet.drawn)
    return Page(
        grey, written, [np.array(view.places(xs, ys, sheet)) for xs, ys in along], sheet.is_ruled_paper
    )
