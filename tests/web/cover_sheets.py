"""The cover sheet of an exam, as teachers lay it out."""

from helpers import handwritten_number
from paper import write
from PIL import Image, ImageDraw, ImageOps

QUESTIONS = [f"Q{number}" for number in range(1, 13)]
MARKS = ["7", "3", "4", "5", "2", "8", "9", "3", "6", "2", "4", "7", "60"]
COMB = (420, 240, 840, 310)
LEFT, TOP, WIDTH, HEIGHT = 150, 520, 78, 72  # of the cells for the marks
CELLS = [(LEFT + WIDTH * place, TOP, LEFT + WIDTH * (place + 1), TOP + HEIGHT) for place in range(13)]


def _write_by_hand(page, box, digits):
    ink = ImageOps.invert(handwritten_number(digits, 44))
    left, top, right, bottom = box
    page.paste(20, ((left + right - ink.width) // 2, (top + bottom - ink.height) // 2), ink)


def _ruled_row(page, top, label, texts):
    for left, right, text in [(40, LEFT, label)] + [
        (cell[0], cell[2], text) for cell, text in zip(CELLS, texts, strict=True)
    ]:
        ImageDraw.Draw(page).rectangle((left, top, right, top + HEIGHT), None, 30, 2)
        write(page, ((left + right) / 2, top + HEIGHT / 2), text, 24)


def cover_sheet(captions="ruled", filled=False):
    """Its captions are `ruled` cells, stand `loose` over the cells, or are `numbers` with the most marks."""
    page = Image.new("L", (1240, 1500), 245)
    write(page, (80, 110), "Physics: written examination", 52, "lm")
    write(page, (80, 175), "Answer all questions. Show your working on the sheets provided.", 26, "lm")
    write(page, (80, 275), "Student number", 32, "lm")
    for left in range(COMB[0], COMB[2], 60):
        ImageDraw.Draw(page).rectangle((left, COMB[1], left + 60, COMB[3]), None, 30, 2)
    _ruled_row(page, TOP, "Marks", [""] * 13)
    if captions == "ruled":
        _ruled_row(page, TOP - HEIGHT, "Task", [*QUESTIONS, "Total"])
    elif captions == "numbers":
        _ruled_row(page, TOP - 2 * HEIGHT, "Task", [*map(str, range(1, 13)), "Total"])
        _ruled_row(page, TOP - HEIGHT, "Out of", ["10"] * 12 + ["120"])
    else:
        for cell, caption in zip(CELLS, [*QUESTIONS, "Total"], strict=True):
            write(page, (cell[0] + WIDTH / 2, TOP - 24), caption, 22)
    write(page, (80, 800), "Do not turn this page until you are told to do so.", 28, "lm")
    write(page, (80, 1380), "Riverside School, summer term", 26, "lm")
    if filled:
        for place, digit in enumerate("2046375"):
            _write_by_hand(page, (COMB[0] + 60 * place, COMB[1], COMB[0] + 60 * place + 60, COMB[3]), digit)
        for cell, mark in zip(CELLS, MARKS, strict=True):
            _write_by_hand(page, cell, mark)
    return page
