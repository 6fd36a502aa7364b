"""What each step that parts or joins a table's pieces gives."""

from typing import NamedTuple

from lenet.documents.writing.pieces import Piece


class Regrouped(NamedTuple):
    pieces: list[Piece]
    disputed: list[Piece]  # those of them that may be only a part of a number, or several numbers
