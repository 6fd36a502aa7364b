"""Finds where a page's tables lie. Each starts from a frame of rules or a cluster of numbers, and grows."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from PIL import Image

from lenet.documents.geometry import gap_between
from lenet.documents.ink import runs_of
from lenet.documents.tables.borders import SAME_RULE, UNBROKEN
from lenet.documents.tables.locating.clusters import clusters_of
from lenet.documents.tables.locating.frames import frames_of
from lenet.documents.tables.locating.growing import MARGIN, grown
from lenet.documents.tables.region import Region
from lenet.documents.writing.pieces import Piece, hull_of, text_lines, usual_height
from lenet.documents.writing.rules import Rules
from lenet.documents.writing.script import Script
from lenet.documents.writing.survey import Survey

# In heights of the writing. No title fits in so small a gap, so two frames that close are one table.
SECTION_SLACK = 1.5
# As a share of a cell's height. Light writing on a dark cell takes up the rest at most.
DARK_CELL_SHARE = 0.7
# Against the paper's brightness. A cell that is darker is filled, and no tint or shadow.
DARK_CELL_BRIGHTNESS = 0.5


def _is_bridged(page: Image.Image, upper: Region, lower: Region, height: float) -> bool:
    """Whether a dark cell fills the gap between the two. Its walls do not show, so it cuts a frame in two."""
    paper = np.median(np.asarray(page.crop(upper.box)))
    gap = np.asarray(page.crop((upper.left, upper.bottom, upper.right, lower.top)))
    brightness = np.quantile(gap, DARK_CELL_SHARE, axis=0)  # of each column of pixels
    is_dark = brightness < DARK_CELL_BRIGHTNESS * paper
    return any(end - start > height for start, end in runs_of(is_dark))


def _is_next_section(upper: Region, lower: Region, height: float, page: Image.Image) -> bool:
    """Whether the lower region is as wide as the upper one, and starts right under it."""
    slack = SECTION_SLACK * height
    if abs(lower.left - upper.left) >= slack or abs(lower.right - upper.right) >= slack:
        return False
    return lower.top - upper.bottom < slack or _is_bridged(page, upper, lower, height)


def _with_sections_joined(regions: list[Region], height: float, page: Image.Image) -> list[Region]:
    """Joins the regions that overlap, and those that are sections of one table."""
    joined: list[Region] = []
    for region in sorted(regions, key=lambda region: region.top):
        for index, upper in enumerate(joined):
            if region.overlaps_much(upper) or _is_next_section(upper, region, height, page):
                joined[index] = upper.including(region.box)
                break
        else:
            joined.append(region)
    return joined


# In heights of the writing: how far from its numbers a table's outer rules lie. Its header needs room.
RULE_REACH = 8


def _as_wide_as_its_rules(region: Region, level: Rules, height: float) -> Region:
    """Widens the region to the usual ends of the rules that span it, if there are two or more."""
    top, bottom = region.top - RULE_REACH * height, region.bottom + RULE_REACH * height
    near = level[(level.places > top) & (level.places < bottom)]
    lines = near.grouped_into_lines(*region.xs, SAME_RULE * height)
    ends = [(line.starts.min(), line.ends.max()) for line in lines if line.drawn(*region.xs) > UNBROKEN]
    if len(ends) <= 1:
        return region
    left, right = np.median(ends, 0)
    return region.including((left, region.top, right, region.bottom))


def _with_row_names(frame: Region, pieces: list[Piece], level: Rules, height: float) -> Region:
    """Widens a frame to the left, if its level rules run on there and most of its rows have a name."""
    left = _as_wide_as_its_rules(frame, level, height).left
    strip_on_the_left = replace(frame, left=left, right=frame.left)
    names = strip_on_the_left.pieces_among(pieces)
    rows = text_lines(frame.pieces_among(pieces))
    return replace(frame, left=left) if len(text_lines(names)) > len(rows) / 2 else frame


# In heights of the writing. A closing minus may stand at the far right of its number's cell.
FARTHEST_CLOSING_SIGN = 10


def _with_its_signs(cluster: list[Piece], pieces: list[Piece], script: Script) -> list[Piece]:
    """Adds each sign that is the next piece before or after one of the numbers, so no minus is left out."""
    numbers = set(cluster)
    _, top, _, bottom = hull_of(cluster)
    signs = []
    for line in text_lines([piece for piece in pieces if top < piece.y < bottom]):
        for first, second in pairwise(line):
            if second in numbers and script.is_a_sign(first):
                signs.append(first)
            is_near_a_number = first in numbers and gap_between(first, second) < FARTHEST_CLOSING_SIGN
            if is_near_a_number and script.is_dash(second):
                signs.append(second)
    return cluster + signs


def _region_around(cluster: list[Piece], level: Rules) -> Region:
    """The region of a cluster of numbers, with a margin, and as wide as the rules that span it."""
    hull, height = hull_of(cluster), usual_height(cluster)
    left, top, right, bottom = hull
    region = Region(left, top, right, bottom, is_framed=False).including(hull, MARGIN * height)
    return _as_wide_as_its_rules(region, level, height)


def _pieces_free_for(
    seed: Region, pieces: list[Piece], tables: list[Region], seeds: list[Region]
) -> list[Piece]:
    """The pieces that a seed, the start of a table, may grow over: its own, and those that no other holds."""
    # One shaded row can make a frame of its own, so a seed of a single line keeps nothing for itself.
    taken = tables + [other for other in seeds if len(text_lines(other.pieces_among(pieces))) > 1]
    return [piece for piece in pieces if seed.holds(piece) or not any(other.holds(piece) for other in taken)]


def _gap_across(one: Region, other: Region) -> float:
    return max(one.left - other.right, other.left - one.right)


def _with_frames_reached(table: Region, frame: Region, others: list[Region], height: float) -> Region:
    """Adds each frame of the same rows that a table has reached by growing from its own `frame`.

    Columns of numbers then fill the gap between the two, so they are one table whose rules have faded there.
    """
    slack = SECTION_SLACK * height
    for other in others:
        has_the_same_rows = abs(other.top - frame.top) < slack and abs(other.bottom - frame.bottom) < slack
        is_reached = _gap_across(table, other) < slack <= _gap_across(frame, other)
        if has_the_same_rows and is_reached:
            table = table.including(other.box)
    return table


def _framed_tables(survey: Survey, pieces: list[Piece], script: Script) -> list[Region]:
    """The region of each table that crossing rules show, grown by the rows and columns around it."""
    height = usual_height(pieces)
    frames = _with_sections_joined(frames_of(survey.level, survey.upright, height), height, script.page)
    frames.sort(key=lambda frame: frame.area, reverse=True)
    tables: list[Region] = []
    for index, frame in enumerate(frames):
        if not any(map(frame.overlaps_much, tables)):
            smaller = frames[index + 1 :]
            free = _pieces_free_for(frame, pieces, tables, smaller)
            seed = _with_row_names(frame, free, survey.level, height)
            table = grown(seed, free, script.is_number)
            tables.append(_with_frames_reached(table, frame, smaller, height))
    return _with_sections_joined(tables, height, script.page)


def _with_duplicates_merged(regions: list[Region]) -> list[Region]:
    """Merges the regions that have grown so far into each other that they must be one table."""
    apart: list[Region] = []
    for region in regions:
        while other := next(filter(region.overlaps_much, apart), None):
            apart.remove(other)
            region = replace(region.including(other.box), is_framed=region.is_framed and other.is_framed)
        apart.append(region)
    return apart


def regions_on(survey: Survey, script: Script) -> list[Region]:
    """The region of each likely table. Frames come first, and then clusters among the numbers left over."""
    pieces = [piece for piece in survey.pieces if piece.is_sure]
    is_number = script.is_number
    tables = _framed_tables(survey, pieces, script)

    rest = [piece for piece in pieces if not any(table.holds(piece) for table in tables)]
    numbers = [piece for piece in rest if is_number(piece)]
    words = [piece for piece in rest if not is_number(piece) and not script.is_dash(piece)]
    clusters = [_with_its_signs(cluster, rest, script) for cluster in clusters_of(numbers, words)]
    seeds = [_region_around(cluster, survey.level) for cluster in clusters]
    for index, seed in enumerate(seeds):
        touched = next((table for table in tables if table.overlaps_much(seed)), None)
        if touched is None:
            rivals = [other for other in seeds[index + 1 :] if not other.overlaps_much(seed)]
            tables.append(grown(seed, _pieces_free_for(seed, pieces, tables, rivals), is_number))
        elif not touched.is_framed or seed.area > touched.area:
            # A frame that is smaller than the cluster around it is only a ruled part of that table.
            tables[tables.index(touched)] = replace(touched.including(seed.box), is_framed=False)
    return _with_duplicates_merged(tables)
