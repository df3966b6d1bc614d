"""The lower face: nose, cheeks, lips, teeth and chin."""

from typing import NamedTuple

import numpy as np

from eha.puppet.eyes import Pulls
from eha.puppet.pen import Mark, between, curve, mark, mirrored, oval, stroke
from eha.puppet.skull import Array

LIP_LINE = 67.5
_ACROSS = np.linspace(-1, 1, 21)  # from one corner of the mouth to the other


class Lips(NamedTuple):
    """Curves from corner to corner, from the top down, and the heights of the teeth's edges."""

    top: Array
    upper: Array
    lower: Array
    bottom: Array
    upper_teeth: Array
    lower_teeth: Array


def _parted(u: Pulls) -> float:
    """How far apart the teeth are."""
    return 18 * u["AU26"] + 9 * u["AU27"]


def jaw_drop(u: Pulls) -> float:
    return 0.8 * _parted(u) + 2.0 * u["grin"] - 3.5 * u["AU17"] - 1.5 * u["AU23"]


def lips(u: Pulls) -> Lips:
    smile, sad, chin, pucker, stretch, tight = (u[f"AU{n}"] for n in (12, 15, 17, 18, 20, 23))
    drop = _parted(u)
    half = (
        23.0
        + 8.5 * smile
        + 8 * stretch
        + 1.5 * sad
        - 8.0 * pucker
        - 1.5 * tight
        + 1.0 * u["AU09"]
        - 0.12 * drop
        + 2.5 * u["AU27"]
    )
    corner = (
        LIP_LINE
        + 0.1
        - 8.5 * smile
        + 7.5 * sad
        + 2.5 * stretch
        + 2.0 * pucker
        - 1.0 * chin
        - 1.0 * tight
        - 2.0 * u["AU09"]
        + 0.42 * drop
        - 1.2 * u["AU10"]
    )
    middle = (
        LIP_LINE - 0.5 * smile - 3.2 * chin + 1.5 * pucker + 1.0 * sad - 1.0 * tight - 3.0 * u["AU09"] - 1.0 * u["AU10"]
    )
    raised = 2.2 * u["AU25"] + 4.5 * u["AU10"] + 2.5 * u["AU27"] + 1.5 * u["grin"]
    lowered = 4.5 * u["AU25"] + drop + 2.5 * u["grin"]
    t = np.sin(_ACROSS * np.pi / 2)  # closer together at the corners, where the curves bend most
    x, bow, full = half * t, 1 - t**2, (1 - t**2) ** 0.7
    closed = corner + (middle - corner) * bow
    upper = closed - raised * full - 0.42 * drop * (full - bow)
    lower = closed + lowered * full - 0.42 * drop * (full - bow)
    thin = 2.2 * smile + 2.0 * stretch + 3.6 * tight - 2.8 * pucker + 0.04 * drop
    top = upper - (7.0 - thin) * bow**0.85 + 1.3 * np.exp(-((t / 0.14) ** 2))
    bottom = lower + (9.5 - 1.3 * thin + 0.8 * chin + 1.0 * pucker - 1.0 * sad) * full
    upper_teeth = LIP_LINE + 1.4 + 2.4 * smile - (2.0 + 5 * smile) * t**2
    lower_teeth = upper_teeth + 0.8 + drop + 3.0 * u["AU25"]
    a, b, c, d, e, f = (np.column_stack([x, y]) for y in (top, upper, lower, bottom, upper_teeth, lower_teeth))
    return Lips(a, b, c, d, e, f)


