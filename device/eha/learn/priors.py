"""What the models believe before any data, with the reason for each belief."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eha.tables import ACTIONS, SIZES, DisplayModel, Grade, Models, Row, Sign, StateModel

Table = NDArray[np.float64]

UNLIKELY = 0.002  # the weight of an action that a phase does not list


@dataclass(frozen=True)
class Phase:
    """One hidden state of a display's HMM. The numbers are weights, and need not add up to 1."""

    grade: Grade
    start: float
    shows: Mapping[str, float]
    leads_to: Mapping[str, float]


def row(weights: ArrayLike) -> Row:
    """Weights as probabilities, rounded so that a rebuild on another processor writes the same file."""
    values = np.asarray(weights, dtype=float)
    return tuple(float(f"{value:.5g}") for value in values / values.sum())


def _hmm(channel: str, phases: Mapping[str, Phase]) -> DisplayModel:
    actions = ACTIONS[channel]
    return DisplayModel(
        channel=channel,
        actions=actions,
        phases=tuple(phases),
        grades=tuple(phase.grade for phase in phases.values()),
        start=row([phase.start for phase in phases.values()]),
        transition=tuple(row([phase.leads_to.get(name, 0) for name in phases]) for phase in phases.values()),
        emission=tuple(row([phase.shows.get(name, UNLIKELY) for name in actions]) for phase in phases.values()),
    )


def _swing(channel: str, ways: tuple[str, str], dip: str | None = None) -> DisplayModel:
    """A nod or a shake, whose phases follow its strokes.

    One stroke is a look, and going back is the end of the look. It becomes a slight display when the second stroke
    swings past the start, or when it goes the way `dip`, which ends a single nod. The third stroke makes it clear.
    Small strokes count only as a regular ripple, and only for a nod: from side to side they are as likely a tremor.
    """

    def both(kind: str, weight: float) -> dict[str, float]:
        return {f"{way}_{kind}": weight / 2 for way in ways}

    looks = {f"{way}_back": 0.2 for way in ways if way != dip}
    phases = {
        "rest": Phase(
            Grade.ABSENT,
            0.6,
            {"rest": 0.8, "aside": 0.1, "pause": 0.06, "ripple_small": 0.02} | both("small", 0.03),
            {"rest": 0.85, "look": 0.14, "ripple": 0.005, "swing": 0.001},
        ),
        "look": Phase(
            Grade.ABSENT,
            0.3,
            {"pause": 0.25, "aside": 0.05, "ripple_small": 0.02}
            | both("start", 0.45)
            | both("small", 0.08)
            | both("more", 0.02)
            | looks,
            {"look": 0.65, "rest": 0.2, "dip": 0.07, "begun": 0.06, "swing": 0.03, "ripple": 0.01},
        ),
        "begun": Phase(
            Grade.SLIGHT,
            0.04,
            {"pause": 0.2, "aside": 0.02} | both("past", 0.35) | both("more", 0.4) | both("small", 0.03),
            {"begun": 0.6, "swing": 0.22, "rest": 0.1, "look": 0.05, "ripple": 0.03},
        ),
        "swing": Phase(
            Grade.CLEAR,
            0.04,
            {"ripple": 0.1, "pause": 0.03, "aside": 0.01} | both("again", 0.85) | both("small", 0.02),
            {"swing": 0.7, "turning": 0.22, "ripple": 0.02, "rest": 0.04, "look": 0.02},
        ),
        "turning": Phase(
            Grade.SLIGHT,
            0.005,
            {"pause": 0.85, "aside": 0.03} | both("small", 0.1) | both("back", 0.04),
            {"turning": 0.35, "swing": 0.3, "begun": 0.03, "rest": 0.3, "look": 0.05},
        ),
        "ripple": Phase(
            Grade.SLIGHT if dip else Grade.ABSENT,
            0.005,
            {"ripple_small": 0.85, "ripple": 0.05, "rest": 0.03} | both("small", 0.06),
            {"ripple": 0.8, "swing": 0.04, "begun": 0.04, "rest": 0.12, "look": 0.03},
        ),
    }
    if dip:
        phases["dip"] = Phase(
            Grade.SLIGHT,
            0.03,
            {f"{dip}_back": 0.75, "pause": 0.22, "aside": 0.02},
            {"dip": 0.5, "begun": 0.17, "swing": 0.1, "rest": 0.2, "look": 0.05},
        )
    return _hmm(channel, phases)


