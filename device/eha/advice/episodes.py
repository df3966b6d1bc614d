"""What one partner has been showing: how long each thing has lasted, and what the wearer has been told of it."""

from dataclasses import dataclass

from eha.advice.holds import Hold
from eha.profile import Label
from eha.records import Intensity, Reading

# Hysteresis. An episode begins at PRESENT, and ends only after OVER_S below GONE; a cue's, after OVER_S without it.
GONE = 0.35
OVER_S = 1.5


def probability(reading: Reading, label: Label) -> float:
    """How likely the reading finds a state, an emotion or a display."""
    kind, name = label
    return reading.probabilities(kind).get(name, 0.0)


@dataclass(frozen=True, slots=True)
class Sighting:
    """The grounds for advice, at a step when it was both sure enough and had lasted long enough."""

    time_s: float
    sure_since_s: float
    confidence: float
    intensity: Intensity
    displays: tuple[str, ...]  # the one to name first
    prototype: bool


@dataclass(slots=True)
class Episode:
    """One stretch of one state, emotion or display."""

    sure_since_s: float | None = None
    sighting: Sighting | None = None  # the latest, while its advice waits
    settled: Hold | None = None  # why no more advice can come of this episode
    gone_for_s: float = 0.0

    def settle(self, hold: Hold) -> None:
        """Close the episode to advice."""
        self.settled, self.sighting = hold, None


class Episodes:
    """Belongs to the partner, and is thrown away with them."""

    def __init__(self) -> None:
        self.open: dict[Label, Episode] = {}
        self.told: dict[str, float] = {}  # the cues behind advice already given, with how long each has been gone

    def age(self, reading: Reading, step_s: float) -> None:
        """End what is over. Only time with a readable face counts: what cannot be seen has not been seen to end."""
        for label, episode in self.open.items():
            episode.gone_for_s = episode.gone_for_s + step_s if probability(reading, label) < GONE else 0.0
        self.open = {label: e for label, e in self.open.items() if e.gone_for_s < OVER_S or e.sighting}
        told = {cue: 0.0 if cue in reading.cues else gone_s + step_s for cue, gone_s in self.told.items()}
        self.told = {cue: gone_s for cue, gone_s in told.items() if gone_s < OVER_S}

    def interrupt(self) -> None:
        """Drop waiting advice and start persistence again, without forgetting what has been said."""
        for episode in self.open.values():
            episode.sure_since_s = episode.sighting = None
