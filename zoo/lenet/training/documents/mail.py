"""Cheques, envelopes and notes about one number. Their parts fall anywhere, so that no layout is learned."""

from typing import NamedTuple

import numpy as np

from lenet.training.documents.sheet import Sheet, in_a_row
from lenet.training.strings import texts
from lenet.training.strings.media import Grey
from lenet.training.strings.shapes import Shapes
from lenet.training.synthetic.chance import Chance, Plane

PRINTED_WORDS = (
    "PAY TO THE ORDER OF", "Pay", "OR BEARER", "DOLLARS", "Rupees", "Memo", "FOR", "Authorized Signature",
    "First National Bank", "Valid for three months", "Please sign above", "Branch", "Not negotiable",
)  # fmt: skip
STREETS = ("Main St", "Oak Avenue", "Park Road", "Elm Street", "Lake Dr", "Hill Lane", "Broadway")
TOWNS = (
    "Buffalo, NY",
    "Austin TX",
    "Portland, OR",
    "Dayton, Ohio",
    "Miami, FL",
    "Denver CO",
    "Reno, NV",
    "Salem MA",
)


class Piece(NamedTuple):
    grey: Grey
    text: str | None  # the wanted number as written, if there is one
    other: str | None = None  # another number on it, which a pattern might ask for


def _digits(count: int, chance: Chance) -> str:
    return "".join(chance.choices("0123456789", k=count))


def _words(count: int, chance: Chance) -> str:
    return " ".join(texts.any_word(chance) for _ in range(count))


def _sum(chance: Chance) -> str:
    if chance.happens(0.3):
        return texts.rupees(chance).lstrip("₹ ")
    whole = int(texts.digits_of(chance.choices(range(2, 8), (3, 8, 7, 5, 3, 1))[0], chance)) or 5
    ends = chance.choices(("", ".00", f".{_digits(2, chance)}", ".-", "-"), (8, 3, 4, 1, 1))[0]
    return (f"{whole:,}" if chance.happens(0.5) else str(whole)) + ends


def _field(sheet: Sheet, ink: Plane, caption: Plane | None, kind: str, height: float) -> None:
    """In a box, on a rule or bare, with its caption inside or beside."""
    chance, before = (
        sheet.chance,
        0 if caption is None else caption.shape[1] + height * sheet.chance.uniform(0.3, 1),
    )
    lead = height * chance.log_uniform(0.2, 3) * (kind != "bare")
    width = before + lead + ink.shape[1] + height * chance.log_uniform(0.4, 5)
    tall = max(height * chance.uniform(1.5, 2.4), len(ink) * 0.95)
    if (corner := sheet.room_for(width, tall)) is None:
        return
    (left, top), is_after = corner, chance.happens(0.1)
    start, end = (left, left + width - before) if is_after else (left + before, left + width)
    if caption is not None:
        sheet.put(caption, end + before - caption.shape[1] if is_after else left, top + tall / 2)
    if kind == "box":
        sheet.frame((start, top, end, top + tall), width=chance.choice((1, 1, 2)))
        if caption is not None and not is_after and chance.happens(0.45):
            if chance.happens(0.5):
                sheet.ink[top + 2 : int(top + tall) - 1, int(start) - 2 : int(start) + 3] = 0
            sheet.rule((start, top), (left - 6, top), (left - 6, top + tall), (start, top + tall))
    elif kind == "rule":
        sheet.rule((start, top + tall / 2 + 0.65 * height), (end, top + tall / 2 + 0.65 * height))
    sheet.put(ink, start + lead, top + tall / 2 + chance.gauss(0, 0.08) * height)


def _date(sheet: Sheet, hand: float, small: float, is_typed: bool) -> None:
    chance, write = sheet.chance, sheet.printed if is_typed else sheet.written
    parts = (
        f"{chance.randint(1, 31):02}",
        f"{chance.randint(1, 12):02}",
        str(chance.randint(1995, 2035))[chance.choice((0, 0, 2)) :],
    )
    if chance.happens(0.55):
        text = chance.choice("///-. ").join(parts) if chance.happens(0.8) else f"Mar {parts[0]}, {parts[2]}"
        _field(
            sheet,
            write(text, hand),
            sheet.printed("Date", small),
            chance.choice(("rule", "rule", "box")),
            hand,
        )
        return
    digits, pitch = "".join(parts), hand * chance.uniform(1.1, 1.6)
    if corner := sheet.room_for(pitch * len(digits), 1.6 * hand):
        left, top = corner
        sheet.frame((left, top, left + pitch * len(digits), top + 1.6 * hand), len(digits))
        for place, ink in enumerate(write(digit, hand) for digit in digits):
            sheet.put(ink, left + pitch * (place + 0.5) - ink.shape[1] / 2, top + 0.8 * hand)


