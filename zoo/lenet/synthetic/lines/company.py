"""What stands beside a number, and what spoils one."""

import re
from dataclasses import replace

import cv2
import numpy as np

from lenet.reading.symbols import BREAK, RAISED, SPACE
from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.characters import bar
from lenet.synthetic.glyphs.sources import SCRIBBLE, Sources
from lenet.synthetic.lines import alterations, texts
from lenet.synthetic.lines.by_hand import write_by_hand
from lenet.synthetic.lines.displays import any_display
from lenet.synthetic.lines.in_type import from_mnist, type_set
from lenet.synthetic.lines.real import lifted
from lenet.synthetic.lines.writing import HIGH_POINT, SUPERSCRIPTS, Writing, join

PIXELS = 40  # a digit's height while lines are put together
PRINT_SHARE, MNIST_SHARE, SCANS_AMONG_TYPE_SHARE, POINTED_NIB_SHARE = 0.2, 0.52, 0.07, 0.13
WORDS_IN_PRINT_SHARE = 0.5
FONTS_TRIED = 4  # A font may lack one of a text's signs.
LARGEST_POWER = 0.68  # against a digit's height. Cents may be larger, and then stand higher.
# In a running hand some letters are digits to anyone, and the rest of their word gives it away.
_AS_PENNED = str.maketrans(f"oOlIzZsSgqb{HIGH_POINT}\N{MINUS SIGN}\N{EN DASH}", "00112255996·--")
_AS_PENNED |= {ord(character): ord(SCRIBBLE) for character in (*texts.ONLY_IN_PRINT, *SUPERSCRIPTS)}


def _in_type(text: str, sources: Sources, chance: Chance, print_share: float) -> Writing | None:
    """Printed, or made of scanned digits. None if it is to be written with a pen."""
    if chance.happens(max(print_share, WORDS_IN_PRINT_SHARE if text.isalpha() else 0)):
        for _ in range(FONTS_TRIED):
            if printed := type_set(text, sources, chance):
                return printed
    if not sources.mnist:
        return None
    if text.isdecimal() and chance.happens(MNIST_SHARE):
        return from_mnist(text, sources, chance)
    if chance.happens(SCANS_AMONG_TYPE_SHARE):
        return type_set(text, sources, chance, scans=True)
    return None


def _in_any_way(text: str, sources: Sources, chance: Chance, print_share: float, cramped: bool) -> Writing:
    if SCRIBBLE not in text and (typed := _in_type(text, sources, chance, print_share)):
        return typed
    pointed_nib = chance.happens(POINTED_NIB_SHARE * (2 if cramped else 1))
    return write_by_hand(text.translate(_AS_PENNED), sources, chance, pointed_nib, cramped)


def write(
    text: str, sources: Sources, chance: Chance, print_share: float = PRINT_SHARE, cramped: bool = False
) -> Writing:
    """Writes or prints it. A space between two digits keeps a label, as it may stand for a point."""
    writing = _in_any_way(text, sources, chance, print_share, cramped)
    for space in reversed(list(re.finditer(r"(?<=\d) (?=\d)", text))):
        if len(writing.text) >= (place := len(text[: space.start()].replace(" ", ""))) + 1:
            writing = writing.with_a_space_at(place)
    return writing


class _Scribe:
    """Writes the parts of one line, which are all printed or mostly handwritten."""

    def __init__(self, sources: Sources, chance: Chance) -> None:
        self.sources, self.chance, self.print_share = sources, chance, float(chance.happens(0.35))

    def __call__(self, text: str, height: float = PIXELS) -> Writing:
        return write(text, self.sources, self.chance, self.print_share).at_height(height)

    def number(self, most_digits: int = 9) -> Writing:
        text = texts.measured(self.chance) if self.chance.happens(0.15) else texts.plain_number(self.chance)
        return self(text) if len(text) <= most_digits else self.number(most_digits)

    def word(self, text: str) -> Writing:
        height = PIXELS * self.chance.uniform(0.65, 1.1)
        word = write(text, self.sources, self.chance, max(self.print_share, 0.6))
        return word.at_height(height).labelled(SCRIBBLE)


