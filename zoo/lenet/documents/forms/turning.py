"""Finds which way up a form's image is. A blank form has no digits, so its printed words decide."""

from dataclasses import replace

from PIL import Image

from lenet.documents.words import words_along
from lenet.documents.writing.pieces import Piece
from lenet.documents.writing.survey import Survey, page_finder
from lenet.images.page import Page
from lenet.reading.pipeline import Pipeline

# In a phrase's heights.
SHORTEST_PHRASE = 3  # A shorter one may read as something either way up.
IDEAL_LENGTH = 15  # A longer one is slow to read.
SAMPLED_PHRASES = 4  # Each costs a run of the OCR, for each way up.
LEGIBLE = 0.9  # as the OCR's confidence. Print gets about 0.98 upright, and at most 0.8 upside down.


def _legible_share(grey: Image.Image, phrases: list[Piece]) -> float:
    """Estimates the share of the phrases that the OCR can read, from the few nearest to IDEAL_LENGTH."""
    best_first = sorted(phrases, key=lambda phrase: abs(phrase.length / phrase.height - IDEAL_LENGTH))
    sample = best_first[:SAMPLED_PHRASES]
    legible = sum(words_along(grey, [phrase]).confidence > LEGIBLE for phrase in sample)
    return legible / len(sample)


def _upside_down(phrase: Piece, grey: Image.Image) -> Piece:
    """Where the phrase lies once its picture is turned by 180 degrees."""
    width, height = grey.size
    return replace(phrase, left=width - phrase.right, right=width - phrase.left, y=height - phrase.y)


def upright_turn(page: Page, pipeline: Pipeline) -> int:
    """The degrees anticlockwise that make the most of a page's print legible. 0 if none of it is."""
    best_turn = 0
    most_legible = 0.0  # the length of the legible print at that turn, in pixels
    for turn in (0, 90):
        grey = page.turned(turn).grey
        pieces = Survey.of(grey, page_finder(pipeline.finder)).pieces
        sure = [piece for piece in pieces if piece.is_sure]
        phrases = [piece for piece in sure if piece.length > SHORTEST_PHRASE * piece.height]
        total_length = sum(phrase.length for phrase in phrases)
        ways_up = {
            turn: (grey, phrases),
            turn + 180: (grey.rotate(180), [_upside_down(phrase, grey) for phrase in phrases]),
        }
        for degrees, (picture, its_phrases) in ways_up.items():
            if total_length <= most_legible:
                break  # Even if all its print were legible, this turn would not win.
            legible = total_length * _legible_share(picture, its_phrases)
            if legible > most_legible:
                best_turn, most_legible = degrees, legible
    return best_turn
