"""Cuts photos of sudoku puzzles as a hobby solver would: the outline, warped square, in 9x9 even cells."""

import json
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from benchmarks.common import data_path

CELL = 50


def _corners(grey: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Of the largest dark outline, clockwise from the top left."""
    reach = max(grey.shape) // 40 | 1
    dark = cv2.adaptiveThreshold(
        cv2.GaussianBlur(grey, (5, 5), 0), 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, reach, 5
    )
    outlines = cv2.findContours(dark, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    points = max(outlines, key=cv2.contourArea)[:, 0]
    return np.array(points[(points @ [[-1, 1, 1, -1], [-1, -1, 1, 1]]).argmax(0)], np.float32)


def squared_puzzles() -> Iterator[tuple[Any, list[list[str]]]]:
    folder, side = data_path("real-pages/sudoku"), 9 * CELL
    square = np.array([[0, 0], [side, 0], [side, side], [0, side]], np.float32)
    for truth in map(json.loads, (folder / "truth.jsonl").read_text().splitlines()):
        grey = np.asarray(ImageOps.exif_transpose(Image.open(folder / truth["file"])).convert("L"))
        warp = cv2.getPerspectiveTransform(_corners(grey), square)
        yield cv2.warpPerspective(grey, warp, (side, side)), truth["rows"]


def sudoku_cells() -> list[tuple[NDArray[np.uint8], str]]:
    """Each cell and its digit, which is "" for an empty one."""
    return [
        (puzzle[row * CELL : (row + 1) * CELL, column * CELL : (column + 1) * CELL], digit)
        for puzzle, rows in squared_puzzles()
        for row, digits in enumerate(rows)
        for column, digit in enumerate(digits)
    ]
