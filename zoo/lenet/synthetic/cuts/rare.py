"""Kinds of line that the usual mix shows too seldom, or never. A reader learns them in its last stages."""

import string
from dataclasses import replace

import cv2
import numpy as np

from lenet.reading.symbols import BREAK, RAISED, SPACE
from lenet.synthetic import planes
from lenet.synthetic.camera.picture import Page, picture
from lenet.synthetic.chance import Chance, Plane
from lenet.synthetic.cuts.lines import Cut, printed_figure
from lenet.synthetic.glyphs.sources import Font, Sources
from lenet.synthetic.lines import texts
from lenet.synthetic.lines.by_hand import write_by_hand
from lenet.synthetic.lines.company import write
from lenet.synthetic.lines.in_type import in_font
from lenet.synthetic.lines.writing import Writing, join
from lenet.synthetic.pages import columns, mail, notes
from lenet.synthetic.pages.scribe import Scribe, in_a_row

RARE_SHARE = 0.2  # of all lines, wherever a reader is shown these kinds
INKED = 0.5
HAIRLINE = 0.55  # A hairline is thinner than this share of the thickest stroke.
FONTS_TRIED = 20
WEAR = 0.3  # These lines turn on a small detail, which a bad picture would hide.
CLEAR = 0.68  # as clarity; more than CLEAR_NOTE, since a bold sign makes faint digits seem clear
LOOKALIKE_CAPITALS = "OOOOIILDSBZGQ"


def _on_a_note(writing: Writing, chance: Chance) -> Page:
    margins = tuple(chance.uniform(0.05, most) for most in (2.2, 0.6, 2.2, 0.6))
    return picture(notes.stacked([writing], margins, chance, tilt=0), chance, wear=WEAR)


def _hairlines(ink: Plane) -> Plane:
    """1 on and near the strokes that are much thinner than the stems, and 0 on and near the stems."""
    is_inked = (ink > INKED).astype(np.uint8)
    thickest = 2 * cv2.distanceTransform(is_inked, cv2.DIST_L2, 3).max()
    side = max(round(HAIRLINE * thickest), 2)
    nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
    stems = cv2.morphologyEx(is_inked, cv2.MORPH_OPEN, nib)
    return 1 - np.asarray(cv2.dilate(stems, np.ones((3, 3))), np.float32)


