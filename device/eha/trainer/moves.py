"""Each action unit as a child can do it: its name, how to do more and less, and where it shows on the drawn head.

Left and right are one move, because a mirror, a front camera and a replay disagree about which is which.
"""

from collections.abc import Mapping
from math import isnan
from typing import NamedTuple

from eha.records import FULL_INTENSITY

Arrow = tuple[float, float, float, float]  # from x, y and by x, y, in the head's millimetres

_EITHER_SIDE = ("AU51", "AU55", "AU61")


class Move(NamedTuple):
    """`shown` is what the drawn head holds to show it, and the arrows point the way of more."""

    name: str
    more: str
    less: str  # blank for looking away, so that nobody is ever told to make eye contact
    shown: Mapping[str, float]
    arrows: tuple[Arrow, ...]


def _both(x: float, y: float, dx: float, dy: float) -> tuple[Arrow, Arrow]:
    return (x, y, dx, dy), (-x, y, -dx, dy)


def _face(unit: str, name: str, more: str, less: str, *arrows: Arrow, **along: float) -> tuple[str, Move]:
    """`along` is what most people cannot help doing with it."""
    return unit, Move(name, more, less, {unit: 4, **along}, arrows)


# fmt: off
MOVES = dict([
    _face("AU01", "Eyebrows up in the middle", "Lift your eyebrows in the middle.",
          "Let the middle of your eyebrows come down.", *_both(15, -32, 0, -28)),
    _face("AU02", "Eyebrows up", "Lift your eyebrows.", "Let your eyebrows come down.",
          *_both(44, -32, 0, -28), AU01=3),
    _face("AU04", "Eyebrows down", "Pull your eyebrows down and together.",
          "Let your eyebrows move apart.", *_both(32, -46, -20, 22)),
    _face("AU05", "Eyes wide", "Open your eyes wide.", "Make your eyes less wide.", *_both(31, -13, 0, -28)),
    _face("AU06", "Cheeks up", "Push your cheeks up.", "Let your cheeks come down.", *_both(45, 44, 0, -28)),
    _face("AU07", "Eyes narrow", "Make your eyes narrow.", "Let your eyelids go loose.", *_both(31, 36, 0, -28)),
    _face("AU09", "Nose wrinkle", "Wrinkle your nose.", "Let your nose go smooth.", *_both(30, 42, -8, -27)),
    _face("AU10", "Top lip up", "Lift your top lip.", "Let your top lip come down.", *_both(34, 64, 0, -28)),
    _face("AU12", "Smile", "Pull the corners of your mouth up.", "Make your smile smaller.",
          *_both(37, 56, 20, -20), AU06=2),
    _face("AU15", "Mouth corners down", "Pull the corners of your mouth down.",
          "Let the corners of your mouth come up.", *_both(32, 76, 12, 26)),
    _face("AU17", "Bottom lip up", "Push your bottom lip up.", "Let your bottom lip go loose.", (0, 112, 0, -30)),
    _face("AU18", "Lips forward", "Push your lips forward.", "Let your lips go back.", *_both(54, 68, -29, 0)),
    _face("AU20", "Lips stretched", "Stretch your lips sideways.",
          "Make your mouth less wide.", *_both(38, 68, 29, 0)),
    _face("AU23", "Lips tight", "Press your lips together.", "Let your lips go loose.",
          (0, 32, 0, 26), (0, 100, 0, -26)),
    _face("AU25", "Lips apart", "Move your lips apart.", "Bring your lips together.", (0, 55, 0, -26), (0, 84, 0, 26)),
    _face("AU26", "Mouth open", "Open your mouth more.", "Close your mouth more.", (0, 104, 0, 30), AU25=3),
    _face("AU45", "Eyelids down", "Close your eyes half way.", "Lift your eyelids.", *_both(31, -40, 0, 28)),
]) | {
    "AU51": Move("Head turned", "Turn your head to one side.", "Turn your head less.",
                 {"yaw_deg": -20, "gaze_x_deg": 20}, ((84, 20, 34, 0),)),
    "AU53": Move("Head up", "Lift your chin.", "Bring your chin down.",
                 {"pitch_deg": -16, "gaze_y_deg": -8}, _both(102, 60, 0, -40)),
    "AU54": Move("Head down", "Move your chin down.", "Bring your chin up.",
                 {"pitch_deg": 18, "gaze_y_deg": 18}, _both(102, 20, 0, 40)),
    "AU55": Move("Head leaning", "Lean your head towards one shoulder.", "Lean your head less.",
                 {"roll_deg": 15}, ((84, -78, 28, 26),)),
    "AU61": Move("Eyes to the side", "Move your eyes to one side.", "",
                 {"gaze_x_deg": 30}, ((16, 16, 32, 0), (-48, 16, 32, 0))),
}
# fmt: on


def levels(units: Mapping[str, float]) -> dict[str, float]:
    """The classifier's units as moves. Less than a resting face is no move at all, and head up is one of its own."""
    moves = {unit: abs(value) if unit in _EITHER_SIDE else value for unit, value in units.items() if not isnan(value)}
    if "AU54" in moves:
        moves["AU53"] = -moves["AU54"]
    return {unit: min(max(value, 0.0), FULL_INTENSITY) for unit, value in moves.items()}
