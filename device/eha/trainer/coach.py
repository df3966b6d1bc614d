"""From an attempt to its label, and to what the learner could do more and less of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from eha.errors import InputError
from eha.mind.emotion_clips import unit_values
from eha.mind.emotions import Classifier
from eha.puppet.acts import ACTS
from eha.records import Face
from eha.tables import EMOTION_UNITS, EmotionModel
from eha.trainer.clip import NO_FACE
from eha.trainer.moves import MOVES, levels

JUDGED_S = 3.0  # the learner is asked to count to three
MOST_TIPS = 3  # more than this cannot be kept in mind while making a face
NOTICEABLE = 0.7  # of intensity; resting faces differ by about this much
PLAIN = 2.0  # of a move that is no part of the emotion, before a try that worked is told of it
SIDE_EFFECT = 0.7  # of the move that brings it
SLIGHT = 0.3  # worth a tip only when nothing else explains another label


@dataclass(frozen=True, slots=True)
class Tip:
    """One move to do more or less of. `change` is the intensity that is missing or, below 0, too much."""

    unit: str
    change: float

    @property
    def more(self) -> bool:
        return self.change > 0

    @property
    def size(self) -> float:
        return abs(self.change)

    @property
    def words(self) -> str:
        return MOVES[self.unit].more if self.more else MOVES[self.unit].less

    def includes(self, other: "Tip") -> bool:
        """Whether doing this does the other too, as a smile lifts the cheeks."""
        return other.unit != self.unit and other.unit in MOVES[self.unit].shown and other.more == self.more


@dataclass(frozen=True, slots=True)
class Coaching:
    """What the camera saw in an attempt at one emotion."""

    label: str
    tips: list[Tip]  # the largest difference first
    goal: Mapping[str, float]  # each move's intensity in the target
    units: list[str]  # every move: those with tips, then those that matter most to the target
    distance: float  # the intensity that is missing or too much, over all the moves
    at_s: float  # the middle of the stretch that was judged


class Coach:
    """Pure. A tip asks for more only of what the sample visibly does, so the words never contradict the picture."""

    def __init__(self, model: EmotionModel) -> None:
        self.model = model
        self._classifier = Classifier(model)

    def label(self, faces: Sequence[Face]) -> str | None:
        """The emotion of some frames, or nothing if no face could be read."""
        verdict = self._classifier.classify(faces)
        return verdict.label if verdict else None

    def _typical(self, emotion: str) -> dict[str, float]:
        """Photographs average to a faint face, which is no use to aim at, so a unit of the prototype may raise it."""
        known = self.model.emotions[emotion]
        learnt, posed = levels(known.units), levels(known.centres["prototype"].units)
        return {unit: max(learnt.get(unit, 0.0), posed.get(unit, 0.0)) for unit in MOVES}

    def coach(self, faces: Sequence[Face], target: str) -> Coaching:
        """Judge the most expressive stretch of an attempt."""
        stretch = fullest(faces)
        if not (verdict := self._classifier.classify(stretch)):
            raise InputError(NO_FACE)
        shown, typical, sample = levels(verdict.units), self._typical(target), _sample(target)
        # Anything from the typical face to the sample's, which is larger than life, is that emotion.
        goal = {unit: min(typical[unit], sample[unit]) for unit in MOVES}
        most = {unit: max(typical[unit], sample[unit], _side_effect(unit, sample)) for unit in MOVES}
        gaps = [Tip(unit, min(max(value, goal[unit]), most[unit]) - value) for unit, value in shown.items()]
        gaps = sorted(_one_for_the_chin([tip for tip in gaps if tip.change and tip.words]), key=lambda tip: -tip.size)
        if verdict.label == target:  # it worked, so nothing that the sample does was overdone
            tips = [tip for tip in gaps if (tip.size >= NOTICEABLE if tip.more else _is_stray(tip, sample))]
        else:
            tips = [tip for tip in gaps if tip.size >= NOTICEABLE] or [tip for tip in gaps[:1] if tip.size >= SLIGHT]
        tips = [tip for tip in tips if not any(other.includes(tip) for other in tips)][:MOST_TIPS]
        rest = sorted(MOVES, key=lambda unit: (-goal[unit], -shown.get(unit, 0.0)))
        return Coaching(
            label=verdict.label,
            tips=tips,
            goal=goal,
            units=list(dict.fromkeys([*(tip.unit for tip in tips), *rest])),
            distance=sum(tip.size for tip in gaps),
            at_s=(stretch[0].time_s + stretch[-1].time_s) / 2,
        )


def _side_effect(unit: str, sample: Mapping[str, float]) -> float:
    """How much of a move comes with the moves that it is hard to make without."""
    kin = (other for other in MOVES if unit in MOVES[other].shown or other in MOVES[unit].shown)
    return SIDE_EFFECT * max((sample[other] for other in kin), default=0.0)


def _is_stray(tip: Tip, sample: Mapping[str, float]) -> bool:
    return tip.size >= PLAIN and not sample[tip.unit]


def _one_for_the_chin(gaps: list[Tip]) -> list[Tip]:
    """Less head down and more head up are one movement, so they are one tip."""
    chin = [tip for tip in gaps if tip.unit in ("AU53", "AU54")]
    if len(chin) < 2:
        return gaps
    more = max(chin, key=lambda tip: tip.change)
    return [*(tip for tip in gaps if tip not in chin), Tip(more.unit, sum(tip.size for tip in chin))]


def fullest(faces: Sequence[Face]) -> Sequence[Face]:
    """The JUDGED_S in which the face does most, whatever the target: not the getting ready, nor reaching for Stop."""
    effort = [0.0, *accumulate(1 + sum(moves_of(face).values()) if face.found else 0 for face in faces)]
    spans, start = [], 0
    for end, face in enumerate(faces, 1):
        while face.time_s - faces[start].time_s > JUDGED_S:
            start += 1
        spans.append((effort[end] - effort[start], start, end))
    _, start, end = max(spans, default=(0, 0, 0))
    return faces[start:end]


def moves_of(face: Face) -> dict[str, float]:
    """The intensity of each move in one frame."""
    return levels(dict(zip(EMOTION_UNITS, unit_values(face), strict=True)))


@cache
def _sample(emotion: str) -> dict[str, float]:
    return dict.fromkeys(MOVES, 0.0) | moves_of(ACTS[emotion].peak())
