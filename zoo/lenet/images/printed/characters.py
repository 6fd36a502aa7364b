"""Asks PDFium for each character of a page, whether or not it can be seen."""

import ctypes
import unicodedata
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from lenet.images.printed.frames import turned
from lenet.images.printed.records import DIGIT_HEIGHT, Places

UNKNOWN = "\N{REPLACEMENT CHARACTER}"
STRAIGHT_DEGREES = 1  # Off a quarter turn by more, a word's box no longer fits its ink.
TALLEST_GLYPH = 1.5  # in ems; a Type 3 font whose glyphs are taller has another unit than its size
NARROWEST_IF_FIXED = 0.8  # against the usual character. In other fonts a point or an i has about half.
_SUBPIXELS = 1000  # PDFium gives whole pixels, so places are asked for at this many times the size.
# PDFium marks a hyphen at the end of a line with one of the first two.
_DASHES = "\x02\ufffe\N{SOFT HYPHEN}\N{MINUS SIGN}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}"


class _Run(NamedTuple):
    """What the characters of one text object share, in the page's own space."""

    font: int
    size: float
    along_x: float  # the way in which the text runs
    along_y: float
    up_x: float  # the way in which its letters stand
    up_y: float
    origin_x: float  # a point on its baseline
    origin_y: float


@dataclass(frozen=True)
class Characters:
    """All but the spaces, in the order in which they are drawn.

    `upright`, `starts`, `ends` and `baselines` are in the frame in which each one runs to the right.
    """

    text: str
    boxes: Places  # around each one's ink, in the picture
    upright: Places  # the same boxes
    starts: Places  # of the room that it takes in its line
    ends: Places
    baselines: Places
    sizes: Places  # its em, in pixels
    turns: NDArray[np.intp]  # the degrees, anticlockwise, that bring it upright
    is_straight: NDArray[np.bool_]  # neither slanting nor mirrored
    is_fixed_width: NDArray[np.bool_]  # whether all its font's characters on the page take the same room
    follows_space: NDArray[np.bool_]  # that the PDF really holds
    fonts: NDArray[np.intp]
    runs: NDArray[np.intp]  # its text object


@cache
def _character(code: int) -> str:
    if chr(code) in _DASHES:
        return "-"
    if chr(code).isspace():
        return " "
    if unicodedata.category(chr(code)).startswith("C"):  # a control code, or a font's private one
        return UNKNOWN
    is_full_width = unicodedata.east_asian_width(chr(code)) == "F"
    return unicodedata.normalize("NFKC", chr(code))[0] if is_full_width else chr(code)


def _address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def _run_at(text_page: Any, index: int, text_object: Any) -> _Run:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    font = _address(raw.FPDFTextObj_GetFont(text_object))
    size = raw.FPDFText_GetFontSize(text_page, index)
    return _Run(font, size, matrix.a, matrix.b, matrix.c, matrix.d, x.value, y.value)


def _listed(
    text_page: Any, text_objects: list[Any]
) -> tuple[str, list[tuple[float, ...]], list[_Run | None]]:
    """The characters; for each its two boxes, whether it follows a space and its run; and the runs.

    `text_objects` are the page's, in the order in which they are drawn.
    """
    places = {_address(text_object): place for place, text_object in enumerate(text_objects)}
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    room = raw.FS_RECTF()
    text: list[str] = []
    rows: list[tuple[float, ...]] = []
    runs: dict[int, _Run | None] = {}
    numbers: dict[int, int] = {}
    follows_space = follows_gap = False
    last_place = 0
    for index in range(raw.FPDFText_CountChars(text_page)):
        character = _character(min(raw.FPDFText_GetUnicode(text_page, index), 0x10FFFF))
        if character == " ":
            follows_gap = True
            follows_space |= not raw.FPDFText_IsGenerated(text_page, index)
            continue
        text_object = raw.FPDFText_GetTextObject(text_page, index)
        address = _address(text_object)
        if address not in runs:
            numbers[address] = len(runs)
            mode = raw.FPDFTextObj_GetTextRenderMode(text_object)
            is_painted = address and mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE
            runs[address] = _run_at(text_page, index, text_object) if is_painted else None
            # A browser may give each glyph an object of its own. PDFium skips one that is only a space.
            place = places.get(address, last_place)
            follows_space |= follows_gap and place > last_place + 1
            last_place = place
        if runs[address]:
            raw.FPDFText_GetCharBox(text_page, index, left, right, bottom, top)
            raw.FPDFText_GetLooseCharBox(text_page, index, room)
            ink = left.value, top.value, right.value, bottom.value
            text.append(character)
            rows.append((*ink, room.left, room.top, room.right, room.bottom, follows_space, numbers[address]))
        follows_space = follows_gap = False
    return "".join(text), rows, list(runs.values())