def _beside_words(scribe: _Scribe, chance: Chance) -> Writing:
    line = scribe.number() if chance.happens(0.7) else scribe(texts.any_text(chance))
    usual = line.usual_gap

    def gap() -> float:
        return usual + PIXELS * chance.log_uniform(0.27, 1.5)

    before, after = chance.choices(((1, 0), (0, 1), (1, 1)), (5, 4, 1))[0]
    if after:
        unit = chance.choice(texts.UNITS) if chance.happens(0.7) else texts.any_word(chance)
        line = join(line, gap(), scribe.word(unit), SPACE, -PIXELS * chance.uniform(0, 0.15))
    if before:
        caption = chance.choice(texts.CAPTIONS) if chance.happens(0.6) else texts.any_word(chance)
        caption = chance.choice((caption, caption, caption.upper(), caption.strip(".:") + ":"))
        line = join(scribe.word(caption), gap(), line, SPACE, PIXELS * chance.uniform(0, 0.12))
    return line


def _in_cells(scribe: _Scribe, chance: Chance) -> Writing:
    """Two or three numbers, with a wall between each and the next."""
    line = scribe.number(4)
    previous = line
    for _ in range(chance.choice((1, 1, 2))):
        cell = scribe.number(4)
        # Single digits in narrow cells are a comb, which is one number.
        are_single = len(previous.text) == len(cell.text) == 1
        gap = PIXELS * (chance.uniform(1.8, 2.6) if are_single else chance.uniform(0.4, 1.8))
        walls = (*line.walls, len(line.text))
        line = replace(join(line, gap, cell, BREAK, PIXELS * chance.gauss(0, 0.08)), walls=walls)
        previous = cell
    return line


def _in_a_comb(scribe: _Scribe, chance: Chance) -> Writing:
    line, *others = map(scribe, texts.digits_of(chance.randint(3, 8), chance))
    in_own_boxes = chance.happens(0.35)
    pitch = PIXELS * (chance.uniform(1.4, 2.8) if in_own_boxes else chance.uniform(1, 1.9))
    for digit in others:
        widths = np.ptp(line.boxes[-1, ::2]) + np.ptp(digit.boxes[0, ::2])
        gap = max(pitch - widths / 2 + chance.gauss(0, 3), 4)
        line = join(line, gap, digit, rise=PIXELS * chance.gauss(0, 0.04))
    return replace(line, comb="boxes" if in_own_boxes else "joined")


def _far_apart(scribe: _Scribe, chance: Chance) -> Writing:
    first, second = scribe.number(5), scribe.number(5)
    least = 2 if len(first.text) == len(second.text) == 1 else 1.2
    gap = max(first.usual_gap, second.usual_gap) + PIXELS * chance.uniform(least, 3.3)
    return join(first, gap, second, BREAK, PIXELS * chance.gauss(0, 0.06))


def _after_a_printed_sign(scribe: _Scribe, chance: Chance) -> Writing:
    """As in a cheque's box, where the sign may have a cell of its own."""
    text = chance.choice((texts.rupees, texts.amount))(chance).strip("₹$€£¥ ")
    sign = type_set(chance.choice("$$€£₹₹"), scribe.sources, chance)
    if sign is None or not text[0].isdigit():
        return scribe(text)
    sign, sum_ = sign.at_height(PIXELS * chance.uniform(0.6, 1.3)), scribe(text)
    if chance.happens(0.35):
        return replace(join(sign, PIXELS * chance.uniform(0.6, 1.8), sum_, BREAK), walls=(1,))
    return join(sign, PIXELS * chance.log_uniform(0.15, 2), sum_, rise=PIXELS * chance.gauss(0, 0.1))


def _with_a_power(scribe: _Scribe, chance: Chance) -> Writing:
    """A number with a raised power, a footnote's letter, or raised cents."""
    text = chance.choice((*"1234", *"abcde", str(chance.randint(5, 9)), *[texts.digits_of(2, chance)] * 5))
    size = chance.uniform(0.42, 0.8 if len(text) > 1 else LARGEST_POWER)
    power = scribe(text, PIXELS * size).labelled(RAISED)
    # For joining, it needs a height of its own.
    number, gap = scribe(texts.plain_number(chance)[:5]), PIXELS * chance.uniform(0.02, 0.25)
    rise = PIXELS * (0.5 - size / 2 + chance.uniform(0.05, 0.35) + 0.15 * (size > LARGEST_POWER))
    raised = join(number, gap, power.labelled("0"), rise=rise)
    return replace(raised, text=number.text + power.text)


def _struck_out(scribe: _Scribe, chance: Chance) -> Writing:
    text = texts.digits_of(chance.randint(2, 6), chance)
    if chance.happens(0.4):
        text = chance.choice((texts.amount, texts.measured))(chance)
    return alterations.struck_out(scribe(text), chance)


def _circled(scribe: _Scribe, chance: Chance) -> Writing:
    return alterations.circled(scribe.number(chance.choice((1, 1, 2, 2, 4))), chance)


