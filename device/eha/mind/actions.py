"""One partner's frames become one action on each channel at each step."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from math import hypot, isnan
from typing import NamedTuple

from eha.mind.baseline import Baseline, Range
from eha.mind.head import Head
from eha.mind.speaking import Speaking
from eha.records import Face
from eha.tables import SIZES

STRONG_STROKE_DEG = 16.0

# How far from rest a held action is faint, slight and clear. A clear, posed action unit is about 3.
Edges = tuple[float, float, float]
ROLL_DEG = (7.0, 10.0, 16.0)
HEADING_DEG = (14.0, 20.0, 30.0)
GAZE_DEG = (12.0, 16.0, 24.0)
UNIT = (0.7, 1.1, 2.2)
TEETH = (0.03, 0.06, 0.15)

MOVES = {
    "lips": {"pull": "AU12", "stretch": "AU20", "pucker": "AU18"},
    "mouth": {"part": "AU25", "drop": "AU26", "stretch": "AU27"},
    "brows": {"raise": "AU02", "lower": "AU04"},
}
_UNITS = tuple(unit for moves in MOVES.values() for unit in moves.values())
RIVALS = {"AU02": ("AU04",), "AU04": ("AU02",), "AU12": ("AU18",), "AU18": ("AU12",), "AU20": ("AU18",)}
EDGES = {"roll": ROLL_DEG, "heading": HEADING_DEG, "gaze": GAZE_DEG, "teeth": TEETH} | dict.fromkeys(MOVES, UNIT)

RESTING = {
    "roll": Range(-8, 8, ROLL_DEG[0], either_way=True),
    "yaw": Range(-25, 25, HEADING_DEG[0], either_way=True),
    "gaze_x": Range(-10, 10, GAZE_DEG[0], either_way=True),
    "gaze_y": Range(-12, 12, GAZE_DEG[0], either_way=True),
    "teeth": Range(-0.05, 0.05, TEETH[0]),
    **dict.fromkeys(_UNITS, Range(-0.8, 1.0, UNIT[0])),
    **dict.fromkeys(MOVES["brows"].values(), Range(-0.8, 1.5, UNIT[0])),  # brows differ most from face to face
}


class Action(NamedTuple):
    """What a channel did in one step. `size` runs from 0 to 1, and is strong from 0.5."""

    name: str
    size: float
    habitual: bool = False  # this partner has hardly been seen any other way, so it may only be how they look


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

        means = _means(faces)
        # Raised brows are not at rest, though they are less lowered than ever.
        shown = {unit for unit in RIVALS if means.get(unit, 0.0) - self._baselines[unit].rest >= UNIT[1]}
        for name, mean in means.items():
            if shown.isdisjoint(RIVALS.get(name, ())):
                self._baselines[name].learn(mean)
        offsets = {name: mean - self._baselines[name].rest for name, mean in means.items()}
        unseen = {name: mean - self._baselines[name].seen for name, mean in means.items()}
        from_rest = _moves(offsets)
        from_seen = from_rest if unseen == offsets else _moves(unseen)  # most faces rest within the usual range
        return actions | {name: _held(moves, from_seen[name], EDGES[name]) for name, moves in from_rest.items()}


def _means(faces: Sequence[Face]) -> dict[str, float]:
    """Each measure that was observed, over the step."""
    columns = {
        "roll": [face.roll_deg for face in faces],
        "yaw": [face.yaw_deg for face in faces],
        "gaze_x": [face.gaze_x_deg for face in faces],
        "gaze_y": [face.gaze_y_deg for face in faces],
        "teeth": [face.teeth for face in faces],
    }
    columns |= {unit: [face.units[unit] for face in faces if unit in face.units] for unit in _UNITS}
    observed = {name: [value for value in values if not isnan(value)] for name, values in columns.items()}
    return {name: sum(values) / len(values) for name, values in observed.items() if values}


def _moves(now: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """For each channel that was observed, how far it has gone each way that it can go."""
    channels = {
        channel: {move: now[unit] for move, unit in moves.items() if unit in now} for channel, moves in MOVES.items()
    }
    if now.get("AU26", 0.0) >= UNIT[1]:  # a dropped jaw parts the lips too
        channels["mouth"].pop("part", None)
    if "roll" in now:
        channels["roll"] = {"right": now["roll"], "left": -now["roll"]}
    if "yaw" in now:
        channels["heading"] = {"left": now["yaw"], "right": -now["yaw"]}
    if "gaze_x" in now:
        channels["gaze"] = {"away": hypot(now["gaze_x"], now.get("gaze_y", 0.0))}
    if "teeth" in now:
        channels["teeth"] = {"show": now["teeth"]}
    return {channel: moves for channel, moves in channels.items() if moves}


def _held(moves: Mapping[str, float], from_seen: Mapping[str, float], edges: Edges) -> Action:
    move = max(moves, key=moves.__getitem__)
    level = bisect(edges, moves[move])
    plain = edges is UNIT and level == len(edges)  # nobody's face rests like that
    name = f"{move}_{SIZES[level - 1]}" if level else "rest"
    return Action(name, _size(moves[move], edges[-1]), habitual=from_seen.get(move, 0.0) < edges[0] and not plain)


def _size(amount: float, strong: float) -> float:
    return min(max(amount / strong / 2, 0.0), 1.0)
