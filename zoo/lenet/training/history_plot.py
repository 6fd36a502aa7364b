"""Draws a run's history."""

from io import BytesIO

from PIL import Image, ImageDraw

from lenet.inference.picture import write

WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 420, 290, 62, 36, 400, 240
CURVE, GRID = "#0969da", "#d1d9e0"


def _panel(title: str, points: list[tuple[int, float]], epochs: int, style: str) -> Image.Image:
    panel = Image.new("RGB", (WIDTH, HEIGHT), "white")
    draw, most = ImageDraw.Draw(panel), max((value for _, value in points), default=0) or 1
    write(panel, LEFT, 8, title if points else f"this recipe measures no {title}")
    write(panel, (LEFT + RIGHT) / 2 - 18, BOTTOM + 24, "epoch")

    def at(epoch: float, value: float) -> tuple[float, float]:
        return LEFT + (RIGHT - LEFT) * epoch / epochs, BOTTOM - (BOTTOM - TOP) * value / most

    for step in range(5):
        draw.line([at(0, most * step / 4), at(epochs, most * step / 4)], GRID)
        write(panel, 6, at(0, most * step / 4)[1] - 8, format(most * step / 4, style))
    for epoch in range(0, epochs + 1, -(-epochs // 8)):
        write(panel, at(epoch, 0)[0] - 5, BOTTOM + 5, str(epoch))
    draw.line([at(*point) for point in points], CURVE, 2)
    for point in points:
        draw.circle(at(*point), 2, CURVE)
    return panel


def plot(rows: list[list[str]]) -> bytes:
    """A PNG of the rows of history.csv. The epochs of several stages follow each other."""
    picture = Image.new("RGB", (2 * WIDTH, HEIGHT))
    for place, (title, style) in enumerate((("loss", ".3g"), ("held-out error", ".2%"))):
        points = [(number, float(row[2 + place])) for number, row in enumerate(rows, 1) if row[2 + place]]
        picture.paste(_panel(title, points, len(rows), style), (place * WIDTH, 0))
    picture.save(content := BytesIO(), "PNG")
    return content.getvalue()
