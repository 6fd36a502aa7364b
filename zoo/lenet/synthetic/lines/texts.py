"""What the composed lines say."""

import re
import string

from lenet.reading.symbols import COMPARISONS, SYMBOLS
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import DIGIT_LOOKALIKES, SCRIBBLE

FIRST_LABELS = tuple("0123456789.,-'/:=*#$€£¥")  # those of the two readers of the 1998 paper
EXPONENT = "E"  # as in 1.79E+00 or 2e-5, and in no word
# Programs rely on the order of a reader's scores, so a new label goes at the end.
LABELS = (*FIRST_LABELS, *"₹+%°()", *SYMBOLS, *COMPARISONS, EXPONENT)
_LETTERS = "eeeeeaaatttttooooiiiinnnnsssrrrrhhhlllddccuummffppggwwyybbvkxzjq"
_UNLIKE_DIGITS = [letter for letter in string.ascii_letters if letter.upper() not in DIGIT_LOOKALIKES.upper()]

CAPTIONS = (
    "No.", "No", "Nr.", "ID", "ID:", "Total", "Total:", "Sum", "Amount", "Rs.", "Rs", "USD", "EUR", "Date:",
    "Tel.", "Page", "Room", "Qty", "Code", "Ref.", "Lot", "Serial", "Score", "Year", "Invoice",
    "Account", "Age", "of", "is",
)  # fmt: skip
UNITS = (
    "kg", "g", "mg", "cm", "mm", "km", "m", "ml", "lb", "lbs", "oz", "kWh", "V", "W", "pcs",
    "min", "mph", "only", "CR", "DR", "Cr", "M", "k", "K", "m", "bn", "h", "d", "x",
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
)  # fmt: skip
ARROWS, FRACTIONS, DAGGERS = "↑↓↑↓↗↘→▲▼", "½¼¾½¼¾⅓⅔⅛", "†‡§"
ONLY_IN_PRINT = ARROWS + FRACTIONS + DAGGERS + "!"  # No pen here has a shape for these.
MINUSES = "--\N{MINUS SIGN}\N{EN DASH}"
WORD_SHARE, STRAY_LETTER_SHARE = 0.45, 0.37  # of the rubbish. The rest is scribble.


def as_labelled(text: str) -> str:
    """What a reader should say for each character. All that is no label counts as rubbish.

    EXPONENT stands for an exponent's letter, and for no other. A fraction belongs to the number
    before it, so the gap between the two is not that between a number and a word.
    """
    text = text.replace(EXPONENT, EXPONENT.lower())
    text = re.sub(r"(?<=\d)e(?=[+-]\d)", EXPONENT, text)
    return re.sub(f" (?=[{FRACTIONS}])", SCRIBBLE, text)


def digits_of(count: int, chance: Chance) -> str:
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


def rupees(chance: Chance) -> str:
    text = digits_of(chance.randint(2, 8), chance).lstrip("0") or "5"
    if chance.happens(0.7):  # Lakhs and crores.
        text = re.sub(r"(?<=\d)(?=(\d\d)*\d{3}$)", ",", text)
    return (
        chance.choice(("", "", "₹", "₹ ")) + text + chance.among({"/-": 6, "/=": 3, "/": 1, ".00": 1, "": 1})
    )


def _value(chance: Chance) -> str:
    whole = str(int(digits_of(chance.randint(1, 4), chance))) if chance.happens(0.88) else ""
    fraction = chance.choices(".,·", (14, 4, 3 * bool(whole)))[0] + digits_of(chance.randint(1, 3), chance)
    return whole + fraction * (not whole or chance.happens(0.7))


def measured(chance: Chance) -> str:
    """A value with a sign or a fraction."""
    kind = chance.among({"{}": 42, "-{}": 18, "-  {}": 9, "+{}": 4, "{}%": 8, "{}°": 4, "({})": 12, "{}+": 3})
    return kind.replace("-", chance.choice(MINUSES)).format(_value(chance))


