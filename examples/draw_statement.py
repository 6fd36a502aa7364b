"""Draws statement.pdf, the made-up income statement of the tables guide."""

from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Name

ROWS = (
    ("", "2024", "2023"),
    ("Net sales", "$ 128,408", "$ 116,444"),
    ("Cost of sales", "(67,791)", "(66,499)"),
    ("Gross profit", "60,617", "49,945"),
    ("Research and development", "(20,450)", "(14,842)"),
    ("Sale of a warehouse", "\N{EM DASH}", "1,422"),
    ("Interest expense", "(823)", "(436)"),
    ("Income before taxes", "$ 39,344", "$ 36,089"),
    ("Earnings per share", "$ 3.87", "$ 3.56"),
)
RULED_ROWS = (0, 2, 6)  # A rule runs under each.
PAGE, LEFT, RIGHTS, TOP, PITCH, SIZE = (420, 260), 30, (300, 390), 190, 18, 10  # in points
CHARACTER_WIDTH = 0.6 * SIZE  # of Courier


def text(x: float, y: float, words: str, font: str = "Plain") -> str:
    return f"BT /{font} {SIZE} Tf {x} {y} Td <{words.encode('cp1252').hex()}> Tj ET"


steps = ["0.5 w", text(LEFT, TOP + 40, "Statement of income for the year, in thousands of dollars")]
for number, (name, *values) in enumerate(ROWS):
    y = TOP - PITCH * number
    steps.append(text(LEFT, y, name))
    for right, value in zip(RIGHTS, values, strict=True):
        steps.append(text(right - CHARACTER_WIDTH * len(value.removesuffix(")")), y, value, "Figures"))
    if number in RULED_ROWS:
        steps.append(f"{LEFT} {y - 5} m {RIGHTS[-1] + 6} {y - 5} l S")

pdf = pikepdf.new()
page = pdf.add_blank_page(page_size=PAGE).obj
fonts = {
    name: Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(base), Encoding=Name.WinAnsiEncoding)
    for name, base in (("/Plain", "/Helvetica"), ("/Figures", "/Courier"))
}
page.Resources = Dictionary(Font=Dictionary(fonts))
page.Contents = pdf.make_stream("\n".join(steps).encode())
pdf.save(Path(__file__).with_name("statement.pdf"), deterministic_id=True)