def mouth(u: Pulls) -> list[Mark]:
    top, upper, lower, bottom, upper_teeth, lower_teeth = lips(u)
    smile, sad, chin, pucker, stretch, tight = (u[f"AU{n}"] for n in (12, 15, 17, 18, 20, 23))
    pout = (8 + 7 * pucker) * np.cos(_ACROSS * np.pi / 2) ** 2 - 6

    swell = 4 * np.cos(_ACROSS * np.pi / 2) ** 2  # the lips' outer edges stand in front of where they meet

    def band(layer: str, above: Array, below: Array, colour: str, swells: tuple[float, float] = (0, 0)) -> Mark:
        return mark(layer, between(above, below), colour, 1, np.concatenate([pout + n * swell for n in swells]))

    (x, y), lowest = upper[-1], bottom[10, 1]
    tooth = np.array((0, 11.0))
    seam = np.column_stack([upper, pout])
    marks = [
        mark(
            "shading", oval(0, lowest + 4, 14, 3 + 1.0 * pucker + 1.0 * chin), "shade", 0.5 + 0.3 * chin + 0.3 * pucker
        ),
        mark("shading", oval(0, top[10, 1] - 6, 2.5, 5), "shade", 0.2, 4),
        band("lips", top, upper, "upper_lip", (1, 0)),
        band("lips", lower, bottom, "lower_lip", (0, 0.7)),
        mark("lips", oval(0, 0.55 * lower[10, 1] + 0.45 * lowest, 0.3 * x, 1.1), "light", 0.22, pout[10] + 3),
        band("mouth", upper, lower, "throat"),
        mark("mouth", oval(0, lower_teeth[10, 1] + 2, 15, 1 + 0.25 * jaw_drop(u)), "tongue", 0.7, -4),
        band("mouth", lower_teeth * (0.8, 1), lower_teeth * (0.8, 1) + tooth, "teeth"),
        band("mouth", (upper_teeth - tooth) * (0.92, 1), upper_teeth * (0.8, 1), "teeth"),
        mark("lashes", stroke(seam, 1.1, 0.7, 0.9, 0.7, 1.1), "throat", 0.85),
    ]
    dimple = curve((x - 0.2, y - 3 + 2 * sad), (x + 1.8, y - 0.5 + sad), (x + 2, y + 2.5 + 2 * sad))
    droop = curve((x + 1, y + 1), (x + 4, y + 7), (x + 5, y + 15))
    side = [
        mark(
            "shading",
            oval(x + 1, y, 3 + 2.0 * pucker, 3 + 3.0 * pucker),
            "shade",
            0.1 + 0.4 * smile + 0.4 * pucker + 0.2 * tight,
        ),
        mark("shading", stroke(droop, 6), "shade", 0.07 + 0.4 * sad + 0.25 * stretch),
        mark("shading", oval(x - 7, y + 8, 6, 4), "shade", 0.25 * sad + 0.2 * chin + 0.2 * pucker),
        mark("shading", oval(41, 58, 9, 16), "shade", 0.16 * pucker),
        mark("skin", stroke(dimple, 1.1), "crease", 0.35 * smile + 0.4 * stretch + 0.3 * tight, -6),
        mark("skin", stroke(droop, 1.2), "crease", 0.3 * sad + 0.15 * stretch - 0.03, -4),
    ]
    for column in (12, 14):  # pursed lips gather the skin
        start = top[column]
        line = curve((start[0], start[1] - 1), (1.1 * start[0], start[1] - 3.5), (1.25 * start[0], start[1] - 6))
        side.append(mark("skin", stroke(line, 0.7), "crease", 0.22 * pucker + 0.12 * tight - 0.05, 3))
    return marks + mirrored(side + _cheek(u, x, y)) + _chin(u, lowest)


def _cheek(u: Pulls, corner_x: float, corner_y: float) -> list[Mark]:
    smile, cheek, sneer = u["AU12"], u["AU06"], u["AU09"] + u["AU10"]
    fold = curve(
        (18 + smile, 37 - 3 * sneer - smile),
        (26 + 7 * smile + 2 * sneer + 3 * u["AU20"], 49 - 4 * smile - 3 * sneer),
        (corner_x + 6.5, 0.5 * (corner_y + LIP_LINE) + 1),
    )
    depth = 0.55 * smile + 0.15 * cheek + 0.45 * u["AU10"] + 0.3 * u["AU09"] + 0.15 * u["AU20"] + 0.1 * u["AU15"]
    y = 30 - 4 * smile - 5 * cheek - 2 * u["AU09"]
    return [
        mark("shading", oval(43, y + 5, 14, 11), "blush", 0.22 + 0.1 * cheek + 0.05 * smile),
        mark("shading", oval(38, y - 6, 12, 6), "light", 0.3 + 0.3 * cheek + 0.2 * smile),
        mark("shading", stroke(fold, 5), "shade", 0.12 + 0.7 * depth),
        mark("skin", stroke(fold, 1.3), "crease", 0.5 * depth),
    ]


