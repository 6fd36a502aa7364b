"""What the columns of a table say. The cells of one column are of one kind."""

from collections.abc import Callable

from lenet.synthetic.chance import Chance
from lenet.synthetic.lines import texts
from lenet.synthetic.lines.writing import HIGH_POINT

Column = Callable[[], str]
ODD_SHARE = 0.07  # of a column's cells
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


def lone_digits(chance: Chance) -> Column:
    return lambda: chance.choice("011123456789")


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
