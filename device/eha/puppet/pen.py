"""Curves, and the marks that are made from them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from eha.puppet.skull import Array, on_face


class Mark(NamedTuple):
    """A polygon on the head, with a colour from the palette."""

    layer: str
    points: Array  # (n, 3)
    colour: str
    opacity: float = 1.0


def curve(*knots: tuple[float, ...], steps: int = 4) -> Array:
    """A Catmull-Rom spline through the knots."""
    p = np.array(knots, dtype=float)
    p = np.vstack([2 * p[0] - p[1], p, 2 * p[-1] - p[-2]])
    a, b, c, d = (p[i : len(p) - 3 + i, None] for i in range(4))
    t = np.arange(steps)[:, None] / steps
    spans = b + t * ((c - a) + t * ((2 * a - 5 * b + 4 * c - d) + t * (3 * (b - c) + d - a))) / 2
    return np.vstack([*spans, p[-2]])


def between(upper: Array, lower: Array) -> Array:
    """The polygon between two curves that run the same way."""
    return np.vstack([upper, lower[::-1]])


def stroke(line: Array, *widths: float) -> Array:
    """The outline of a brush stroke. One width tapers to both ends; several are spread along the line."""
    along = np.linspace(0, 1, len(line))
    if len(widths) == 1:
        width = widths[0] * np.sqrt(4 * along * (1 - along))
    else:
        width = np.interp(along, np.linspace(0, 1, len(widths)), widths)
    dx, dy = np.gradient(line[:, :2], axis=0).T
    across = np.zeros_like(line)
    across[:, :2] = np.column_stack([dy, -dx]) * (width / 2 / np.hypot(dx, dy))[:, None]
    return between(line + across, line - across)


def oval(x: float, y: float, half_width: float, half_height: float, corners: int = 16) -> Array:
    turn = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.column_stack([x + half_width * np.cos(turn), y + half_height * np.sin(turn)])


def mark(layer: str, points: Array, colour: str, opacity: float = 1.0, lift: ArrayLike = 0.0) -> Mark:
    """A flat polygon laid on the face. A third column, where there is one, lifts each point off the skin."""
    lifts = points[:, 2] if points.shape[1] == 3 else lift
    return Mark(layer, on_face(points[:, :2], lifts), colour, opacity)


def mirrored(marks: list[Mark]) -> list[Mark]:
    """Marks for the picture's right, and their twins. A layer that ends in + has a twin that ends in -."""
    return marks + [m._replace(layer=m.layer.replace("+", "-"), points=m.points * (-1, 1, 1)) for m in marks]