def _chin(u: Pulls, lip: float) -> list[Mark]:
    raised = u["AU17"]
    y = 98 + jaw_drop(u) - 2 * raised
    groove = curve((-14, lip + 8), (-7, lip + 4.6), (0, lip + 3.8), (7, lip + 4.6), (14, lip + 8))
    marks = [
        mark("shading", oval(0, y - 2, 12, 6), "light", 0.4),
        mark("skin", stroke(groove, 1.3), "crease", 0.06 + 0.45 * raised),
    ]
    for x, down in ((-7, -1), (0, -3), (7, -1), (-3.5, 3.5), (3.5, 3.5)):  # the chin's boss dimples
        marks.append(mark("skin", oval(x, y + down, 0.7, 1.2, 6), "crease", 0.3 * raised - 0.05))
    return marks


def nose(u: Pulls) -> list[Mark]:
    wrinkle = u["AU09"]
    up, flare = 4.5 * wrinkle + 1.5 * u["AU10"] + 0.8 * u["AU12"], 1.5 * wrinkle + 1.8 * u["AU12"] + u["AU10"]
    tip = 33 - 1.5 * wrinkle
    wing = curve((13 + flare, 29 - up, 0), (17 + flare, 35 - up, -5), (16.5 + flare, 41 - up, -6), (12, 44 - up, -2))
    flank = curve((9, -4, -4), (8.5, 12, 0), (11, 24, 1), (14, 32 - up, -1))
    # The nostrils lie on the nose's underside, so they open as the head goes back and close as it dips.
    front = curve((3.5, 41.4 - 0.4 * up, 15), (7.5, 39.2 - 0.7 * up, 16), (12.5 + flare, 41 - up, 4))
    back = curve((3.5, 41.4 - 0.4 * up, 15), (7.5, 42.8 - 0.7 * up, 6), (12.5 + flare, 41 - up, 4))
    side = [
        mark("shading", stroke(flank, 4, 5, 6), "shade", 0.36 + 0.2 * wrinkle),
        mark("shading", stroke(curve((10, 6), (19, 13), (30, 16)), 5), "shade", 0.4 * wrinkle, -3),
        mark("shading", oval(20, 22, 6, 4), "light", 0.4 * wrinkle),
        mark("skin", stroke(wing, 1.2), "crease", 0.45 + 0.25 * wrinkle),
        mark("skin", between(front, back), "crease", 0.95),
    ]
    for y in (5.0, 10.0, 15.0):
        line = curve((3, y - 1.5, 2 + 0.4 * y), (8, y, 0.2 * y), (13, y + 4.5, -3))
        side.append(mark("skin", stroke(line, 1.0), "crease", 0.4 * wrinkle - 0.03))
    rim = curve(
        (-16, 39 - up, -2), (-8, 37 - 0.7 * up, 19), (0, tip + 5, 26), (8, 37 - 0.7 * up, 19), (16, 39 - up, -2)
    )
    root = curve((-16, 42 - up, -4), (0, 47 - 0.4 * up, 3), (16, 42 - up, -4))
    base = curve((-7, 42 - 0.5 * up, 15), (0, 44 - 0.4 * up, 18), (7, 42 - 0.5 * up, 15))
    return [
        *mirrored(side),
        mark("shading", between(rim, root), "shade", 0.75),
        mark("shading", stroke(curve((0, -4, 0), (0, 15, 12), (0, tip, 27)), 4, 5, 7), "light", 0.7),
        mark("shading", oval(0, tip - 2, 6, 4.5), "light", 0.6, 28),
        mark("skin", stroke(base, 0.9), "crease", 0.35),
        mark("skin", stroke(curve((-7, -2), (0, -3.2), (7, -2)), 1.2), "crease", 0.5 * wrinkle - 0.03),
    ]