def _with_a_lone_one(scribe: _Scribe, chance: Chance) -> Writing:
    """As drawn with a mouse or a finger: a 1 is one straight stroke, well apart from the other digits."""
    others = write_by_hand(texts.digits_of(chance.choice((1, 1, 2)), chance), scribe.sources, chance)
    others = others.at_height(PIXELS)
    length = PIXELS * chance.uniform(0.9, 1.3)
    stroke = bar(length, chance.uniform(1.2, 4), chance.gauss(0.03, 0.07), chance)
    one = Writing.whole("1", stroke)
    gap = PIXELS * chance.uniform(0.35, 1.4 if len(others.text) == 1 else 0.9)
    line = join(one, gap, others) if chance.happens(0.7) else join(others, gap, one)
    return replace(line, medium=chance.choice(("screen", "paper")))


def _coil(scribe: _Scribe, chance: Chance) -> Writing:
    """A looping scribble, which is no row of zeros."""
    loops, pitch = chance.randint(4, 9), PIXELS * chance.uniform(0.3, 0.75)
    turned = np.linspace(chance.uniform(0, 6), 2 * np.pi * (loops + 1), 24 * loops)
    radius = PIXELS / 2 * (1 + 0.12 * chance.waves((1, len(turned)), 20)[0])
    xs = turned * pitch / 2 / np.pi + radius * chance.uniform(0.5, 1) * np.sin(turned)
    path = np.column_stack([xs, radius * np.cos(turned) * chance.choice((-1, 1))])
    path += 4 - path.min(0)
    drawn = np.zeros((path.max(0) + 5).astype(int)[::-1], np.uint8)
    cv2.polylines(drawn, [path.astype(np.int32)], False, (255,), chance.randint(2, 5), cv2.LINE_AA)
    return Writing.evenly(SCRIBBLE * loops, drawn / np.float32(255), (0, 0, *drawn.shape[::-1]))


def _number_with(telling: str, scribe: _Scribe, chance: Chance) -> Writing:
    """A number that holds at least one of the `telling` characters."""
    while True:
        text = texts.digits_of(chance.randint(1, 6), chance)
        if chance.happens(0.3):
            text = texts.measured(chance)
        if not set(telling).isdisjoint(text):
            return scribe(text)


def _upside_down(scribe: _Scribe, chance: Chance) -> Writing:
    """Only lines that show it: turned round, 0, 1, 6, 8 and 9 are digits still, and so may 2 and 5 be."""
    if chance.happens(0.25):  # A page's words tell which way is up where its numbers cannot.
        word = write(texts.any_word(chance).capitalize(), scribe.sources, chance, print_share=1)
        return alterations.upside_down(word.at_height(PIXELS))
    return alterations.upside_down(_number_with("347" if scribe.print_share else "34", scribe, chance))


def _mirrored(scribe: _Scribe, chance: Chance) -> Writing:
    return alterations.mirrored(_number_with("234567" if scribe.print_share else "347", scribe, chance))


def _on_its_side(scribe: _Scribe, chance: Chance) -> Writing:
    return alterations.on_its_side(scribe(texts.digits_of(chance.randint(3, 4), chance)), chance)


KINDS = {
    _beside_words: 4.0, _in_cells: 2.2, _far_apart: 2.2, _with_a_power: 1.8, _struck_out: 4.2,
    _upside_down: 1.9, _mirrored: 1.0, _on_its_side: 0.8, _after_a_printed_sign: 2.5, _coil: 0.4,
    _in_a_comb: 3.8, _circled: 1.2, _with_a_lone_one: 0.9,
}  # fmt: skip
PLAIN_LINES, DISPLAYS, FROM_REGISTERS = 72.0, 30.0, 9.0  # beside those weights


def any_writing(height: float, sources: Sources, chance: Chance, plain: bool = False) -> Writing:
    """A `plain` line is one text on paper, which needs none of the classes in `reading.symbols`."""
    shares = {"plain": PLAIN_LINES, "display": DISPLAYS, "real": FROM_REGISTERS * bool(sources.registers)}
    if (kind := chance.among(shares | {"other": sum(KINDS.values())})) == "real":
        return lifted(chance.choice(sources.registers), chance).at_height(height)
    if plain or kind == "plain":
        return write(texts.any_text(chance), sources, chance).at_height(height)
    if kind == "display":
        return any_display(sources, chance).at_height(height)
    return chance.among(KINDS)(_Scribe(sources, chance), chance).at_height(height)
