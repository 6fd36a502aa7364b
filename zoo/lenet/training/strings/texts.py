"""What the composed lines say."""

import string

from lenet.training.synthetic.chance import Chance
from lenet.training.synthetic.glyphs import DIGIT_LOOKALIKES

LABELS = tuple("0123456789.,-'/:=*#$€£¥")
SCRIBBLE = "~"  # Like a letter, it is rubbish to a reader.
_LETTERS = "eeeeeaaatttttooooiiiinnnnsssrrrrhhhlllddccuummffppggwwyybbvkxzjq"
_UNLIKE_DIGITS = [letter for letter in string.ascii_letters if letter.upper() not in DIGIT_LOOKALIKES.upper()]


def _digits(count: int, chance: Chance) -> str:
    digits = chance.choices(string.digits, k=count)
    if chance.happens(0.25):  # Round sums, whose zeros are written fast and run together.
        zeros = chance.randint(1, 4)
        digits[max(count - zeros, 1) :] = "0" * min(zeros, count - 1)
    if chance.happens(0.15):
        digits[0] = "1"
    if count > 1 and chance.happens(0.08):
        place = chance.randrange(1, count)
        digits[place] = digits[place - 1]
    return "".join(digits)


def _amount(chance: Chance) -> str:
    text = _digits(chance.choices(range(1, 9), (3, 10, 22, 26, 20, 12, 5, 1))[0], chance).lstrip("0") or "0"
    thousands, point = chance.choices((".,", ",.", "'.", " ,"), (50, 38, 5, 7))[0]
    if chance.happens(0.65):
        text = f"{int(text):,}".replace(",", thousands)
    if chance.happens(0.3):
        text += point + ("00" if chance.happens(0.4) else _digits(2, chance))
    guard = chance.choice("***##=-") * chance.choice((1, 1, 2, 3)) if chance.happens(0.12) else ""
    guard = guard[:1] if guard[:1] in "=-" else guard
    sign = chance.choices("$€£¥", (5, 3, 2, 1))[0] if chance.happens(0.2) else ""
    ends = ("", ".", "-", ".-", ",", ",-", "=", ".=", "#")
    end = guard if guard and chance.happens(0.6) else chance.choices(ends, (50, 14, 12, 12, 4, 2, 4, 2, 1))[0]
    if sign == "€" and chance.happens(0.4):
        return guard + text + sign
    return (sign + guard if chance.happens(0.7) else guard + sign) + text + end


def _code(chance: Chance) -> str:
    """A date, a time or a telephone number."""
    joint = chance.choices("-/:. ", (4, 1.6, 1.5, 1, 2))[0]
    groups = chance.choice(
        ((2, 2, 2), (2, 2, 4), (2, 2), (1, 2)) if joint in "/:." else ((3, 4), (2, 2, 2), (5, 4))
    )
    return joint.join(_digits(count, chance) for count in groups)


def _word(chance: Chance) -> str:
    if chance.happens(0.1):  # In print, even these differ from digits.
        return "".join(chance.sample(chance.choice(("BDGSSZOIL", "bgszSloi")), chance.randint(3, 4)))
    word = "".join(chance.choices(_LETTERS, k=chance.randint(2, 7)))
    word = chance.choice((word, word, word.capitalize(), word.capitalize(), word.upper()))
    return word if 3 * sum(letter in _UNLIKE_DIGITS for letter in word) >= len(word) else _word(chance)


def _rubbish(chance: Chance) -> str:
    number, kind = _digits(chance.randint(1, 5), chance), chance.random()
    if kind < 0.45:
        return _word(chance)
    if kind < 0.6:
        return chance.choice((f"{_word(chance)} {number}", f"{number} {_word(chance)}"))
    if kind < 0.8:
        place = chance.randint(0, len(number))
        return number[:place] + chance.choice([*_UNLIKE_DIGITS, *"%&@+?"]) + number[place:]
    return SCRIBBLE * chance.randint(1, 5)


def any_text(chance: Chance) -> str:
    kind = chance.choices(("digits", "amount", "code", "rubbish"), (43, 43, 5, 9))[0]
    if kind == "digits":
        return _digits(chance.choices(range(1, 10), (4, 10, 18, 20, 22, 12, 6, 4, 2))[0], chance)
    return {"amount": _amount, "code": _code, "rubbish": _rubbish}[kind](chance)
