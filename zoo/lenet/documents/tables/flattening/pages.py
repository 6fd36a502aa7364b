"""Undoes a page's tilt, perspective and curl, from the course of its rules or else of its writing."""

import math

import cv2
import numpy as np

from lenet.documents.ink import Blots, Pixels, darkness, sample_of, unit_of
from lenet.documents.tables.flattening.bends import Bend
from lenet.documents.tables.flattening.courses import FAINTEST_RIDGE, pairs_in_writing, pairs_on_rules
from lenet.documents.warping import warped
from lenet.errors import ImageError
from lenet.images.page import Numbers, Page

# As a share of the page: about as much as print covers, so that shadows and grain do not count as ink.
INK_SHARE = 0.08
# More points of ink would only take longer.
MOST_INK_POINTS = 8000


def _ink_points(dark: Pixels) -> Numbers:
    """[N, 2]: the x and y of an even sample of the darkest pixels, from the picture's middle."""
    least_darkness = max(np.quantile(sample_of(dark), 1 - INK_SHARE), FAINTEST_RIDGE)
    rows_and_columns = np.argwhere(dark > least_darkness) - np.array(dark.shape) / 2
    step = len(rows_and_columns) // MOST_INK_POINTS + 1
    return rows_and_columns[::step, ::-1]


# Bins of the ink's profile to a pixel. With whole pixels, places that were not moved would seem the sharpest.
BINS_PER_PIXEL = 4
# The derivative of a Gaussian that is a pixel wide, cut off at four times that on each side.
_SLOPE_FILTER = np.diff(cv2.getGaussianKernel(8 * BINS_PER_PIXEL + 1, sigma=BINS_PER_PIXEL).ravel())
# As a ratio of sharpness. Bending a flat page gains a few percent by chance, and flattening a photo far more.
LEAST_GAIN = 1.05


def _sharpness(places: Numbers) -> float:
    """How sharply ink at these places falls into lines: the summed squares of its profile's slope."""
    bins = np.round((places - places.min(initial=0)) * BINS_PER_PIXEL).astype(int)
    profile = np.bincount(bins, minlength=1)
    return float((np.convolve(profile, _SLOPE_FILTER) ** 2).sum())


def _sharpness_both_ways(points: Numbers) -> float:
    return _sharpness(points[:, 0]) + _sharpness(points[:, 1])


def _rotation(degrees: float) -> Numbers:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cosine, -sine], [sine, cosine]])


# In degrees. A quarter turn is the business of `reading.orientation`.
STEEPEST_TILT = 40


def _tilt_of(ink: Numbers) -> Numbers:
    """The rotation, by whole degrees, against which the ink falls into the sharpest rows and columns."""
    angles = sorted(range(-STEEPEST_TILT, STEEPEST_TILT + 1), key=abs)  # The smallest wins a tie.
    return max(map(_rotation, angles), key=lambda rotation: _sharpness_both_ways(ink @ rotation))


# So many pairs on rules, about one rule across the page, show a bend without help from the writing.
FEWEST_PAIRS = 30
# Against that for rules. Characters' middles scatter about their line, so they may bend a page far less.
WRITING_STIFFNESS = 30
# In units of the page: about the size of a character in ordinary print.
CHARACTER_SIZE = 2


def _fitted_bend(dark: Pixels, unit: float, middle: Numbers, half: float, is_transposed: bool) -> Bend:
    """The bend of the level lines or, transposed, of the upright ones. Writing helps where rules are few.

    A bend measures places from the point `middle`, in lengths of `half` pixels.
    """
    pairs = pairs_on_rules(np.ascontiguousarray(dark.T) if is_transposed else dark, unit)
    stiffness = 1
    if len(pairs) < FEWEST_PAIRS:
        in_writing = pairs_in_writing(Blots.of(dark, CHARACTER_SIZE * unit), is_transposed)
        pairs = np.concatenate([pairs, in_writing])
        stiffness = WRITING_STIFFNESS
    origin = middle[::-1] if is_transposed else middle
    return Bend.fitted((pairs - origin) / half, 1 / half, stiffness)


# What a tilt in whole degrees may leave over: the slopes of up to a degree, in tenths of one.
SLOPES = sorted(np.tan(np.radians(np.linspace(-1, 1, 21))).tolist(), key=abs)


