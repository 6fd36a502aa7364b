"""Lets the reader check a PDF's fonts. A font may draw one digit and call it another, or a letter."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from string import digits as DIGITS

import numpy as np
from PIL import Image

from lenet.images.printed.records import PageText, Shape
from lenet.reading.line import Line, Numbers
from lenet.reading.line_reader import LineReader

# The glyphs are set in a row as a number would be. In pixels: its digits' height, the paper above and below
# them, and that between two glyphs.
ROW_DIGIT_HEIGHT, ROW_ROOM, ROW_SPACING = 24, 16, 4
GLYPHS_IN_A_ROW = 12  # as in a long number
LARGEST_GLYPH = 4 * ROW_DIGIT_HEIGHT  # in pixels; it bounds the memory that an odd font takes
# The reader's chance for a digit: below the first it does not bear the font out, and above the second it
# contradicts the font. Between them, the font's word stands.
UNLIKELY, SURE = 0.05, 0.9
LOOKALIKES = "OoDQIl|!/\\()[]1STZJLBGbdg$?"  # A reader may take these for digits, with no font at fault.
FEWEST_HIDDEN_DIGITS = 2  # that a font calls letters; one may be a misreading


def _row_of(shapes: list[Shape]) -> tuple[Image.Image, list[tuple[int, int]]]:
    """The glyphs side by side at one size, black on white, and the left and right of each."""
    glyphs = []
    for shape in shapes:
        scale = ROW_DIGIT_HEIGHT / shape.digit_height
        height, width = (min(max(round(side * scale), 1), LARGEST_GLYPH) for side in shape.ink.shape)
        on_white = Image.fromarray((255 * (1 - shape.ink)).astype(np.uint8))
        glyphs.append((on_white.resize((width, height)), round(shape.depth * scale)))
    row_width = sum(glyph.width + ROW_SPACING for glyph, _ in glyphs) + 2 * ROW_ROOM
    row = Image.new("L", (row_width, ROW_DIGIT_HEIGHT + 2 * ROW_ROOM), 255)
    spans, left = [], ROW_ROOM
    baseline = ROW_ROOM + ROW_DIGIT_HEIGHT
    for glyph, depth_below_baseline in glyphs:
        row.paste(glyph, (left, baseline + depth_below_baseline - glyph.height))
        spans.append((left, left + glyph.width))
        left += glyph.width + ROW_SPACING
    return row, spans


def _digit_chances(shapes: list[Shape], reader: LineReader) -> Iterator[Numbers]:
    """For each shape, the reader's highest chance for each of the ten digits anywhere along it."""
    columns = [reader.recogniser.classes.index(digit) for digit in DIGITS]
    for first in range(0, len(shapes), GLYPHS_IN_A_ROW):
        row, spans = _row_of(shapes[first : first + GLYPHS_IN_A_ROW])
        line = Line.through((spans[0][0], ROW_ROOM, spans[-1][1], ROW_ROOM + ROW_DIGIT_HEIGHT))
        strip, lattice = reader.score(row, line)
        xs = strip.x_of(lattice.spans.mean(1))
        chances = np.exp(lattice.scores[:, columns])
        for left, right in spans:
            is_on_glyph = (left - ROW_SPACING / 2 <= xs) & (xs < right + ROW_SPACING / 2)
            yield chances[is_on_glyph].max(0, initial=0)


def _calls_digits_letters(letters: list[Shape], reader: LineReader) -> bool:
    """Whether the reader sees sure digits among the shapes that a font calls letters."""
    # By their widths, so that any digits among them come to stand together.
    unlike = sorted(
        (shape for shape in letters if shape.character not in LOOKALIKES),
        key=lambda shape: shape.ink.shape[1] / shape.digit_height,
    )
    sure_digits = sum(chances.max() > SURE for chances in _digit_chances(unlike, reader))
    return sure_digits >= FEWEST_HIDDEN_DIGITS


def _doubted_among(own: dict[int, Shape], reader: LineReader) -> list[int]:
    """The numbers of one font's shapes that cannot be trusted. If one is contradicted, that is all."""
    digits = {number: shape for number, shape in own.items() if shape.character in DIGITS}
    unconfirmed = []
    for number, chances in zip(digits, _digit_chances(list(digits.values()), reader), strict=True):
        claimed_digit = int(digits[number].character)
        if chances[claimed_digit] < UNLIKELY:
            if chances.max() > SURE:
                return list(own)
            unconfirmed.append(number)
    lacks_digits = len({shape.character for shape in digits.values()}) < len(DIGITS)
    letters = [shape for number, shape in own.items() if number not in digits]
    if lacks_digits and _calls_digits_letters(letters, reader):
        return list(own)
    return unconfirmed


def with_fonts_checked(text: PageText, reader: LineReader) -> PageText:
    """Leave each phrase with a doubted glyph to be read from its pixels."""
    by_font: dict[int, dict[int, Shape]] = defaultdict(dict)
    for number, shape in enumerate(text.shapes):
        by_font[shape.font][number] = shape
    doubted = {number for own in by_font.values() for number in _doubted_among(own, reader)}
    if not doubted:
        return text
    trusted = [phrase for phrase in text.phrases if doubted.isdisjoint(phrase.shapes.tolist())]
    boxes = [phrase.box for phrase in set(text.phrases).difference(trusted)]
    return replace(text, phrases=trusted).with_other_ink(boxes)