def cheque(shapes: Shapes, chance: Chance) -> Piece:
    sheet, small = Sheet(1000, chance.randint(420, 500), shapes, chance), chance.uniform(10, 14)
    is_typed, text = chance.happens(0.12), None if chance.happens(0.06) else _sum(chance)
    hand, write = (small * 1.25, sheet.printed) if is_typed else (chance.uniform(16, 32), sheet.written)
    sign = sheet.printed(chance.choice(("$", "$", "$", "€", "£", "₹", "Rs.")), chance.uniform(14, 30))
    amount = write(text, hand) if text else np.zeros((20, 100), np.float32)
    kind = chance.choices(("box", "rule", "bare"), (14, 4, 1))[0]
    _field(sheet, amount, sign if chance.happens(0.85) else None, kind, hand)
    _date(sheet, hand * chance.uniform(0.7, 1.1), small, is_typed)
    for count in (chance.randint(3, 5), 2):
        caption = sheet.printed(chance.choice(PRINTED_WORDS[:5]), small)
        _field(sheet, write(_words(count, chance), hand * 0.8), caption, "rule", hand)
    counts = chance.sample((4, 6, 9, 10, 2, 5, 7), chance.randint(2, 4))
    code = [sheet.printed(_digits(count, chance), small * 1.45) for count in counts]
    sheet.put_anywhere(in_a_row(code, small * chance.uniform(1.2, 5)))
    other, kind = _digits(chance.randint(11, 15), chance), chance.choice(("box", "box", "bare"))
    _field(
        sheet,
        sheet.printed(other, small * chance.uniform(1, 1.4)),
        sheet.printed("A/c No.", small),
        kind,
        small * 1.3,
    )
    for form in chance.sample(
        ("{:.4}", "{:.3}", "No. {:.6}", "{:.3} Main St", "Tel {:.3}-0199", "{:.9}", "Box {:.5}", "{:.6}"), 4
    ):
        sheet.put_anywhere(sheet.printed(form.format(_digits(9, chance)), small * chance.uniform(0.9, 1.6)))
    for words in chance.sample(PRINTED_WORDS, 3):
        sheet.put_anywhere(sheet.printed(words, small * chance.uniform(0.9, 1.6)))
    return Piece(sheet.scanned(chance.uniform(0.03, 0.2) * chance.happens(0.6)), text, other)


def _address(sheet: Sheet, left: float, top: float, height: float, is_typed: bool) -> str:
    chance, write = sheet.chance, sheet.printed if is_typed else sheet.written
    code = _digits(5, chance) + f"-{_digits(4, chance)}" * chance.happens(0.12)
    house = chance.randint(1, chance.choice((99, 999, 9999, 99_999)))
    street = f"PO Box {house}" if chance.happens(0.15) else f"{house} {chance.choice(STREETS)}"
    town = write(chance.choice(TOWNS), height), write(code, height)
    last = town if chance.happens(0.25) else [in_a_row(list(town), height * chance.uniform(0.4, 1.5))]
    pitch = height * chance.uniform(1.7, 2.3)
    for row, ink in enumerate((write(_words(2, chance).title(), height), write(street, height), *last)):
        indent = row * height * chance.uniform(0, 0.8) * (not is_typed)
        sheet.put(ink, min(left + indent, sheet.ink.shape[1] - ink.shape[1] - height), top + row * pitch)
    return code


def envelope(shapes: Shapes, chance: Chance) -> Piece:
    """The sender stands above the receiver, as the post asks."""
    sheet, is_typed = Sheet(1000, chance.randint(500, 600), shapes, chance), chance.happens(0.3)
    height = chance.uniform(13, 20) if is_typed else chance.uniform(19, 30)
    if chance.happens(0.7):
        _address(sheet, 30, 30, max(height * chance.uniform(0.55, 0.85), 11), is_typed or chance.happens(0.5))
    sheet.frame((880, 20, 970, 130), width=2)
    sheet.put(sheet.printed(str(chance.randint(20, 99)), 22), 895, 50)
    if chance.happens(0.5):
        sheet.put(sheet.printed(f"{chance.randint(1, 28)} MAY {chance.randint(1980, 2030)}", 13), 700, 70)
    code = _address(sheet, chance.uniform(200, 400), chance.uniform(200, 270), height, is_typed)
    return Piece(sheet.scanned(), code)


def note(shapes: Shapes, chance: Chance, is_zip: bool) -> Piece:
    """A number among words, or alone. It may have an equal, and then either is the wanted one."""
    sheet, height = Sheet(640, 300, shapes, chance), chance.uniform(16, 34)
    write, numbers = chance.choice((sheet.printed, sheet.written)), []
    for _ in range(chance.choice((1, 1, 2))):
        text = _digits(5, chance) if is_zip else _sum(chance)
        caption = sheet.printed(chance.choice(texts.CAPTIONS), height * 0.8) if chance.happens(0.4) else None
        if sheet.put_anywhere(
            in_a_row([each for each in (caption, write(text, height)) if each is not None], height * 0.7)
        ):
            numbers.append(text)
    for _ in range(chance.randint(0, 3)):
        sheet.put_anywhere(
            chance.choice((sheet.printed, write))(_words(2, chance), height * chance.uniform(0.6, 1.1))
        )
    return Piece(sheet.scanned(), chance.choice(numbers) if numbers else None)
