"""Reads a page's pieces: from their own text, or from their pixels with the rules still in the picture."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from PIL import Image

from lenet.documents.writing.framing import Framer
from lenet.documents.writing.pieces import Piece, text_lines
from lenet.documents.writing.reconciling import reconciled
from lenet.documents.writing.rules import Rules
from lenet.images.printed.records import UNSPACED_GAP, Phrase
from lenet.reading.decoding.transducer import Transducer
from lenet.reading.found import AnyLine
from lenet.reading.line_reader import LineReader, Scored
from lenet.reading.printed.numbers import read_phrase
from lenet.reading.printed.spelling import spelling_of
from lenet.reading.spelling import OPENING_MARKS, is_number, spelled
from lenet.reading.symbols import BREAK, SPACE

# Lengths are in a piece's heights.
LONGEST_NUMBER = 16  # A longer piece is prose, and is read only if a cell holds it.
LONGEST_SIGN = 2  # A longer piece is more than two marks, or an em dash, and is not read to see if it is one.
PARTING_GAP = 0.2  # between the parts of a piece, so that neither takes in the wall between them

IsNumber = Callable[[Piece], bool]  # `Script.is_number`, for the steps that need no more of a script


class _Character(NamedTuple):
    name: str
    x: float  # on the page


class Gap(NamedTuple):
    """The place between two neighbouring characters of a piece."""

    x: float
    is_a_break: bool  # whether two numbers part there


def _together(pieces: Sequence[Piece], between: str) -> Phrase | None:
    """The text of pieces that follow one another. None unless all are text."""
    phrases = [piece.phrase for piece in pieces]
    known = [phrase for phrase in phrases if phrase]
    if not known or len(known) < len(phrases):
        return None
    return reduce(lambda first, second: first.followed_by(second, between), known)


class Script:
    """Reads the pieces of one page. It keeps each line's scores, which serve the grid and the answer."""

    def __init__(
        self,
        page: Image.Image,
        pieces: Sequence[Piece],
        walls: Rules,
        reader: LineReader,
        is_over_print: bool = False,
    ) -> None:
        """`is_over_print` says that a form's own print, which is no piece, may stand among the pieces."""
        self._is_over_print = is_over_print
        self.page, self._reader = page, reader
        self._framer = Framer(page.size, pieces, walls)
        self._scores: dict[tuple[Piece, ...], Scored] = {}
        self._spellings: dict[Piece, str] = {}
        self._are_numbers: dict[Piece, bool] = {}

    def _scored(self, *pieces: Piece) -> Scored:
        if pieces not in self._scores:
            self._scores[pieces] = self._reader.score(self.page, self._framer.line_through(pieces))
        return self._scores[pieces]

    def _characters(self, piece: Piece) -> list[_Character]:
        """A piece's characters with their places: a PDF's own, or else the reader's likeliest."""
        if phrase := piece.phrase:
            return list(map(_Character, spelling_of(phrase), phrase.xs.tolist()))
        strip, lattice = self._scored(piece)
        return [
            _Character(name, strip.x_of(lattice.spans[stretch].mean()))
            for stretch, name in lattice.spelling(self._reader.recogniser.classes)
        ]

    def spelling(self, piece: Piece) -> str:
        """Its characters, with SPACE and BREAK between them. From pixels, a letter is an x."""
        if piece not in self._spellings:
            phrase = piece.phrase
            spelling = spelling_of(phrase) if phrase else spelled(name for name, _ in self._characters(piece))
            self._spellings[piece] = spelling.strip(SPACE + BREAK)
        return self._spellings[piece]

    def is_prose(self, piece: Piece) -> bool:
        """Whether it is too long to be worth reading from its pixels."""
        return not piece.is_text and piece.length > LONGEST_NUMBER * piece.height

    def is_number(self, piece: Piece) -> bool:
        """Whether it is mostly digits, whatever the grammar."""
        if piece not in self._are_numbers:
            is_worth_reading = piece.is_sure and not self.is_prose(piece)
            self._are_numbers[piece] = is_worth_reading and is_number(self.spelling(piece))
        return self._are_numbers[piece]

    def is_a_sign(self, piece: Piece) -> bool:
        """Whether it is only the marks that open a number, such as `$`, `<`, `-£` or `($`."""
        if not piece.is_text and piece.length >= LONGEST_SIGN * piece.height:
            return False
        return bool(OPENING_MARKS.fullmatch(self.spelling(piece)))

    def is_dash(self, piece: Piece) -> bool:
        """Whether it is a lone dash, which is either a minus or the mark of an empty cell."""
        return self.is_a_sign(piece) and self.spelling(piece) == "-"

    def gaps_in(self, piece: Piece) -> list[Gap]:
        """The gap between each two of its characters, from the left."""
        characters = [char for char in self._characters(piece) if piece.left < char.x < piece.right]
        written = [index for index, char in enumerate(characters) if char.name not in (SPACE, BREAK)]
        gaps = []
        for first, second in pairwise(written):
            x = (characters[first].x + characters[second].x) / 2
            is_a_break = any(char.name == BREAK for char in characters[first:second])
            gaps.append(Gap(x, is_a_break))
        return gaps

    def parted(self, piece: Piece, places: Sequence[float]) -> list[Piece]:
        """Cuts a piece at these xs. From then on, the reading of each part stops short of the others."""
        inset = PARTING_GAP / 2 * piece.height
        parts = []
        for left, right in pairwise([piece.left - inset, *places, piece.right + inset]):
            y = piece.y + piece.slope * ((left + right) / 2 - piece.x)
            part = replace(piece, left=left + inset, right=right - inset, y=y)
            parts.append(Piece.of_text(part.phrase) if part.phrase else part)
        self._framer.note_parts(piece, parts)
        return parts

    def joined(self, first: Piece, second: Piece) -> Piece:
        """One piece from the start of `first` to the end of `second`, at the level of the longer."""
        longer = max(first, second, key=lambda piece: piece.length)
        phrase = _together([first, second], SPACE)
        return replace(longer, left=first.left, right=second.right, whole_phrase=phrase)

    def _read_line(self, pieces: list[Piece], grammar: Transducer, is_comb: bool) -> Sequence[AnyLine]:
        """The numbers on one line of a cell: from a PDF's text, and from the pixels if there is more."""
        phrase = _together([piece for piece in pieces if piece.phrase], UNSPACED_GAP)
        exact = read_phrase(phrase, grammar, is_comb) if phrase else []
        other_ink = [piece for piece in pieces if not piece.phrase]
        if not other_ink and not self._is_over_print:
            return exact
        seen = self._reader.read(self.page, self._scored(*pieces), grammar, is_comb)
        return reconciled(exact, seen, other_ink)

    def read(self, pieces: Sequence[Piece], grammar: Transducer, is_comb: bool = False) -> list[AnyLine]:
        """All that the pieces of one cell or field say. A doubtful mark on a line of its own says nothing."""
        lines = text_lines(pieces)
        read: list[AnyLine] = []
        for line in lines:
            own = self._read_line(line, grammar, is_comb)
            is_only_marks = len(lines) > 1 and not any(piece.is_sure for piece in line)
            if is_only_marks:
                own = [number for number in own if number.interpretation.margin > 0]
            read += own
        return read