def _best_bend(fitted: Bend, ink: Numbers, half: float) -> Bend:
    """The fitted bend, unless a plain slope lines up more of the ink. `half` is a bend's unit, in pixels.

    A fit finds some bend on any page, since uneven rows and ragged columns look like curved lines to it.
    """
    along, across = ink.T
    slope = max(SLOPES, key=lambda slope: _sharpness(across - slope * along))
    unbent = across - half * fitted.at(ink / half)
    is_sloping = _sharpness(across - slope * along) > LEAST_GAIN * _sharpness(unbent)
    return Bend.sloping(slope) if is_sloping else fitted


# The course of lines shows well enough in a copy of this many pixels.
SMALL_COPY_PIXELS = 500_000
# OpenCV's limit on a side, and a bound on memory. Only a long strip that lies at a slant passes these.
LONGEST_FLAT_SIDE, MOST_FLAT_PIXELS = 32_700, 64_000_000
# In units of the page. A wider dark patch is a tint or a shadow.
WIDEST_STROKE = 2.5
# The bends are known at the bent places, so it takes a few rounds to close in on those.
UNBENDING_ROUNDS = 4


def _small_copy(grey: Pixels, scale: float) -> Pixels:
    size = [max(round(side * scale), 1) for side in grey.shape[::-1]]
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA)


def _untilted(picture: Pixels, turn: Numbers, extent: Numbers) -> Pixels:
    """The picture with the rotation `turn` undone about its middle, on a canvas of the size `extent`."""
    middle = np.array(picture.shape[::-1]) / 2
    to_tilted = np.column_stack([turn, middle - turn @ extent / 2])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return cv2.warpAffine(picture, to_tilted, extent.round().astype(int).tolist(), flags=flags)


def flattened(page: Page) -> tuple[Page, Pixels]:
    """The page with its lines straight and level, and the mask of the pixels that the picture shows of it."""
    grey = np.asarray(page.grey)
    scale = min(math.sqrt(SMALL_COPY_PIXELS / grey.size), 1)
    small = _small_copy(grey, scale)
    unit = unit_of(small)
    dark = darkness(small, widest_stroke=WIDEST_STROKE * unit)

    # First the tilt is undone.
    ink = _ink_points(dark)
    turn = _tilt_of(ink)
    extent = abs(turn) @ small.shape[::-1]  # the width and height of the small copy, once it is turned
    flat_size = np.ceil(extent / scale).astype(int).clip(1)
    if flat_size.prod() > MOST_FLAT_PIXELS or flat_size.max() > LONGEST_FLAT_SIDE:
        raise ImageError("the picture is too long for its slant; crop it, or straighten it")
    dark = _untilted(dark, turn, extent)

    # Then one bend is fitted to the level lines, and one to the upright ones.
    middle, half = extent / 2, max(small.shape) / 2
    turned_ink = ink @ turn
    fitted = _fitted_bend(dark, unit, middle, half, is_transposed=False)
    level = _best_bend(fitted, turned_ink, half)
    fitted = _fitted_bend(dark, unit, middle, half, is_transposed=True)
    upright = _best_bend(fitted, turned_ink[:, ::-1], half)

    def displacements(places: Numbers) -> Numbers:
        """How far the two bends move each of these places, across and down."""
        return np.stack([upright.at(places[..., ::-1]), level.at(places)], -1)

    flat_ink = turned_ink - half * displacements(turned_ink / half)
    if _sharpness_both_ways(flat_ink) <= LEAST_GAIN * _sharpness_both_ways(ink):
        return page, np.ones(grey.shape, bool)  # It is flat already, and resampling would blur small print.

    def back(xs: Numbers, ys: Numbers) -> tuple[Numbers, Numbers]:
        """Where points of the flat page lie in the picture."""
        flat = (np.stack([xs, ys], -1) * scale - middle) / half
        bent = flat
        for _ in range(UNBENDING_ROUNDS):
            bent = flat + displacements(bent)
        points = (bent * half @ turn.T) / scale + np.array(page.grey.size) / 2
        return points[..., 0], points[..., 1]

    return warped(page, back, tuple(flat_size))
