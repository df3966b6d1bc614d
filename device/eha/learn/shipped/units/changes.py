"""Changes to a picture that leave its expression alone, which the units are taught and tested to ignore."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from scipy.interpolate import LinearNDInterpolator

from eha.face import mesh
from eha.face.view import Array, Image

Change = Callable[[Image, Array], tuple[Image, Array]]  # a picture and its mesh, to a new picture and a rough mesh


def changed(change: Change, image: Image, points: Array) -> tuple[Image, Array] | None:
    """The changed picture with its own mesh, found as it would be in a video. None if the face is lost."""
    image, points = change(image, points)
    found = mesh.fit(image, mesh.fit(image, mesh.Mesh(points, 0).view()).view())
    return (image, found.points) if found.presence > 0 else None


def seeded(image: Image) -> np.random.Generator:
    """Chance that differs from picture to picture, and not from run to run."""
    return np.random.default_rng(int(image.sum()))


def warped(image: Image, points: Array, moved: Array) -> Image:
    """The picture stretched so that what was at each of `points` is at `moved`."""
    height, width = image.shape[:2]
    places = _spread(moved, points[:, :2] - moved[:, :2], image, 0) + np.mgrid[:width, :height].T.astype(np.float32)
    return np.asarray(cv2.remap(image, places[..., 0], places[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))


def _width_px(points: Array) -> float:
    return float(np.linalg.norm(np.subtract(*points[mesh.EARS, :])))


def _mirrored(image: Image, points: Array) -> tuple[Image, Array]:
    points = points * (-1, 1, 1) + (image.shape[1] - 1, 0, 0)
    points[list(mesh.EYE_CORNERS)] = points[list(mesh.EYE_CORNERS[::-1])]
    return np.ascontiguousarray(image[:, ::-1]), points


def _dim(image: Image, points: Array) -> tuple[Image, Array]:
    """Half the light, and the noise that comes with it."""
    noise = seeded(image).normal(0, 2, (*image.shape[:2], 1))
    return np.clip(image / 2 + noise, 0, 255).astype(np.uint8), points


def _grey(image: Image, points: Array) -> tuple[Image, Array]:
    return np.dstack([cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)] * 3).astype(np.uint8), points


def _lit(image: Image, points: Array) -> tuple[Image, Array]:
    """Harsh light from above: curved tones, and each slope of the face lit by how far it faces up."""
    depth = _spread(points, points[:, 2:], image, points[:, 2].max())
    slope = np.gradient(cv2.GaussianBlur(depth, (0, 0), _width_px(points) / 30), axis=0)
    light = np.clip(1 - 0.5 * slope, 0.4, 1.3)[..., None]
    return np.clip(280 * (image / 255) ** 1.3 * light, 0, 255).astype(np.uint8), points


def _side_lit(image: Image, points: Array) -> tuple[Image, Array]:
    """Light from a window to one side, with a third as much on the far cheek."""
    across = (np.arange(image.shape[1]) - points[4, 0]) / _width_px(points)
    return np.clip(image * (0.8 + 0.4 * np.tanh(5 * across))[:, None], 0, 255).astype(np.uint8), points


def _spectacled(image: Image, points: Array) -> tuple[Image, Array]:
    """Dark frames, of a size, height and thickness that vary from face to face."""
    random, width = seeded(image), _width_px(points)
    axes = np.array([random.uniform(0.18, 0.21), random.uniform(0.1, 0.17)]) * width
    eyes = points[[(33, 133), (362, 263)], :2].mean(axis=1) + np.array([0, random.uniform(0, 0.05) * width])
    around = np.linspace(0, 2 * np.pi, 24)
    rim = np.c_[np.cos(around), np.sin(around)]
    rim = np.sign(rim) * np.abs(rim) ** 0.6 * axes
    bridge = eyes + axes * [(0.95, -0.4), (-0.95, -0.4)]
    lines = [line.round().astype(np.int32) for line in (eyes[0] + rim, eyes[1] + rim, bridge)]
    thickness = max(1, round(random.uniform(0.005, 0.03) * width))
    return np.asarray(cv2.polylines(image.copy(), lines, False, (random.uniform(10, 80),) * 3, thickness)), points


def _fringed(image: Image, points: Array) -> tuple[Image, Array]:
    """Strands of dark hair down the forehead, some as far as the brows."""
    random, width = seeded(image), _width_px(points)
    image = image.copy()
    for across in random.uniform(0, 1, random.integers(8, 80)):
        brow = points[70, :2] + across * (points[300, :2] - points[70, :2])
        ends = brow + width * np.array([(random.normal(0, 0.05), -0.45), (0, random.uniform(-0.18, -0.03))])
        shade = (random.uniform(10, 70),) * 3
        cv2.polylines(image, [ends.round().astype(np.int32)], False, shade, max(1, round(width / 70)))
    return image, points


def _capped(image: Image, points: Array) -> tuple[Image, Array]:
    """A cap or a headscarf, of any shade, whose edge crosses the forehead."""
    random, width = seeded(image), _width_px(points)
    edge = points[[70, 105, 334, 300], :2] - (0, random.uniform(0.06, 0.22) * width)
    outline = np.r_[edge, edge[[-1, 0]] + width * np.array([(0.2, -0.4), (-0.2, -0.4)])].round().astype(np.int32)
    return np.asarray(cv2.fillPoly(image.copy(), [outline], tuple(random.uniform(0, 220, 3))), np.uint8), points


def _smeared(image: Image, points: Array, across: bool) -> tuple[Image, Array]:
    """Motion blur over a twentieth of the face's width."""
    length = max(3, round(_width_px(points) / 20))
    return np.asarray(cv2.blur(image, (length, 1) if across else (1, length))), points


