"""The exact binomial bounds of Clopper and Pearson."""

import math

import numpy as np

CONFIDENCE = 0.95


def upper_bound(wrong: int, total: int, confidence: float = CONFIDENCE) -> float:
    """The error rate above which so few errors would turn up less than 5% of the time."""
    if wrong >= total:
        return 1.0
    counts = np.arange(wrong + 1)
    log_ways = np.concatenate([[0], np.cumsum(np.log((total - counts[:-1]) / counts[1:]))])
    low, high = wrong / total, 1.0
    for _ in range(40):
        rate = (low + high) / 2
        chance = np.exp(log_ways + counts * math.log(rate) + (total - counts) * math.log1p(-rate)).sum()
        low, high = (rate, high) if chance > 1 - confidence else (low, rate)
    return high


def interval(wrong: int, total: int) -> tuple[float, float]:
    """Two-sided, at 95%."""
    each_side = (1 + CONFIDENCE) / 2
    return 1 - upper_bound(total - wrong, total, each_side), upper_bound(wrong, total, each_side)
