"""Cheques, envelopes and notes about one number. Their parts fall anywhere, so that no layout is learned."""

from typing import NamedTuple

import numpy as np

from lenet.synthetic.chance import Chance
from lenet.synthetic.glyphs.sources import Sources
from lenet.synthetic.lines import texts
from lenet.synthetic.lines.writing import Writing
from lenet.synthetic.pages.ruling import Ruler
from lenet.synthetic.pages.scribe import Scribe, in_a_row
from lenet.synthetic.pages.sheet import Sheet

PRINTED_WORDS = (
    "PAY TO THE ORDER OF", "Pay", "OR BEARER", "DOLLARS", "Rupees", "Memo", "FOR", "Authorized Signature",
    "First National Bank", "Valid for three months", "Please sign above", "Branch", "Not negotiable",
)  # fmt: skip
STREETS = ("Main St", "Oak Avenue", "Park Road", "Elm Street", "Lake Dr", "Hill Lane", "Broadway")
TOWNS = ("Buffalo, NY", "Austin TX", "Portland, OR", "Dayton, Ohio", "Miami, FL", "Denver CO", "Salem MA")


class Piece(NamedTuple):
    sheet: Sheet
    text: str | None  # the wanted number as written, if there is one
    other: str | None = None  # another number on it, which a pattern might ask for


def _digits(count: int, chance: Chance) -> str:
    return "".join(chance.choices("0123456789", k=count))


def any_sum(chance: Chance) -> str:
    if chance.happens(0.3):
        return texts.rupees(chance).lstrip("₹ ")
    whole = int(texts.digits_of(chance.choices(range(2, 8), (3, 8, 7, 5, 3, 1))[0], chance)) or 5
    ends = chance.choices(("", ".00", f".{_digits(2, chance)}", ".-", "-"), (8, 3, 4, 1, 1))[0]
    return (f"{whole:,}" if chance.happens(0.5) else str(whole)) + ends


class _Mail(Scribe):
    """A sheet on which each part takes any free place."""

    def __init__(self, width: int, height: int, sources: Sources, chance: Chance) -> None:
        super().__init__(sources, chance)
        self.sheet, self._taken = Sheet.empty(width, height, size=20), np.zeros((height, width), bool)
        self.ruler = Ruler(self.sheet, chance)

    def room_for(self, width: float, height: float) -> tuple[int, int] | None:
        """The corner of any free place, which is then taken."""
        rows, columns, width, height = *self._taken.shape, int(width), int(height)
        for _ in range(40 * (width < columns - 20 and height < rows - 20)):
            left, top = (self.chance.randint(10, room - 10) for room in (columns - width, rows - height))
            if not self._taken[top : top + height, left : left + width].any():
                self._taken[max(top - 6, 0) : top + height + 6, max(left - 40, 0) : left + width + 40] = True
                return left, top
        return None

    def put_anywhere(self, writing: Writing) -> bool:
        if corner := self.room_for(*writing.ink.shape[::-1]):
            self.sheet.put(writing, corner[0], corner[1] + writing.middle_and_height()[0])
        return bool(corner)

    def field(self, writing: Writing | None, caption: Writing | None, kind: str, height: float) -> None:
        """In a box, on a rule or bare, with its caption inside or beside."""
        chance, (rows, columns) = self.chance, writing.ink.shape if writing else (20, 100)
        before = caption.ink.shape[1] + height * chance.uniform(0.3, 1) if caption else 0
        lead = height * chance.log_uniform(0.2, 3) * (kind != "bare")
        width = before + lead + columns + height * chance.log_uniform(0.4, 5)
        tall = max(height * chance.uniform(1.5, 2.4), rows * 0.95)
        if (corner := self.room_for(width, tall)) is None:
            return
        (left, top), is_after = corner, chance.happens(0.1)
        start, end = (left, left + width - before) if is_after else (left + before, left + width)
        if caption:
            self.sheet.put(caption, end + before - caption.ink.shape[1] if is_after else left, top + tall / 2)
        if kind == "box":
            edges = chance.choices(([start], [left - 6], [start, left - 6]), (55, 22, 23))[0]
            for edge in edges if caption and not is_after else [start]:
                self.ruler.bolder(chance.choice((1, 1, 2.5))).frame((edge, top, end, top + tall))
        elif kind == "rule":
            self.ruler.across(top + tall / 2 + 0.65 * height, start, end)
        if writing:
            self.sheet.put(writing, start + lead, top + tall / 2 + chance.gauss(0, 0.08) * height)

    def date(self, hand: float, small: float, is_typed: bool) -> None:
        chance, write = self.chance, self.printed if is_typed else self.written
        year = str(chance.randint(1995, 2035))[chance.choice((0, 0, 2)) :]
        parts = f"{chance.randint(1, 31):02}", f"{chance.randint(1, 12):02}", year
        if chance.happens(0.55):
            text = chance.choice("///-. ").join(parts) if chance.happens(0.8) else f"Mar {parts[0]}, {year}"
            kind = chance.choice(("rule", "rule", "box"))
            return self.field(write(text, hand), self.printed("Date", small), kind, hand)
        digits, pitch = "".join(parts), hand * chance.uniform(1.1, 1.6)
        if corner := self.room_for(pitch * len(digits), 1.6 * hand):
            left, top = corner
            self.ruler.frame((left, top, left + pitch * len(digits), top + 1.6 * hand), len(digits))
            for place, digit in enumerate(write(each, hand) for each in digits):
                self.sheet.put(digit, left + pitch * (place + 0.5) - digit.ink.shape[1] / 2, top + 0.8 * hand)

    def address(self, left: float, top: float, height: float, is_typed: bool) -> str:
        chance, write = self.chance, self.printed if is_typed else self.written
        code = _digits(5, chance) + f"-{_digits(4, chance)}" * chance.happens(0.12)
        house = chance.randint(1, chance.choice((99, 999, 9999, 99_999)))
        street = f"PO Box {house}" if chance.happens(0.15) else f"{house} {chance.choice(STREETS)}"
        town = [write(chance.choice(TOWNS), height), write(code, height)]
        last = town if chance.happens(0.25) else [in_a_row(town, height * chance.uniform(0.4, 1.5))]
        name, pitch = write(texts.any_words(2, chance).title(), height), height * chance.uniform(1.7, 2.3)
        for row, line in enumerate((name, write(street, height), *last)):
            start = left + row * height * chance.uniform(0, 0.8) * (not is_typed)
            furthest = self._taken.shape[1] - line.ink.shape[1] - height
            self.sheet.put(line, min(start, furthest), top + row * pitch)
        return code


