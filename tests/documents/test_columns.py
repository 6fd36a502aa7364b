"""How pieces of writing fall into columns, where the finder's ends are rough."""

from types import SimpleNamespace

from lenet.documents.tables.borders import Border
from lenet.documents.tables.entries.lines import numbers_that_would_join
from lenet.documents.tables.grids.columns import columns_of
from lenet.documents.writing.pieces import Piece

HEIGHT = 18


def count_columns(ends, is_number):
    """Each row has two pieces. `ends` gives the right of the first, and the left of the second."""
    rows = [
        [Piece(0, right, 30 * row, HEIGHT), Piece(left, 100, 30 * row, HEIGHT)]
        for row, (right, left) in enumerate(ends)
    ]
    return len(columns_of([Border(-5), Border(105)], [], rows, HEIGHT, is_number)) - 1


OVERLAPPING = [(50.5, 49.5), (50.5, 53), (54, 57), (50, 53), (50.5, 49.5)]


def test_numbers_whose_ends_overlap_by_a_pixel_are_two_columns():
    assert count_columns(OVERLAPPING, is_number=lambda piece: True) == 2


def test_a_number_and_its_word_stay_in_one_column():
    assert count_columns(OVERLAPPING, is_number=lambda piece: piece.left == 0) == 1


def test_two_entries_in_one_cell_are_disputed_only_if_they_would_spell_one_number():
    first, second = Piece(0, 45, 0, HEIGHT), Piece(52, 100, 0, HEIGHT)

    def disputed(*spellings):
        spelling_of = dict(zip((first, second), spellings, strict=True))
        script = SimpleNamespace(is_number=lambda piece: True, spelling=spelling_of.get)
        return numbers_that_would_join([first, second], script)

    assert disputed("333", "700") == [first, second]
    assert disputed("3", "7") == []
