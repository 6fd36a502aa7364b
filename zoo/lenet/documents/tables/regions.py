"""Where a page's tables lie. Each starts from a net of rules or from numbers in line, and then grows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from lenet.documents.tables.nets import nets_of
from lenet.documents.writing.pieces import Piece, boxes_of, hull_of, text_lines, usual_height
from lenet.documents.writing.rules import Rules, groups_of
from lenet.documents.writing.survey import Survey
from lenet.images.page import Numbers

# Lengths are in the heights of the usual writing.
NEXT_ROW, PAST_BLANKS = 4.5, 14  # to the number below: past anything, and past nothing
NEXT_SECTION = 5.5
PROSE = 22  # A longer piece across a table's columns is no part of it.
MOST_HEADER_LINES, HEADER_GAP = 6, 3.4
LEAST_SHARE = 0.4  # of its rows that a further column has
FEWEST_NUMBERS = 3


@dataclass(frozen=True)
class Region:
    left: float
    top: float
    right: float
    bottom: float
    is_framed: bool  # whether it started from rules

    def holds(self, piece: Piece) -> bool:
        return self.left < piece.x < self.right and self.top < piece.y < self.bottom

    def around(self, box: Numbers, room: float = 0) -> "Region":
        left, top, right, bottom = (box + room * np.array([-1, -1, 1, 1])).tolist()
        return Region(
            min(self.left, left),
            min(self.top, top),
            max(self.right, right),
            max(self.bottom, bottom),
            self.is_framed,
        )

    def overlaps(self, other: "Region") -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return min(across, down) > 0 and across * down > 0.2 * min(self.area, other.area)

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)


def _with_sections_joined(nets: list[Region], height: float) -> list[Region]:
    joined: list[Region] = []
    for net in sorted(nets, key=lambda each: each.top):
        for place, above in enumerate(joined):
            is_alike = max(abs(net.left - above.left), abs(net.right - above.right)) < 1.5 * height
            if net.overlaps(above) or (is_alike and net.top - above.bottom < 1.5 * height):
                joined[place] = above.around(np.array([net.left, net.top, net.right, net.bottom]))
                break
        else:
            joined.append(net)
    return joined


def _numbers_in_line(numbers: list[Piece], words: list[Piece]) -> Iterator[list[Piece]]:
    """Each is linked to its neighbour on the right and to the one below, unless prose stands between."""
    (lefts, tops, rights, bottoms), others = boxes_of(numbers).T, boxes_of(words)
    ys, links = (tops + bottoms) / 2, []
    is_prose = others[:, 2] - others[:, 0] > PROSE * (others[:, 3] - others[:, 1])
    for place, piece in enumerate(numbers):
        below = np.flatnonzero(
            (lefts < piece.right) & (rights > piece.left) & (ys > piece.y + piece.height / 2)
        )
        if below.size:
            drop = ys[lower := below[ys[below].argmin()]] - piece.y
            between = (
                (others[:, 1] > piece.y)
                & (others[:, 3] < ys[lower])
                & (others[:, 0] < piece.right)
                & (others[:, 2] > piece.left)
            )
            if (
                drop < piece.height * (NEXT_ROW if between.any() else PAST_BLANKS)
                and not (between & is_prose).any()
            ):
                links.append((place, lower))
        after = np.flatnonzero((abs(ys - piece.y) < 0.6 * piece.height) & (lefts > piece.x))
        if after.size:
            next_one = after[lefts[after].argmin()]
            is_level = (others[:, 1] < piece.y) & (others[:, 3] > piece.y)
            if not (is_level & is_prose & (others[:, 0] > piece.x) & (others[:, 0] < lefts[next_one])).any():
                links.append((place, next_one))
    for group in groups_of(len(numbers), links):
        if len(group) >= FEWEST_NUMBERS:
            yield [numbers[each] for each in group]


def _with_their_continuations(groups: list[list[Piece]]) -> list[list[Piece]]:
    """A table goes on under a long heading, if its columns do."""

    def share_under(some: list[Piece], others: list[Piece]) -> float:
        (lefts, _, rights, _), xs = boxes_of(others).T, np.array([each.x for each in some])[:, None]
        return float(((lefts < xs) & (xs < rights)).any(1).mean())

    joined: list[list[Piece]] = []
    for group in sorted(groups, key=lambda each: hull_of(each)[1]):
        near = (
            each
            for each in joined
            if hull_of(group)[1] - hull_of(each)[3] < NEXT_SECTION * usual_height(group)
        )
        if above := next(
            (each for each in near if min(share_under(group, each), share_under(each, group)) > 0.7), None
        ):
            above += group
        else:
            joined.append(group)
    return joined


def _within_its_rules(region: Region, level: Rules, height: float) -> Region:
    """Rules across all of it, over or under it, say how wide it is."""
    lines = level[(level.places > region.top - 8 * height) & (level.places < region.bottom + 4 * height)]
    spanning = [
        (each.starts.min(), each.ends.max())
        for each in lines.in_lines(region.left, region.right, height / 2)
        if each.drawn(region.left, region.right) > 0.85
    ]
    if len(spanning) < 2:
        return region
    left, right = np.median(spanning, 0)
    return region.around(np.array([left, region.top, right, region.bottom]))


def _with_further_columns(region: Region, free: list[Piece], is_number: Callable[[Piece], bool]) -> Region:
    """Beside a frame they must be numbers, and near."""
    for way in (-1, 1):
        while inside := [each for each in free if region.holds(each)]:
            rows = [line[-(way > 0)] for line in text_lines([each for each in inside if is_number(each)])]
            edge, height = region.right if way > 0 else region.left, usual_height(inside)
            beyond = [
                each for each in free if way * (each.x - edge) > 0 and region.top < each.y < region.bottom
            ]
            level = ([each for each in beyond if abs(each.y - row.y) < 0.5 * height] for row in rows)
            nearest = [min(some, key=lambda each: way * each.x) for some in level if some]
            if region.is_framed:
                nearest = [
                    each
                    for each in nearest
                    if way * (each.x - edge) - each.length / 2 < 4 * height and is_number(each)
                ]
            nearest = [each for each in nearest if each.length < 1.5 * PROSE * height]
            if len(nearest) < max((1 - LEAST_SHARE) * len(rows), 2):
                break
            # They must stand one under another.
            middle = float(np.median([each.x for each in nearest]))
            column = [each for each in nearest if abs(each.x - middle) < each.length / 2 + 4 * height]
            if len(column) < max(LEAST_SHARE * len(rows), 2):
                break
            left, _, right, _ = hull_of(column)
            region = region.around(
                np.array([left - height / 2, region.top, right + height / 2, region.bottom])
            )
    return region


def _with_further_rows(region: Region, free: list[Piece], is_number: Callable[[Piece], bool]) -> Region:
    """Such as totals under the last rule, and headers over the first number."""
    inside = [each for each in free if region.holds(each)]
    if not (rows := text_lines(inside)):
        return region
    height, fullest = usual_height(inside), max(rows, key=len)
    pitch = float(np.median(np.diff([row[0].y for row in rows]))) if len(rows) > 1 else 2 * height
    numbers = max(sum(map(is_number, row)) for row in rows[-3:])
    for way in (-1, 1):
        edge = region.bottom if way > 0 else region.top
        beyond = [each for each in free if 0 < way * (each.y - edge) < 12 * pitch]
        beyond = [each for each in beyond if each.right > region.left and each.left < region.right]
        for count, line in enumerate(text_lines(beyond)[::way]):
            gap = way * (line[0].y - (region.bottom if way > 0 else region.top))
            crossed = [sum(each.left < other.x < each.right for other in fullest) for each in line]
            overhang = max(region.left - line[0].left, line[-1].right - region.right)
            if gap > max(1.2 * pitch, HEADER_GAP * height * (not region.is_framed)) or overhang > 3 * height:
                break
            is_of_numbers = max(crossed) < 2 and sum(map(is_number, line)) >= max(numbers / 2, 2)
            is_prose = any(each.length > PROSE * height for each in line) or (
                crossed[0] > 1 and line[0].left < fullest[0].x
            )
            is_header = way < 0 and count < MOST_HEADER_LINES and not is_prose
            is_of_words = len(line) > 1 and max(crossed) < 2
            is_a_label = max(crossed) < 2 and abs(line[0].left - fullest[0].left) < height and gap < pitch
            if not (is_of_numbers or (not region.is_framed and (is_header or is_of_words or is_a_label))):
                break
            region = region.around(hull_of(line), 0.3 * height)
    return region


def regions_on(survey: Survey, is_number: Callable[[Piece], bool]) -> list[Region]:
    sure = [each for each in survey.pieces if each.is_sure]
    height = usual_height(sure)
    nets = _with_sections_joined(
        [Region(*box, is_framed=True) for box in nets_of(survey.level, survey.upright, height)], height
    )
    regions: list[Region] = []

    def add_grown(seed: Region, later: list[Region]) -> None:
        # One shaded row can make a net of its own.
        later = [
            other for other in later if len(text_lines([each for each in sure if other.holds(each)])) > 1
        ]
        free = [
            each
            for each in sure
            if seed.holds(each) or not any(other.holds(each) for other in regions + later)
        ]
        regions.append(_with_further_rows(_with_further_columns(seed, free, is_number), free, is_number))

    nets.sort(key=lambda each: -each.area)
    for place, net in enumerate(nets):
        if not any(map(net.overlaps, regions)):
            add_grown(net, nets[place + 1 :])
    regions[:] = _with_sections_joined(regions, height)
    rest = [each for each in sure if not any(region.holds(each) for region in regions)]
    numbers, words = (
        [each for each in rest if is_number(each)],
        [each for each in rest if not is_number(each)],
    )
    seeds = []
    for group in sorted(
        _with_their_continuations(list(_numbers_in_line(numbers, words))), key=len, reverse=True
    ):
        hull, own = hull_of(group), usual_height(group)
        seeds.append(
            _within_its_rules(
                Region(hull[0], hull[1], hull[2], hull[3], is_framed=False).around(hull, 0.3 * own),
                survey.level,
                own,
            )
        )
    for place, seed in enumerate(seeds):
        if touched := [each for each in regions if each.overlaps(seed)]:
            box = np.array([seed.left, seed.top, seed.right, seed.bottom])
            if not touched[0].is_framed or seed.area > touched[0].area:
                regions[regions.index(touched[0])] = replace(touched[0].around(box), is_framed=False)
        else:
            add_grown(seed, [each for each in seeds[place + 1 :] if not each.overlaps(seed)])
    return regions