def cheque(sources: Sources, chance: Chance) -> Piece:
    mail, small = _Mail(1000, chance.randint(420, 500), sources, chance), chance.uniform(10, 14)
    is_typed, text = chance.happens(0.12), None if chance.happens(0.06) else any_sum(chance)
    hand, write = (small * 1.25, mail.printed) if is_typed else (chance.uniform(16, 32), mail.written)
    sign = mail.printed(chance.choice(("$", "$", "$", "€", "£", "₹", "Rs.")), chance.uniform(14, 30))
    kind = chance.among({"box": 14, "rule": 4, "bare": 1})
    mail.field(write(text, hand) if text else None, sign if chance.happens(0.85) else None, kind, hand)
    mail.date(hand * chance.uniform(0.7, 1.1), small, is_typed)
    for count in (chance.randint(3, 5), 2):
        caption = mail.printed(chance.choice(PRINTED_WORDS[:5]), small)
        mail.field(write(texts.any_words(count, chance), hand * 0.8), caption, "rule", hand)
    counts = chance.sample((4, 6, 9, 10, 2, 5, 7), chance.randint(2, 4))
    code = [mail.printed(_digits(count, chance), small * 1.45) for count in counts]
    mail.put_anywhere(in_a_row(code, small * chance.uniform(1.2, 5)))
    other, kind = _digits(chance.randint(11, 15), chance), chance.choice(("box", "box", "bare"))
    account = mail.printed(other, small * chance.uniform(1, 1.4))
    mail.field(account, mail.printed("A/c No.", small), kind, small * 1.3)
    forms = ("{:.4}", "{:.3}", "No. {:.6}", "{:.3} Main St", "Tel {:.3}-0199", "{:.9}", "Box {:.5}", "{:.6}")
    for words in (*chance.sample(forms, 4), *chance.sample(PRINTED_WORDS, 3)):
        mail.put_anywhere(mail.printed(words.format(_digits(9, chance)), small * chance.uniform(0.9, 1.6)))
    if chance.happens(0.6):
        mail.sheet.print_securely(chance.uniform(0.04, 0.25), chance)
    return Piece(mail.sheet, text, other)


def envelope(sources: Sources, chance: Chance) -> Piece:
    """The sender stands above the receiver, as the post asks."""
    mail, is_typed = _Mail(1000, chance.randint(500, 600), sources, chance), chance.happens(0.3)
    height = chance.uniform(13, 20) if is_typed else chance.uniform(19, 30)
    if chance.happens(0.7):
        mail.address(30, 30, max(height * chance.uniform(0.55, 0.85), 11), is_typed or chance.happens(0.5))
    mail.ruler.bolder(2.5).frame((880, 20, 970, 130))
    mail.sheet.put(mail.printed(str(chance.randint(20, 99)), 22), 895, 50)
    if chance.happens(0.5):
        mail.sheet.put(mail.printed(f"{chance.randint(1, 28)} MAY {chance.randint(1980, 2030)}", 13), 700, 70)
    code = mail.address(chance.uniform(200, 400), chance.uniform(200, 270), height, is_typed)
    return Piece(mail.sheet, code)


def note(sources: Sources, chance: Chance, is_zip: bool) -> Piece:
    """A number among words, or alone. It may have an equal, and then either is the wanted one."""
    mail, height = _Mail(640, 300, sources, chance), chance.uniform(16, 34)
    write, numbers = chance.choice((mail.printed, mail.written)), []
    for _ in range(chance.choice((1, 1, 2))):
        text = _digits(5, chance) if is_zip else any_sum(chance)
        caption = [mail.printed(chance.choice(texts.CAPTIONS), height * 0.8)] * chance.happens(0.4)
        if mail.put_anywhere(in_a_row([*caption, write(text, height)], height * 0.7)):
            numbers.append(text)
    for _ in range(chance.randint(0, 3)):
        words = texts.any_words(2, chance)
        mail.put_anywhere(chance.choice((mail.printed, write))(words, height * chance.uniform(0.6, 1.1)))
    return Piece(mail.sheet, chance.choice(numbers) if numbers else None)
