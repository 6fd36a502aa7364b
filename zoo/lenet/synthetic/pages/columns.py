"""What the columns of a table say. The cells of one column are of one kind."""

from collections.abc import Callable
from functools import partial

from lenet.synthetic.chance import Chance
from lenet.synthetic.lines import texts
from lenet.synthetic.lines.writing import HIGH_POINT, SUPERSCRIPTS

Column = Callable[[], str]
ODD_SHARE = 0.07  # of a column's cells
CURRENCY_CODES = ("USD", "EUR", "GBP", "CHF", "INR", "CAD", "AUD", "JPY", "SEK", "Rs.", "kr", "US$", "R$")
DIGIT_LIKE_UNITS = ("l", "l", "l", "L", "s", "g", "t", "B", "hl", "lb", "oz")
DIGIT_LIKE_WORDS = (
    "I", "II", "II", "III", "III", "IV", "VI", "O", "O", "O", "S", "S", "B", "Z", "D", "G", "Q", "ii", "OK",
)  # fmt: skip
SMALLEST_LETTERS = 11  # in pixels. In smaller print nobody can tell a lone O from a 0, or an S from a 5.
FOR_NOTHING = ("-", "\N{EN DASH}", "n.a.", "NA", "*", "x", "...")


def numbers(chance: Chance, most_digits: int = 9) -> Column:
    digits = min(chance.choices(range(1, 10), (7, 8, 5, 3, 2, 1, 1, 0.4, 0.4))[0], most_digits)
    decimals = min(chance.choice((0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 4)), most_digits - digits)
    point, minus = (
        chance.choices(".,·" + HIGH_POINT, (5.5, 3, 1.3, 1.2))[0],
        chance.choice(texts.MINUSES) * chance.happens(0.15),
    )
    separator = chance.among({"": 4, "," if point != "," else ".": 5, " ": 1})
    around = chance.among({"{}": 30, "{}%": 1, "${}": 1, "({})": 0.7, "+{}": 0.5})
    drops_zero = chance.happens(0.3)

    def number() -> str:
        whole = int(texts.digits_of(max(digits - chance.choice((0, 0, 0, 1, 2)), 1), chance))
        whole *= not decimals or chance.happens(0.6 if digits == 1 else 0.9)
        text = f"{whole:,}".replace(",", separator) * bool(whole or not decimals or not drops_zero)
        fraction = point + texts.digits_of(decimals, chance) if decimals else ""
        return around.format(minus * chance.happens(0.4) + text + fraction)

    return number


def measurements(chance: Chance) -> Column:
    """Temperatures, rainfalls or prices in a ledger, mostly with a decimal comma."""
    point = chance.among({",": 7, ".": 2.3, "·": 0.7})
    decimals = chance.choice((1, 1, 1, 2))

    def measurement() -> str:
        whole = chance.randrange(chance.choice((10, 40, 100, 100, 300)))
        return f"{whole}{point}{chance.randrange(10**decimals):0{decimals}}"

    return measurement


def money(chance: Chance) -> Column:
    """The amounts of a financial statement. Only the mark between their digits says how large they are."""
    separator, point = chance.among({(",", "."): 12, (".", ","): 6, (" ", ","): 1.5, (" ", "."): 0.5})
    decimals = chance.choice((0, 0, 0, 1, 2, 2))
    currency = chance.among({"": 12, "$": 2, "$ ": 1, "€": 0.7, "€ ": 0.5, "£": 0.7})
    if chance.happens(0.12):
        currency = chance.choice(CURRENCY_CODES) + " "
    minus = chance.choice(texts.MINUSES)
    loss = chance.among({"({})": 5, minus + "{}": 3.5, minus + " {}": 0.8, "{}-": 0.5})

    def amount() -> str:
        whole = int(chance.log_uniform(10, 10 ** chance.choice((4, 5, 6, 6, 8))))
        text = f"{whole:,}".replace(",", separator)
        if decimals:
            text += point + texts.digits_of(decimals, chance)
        if chance.happens(0.7):
            return currency + text
        return loss.format(currency + text) if chance.happens(0.5) else currency + loss.format(text)

    return amount


