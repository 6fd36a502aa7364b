"""Joins the single digits that stand in a row of boxes, where no template says that they are one number."""

from functools import reduce

from lenet.images.printed.records import Phrase

WIDEST_PITCH = 3  # from one box of a comb to the next, in digit heights
FEWEST_DIGITS = 3


def _is_next(before: Phrase, digit: Phrase) -> bool:
    left, top, _, bottom = digit.box
    is_level = abs(before.box[3] - bottom) < (bottom - top) / 4
    return is_level and 0 < left - before.box[0] < WIDEST_PITCH * (bottom - top)


def with_combs_joined(phrases: list[Phrase]) -> list[Phrase]:
    digits = [each for each in phrases if len(each.text) == 1 and each.text.isdigit() and not each.turn]
    rows: list[list[Phrase]] = []
    for digit in sorted(digits, key=lambda each: (round(each.box[3] / 4), each.box[0])):
        if rows and _is_next(rows[-1][-1], digit):
            rows[-1].append(digit)
        else:
            rows.append([digit])
    combs = [row for row in rows if len(row) >= FEWEST_DIGITS]
    in_combs = {digit for comb in combs for digit in comb}
    joined = [reduce(Phrase.followed_by, comb) for comb in combs]
    return [each for each in phrases if each not in in_combs] + joined
