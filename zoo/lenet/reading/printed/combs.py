"""Joins the single digits that stand in a row of boxes, where no template says that they are one number."""

from functools import reduce

from lenet.images.printed.records import Phrase

WIDEST_PITCH = 3  # from one box of a comb to the next, in digit heights
OFF_LEVEL = 0.25  # in digit heights; the baselines of a comb's digits differ by less
BASELINE_STEP = 4  # in pixels; baselines are rounded to it, so that those of one row sort together
FEWEST_DIGITS = 3  # Two single digits side by side are as likely two numbers.


def _is_in_next_box(before: Phrase, digit: Phrase) -> bool:
    left_before, _, _, bottom_before = before.box
    left, top, _, bottom = digit.box
    height = bottom - top
    is_level = abs(bottom_before - bottom) < OFF_LEVEL * height
    return is_level and 0 < left - left_before < WIDEST_PITCH * height


def _is_an_upright_digit(phrase: Phrase) -> bool:
    return len(phrase.text) == 1 and phrase.text.isdigit() and not phrase.turn


def _row_and_left(digit: Phrase) -> tuple[int, float]:
    left, _, _, bottom = digit.box
    return round(bottom / BASELINE_STEP), left


def with_combs_joined(phrases: list[Phrase]) -> list[Phrase]:
    """The phrases, with each row of single digits made into one phrase."""
    rows: list[list[Phrase]] = []
    for digit in sorted(filter(_is_an_upright_digit, phrases), key=_row_and_left):
        if rows and _is_in_next_box(rows[-1][-1], digit):
            rows[-1].append(digit)
        else:
            rows.append([digit])
    combs = [row for row in rows if len(row) >= FEWEST_DIGITS]
    in_combs = {digit for comb in combs for digit in comb}
    joined = [reduce(Phrase.followed_by, comb) for comb in combs]
    return [phrase for phrase in phrases if phrase not in in_combs] + joined