def _has_hairlines(font: Font) -> bool:
    """Whether its 0 is much thinner at the top and bottom than at the sides, as in a book's face."""
    zero = in_font("0", font)
    if not zero:
        return False
    height, width = zero.ink.shape
    return bool(zero.ink[:, width // 2].sum() < HAIRLINE * zero.ink[height // 2].sum())


def with_broken_hairlines(writing: Writing, chance: Chance) -> Writing:
    """A stretch of hairline is missing from some digits. A 4 without its diagonal is then much like a 1."""
    ink, height = writing.ink.copy(), writing.middle_and_height()[1]
    hairlines = _hairlines(ink) * (ink > 0)
    down, across = planes.axes(ink.shape)
    for character, (left, _, right, _) in zip(writing.text, writing.boxes, strict=True):
        is_broken = character.isdigit() and chance.happens(0.85 if character == "4" else 0.35)
        if not is_broken:
            continue
        places = np.argwhere(hairlines * (across > left) * (across < right)).tolist()
        if not places:
            continue
        y, x = chance.choice(places)
        distance = np.hypot(down - y, across - x)
        reach = height * chance.uniform(0.12, 0.35)
        ink *= 1 - hairlines * ((reach - distance) / 3).clip(0, 1) * chance.uniform(0.8, 1)
    # What is left prints heavily, as old type is pressed into the paper.
    spread = planes.blur(ink, chance.uniform(0.8, 2)) * chance.uniform(1, 2.2)
    return replace(writing, ink=spread.clip(0, 1))


def broken_type(sources: Sources, chance: Chance) -> Page | None:
    """A number from an old table, set in worn metal type."""
    text = columns.numbers(chance, most_digits=6)().replace(" ", "")
    if chance.happens(0.6):  # The digit that suffers most, or the one that it comes to look like.
        text = text.replace(chance.choice([each for each in text if each.isdigit()]), chance.choice("441"))
    fonts = (sources.any_font(chance) for _ in range(FONTS_TRIED))
    font = next(filter(_has_hairlines, fonts), None)  # None is Pillow's own.
    writing = in_font(text, font, tracking=chance.uniform(-3, 6))
    if not writing or set(text) == {"1"}:  # In some book faces, these look like Roman numerals.
        return None
    worn = with_broken_hairlines(writing, chance).stretched(chance.uniform(0.85, 1.2))
    return _on_a_note(replace(worn.at_height(chance.uniform(13, 32)), needs_plain_paper=True), chance)


def footnote_first(sources: Sources, chance: Chance) -> Page:
    """Statistical yearbooks put a footnote before its number, so that the last digits stay in line."""

    def column(chance: Chance, height: float) -> columns.Column:
        number = chance.choice((columns.numbers(chance, 6), columns.money(chance)))
        return lambda: columns.footnote(chance) + chance.choice(("", " ")) + number()

    return printed_figure(sources, chance, chance.log_uniform(9, 26), column)


def after_capitals(sources: Sources, chance: Chance) -> Page:
    """As in `Denver, CO 80247`: only a space parts the number from a letter that looks like a digit."""
    scribe, height = Scribe(sources, chance), chance.uniform(columns.SMALLEST_LETTERS + 1, 30)
    capitals = chance.choice("ACFHKMNPRTUVWY") + chance.choice(LOOKALIKE_CAPITALS + string.ascii_uppercase)
    words = [capitals, texts.digits_of(chance.randint(2, 6), chance)]
    if chance.happens(0.5):
        words.insert(0, texts.any_word(chance))
    line = in_a_row([scribe.printed(word, height) for word in words], height * chance.uniform(0.3, 0.7))
    return _on_a_note(line, chance)


def in_an_amount_box(sources: Sources, chance: Chance) -> Page:
    """A handwritten sum beside a cheque's printed sign, which may be large and far from it."""
    height = chance.uniform(16, 36)
    is_rupees = chance.happens(0.45)
    text = texts.rupees(chance).lstrip("₹ ") if is_rupees else mail.any_sum(chance)
    written = write_by_hand(text, sources, chance).at_height(height)
    currency = "₹" if is_rupees else chance.choice("$$$€£")
    sign = Scribe(sources, chance).printed(currency, height).at_height(height * chance.uniform(0.6, 1.6))
    rise = height * chance.gauss(0, 0.1)
    if chance.happens(0.45):
        return _on_a_note(join(sign, height * chance.log_uniform(0.2, 2), written, rise=rise), chance)

    # The box's wall stands between the two.
    first, second = (written, sign) if chance.happens(0.15) else (sign, written)
    line = join(first, height * chance.uniform(0.6, 3), second, BREAK, rise)
    return _on_a_note(replace(line, walls=(len(first.text),)), chance)


def cents_without_a_point(sources: Sources, chance: Chance) -> Page:
    """Cents that only a space or a step up parts from the whole amount. They may be as large as the rest."""
    height = chance.uniform(16, 36)
    is_printed = chance.happens(0.4)
    style = chance.random()  # The same draws give both parts the same font or pen.

    def written(digit_count: int) -> Writing:
        text = texts.digits_of(digit_count, chance)
        return write(text, sources, Chance(style), print_share=float(is_printed)).at_height(height)

    # By hand, one digit that hangs below the next two is ordinary wavering.
    whole = written(chance.randint(1 if is_printed else 2, 4))
    cents = written(2)
    usual_gap = max(whole.usual_gap, cents.usual_gap)
    if chance.happens(0.35):
        return _on_a_note(join(whole, usual_gap + height * chance.uniform(0.45, 1), cents, SPACE), chance)
    size = chance.uniform(0.65, 1)
    step = chance.uniform(0.36, 0.6)  # between the feet of the two, in heights
    rise = height * (step - (1 - size) / 2)
    line = join(whole, usual_gap + height * chance.uniform(0, 0.4), cents.at_height(height * size), rise=rise)
    label = whole.text + 2 * RAISED
    # A finder may follow all the digits, or the whole amount alone. A line is framed by what it calls digits.
    follows_all_digits = chance.happens(0.5)
    if not follows_all_digits:
        line = replace(line, text=label)
    page = _on_a_note(line, chance)
    return replace(page, written=[replace(page.written[0], text=label)])


# Each kind, with its weight among these.
KINDS = {
    broken_type: 7,
    footnote_first: 3,
    after_capitals: 2,
    in_an_amount_box: 8,
    cents_without_a_point: 2,
}


def rare_cut(sources: Sources, chance: Chance) -> Cut:
    """A legible line of one of these kinds."""
    while True:
        page = chance.among(KINDS)(sources, chance)
        if page and page.written[0].clarity > CLEAR:
            return page, page.written[0]
