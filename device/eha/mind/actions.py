"""One partner's frames become one action on each channel at each step."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import hypot, isnan

from eha.mind.baseline import Baseline, Range
from eha.mind.head import Head
from eha.mind.speaking import Speaking
from eha.records import Face
from eha.tables import SIZES

STRONG_STROKE_DEG = 16.0

# Where a held action is faint, slight and clear.
ROLL_DEG = (7.0, 10.0, 16.0)
HEADING_DEG = (14.0, 20.0, 30.0)
GAZE_DEG = (12.0, 16.0, 24.0)
UNIT = (0.7, 1.1, 2.2)
TEETH = (0.03, 0.06, 0.15)

RESTING = {
    "roll": Range(-8, 8, ROLL_DEG[0]),
    "yaw": Range(-25, 25, HEADING_DEG[0]),
    "gaze_x": Range(-10, 10, GAZE_DEG[0]),
    "gaze_y": Range(-12, 12, GAZE_DEG[0]),
    **{
        unit: Range(-1.0, 1.0, UNIT[0])
        for unit in ("AU01", "AU02", "AU04", "AU12", "AU18", "AU20", "AU25", "AU26", "AU27")
    },
}


@dataclass(frozen=True, slots=True)
class Action:
    """What a channel did in one step. `size` runs from 0 to 1, and is strong from 0.5."""

    name: str
    size: float


class Actions:
    """Reads one partner. A channel that was not observed has no action."""

    def __init__(self) -> None:
        self._head = Head()
        self._baselines = {name: Baseline(usual) for name, usual in RESTING.items()}
        self._lips = Speaking()
        self.speaking = False
        self.may_speak = False

    def step(self, time_s: float, faces: Sequence[Face]) -> dict[str, Action]:
        """The actions in one step's readable frames."""
        for face in faces:
            self._lips.add(face)
        self.speaking = self._lips.step(time_s)
        self.may_speak = self._lips.unsure(time_s)
        swings = self._head.step(faces, self.speaking)
        actions = {channel: Action(name, _size(deg, STRONG_STROKE_DEG)) for channel, (name, deg) in swings.items()}
        return actions | _holds(self._from_rest(faces))

    def _from_rest(self, faces: Sequence[Face]) -> dict[str, float]:
        values: dict[str, list[float]] = {}
        for face in faces:
            angles = {"roll": face.roll_deg, "yaw": face.yaw_deg, "gaze_x": face.gaze_x_deg, "gaze_y": face.gaze_y_deg}
            for name, value in (*angles.items(), ("teeth", face.teeth), *face.units.items()):
                if not isnan(value):
                    values.setdefault(name, []).append(value)
        means = {name: sum(found) / len(found) for name, found in values.items()}
        return {name: self._baselines[name].step(mean) if name in RESTING else mean for name, mean in means.items()}


def _holds(now: Mapping[str, float]) -> dict[str, Action]:
    actions = {}
    if "roll" in now:
        actions["roll"] = _held({"right": now["roll"], "left": -now["roll"]}, ROLL_DEG)
    if "yaw" in now:
        actions["heading"] = _held({"left": now["yaw"], "right": -now["yaw"]}, HEADING_DEG)
    if "gaze_x" in now:
        actions["gaze"] = _held({"away": hypot(now["gaze_x"], now.get("gaze_y", 0.0))}, GAZE_DEG)
    if "teeth" in now:
        actions["teeth"] = _held({"show": now["teeth"]}, TEETH)
    for channel, moves in {
        "lips": {"pull": "AU12", "stretch": "AU20", "pucker": "AU18"},
        "mouth": {"part": "AU25", "drop": "AU26", "stretch": "AU27"},
        "brows": {"raise": "AU02", "lower": "AU04"},
    }.items():
        if observed := {move: now[unit] for move, unit in moves.items() if unit in now}:
            actions[channel] = _held(observed, UNIT)
    return actions


def _held(moves: Mapping[str, float], edges: tuple[float, float, float]) -> Action:
    move = max(moves, key=moves.__getitem__)
    level = bisect(edges, moves[move])
    return Action(f"{move}_{SIZES[level - 1]}" if level else "rest", _size(moves[move], edges[-1]))


def _size(amount: float, strong: float) -> float:
    return min(max(amount / strong / 2, 0.0), 1.0)