def _to_picture(page: pdfium.PdfPage, size: tuple[int, int]) -> tuple[Places, Places]:
    """The matrix and the offset that take a row of x and y from the page's space to the picture's pixels."""
    converter = pdfium.PdfPosConv(page, (0, 0, size[0] * _SUBPIXELS, size[1] * _SUBPIXELS, 0))
    corners = np.array([(0, 0), (size[0], 0), (0, size[1])], float)
    on_page = np.array([converter.to_page(*(corner * _SUBPIXELS).astype(int).tolist()) for corner in corners])
    matrix = np.linalg.pinv(on_page[1:] - on_page[0]) @ corners[1:]
    return matrix, -on_page[0] @ matrix


def _boxes_through(corners: Places, matrix: Places, offset: Places) -> Places:
    first, second = corners[:, :2] @ matrix + offset, corners[:, 2:] @ matrix + offset
    return np.hstack([np.minimum(first, second), np.maximum(first, second)])


def _each_turned(boxes: Places, turns: NDArray[np.intp]) -> Places:
    upright = boxes.copy()
    for turn in (90, 180, 270):
        upright[turns == turn] = turned(boxes[turns == turn], turn)
    return upright


def _true_sizes(sizes: Places, heights: Places, fonts: NDArray[np.intp]) -> Places:
    """Enlarge the sizes of each font whose glyphs mostly outgrow them."""
    sizes = sizes.clip(1e-6)
    for font in np.unique(fonts[heights > TALLEST_GLYPH * sizes]):
        own = fonts == font
        tall = np.quantile(heights[own] / sizes[own], 0.75)
        if tall > TALLEST_GLYPH:
            sizes[own] *= tall / DIGIT_HEIGHT
    return sizes


def _are_fixed_width(widths: Places, fonts: NDArray[np.intp]) -> NDArray[np.bool_]:
    """For each character, whether no other of its font is much narrower than the usual one."""
    are_fixed = np.zeros(len(fonts), bool)
    for font in np.unique(fonts):
        own = fonts == font
        are_fixed[own] = widths[own].min() > NARROWEST_IF_FIXED * np.median(widths[own])
    return are_fixed


def characters_of(page: pdfium.PdfPage, text_objects: list[Any], size: tuple[int, int]) -> Characters | None:
    """Those that are painted, placed in a picture of that size. None if there are none, as on a scan."""
    with closing(page.get_textpage()) as text_page:
        text, rows, runs = _listed(text_page.raw, text_objects)
    if not text:
        return None
    matrix, offset = _to_picture(page, size)
    listed = np.nan_to_num(np.array(rows), posinf=0, neginf=0)
    ink, room, follows_space, run_numbers = listed[:, :4], listed[:, 4:8], listed[:, 8], listed[:, 9]
    unpainted = (0,) * len(_Run._fields)
    of_runs = np.nan_to_num(np.array([run or unpainted for run in runs], float))
    own = dict(zip(_Run._fields, of_runs[run_numbers.astype(int)].T, strict=True))  # for each character

    def vectors(name: str) -> Places:
        return np.column_stack([own[f"{name}_x"], own[f"{name}_y"]])

    fonts = own["font"].astype(np.intp)
    along, up = (vectors(name) * own["size"][:, None] @ matrix for name in ("along", "up"))
    origins = vectors("origin") @ matrix + offset

    degrees = np.degrees(np.arctan2(along[:, 1], along[:, 0]))
    quarters = np.round(degrees / 90)
    turns = quarters.astype(np.intp) % 4 * 90
    # The height of an em across its baseline. It is negative for mirrored text.
    sizes = (along[:, 1] * up[:, 0] - along[:, 0] * up[:, 1]) / np.hypot(*along.T).clip(1e-9)
    boxes = _boxes_through(ink, matrix, offset)
    upright = _each_turned(boxes, turns)
    baselines = _each_turned(np.tile(origins, 2), turns)[:, 1]
    starts, tops, ends, bottoms = _each_turned(_boxes_through(room, matrix, offset), turns).T
    # An italic that is made by shearing upright type leans into its neighbours' room.
    slants = ((along * up).sum(1) / abs(sizes * np.hypot(*along.T)).clip(1e-9)).clip(0)
    starts += slants * (bottoms - baselines)
    ends -= slants * (baselines - tops)
    true_sizes = _true_sizes(abs(sizes), upright[:, 3] - upright[:, 1], fonts)
    return Characters(
        text=text,
        boxes=boxes,
        upright=upright,
        starts=starts,
        ends=ends,
        baselines=baselines,
        sizes=true_sizes,
        turns=turns,
        is_straight=(abs(degrees - 90 * quarters) < STRAIGHT_DEGREES) & (sizes > 0),
        is_fixed_width=_are_fixed_width((ends - starts) / true_sizes, fonts),
        follows_space=follows_space > 0,
        fonts=fonts,
        runs=run_numbers.astype(np.intp),
    )
