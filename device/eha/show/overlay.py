"""One picture of the annotated video: the frame and its points, the probabilities beside it, the advice below."""

import textwrap
import unicodedata
from collections.abc import Mapping

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.records import PRESENT, Face, Frame
from eha.show.status import Status, clock, delivery, view_of, words

Colour = tuple[int, int, int]  # BGR

SIZE_PX = (736, 432)  # VP8 costs time by the pixel
_VIEW_PX = (480, 360)
_PANEL_X = _VIEW_PX[0] + 16
_ROW_PX = 18
_BAR_X, _BAR_PX = _PANEL_X + 104, 84
_SUBPIXEL_BITS = 3
_FONT = cv2.FONT_HERSHEY_SIMPLEX

_GROUND, _BANNER, _TRACK = (38, 30, 26), (56, 45, 39), (74, 62, 55)
_BRIGHT, _DIM = (246, 243, 240), (172, 160, 150)
_DISPLAY, _STATE, _POINT = (240, 200, 110), (250, 165, 195), (150, 255, 120)
_VALENCES = {"positive": (150, 220, 130), "neutral": _DISPLAY, "negative": (110, 195, 250)}


def overlay(frame: Frame, face: Face, status: Status) -> NDArray[np.uint8]:
    """A new picture of SIZE_PX, whatever the frame's size and shape."""
    canvas = np.empty((SIZE_PX[1], SIZE_PX[0], 3), np.uint8)
    cv2.rectangle(canvas, (0, 0), SIZE_PX, _GROUND, cv2.FILLED)
    _view(canvas, frame, face)
    reading = status.reading
    _text(canvas, view_of(reading), (_PANEL_X, 22), _BRIGHT, 0.5)
    _text(canvas, f"{clock(status.time_s)}   frame {status.frame_number}", (_PANEL_X, 41), _DIM)
    y = _bars(canvas, "DISPLAYS", reading.displays, 69, _DISPLAY)
    _bars(canvas, "STATES", reading.states, y + 12, _STATE)
    _banner(canvas, status)
    return canvas


def _view(canvas: NDArray[np.uint8], frame: Frame, face: Face) -> None:
    height, width = frame.image.shape[:2]
    scale = min(_VIEW_PX[0] / width, _VIEW_PX[1] / height)
    width, height = max(1, round(width * scale)), max(1, round(height * scale))
    picture = cv2.resize(
        frame.image, (width, height), interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR
    )
    if face.points is not None:
        unit = 1 << _SUBPIXEL_BITS
        radius = min(2.0, max(0.75, float(np.ptp(face.points[:, 0])) * scale / 50))
        for x, y in face.points * scale * unit:
            centre = round(x), round(y)
            for size, colour in ((radius + 0.7, _GROUND), (radius, _DIM if face.unreadable else _POINT)):
                cv2.circle(picture, centre, round(size * unit), colour, cv2.FILLED, cv2.LINE_AA, _SUBPIXEL_BITS)
    left, top = (_VIEW_PX[0] - width) // 2, (_VIEW_PX[1] - height) // 2
    canvas[top : top + height, left : left + width] = picture


def _bars(canvas: NDArray[np.uint8], heading: str, probabilities: Mapping[str, float], y: int, colour: Colour) -> int:
    """Draw a heading and a bar for each label, downwards from `y`, and return where the next row would be."""
    if probabilities:
        _text(canvas, heading, (_PANEL_X, y), colour, 0.38)
    room = max(0, (SIZE_PX[1] - y - 4) // _ROW_PX)
    shown = sorted(probabilities, key=lambda label: -probabilities[label])[:room]
    for label, probability in probabilities.items():
        if label in shown:
            y += _ROW_PX
            ink, fill = (_BRIGHT, colour) if probability >= PRESENT else (_DIM, _DIM)
            _text(canvas, words(label)[:14], (_PANEL_X, y), ink)
            canvas[y - 8 : y, _BAR_X : _BAR_X + _BAR_PX] = _TRACK
            canvas[y - 8 : y, _BAR_X : _BAR_X + round(probability * _BAR_PX)] = fill
            _text(canvas, f"{probability:.0%}", (_BAR_X + _BAR_PX + 7, y), ink, 0.38)
    return y + _ROW_PX


def _banner(canvas: NDArray[np.uint8], status: Status) -> None:
    top, advice = _VIEW_PX[1], status.advice
    cv2.rectangle(canvas, (0, top), (_VIEW_PX[0] - 1, SIZE_PX[1]), _BANNER, cv2.FILLED)
    if advice and status.advice_is_fresh:
        colour = _VALENCES[advice.valence]
        canvas[top:, :6] = colour
        about = f"{words(advice.label)}: {advice.function}, {advice.intensity}, {delivery(advice)}"
        _text(canvas, about, (18, top + 20), colour)
        lines = textwrap.wrap(advice.text, 50, max_lines=2, placeholder="...")
        scale = 0.6 if len(advice.text) <= 42 else 0.5
        for line, y in zip(lines, (50,) if len(lines) == 1 else (42, 62), strict=True):
            _text(canvas, line, (18, top + y), _BRIGHT, scale)
        return
    advised = f"Last advised {status.time_s - advice.time_s:.0f} s ago" if advice else "No advice yet"
    _text(canvas, advised, (18, top + 30), _DIM, 0.5)
    if status.holding:
        _text(canvas, textwrap.shorten(f"Holding back {status.holding}", 64, placeholder="..."), (18, top + 53), _DIM)


def _text(canvas: NDArray[np.uint8], text: str, at: tuple[int, int], colour: Colour, scale: float = 0.43) -> None:
    cv2.putText(canvas, text if text.isascii() else _ascii(text), at, _FONT, scale, colour, 1, cv2.LINE_AA)


def _ascii(text: str) -> str:
    """OpenCV's font has only ASCII, so accents go."""
    parts = unicodedata.normalize("NFKD", text.replace("’", "'"))
    return "".join(char for char in parts if not unicodedata.combining(char)).encode("ascii", "replace").decode()
