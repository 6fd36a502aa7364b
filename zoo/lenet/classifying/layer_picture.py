"""The picture of `classify --layers`: a row for each layer, in which higher values are darker."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from lenet.classifying.picture import as_pixels
from lenet.inference.picture import FAINT, GAP, WIDTH, band, framed, write
from lenet.inference.runtime import Floats
from lenet.models.record import LayerRow, ModelRecord

# In pixels of the picture.
TILES_LEFT, TILE_GAP, LINE_HEIGHT = 130, 4, 17
ROOM = WIDTH - TILES_LEFT - GAP
INK_SIDE, LARGEST_MAP, SMALLEST_MAP, UNIT_SIDE, CLASS_SIDE = 112, 112, 28, 11, 40

UNITS_IN_A_ROW = 60
MOST_MAPS, MOST_UNITS, MOST_CLASSES = 128, 1200, 11  # The rest of a user's large layer is not drawn.
CODE_SHAPE, CODE_WIDTH = (12, 7), 49  # The layer before an RBF layer learns to draw its class's code.


def _tile(levels: Floats, width: int) -> Image.Image:
    """A plane of levels from 0 to 1, at this width."""
    image = Image.fromarray(((1 - levels) * 255).round().astype(np.uint8))
    return framed(image, width, width * image.height / image.width)


def _map_tiles(maps: Floats) -> list[Image.Image]:
    """At a whole zoom that fits them all in one line, unless that would make them too small."""
    side = maps.shape[2]
    fitting = min(ROOM // len(maps) - TILE_GAP - 2, LARGEST_MAP)
    zoom = max(fitting // side, math.ceil(SMALLEST_MAP / side))
    return [_tile(plane, min(side * zoom, ROOM - 2)) for plane in maps[:MOST_MAPS]]


def _unit_tiles(units: Floats) -> list[Image.Image]:
    rows = (units[None, start : start + UNITS_IN_A_ROW] for start in range(0, len(units), UNITS_IN_A_ROW))
    return [_tile(row, row.size * UNIT_SIDE) for row in rows][: MOST_UNITS // UNITS_IN_A_ROW]


def _class_tiles(scores: Floats, classes: Sequence[str]) -> list[Image.Image]:
    """The likeliest classes in their own order, each above its name."""
    tiles = []
    for column in sorted(np.argsort(-scores)[:MOST_CLASSES]):
        tile = Image.new("RGB", (CLASS_SIDE + GAP - TILE_GAP, CLASS_SIDE + 2 + LINE_HEIGHT), "white")
        tile.paste(_tile(scores[column].reshape(1, 1), CLASS_SIDE))
        write(tile, 0, CLASS_SIDE + 3, classes[column][:8], 13)
        tiles.append(tile)
    return tiles


def _tiles_of(layer: LayerRow, states: Floats, record: ModelRecord) -> list[Image.Image]:
    levels = (states - states.min()) / (np.ptp(states) or 1)
    if layer is record.layers[-1] and levels.size == len(record.classes):
        return _class_tiles(levels.ravel(), record.classes)
    if levels.size > len(levels):
        return _map_tiles(levels.reshape(len(levels), -1, levels.shape[-1]))
    feeds_rbf = "RBF" in record.layers[-1].kind and layer is record.layers[-2]
    if feeds_rbf and levels.size == math.prod(CODE_SHAPE):
        return [_tile(levels.reshape(CODE_SHAPE), CODE_WIDTH)]
    return _unit_tiles(levels.ravel())


def _row(name: str, shape: Sequence[int], tiles: list[Image.Image]) -> Image.Image:
    """The name and the shape, and beside them the tiles, in as many lines as they need."""
    width, height = tiles[0].width + TILE_GAP, tiles[0].height + TILE_GAP
    in_a_line = max((ROOM + TILE_GAP) // width, 1)
    row = band(max(math.ceil(len(tiles) / in_a_line) * height, 2 * LINE_HEIGHT) + 2 * TILE_GAP)
    write(row, GAP, 0, name[-14:])
    write(row, GAP, LINE_HEIGHT, "x".join(map(str, shape)), 13, FAINT)
    for place, tile in enumerate(tiles):
        line, column = divmod(place, in_a_line)
        row.paste(tile, (TILES_LEFT + column * width, line * height))
    return row


def draw_layers(record: ModelRecord, ink: Floats, states: dict[LayerRow, Floats]) -> Image.Image:
    title = band(LINE_HEIGHT + 2 * TILE_GAP)
    write(title, GAP, 0, f"{record.name}, layer by layer. Higher values are darker.")
    seen = Image.fromarray(as_pixels(ink if record.takes_pictures else 1 - ink))
    rows = [title, _row("ink", ink.shape, [framed(seen, INK_SIDE * seen.width / seen.height, INK_SIDE)])]
    rows += [_row(layer.name, layer.shape, _tiles_of(layer, states[layer], record)) for layer in states]
    return Image.fromarray(np.concatenate([np.asarray(row) for row in rows]))
