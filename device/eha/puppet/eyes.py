"""The upper face: eyes, lids, brows, and the lines that their muscles make."""

from collections.abc import Mapping

import numpy as np

from eha.puppet.pen import Mark, between, curve, mark, mirrored, oval, stroke

Pulls = Mapping[str, float]  # each of rig.CONTROLS, where 1 is a clear, posed action

EYE_X = 30.1
EYEBALL_MM = 13.0
SOCKET = -9.0  # the eyes lie behind the brow and cheek


def eyes(u: Pulls) -> list[Mark]:
    shut, wide, tight, cheek, down = u["AU45"], u["wide"], u["tight"], u["squint"], u["lid_down"]
    floor = 4.0 - 2.6 * tight - 2.5 * cheek + 1.3 * wide + 1.2 * down - 1.0 * shut
    roof = -4.5 - 4.4 * wide + 1.4 * tight + 0.2 * cheek + 5.0 * down + 7.5 * shut
    lifted, knit, wrinkle = u["AU02"], u["AU04"], u["AU09"]
    inner, outer = (16.5, 1.0), (46.0, 0.0)
    upper = curve(inner, (22.5, 0.72 * roof + 0.3), (30.5, roof), (39, 0.78 * roof), outer)
    lower = curve(inner, (22.5, 0.72 * floor + 0.3), (30.5, floor), (39, 0.78 * floor), outer)
    fold = -8.6 - 2.2 * wide - 2.0 * lifted + 1.8 * knit + 1.5 * shut
    crease = curve((18, -3), (23, 0.8 * fold - 1.5 * u["AU01"]), (31, fold), (40, 0.8 * fold), (47, -2.5))
    bag = curve((20, 5.5), (26, floor + 4), (35, floor + 4.4), (45, 4.5 - cheek))
    marks = [
        mark(
            "shading",
            oval(30, -3, 18, 10),
            "shade",
            0.4 + 0.2 * knit + 0.1 * tight - 0.12 * lifted - 0.1 * wide,
            SOCKET,
        ),
        mark("shading", oval(16, -6, 6, 10), "shade", 0.42 + 0.25 * knit + 0.25 * wrinkle - 0.2 * u["AU01"], SOCKET),
        mark("shading", oval(38, -13 - 3.0 * lifted, 11, 2.5), "light", 0.1 + 0.4 * lifted - 0.1 * knit),
        mark("shading", stroke(bag, 5), "shade", 0.1 + 0.3 * cheek + 0.45 * tight, SOCKET),
        mark("skin", stroke(crease, 0.9), "crease", 0.25 - 0.15 * shut + 0.15 * wide, SOCKET + 1),
        mark("skin", stroke(bag, 1.0), "crease", 0.05 + 0.3 * u["AU06"] + 0.3 * u["AU07"], SOCKET + 1),
        mark("eye+", between(upper, lower), "white", 1, SOCKET),
        mark("lashes", stroke(lower + np.array((0, 0.3)), 0.2, 0.5, 0.7), "crease", 0.7, SOCKET),
        mark("lashes", stroke(upper - np.array((0, 0.4)), 0.4, 1.0, 1.3, 1.3, 0.9), "lash", 1, SOCKET),
    ]
    for rise in (-4.0, 0.5, 5.0):  # crow's feet
        line = curve((48, 1 + 0.4 * rise), (52.5, 1 + 0.7 * rise), (57, 2 + 1.3 * rise))
        marks.append(mark("skin", stroke(line, 0.8), "crease", 0.35 * u["AU06"] - 0.04, SOCKET + 2))
    lid_shadow = mirrored([mark("eye+", stroke(upper, 2.5, 5, 2.5), "crease", 0.35, SOCKET)])
    return mirrored(marks) + _iris("eye+", EYE_X, u) + _iris("eye-", -EYE_X, u) + lid_shadow


def _iris(layer: str, centre: float, u: Pulls) -> list[Mark]:
    x, y = centre + EYEBALL_MM * u["eye_x"], -1.3 + EYEBALL_MM * u["eye_y"]
    return [
        mark(layer, oval(x, y, 6.8, 6.8, 20), "lash", 1, SOCKET),
        mark(layer, oval(x, y, 5.9, 5.9, 20), "iris", 1, SOCKET),
        mark(layer, oval(x, y, 2.9, 2.9), "pupil", 1, SOCKET),
        mark(layer, oval(x - 2, y - 1.8, 0.8, 0.8, 8), "glint", 0.9, SOCKET),
    ]


def brows(u: Pulls) -> list[Mark]:
    inner, outer, knit, nose, slant = u["AU01"], u["AU02"], u["AU04"], u["AU09"], u["slant"]
    line = curve(
        (12 - 4.0 * knit, -17.2 - 9 * inner - 1.0 * outer + 6.2 * knit + 3.0 * nose - 5.5 * slant),
        (23 - 3.0 * knit, -19.9 - 6 * inner - 3.5 * outer + 5.6 * knit + 2.5 * nose - 0.8 * slant),
        (39 - 1.5 * knit, -20.2 - 1.5 * inner - 7.0 * outer + 3.0 * knit + 0.8 * nose + 2.3 * slant),
        (54 - 0.8 * knit, -14.5 + 0.5 * inner - 7.0 * outer + 1.0 * knit + 3.5 * slant),
    )
    furrow = curve((5.2, -27), (3.8, -19), (4.6, -10))
    side = [
        mark("lashes", stroke(line, 2.4, 4.6, 4.8, 4.6, 4.2, 3.6, 2.4, 0.6), "brow", 0.92, SOCKET / 2),
        mark("skin", stroke(furrow, 1.5), "crease", 0.65 * knit + 0.15 * nose),
        mark("shading", stroke(furrow, 4), "shade", 0.12 + 0.5 * knit),
    ]
    middle = []
    for y, reach in ((-37.0, 1.0), (-43.5, 0.92), (-50.0, 0.75)):  # the forehead's lines
        arch = curve((16 * reach, y - 1), (34 * reach, y - 2.5), (50 * reach, y + 2))
        side.append(mark("skin", stroke(arch, 1.0), "crease", 0.3 * outer - 0.03))
        x, droop = (23 - 9 * slant) * reach, 3 * slant - 0.5  # in grief only the middle of the forehead lifts
        line = curve((-x, y + droop), (-7, y - 1.5), (0, y - 1.2), (7, y - 1.5), (x, y + droop))
        middle.append(mark("skin", stroke(line, 1.0), "crease", 0.32 * inner - 0.14 * slant - 0.03))
    return mirrored(side) + middle


def glasses() -> list[Mark]:
    rim = oval(0, 0, 1, 1, 28)
    rim = np.sign(rim) * np.abs(rim) ** 0.7 * (24, 16.5) + (32.5, 2)
    bridge = curve((0, -4.5), (5, -4), (9, -2))
    front = [stroke(np.vstack([rim, rim[:2]]), 1.7, 1.7), stroke(bridge, 2, 2)]
    arm = stroke(curve((56, -4, 50), (68, -4, 40), (76, -2, -25)), 2.2, 2.2)
    return mirrored(
        [Mark("glasses", np.column_stack([p, 62 - 0.0038 * p[:, 0] ** 2]), "frames") for p in front]
        + [Mark("arm+", arm, "frames")]
    )