def with_exponents(chance: Chance) -> Column:
    letter = chance.choice("EEe")
    point = chance.choice("....,")
    decimals = chance.choice((1, 2, 2, 2, 3, 4))
    exponent_digits = chance.choice((1, 2, 2, 2))

    def number() -> str:
        minus = chance.choice(texts.MINUSES) * chance.happens(0.15)
        mantissa = f"{chance.randint(1, 9)}{point}{chance.randrange(10**decimals):0{decimals}}"
        exponent = f"{chance.randrange(chance.choice((10, 10, 30))):0{exponent_digits}}"
        return minus + mantissa + letter + chance.choice(("+", chance.choice(texts.MINUSES))) + exponent

    return number


def footnote(chance: Chance) -> str:
    raised = str.maketrans({plain: superscript for superscript, plain in SUPERSCRIPTS.items()})
    mark = chance.among({chance.choice("112233456789"): 14, chance.choice("abcde"): 4, "12": 0.5})
    return chance.among({"{}": 12, "({})": 2, "{})": 1}).format(mark).translate(raised)


def misleading_print(chance: Chance, height: float) -> str:
    """Print that looks like a digit and is none, alone or beside a number. `height` is a digit's."""
    shows_letters = height >= SMALLEST_LETTERS
    number = numbers(chance, 5)()
    whole = str(chance.randint(1, chance.choice((9, 99, 99, 999))))
    arrow = chance.choice(texts.ARROWS)
    space = chance.choice(("", "", " "))
    return chance.among(
        {
            chance.choice((number, whole)) + footnote(chance): 30,
            chance.choice((arrow + space + number, arrow + number, number + space + arrow)): 15,
            chance.choice((whole, whole, whole + " ", "")) + chance.choice(texts.FRACTIONS): 13,
            chance.choice((number, whole, whole)) + " " + chance.choice(DIGIT_LIKE_UNITS): 15,
            chance.choice(DIGIT_LIKE_WORDS): 13 * shows_letters,
            whole + chance.choice("!!!" + texts.DAGGERS): 7,
            chance.choice("OSIB") + whole: 3 * shows_letters,
        }
    )


def lone_digits(chance: Chance) -> Column:
    return lambda: chance.choice("011123456789")


def counts(chance: Chance) -> Column:
    """Small whole numbers, with many zeros. Without these, a lone 0 would be no likelier than an O."""
    largest = chance.choice((9, 9, 99))
    return lambda: str(chance.randint(1, largest)) if chance.happens(0.7) else "0"


def labels(chance: Chance) -> Column:
    most = chance.choice((1, 1, 2, 3))
    return lambda: texts.any_words(chance.randint(1, most), chance)


def _with_a_word(chance: Chance) -> str:
    number = numbers(chance, 4)()
    if chance.happens(0.25):
        return f"{chance.choice(texts.CAPTIONS)} {number}"
    return number + chance.choice((" ", " ", "")) + chance.choice(texts.UNITS)


def any_column(chance: Chance, most_digits: int = 9) -> Column:
    def odd() -> str:
        kinds = {texts.qualified: 5, texts.easily_overlooked: 4, _with_a_word: 3, None: 1.5}
        return kind(chance) if (kind := chance.among(kinds)) else chance.choice(FOR_NOTHING)

    usual = chance.among(
        {numbers(chance, most_digits): 85, lone_digits(chance): 7, labels(chance): 5, odd: 3}
    )
    return lambda: odd() if chance.happens(ODD_SHARE) else usual()


def printed_column(chance: Chance, height: float) -> Column:
    """Any column, or one of the kinds that only print has. `height` is that of its digits, in pixels."""
    shares: dict[Column, float] = {
        any_column(chance): 45,
        money(chance): 22,
        counts(chance): 13,
        with_exponents(chance): 5,
        partial(misleading_print, chance, height): 15,
    }
    return chance.among(shares)
