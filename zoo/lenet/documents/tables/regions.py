"""Finds where a page's tables lie. Each starts from a frame of rules or a cluster of numbers, and grows."""

from dataclasses import replace

import numpy as np

from lenet.documents.tables.clusters import clusters_of
from lenet.documents.tables.frames import frames_of
from lenet.documents.tables.growing import MARGIN, IsNumber, grown
from lenet.documents.tables.region import Region as Region
from lenet.documents.writing.pieces import Piece, hull_of, text_lines, usual_height
from lenet.documents.writing.rules import Rules
from lenet.documents.writing.survey import Survey

# In heights of the writing. No title fits in so small a gap, so two frames that close are one table.
SECTION_SLACK = 1.5


def _is_next_section(upper: Region, lower: Region, height: float) -> bool:
    """Whether the lower region starts right under the upper one, and is as wide."""
    distances = abs(lower.left - upper.left), abs(lower.right - upper.right), lower.top - upper.bottom
    return max(distances) < SECTION_SLACK * height


def _with_sections_joined(regions: list[Region], height: float) -> list[Region]:
    """Joins the regions that overlap, and those that are sections of one table."""
    joined: list[Region] = []
    for region in sorted(regions, key=lambda region: region.top):
        for index, upper in enumerate(joined):
            if region.overlaps(upper) or _is_next_section(upper, region, height):
                joined[index] = upper.including(region.box)
                break
        else:
            joined.append(region)
    return joined


# In heights of the writing: how far over and under its numbers a table's rules lie. Its header needs room.
RULES_ABOVE, RULES_BELOW = 8, 4
# As a share of the numbers' width. The rules of a table cover them all, with gaps between columns at most.
SPANNING_RULE = 0.85


def _as_wide_as_its_rules(region: Region, level: Rules, height: float) -> Region:
    """Widens the region to the usual ends of the rules that span it, if there are two or more."""
    top, bottom = region.top - RULES_ABOVE * height, region.bottom + RULES_BELOW * height
    near = level[(level.places > top) & (level.places < bottom)]
    lines = near.in_lines(*region.xs, height / 2)
    ends = [(line.starts.min(), line.ends.max()) for line in lines if line.drawn(*region.xs) > SPANNING_RULE]
    if len(ends) <= 1:
        return region
    left, right = np.median(ends, 0)
    return region.including((left, region.top, right, region.bottom))


def _region_around(cluster: list[Piece], level: Rules) -> Region:
    hull, height = hull_of(cluster), usual_height(cluster)
    left, top, right, bottom = hull
    region = Region(left, top, right, bottom, is_framed=False).including(hull, MARGIN * height)
    return _as_wide_as_its_rules(region, level, height)


def _pieces_free_for(
    seed: Region, pieces: list[Piece], tables: list[Region], seeds: list[Region]
) -> list[Piece]:
    """The pieces that a seed may grow over: its own, and those that no other table or seed holds."""
    # One shaded row can make a frame of its own, so a seed of a single line keeps nothing for itself.
    taken = tables + [other for other in seeds if len(text_lines(list(filter(other.holds, pieces)))) > 1]
    return [piece for piece in pieces if seed.holds(piece) or not any(other.holds(piece) for other in taken)]


def _framed_tables(survey: Survey, pieces: list[Piece], is_number: IsNumber) -> list[Region]:
    height = usual_height(pieces)
    frames = _with_sections_joined(frames_of(survey.level, survey.upright, height), height)
    frames.sort(key=lambda frame: frame.area, reverse=True)
    tables: list[Region] = []
    for index, frame in enumerate(frames):
        if not any(map(frame.overlaps, tables)):
            free = _pieces_free_for(frame, pieces, tables, frames[index + 1 :])
            tables.append(grown(frame, free, is_number))
    return _with_sections_joined(tables, height)


def regions_on(survey: Survey, is_number: IsNumber) -> list[Region]:
    """The region of each likely table. Frames come first, and then clusters among the numbers left over."""
    pieces = [piece for piece in survey.pieces if piece.is_sure]
    tables = _framed_tables(survey, pieces, is_number)

    rest = [piece for piece in pieces if not any(table.holds(piece) for table in tables)]
    numbers = [piece for piece in rest if is_number(piece)]
    words = [piece for piece in rest if not is_number(piece)]
    seeds = [_region_around(cluster, survey.level) for cluster in clusters_of(numbers, words)]
    for index, seed in enumerate(seeds):
        touched = next((table for table in tables if table.overlaps(seed)), None)
        if touched is None:
            rivals = [other for other in seeds[index + 1 :] if not other.overlaps(seed)]
            tables.append(grown(seed, _pieces_free_for(seed, pieces, tables, rivals), is_number))
        elif not touched.is_framed or seed.area > touched.area:
            # A frame that is smaller than the cluster around it is only a ruled part of that table.
            tables[tables.index(touched)] = replace(touched.including(seed.box), is_framed=False)
    return tables
