"""The report's two plots, as inline SVG."""

import math

import numpy as np
from numpy.typing import NDArray

from lenet.evaluation.bounds import interval
from lenet.evaluation.metrics import TradeOff

WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 460, 330, 74, 14, 436, 282
GRID_STEPS = 5
SHORTEST_AXIS = 0.005  # as a share; without any error, an axis would have no length
BINS = (0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.97, 1.01)


class Axes:
    """A plot whose two axes run from 0 to a round share."""

    def __init__(self, x_name: str, x_top: float, y_name: str, y_top: float) -> None:
        self.x_name, self.x_top = x_name, _round_up(x_top)
        self.y_name, self.y_top = y_name, _round_up(y_top)
        self.marks: list[str] = []

    def at(self, x: float, y: float) -> tuple[float, float]:
        """Where a point lies in the picture."""
        return (
            round(LEFT + (RIGHT - LEFT) * x / self.x_top, 1),
            round(BOTTOM - (BOTTOM - TOP) * y / self.y_top, 1),
        )

    def line(self, points: list[tuple[float, float]], kind: str) -> None:
        corners = " ".join("{},{}".format(*self.at(*point)) for point in points)
        self.marks.append(f'<polyline class="{kind}" points="{corners}"/>')

    def dot(self, x: float, y: float, title: str, kind: str = "dot") -> None:
        left, top = self.at(x, y)
        circle = f'<circle class="{kind}" cx="{left}" cy="{top}" r="4">'
        self.marks.append(f"{circle}<title>{title}</title></circle>")

    def svg(self, title: str) -> str:
        grid = []
        for step in range(GRID_STEPS + 1):
            x, y = self.x_top * step / GRID_STEPS, self.y_top * step / GRID_STEPS
            left, top = self.at(x, y)
            grid.append(
                f'<path class="grid" d="M{left} {TOP}V{BOTTOM}M{LEFT} {top}H{RIGHT}"/>'
                f'<text x="{left}" y="{BOTTOM + 18}" text-anchor="middle">{x * 100:.3g}%</text>'
                f'<text x="{LEFT - 6}" y="{top + 4}" text-anchor="end">{y * 100:.3g}%</text>'
            )
        return (
            f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">'
            f"{''.join(grid + self.marks)}"
            f'<text x="{(LEFT + RIGHT) / 2}" y="{HEIGHT - 8}" text-anchor="middle">{self.x_name}</text>'
            f'<text transform="translate(13 {(TOP + BOTTOM) / 2}) rotate(-90)" text-anchor="middle">'
            f"{self.y_name}</text></svg>"
        )


def _round_up(share: float) -> float:
    share = max(share, SHORTEST_AXIS)
    power = 10 ** math.floor(math.log10(share))
    return float(next(step * power for step in (1, 1.5, 2, 2.5, 4, 5, 7.5, 10) if step * power >= share))


def error_reject_curve(rows: list[TradeOff], chosen: tuple[float, float]) -> str:
    """Plots the error against rejection. `chosen` is the rejected share and error of the rule in use."""
    points = [(1 - row.coverage, row.error) for row in rows]
    x_top, y_top = np.max([*points, chosen], axis=0)
    axes = Axes("images rejected", x_top, "error among the accepted", y_top)
    axes.line(points, "curve")
    axes.dot(*chosen, f"the rule in use: {chosen[0]:.1%} rejected, {chosen[1]:.2%} wrong", "chosen")
    return axes.svg("Error-reject curve")


def reliability_plot(confidence: NDArray[np.float32], right: NDArray[np.bool_]) -> str:
    """Plots the share of right answers against their stated confidence, with a dot for each bin."""
    axes = Axes("confidence", 1, "share that is right", 1)
    axes.line([(0, 0), (1, 1)], "ideal")
    bins = np.digitize(confidence, BINS)
    for number in np.unique(bins):
        inside = bins == number
        stated, total, hits = float(confidence[inside].mean()), int(inside.sum()), int(right[inside].sum())
        error_rate_bounds = interval(total - hits, total)  # a 95% confidence interval
        axes.line([(stated, 1 - error_rate) for error_rate in error_rate_bounds], "spread")
        axes.dot(stated, hits / total, f"{hits:,} of {total:,} right, at a mean confidence of {stated:.1%}")
    return axes.svg("Reliability plot")
