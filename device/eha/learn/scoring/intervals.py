"""Figures with their counts and 95% intervals. Each takes its events to be independent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, sqrt
from statistics import NormalDist, fmean
from statistics import median as middle

_Z = NormalDist().inv_cdf(0.975)
_MIN_FOR_MEDIAN_INTERVAL = 6  # with fewer, even the extremes hold the median less than 95% of the time


@dataclass(frozen=True, slots=True)
class Figure:
    """A value, from `count` out of `of`. With nothing to count there is no value."""

    value: float | None
    low: float | None
    high: float | None
    count: int
    of: float


def share(count: int, of: int) -> Figure:
    """A proportion, with Wilson's interval."""
    if not of:
        return Figure(None, None, None, count, of)
    centre = (count + _Z**2 / 2) / (of + _Z**2)
    half = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
    return Figure(count / of, centre - half if count else 0.0, centre + half if count < of else 1.0, count, of)


def f1(matched: int, false: int, missed: int) -> Figure:
    """F1 is 2J / (1 + J), where J is the proportion matched of all three, so J's interval carries over."""
    j = share(matched, matched + false + missed)
    value, low, high = (None if x is None else 2 * x / (1 + x) for x in (j.value, j.low, j.high))
    return Figure(value, low, high, 2 * matched, 2 * matched + false + missed)


def mean_share(shares: Sequence[Figure]) -> Figure:
    """The mean of some classes' proportions. Their intervals combine by squares (Newcombe's method)."""
    parts = [(s.value, s.low, s.high) for s in shares if not (s.value is None or s.low is None or s.high is None)]
    if not parts:
        return share(0, 0)
    mean = fmean(value for value, _, _ in parts)
    below = sqrt(sum((value - low) ** 2 for value, low, _ in parts)) / len(parts)
    above = sqrt(sum((high - value) ** 2 for value, _, high in parts)) / len(parts)
    return Figure(mean, mean - below, mean + above, sum(s.count for s in shares), sum(s.of for s in shares))


def per_hour(count: int, duration_s: float) -> Figure:
    """A rate, `of` so many hours, with Byar's approximation to the Poisson interval."""
    if not (hours := duration_s / 3600):
        return Figure(None, None, None, count, 0)

    def bound(n: int, z: float) -> float:
        return n * (1 - 1 / (9 * n) + z / (3 * sqrt(n))) ** 3 / hours if n else 0.0

    return Figure(count / hours, bound(count, -_Z), bound(count + 1, _Z), count, hours)


def median(values: Sequence[float], of: int) -> Figure:
    """The median of the values that some `of` the events have, between two of those values."""
    ordered, n = sorted(values), len(values)
    if n < _MIN_FOR_MEDIAN_INTERVAL:
        return Figure(middle(ordered) if n else None, None, None, n, of)
    rank = max(1, floor((n + 1 - _Z * sqrt(n)) / 2))
    return Figure(middle(ordered), ordered[rank - 1], ordered[-rank], n, of)