def qualified(chance: Chance) -> str:
    """It looks much like a plain number, and means something else."""
    first, second, space = _value(chance), _value(chance), chance.choice(("", "", " "))
    over, under = (str(chance.randint(1, chance.choice((9, 9, 9, 99)))) for _ in range(2))
    return chance.among(
        {
            chance.choice(COMPARISONS) + space + first: 40,
            f"{first}{space}±{space}{second}": 6,
            f"{over}/{under}": 22,
            f"{chance.randint(1, 19)}{space}{over}/{under}": 3,
            f"{chance.randint(1, 19)}{chance.choice('½½¼¾')}": 3,
            first + chance.choice(MINUSES): 8,
            f"{over}{space}{chance.choice(MINUSES)}{space}{under}": 5,
            f"{over} ({second})": 5,
            f"{digits_of(chance.randint(1, 4), chance)} {digits_of(2, chance)}": 8,  # cents without a point
        }
    )


def easily_overlooked(chance: Chance) -> str:
    """A 1 is much like a wall, and zeros like a scribble."""
    return chance.choice(("1", "1", "1", "11", "11", "111", "0", "0", "00", "000", "000", "001", "10", "101"))


def amount(chance: Chance) -> str:
    text = digits_of(chance.choices(range(1, 9), (3, 10, 22, 26, 20, 12, 5, 1))[0], chance).lstrip("0") or "0"
    thousands, point = chance.choices((".,", ",.", "'.", " ,"), (50, 38, 5, 7))[0]
    if chance.happens(0.65):
        text = f"{int(text):,}".replace(",", thousands)
    if chance.happens(0.3):
        text += point + ("00" if chance.happens(0.4) else digits_of(2, chance))
    guard = chance.choice("***##=-") * chance.choice((1, 1, 2, 3)) if chance.happens(0.12) else ""
    guard = guard[:1] if guard[:1] in "=-" else guard
    sign = chance.choices("$€£¥", (5, 3, 2, 1))[0] if chance.happens(0.2) else ""
    ends = ("", ".", "-", ".-", ",", ",-", "=", ".=", "#")
    end = guard if guard and chance.happens(0.6) else chance.choices(ends, (44, 14, 12, 12, 4, 2, 7, 5, 2))[0]
    if sign == "€" and chance.happens(0.4):
        return guard + text + sign
    return (sign + guard if chance.happens(0.7) else guard + sign) + text + end


def _code(chance: Chance) -> str:
    """A date, a time or a telephone number."""
    joint = chance.choices("-/:. ", (3, 5, 1.2, 1, 1.5))[0]
    dates, numbers = ((2, 2, 2), (2, 2, 4), (2, 2), (1, 2)), ((3, 4), (2, 2, 2), (5, 4))
    groups = chance.choice(dates if joint in "/:." else numbers)
    return joint.join(digits_of(count, chance) for count in groups)


def any_word(chance: Chance) -> str:
    if chance.happens(0.1):  # In print, even these differ from digits.
        return "".join(chance.sample(chance.choice(("BDGSSZOIL", "bgszSloi")), chance.randint(3, 4)))
    word = "".join(chance.choices(_LETTERS, k=chance.randint(2, 7)))
    word = chance.choice((word, word, word.capitalize(), word.capitalize(), word.upper()))
    return word if 3 * sum(letter in _UNLIKE_DIGITS for letter in word) >= len(word) else any_word(chance)


def any_words(count: int, chance: Chance) -> str:
    return " ".join(any_word(chance) for _ in range(count))


def _rubbish(chance: Chance) -> str:
    number, kind = digits_of(chance.randint(1, 5), chance), chance.random()
    if kind < WORD_SHARE:
        return any_word(chance)
    if kind < WORD_SHARE + STRAY_LETTER_SHARE:
        place = chance.choice((0, len(number), chance.randint(0, len(number))))
        return number[:place] + chance.choice([*_UNLIKE_DIGITS, *"&@"]) + number[place:]
    return SCRIBBLE * chance.randint(1, 5)


def plain_number(chance: Chance) -> str:
    return digits_of(chance.choices(range(1, 10), (6, 12, 18, 20, 20, 12, 6, 4, 2))[0], chance)


KINDS = {
    plain_number: 33, amount: 36, rupees: 5, measured: 13, qualified: 8, easily_overlooked: 3, _code: 5,
    _rubbish: 6,
}  # fmt: skip


def any_text(chance: Chance) -> str:
    return chance.among(KINDS)(chance)
