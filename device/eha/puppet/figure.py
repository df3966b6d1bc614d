"""From a Face to flat shapes that anything can paint."""

from collections import defaultdict
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np

from eha.puppet.looks import Colour, Look, palette
from eha.puppet.pen import curve
from eha.puppet.rig import rig, seen
from eha.puppet.skull import FACE_WIDTH_MM, Array, silhouette
from eha.records import Face

PIVOT = np.array((0.0, 45.0, -35.0))  # the top of the spine
CENTRE = np.array((0.0, 12.0))  # half-way from the hair to the chin
BLUR_MM = 2.6
_FAINTEST = 0.02
SHUT_MM2 = 8.0  # a smaller opening is left out, or teeth would glint through closed lips

_SHOULDER = curve((44, 126), (82, 143), (140, 166), (170, 215), (180, 330))
_SHIRT = np.vstack([_SHOULDER[::-1] * (-1, 1), _SHOULDER])
_COLLAR = curve((-41, 119), (-55, 131), (-42, 162), (0, 178), (42, 162), (55, 131), (41, 119))
_THROAT = np.vstack([[(-42, 40)], curve((-41, 124), (-33, 152), (0, 167), (33, 152), (41, 124)), [(42, 40)]])
BODY = {"shirt": _SHIRT, "collar": _COLLAR, "side": _THROAT}  # by colour, from back to front

# A portrait is a square that the head nearly fills, with room for it to turn and tilt.
PORTRAIT_PX = 280
PORTRAIT_CENTRE = (140.0, 128.0)


class Shape(NamedTuple):
    """A filled polygon. Its `shading`, blurred, and then its `inside` are painted over it and clipped to it."""

    points: Array  # (n, 2) pixels
    colour: Colour
    opacity: float = 1.0
    inside: tuple["Shape", ...] = ()
    shading: tuple["Shape", ...] = ()
    blur: float = 0.0  # the standard deviation, in pixels


def rotation_of(face: Face) -> Array:
    """OpenFace's order of angles, with z towards the camera."""
    (sp, cp), (sy, cy), (sr, cr) = (
        (sin(angle), cos(angle)) for angle in (radians(seen(a)) for a in (face.pitch_deg, face.yaw_deg, face.roll_deg))
    )
    pitch = np.array([(1, 0, 0), (0, cp, sp), (0, -sp, cp)])
    yaw = np.array([(cy, 0, -sy), (0, 1, 0), (sy, 0, cy)])
    roll = np.array([(cr, -sr, 0), (sr, cr, 0), (0, 0, 1)])
    rotation: Array = pitch @ yaw @ roll
    return rotation


def _area(shape: Shape) -> float:
    x, y = (shape.points - shape.points[0]).T
    return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2


def _fringe(hairline: Array, right: Array, reach: float) -> Array:
    """All that is above the part of the hairline that faces the camera."""
    across = hairline @ right
    line = hairline[across.argmin() : across.argmax() + 1] if across.argmin() < across.argmax() else hairline
    out, up = right * reach / 4, np.array((right[1], -right[0])) * reach
    return np.vstack([line, line[-1] + out, line[-1] + out + up, line[0] - out + up, line[0] - out])


def shapes(
    face: Face, look: Look | None = None, centre: tuple[float, float] = (320, 220), width_px: float = 180
) -> list[Shape]:
    """The head and shoulders, from back to front, with the head's middle at `centre` and its face `width_px` wide."""
    if not face.found:
        return []
    look = look or Look()
    colours, scale, rotation = palette(look.skin), width_px / FACE_WIDTH_MM, rotation_of(face)
    origin = np.asarray(centre) - CENTRE * scale
    solid, opacities = rig().posed(face)
    flat = solid @ rotation[:2].T + (PIVOT - rotation @ PIVOT)[:2]
    pixels = flat * scale + origin

    layers: defaultdict[str, list[Shape]] = defaultdict(list)
    for (layer, colour, span), opacity in zip(rig().marks, map(float, opacities), strict=True):
        if opacity > _FAINTEST:
            points = silhouette(flat[span]) * scale + origin if layer in ("skull", "hair") else pixels[span]
            layers[layer].append(Shape(points, colours[colour], opacity))

    def opening(layer: str) -> Shape:
        return layers[layer][0]._replace(inside=tuple(layers[layer][1:]))

    shirt, collar, throat = (Shape(points * scale + origin, colours[colour]) for colour, points in BODY.items())
    near, far = ("+", "-") if rotation[2, 0] > 0 else ("-", "+")
    outline = layers["skull"][0].points
    middle = outline.mean(axis=0)
    lit = Shape(middle + (outline - middle) * (0.86, 0.94) + rotation[:2, 2] * 6 * scale, colours["skin"])
    right = rotation[:2, 0] / np.hypot(*rotation[:2, 0])
    fringe = Shape(_fringe(layers["hairline"][0].points, right, 250 * scale), colours["hair"])
    openings = [opening(layer) for layer in ("eye+", "eye-", "mouth") if _area(layers[layer][0]) > SHUT_MM2 * scale**2]
    features = (*layers["skin"], *layers["lips"], *openings, *layers["lashes"], fringe, *layers["strands"])
    head = Shape(outline, colours["side"], 1.0, features, (lit, *layers["shading"]), BLUR_MM * scale)
    shadow = Shape(outline + np.array((0, 10 * scale)), colours["shade"], 0.6)
    neck = throat._replace(shading=(shadow,), blur=BLUR_MM * scale)
    worn = {name: layers[name] if look.glasses else [] for name in ("glasses", "arm+", "arm-")}
    return [
        *(shirt, collar, neck),
        *(*layers["behind"], *layers["hair"], *worn["arm" + far], *layers["ear" + far], head),
        *(*layers["ear" + near], *worn["arm" + near], *worn["glasses"]),
    ]