def _shrunk(image: Image, points: Array, width_px: float) -> tuple[Image, Array]:
    scale = width_px / _width_px(points)
    return np.asarray(cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)), points * scale


def _pitched(image: Image, points: Array, down_deg: float) -> tuple[Image, Array]:
    """The picture laid on its own mesh, and the head turned about its ears. What was hidden is stretched, not drawn."""
    cos, sin = np.cos(np.radians(down_deg)), np.sin(np.radians(down_deg))
    centre = points.mean(axis=0)
    moved = (points - centre) @ np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]) + centre
    return warped(image, points, moved), moved


def _spread(points: Array, values: Array, image: Image, far_away: float) -> Array:
    """A value at each pixel, from the (points, N) values at some points."""
    height, width = image.shape[:2]
    corners = [(x * width, y * height) for x in (-0.5, 1.5) for y in (-0.5, 1.5)]
    between = LinearNDInterpolator(
        np.r_[points[:, :2], corners], np.pad(values, ((0, 4), (0, 0)), constant_values=far_away)
    )
    centres = (np.arange(128) + 0.5) / 128
    coarse = between(*np.meshgrid(centres * width - 0.5, centres * height - 0.5))
    return np.asarray(cv2.resize(coarse.astype(np.float32), (width, height)))


CHANGES: dict[str, Change] = {
    "mirrored": _mirrored,
    "half light": _dim,
    "grey": _grey,
    "lit from above": _lit,
    "lit from one side": _side_lit,
    "drawn glasses": _spectacled,
    "drawn fringe": _fringed,
    "drawn cap": _capped,
    "blurred across": partial(_smeared, across=True),
    "blurred down": partial(_smeared, across=False),
    "60 px": partial(_shrunk, width_px=60),
    "42 px": partial(_shrunk, width_px=42),
    "30 px": partial(_shrunk, width_px=30),
    "25° from below": partial(_pitched, down_deg=-25),
    "12° from below": partial(_pitched, down_deg=-12),
    "15° from above": partial(_pitched, down_deg=15),
    "25° from above": partial(_pitched, down_deg=25),
}