def _hold(channel: str, *moves: str) -> DisplayModel:
    """A display that is held: any of `moves`, kept up for two steps or more.

    A blink, a syllable or a slip of the tracker lasts one step, so rest shows the moves now and then. A faint action
    does not start the display, but keeps it going.
    """

    def showing(rest: float, *by_size: float) -> dict[str, float]:
        own = {f"{move}_{size}": p / len(moves) for move in moves for size, p in zip(SIZES, by_size, strict=True)}
        others = [action for action in ACTIONS[channel] if action not in own]
        return {action: rest / len(others) for action in others} | own

    return _hmm(
        channel,
        {
            "rest": Phase(
                Grade.ABSENT, 0.94, showing(0.75, 0.21, 0.03, 0.01), {"rest": 0.97, "slight": 0.02, "clear": 0.01}
            ),
            "slight": Phase(
                Grade.SLIGHT, 0.04, showing(0.03, 0.2, 0.7, 0.07), {"rest": 0.1, "slight": 0.8, "clear": 0.1}
            ),
            "clear": Phase(
                Grade.CLEAR, 0.02, showing(0.02, 0.02, 0.16, 0.8), {"rest": 0.05, "slight": 0.1, "clear": 0.85}
            ),
        },
    )


def _sign(without: tuple[float, float], within: tuple[float, float]) -> Sign:
    """From the shares of steps in which a display is slight and clear."""
    return Sign(row([1 - sum(without), *without]), row([1 - sum(within), *within]))


# Where a new state, or a display that a state has not used, starts.
UNTELLING = _sign((0.07, 0.04), (0.07, 0.04))
UNTAUGHT_STATE = StateModel(stay=0.92, signs={})


def _states() -> dict[str, StateModel]:
    # A display that points the other way.
    not_nodding = _sign((0.07, 0.03), (0.03, 0.003))
    not_shaking = _sign((0.02, 0.01), (0.005, 0.0005))
    not_smiling = _sign((0.12, 0.08), (0.015, 0.003))
    not_away = _sign((0.09, 0.06), (0.02, 0.005))
    not_turned = _sign((0.06, 0.04), (0.02, 0.002))
    return {
        # Repeated nods are nearly always agreement or "go on". One dip is too common to say so; a smile helps.
        "agreeing": StateModel(
            stay=0.9,
            signs={
                "nod": _sign((0.08, 0.003), (0.17, 0.58)),
                "smile": _sign((0.12, 0.08), (0.16, 0.11)),
                "shake": not_shaking,
            },
        ),
        # Lowered brows (AU4+7) on a head that is level, still and facing the wearer. It outlasts the others.
        "concentrating": StateModel(
            stay=0.96,
            signs={
                "brow_lower": _sign((0.07, 0.04), (0.4, 0.3)),
                "tilt": _sign((0.09, 0.05), (0.008, 0.002)),
                "look_away": not_away,
                "smile": not_smiling,
                "shake": not_shaking,
                "turn": not_turned,
            },
        ),
        # Repeated shakes. One swing through the centre may be a look around. A frown helps, but never suffices.
        "disagreeing": StateModel(
            stay=0.9,
            signs={
                "shake": _sign((0.045, 0.001), (0.11, 0.67)),
                "brow_lower": _sign((0.07, 0.04), (0.12, 0.08)),
                "nod": not_nodding,
            },
        ),
        # Raised brows, often with a smile (AU1+2+12), towards the wearer. A smile alone is only a smile.
        "interested": StateModel(
            stay=0.92,
            signs={
                "brow_raise": _sign((0.05, 0.02), (0.4, 0.3)),
                "smile": _sign((0.12, 0.08), (0.2, 0.13)),
                "look_away": not_away,
                "turn": not_turned,
                "shake": not_shaking,
            },
        ),
        # Eyes away, often with a tilt or pursed lips. A head turned right away is looking at something instead.
        "thinking": StateModel(
            stay=0.94,
            signs={
                "look_away": _sign((0.14, 0.1), (0.38, 0.37)),
                "tilt": _sign((0.09, 0.05), (0.17, 0.1)),
                "pucker": _sign((0.025, 0.015), (0.05, 0.03)),
                "turn": _sign((0.06, 0.06), (0.06, 0.005)),
                "smile": not_smiling,
                "shake": not_shaking,
                "nod": not_nodding,
            },
        ),
        # Confusion is lowered brows with a tilt (AU4+7+56). Each has other causes, so it takes two signs to be sure.
        "unsure": StateModel(
            stay=0.92,
            signs={
                "brow_lower": _sign((0.145, 0.095), (0.41, 0.27)),
                "tilt": _sign((0.135, 0.07), (0.4, 0.2)),
                "pucker": _sign((0.03, 0.02), (0.12, 0.08)),
                "smile": not_smiling,
                "nod": not_nodding,
            },
        ),
    }


def prior_models() -> Models:
    """Every model as it stands before training."""
    displays = {
        "nod": _swing("pitch", ("down", "up"), dip="up"),
        "shake": _swing("yaw", ("left", "right")),
        "tilt": _hold("roll", "left", "right"),
        "turn": _hold("heading", "left", "right"),
        "smile": _hold("lips", "pull"),
        "pucker": _hold("lips", "pucker"),
        "mouth_open": _hold("mouth", "drop", "stretch"),
        "teeth": _hold("teeth", "show"),
        "brow_raise": _hold("brows", "raise"),
        "brow_lower": _hold("brows", "lower"),
        "look_away": _hold("gaze", "away"),
    }
    return Models(displays, _states())
