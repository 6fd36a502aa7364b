"""Boxes as they lie once a picture is turned so that their text runs to the right."""

from lenet.images.printed.records import Edges, Places


def turned(boxes: Places, degrees: int) -> Places:
    """Turn boxes anticlockwise about the picture's corner, by a multiple of 90 degrees."""
    for _ in range(degrees // 90 % 4):
        boxes = boxes[..., [1, 2, 3, 0]] * (1, -1, 1, -1)
    return boxes


def window_of(box: Edges, room: float = 0) -> tuple[slice, slice]:
    """The rows and columns that a box touches, with `room` pixels all round."""
    left, top, right, bottom = box
    rows = slice(max(int(top - room), 0), max(int(bottom + room) + 1, 0))
    columns = slice(max(int(left - room), 0), max(int(right + room) + 1, 0))
    return rows, columns
