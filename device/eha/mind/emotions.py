"""Which emotion a clip looks most like, and which action units say so.

It is still a nearest centroid. But distance allows for how people differ, so that a unit counts for less where
resting faces vary, and units that move together count once. And an emotion may have several centroids: its prototype,
silent faces, the same more mildly, and speakers.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from math import exp, isnan, nan

import numpy as np

from eha.mind.baseline import Baseline, Range
from eha.mind.emotion_clips import COUNT, IN_FACE, Array, Description, Stretch, describe, mean_observed
from eha.mind.steps import Step, Steps
from eha.records import NEUTRAL, UNITS, Face
from eha.tables import EMOTION_UNITS, Centre, EmotionModel, Manner

WINDOW_S = 2.0
NONE_OF_THESE = "none of the above"

# A prototype is a guess at a centroid, so it has this much more variance in each unit. Being vaguer, it wins only a
# clip that is plainly its own.
PROTOTYPE_VARIANCE = 0.2
# Handicaps are in log odds.
PROTOTYPE_HANDICAP = 3.0  # on a speaker: prototypes describe silent faces
BORROWED_HANDICAP = 2.0  # for a centroid that was learnt from the other manner
# Photographs are labelled where the emotion is plain, so their mean is a broad smile, and a slight one would be nearer
# neutral. An emotion with any unit MILD_FROM above rest gets a second centroid, MILD of the way from neutral.
MILD, MILD_FROM, MILD_HANDICAP = 0.55, 1.5, 1.0
# Actors show each emotion equally often, and are liveliest when angry. Most real talk is lively and neutral.
CALM_IN_TALK = 4.0

_FACE_AT_REST = Range(-0.6, 0.6, 0.7)
_HEAD_AT_REST = Range(-5.0, 5.0, 2.0, either_way=True)  # where the wearer stands is not an expression


@dataclass(frozen=True, slots=True)
class Verdict:
    """The emotion of a clip or a window."""

    label: str
    learnt: bool  # or else it is a published prototype
    scores: Mapping[str, float]  # probabilities that add up to 1, the likeliest first
    size: float  # how strongly it is shown, from 0 to 1; a typical example is 0.5
    units: Mapping[str, float]  # the mean intensity of each unit that was observed
    reasons: Mapping[str, float]  # the log odds that each unit adds for the label against the runner-up
    speaking: bool
    seconds: float  # for which the face could be read


class Classifier:
    """Pure, and needs only numpy."""

    def __init__(self, model: EmotionModel) -> None:
        self.model = model
        self._tables: dict[tuple[Manner, bool, bytes], _Table] = {}

    def classify(self, faces: Iterable[Face]) -> Verdict | None:
        """The emotion of a whole clip or a still. Nothing, if it shows no face that can be read."""
        description = describe(faces)
        return self.judge(description) if description else None

    def window(self, span_s: float = WINDOW_S) -> "Window":
        """A live label: feed it Faces."""
        return Window(self, span_s)

    def judge(self, clip: Description, *, usual: Array | None = None, calm: float = 0.0) -> Verdict | None:
        """The verdict on a description.

        `usual` is this person's baseline, from `usual_of`. `calm` is neutral's head start, in log odds.
        """
        table = self._table(clip, usual)
        if not table.units.size:
            return None
        terms = table.terms(table.personal(clip.values, usual))
        odds = (terms.sum(axis=1) + table.offsets + calm * table.neutral).tolist()
        rows: dict[str, int] = {}
        for row in sorted(range(len(odds)), key=odds.__getitem__, reverse=True):
            rows.setdefault(table.names[row], row)
        label, best, rival = next(iter(rows)), *[*rows.values(), *rows.values()][:2]
        likelihoods = {name: exp(odds[row] - odds[best]) for name, row in rows.items()}
        total = sum(likelihoods.values())
        reasons = np.bincount(table.units, terms[best] - terms[rival], COUNT)
        units = {unit: mean for unit, mean in _by_unit(clip.values) if not isnan(mean)}
        return Verdict(
            label=label,
            learnt=self.model.emotions[label].learnt,
            scores={name: likelihood / total for name, likelihood in likelihoods.items()},
            size=self._size(units, label),
            units=units,
            reasons={unit: reason for unit, reason in _by_unit(reasons) if unit in units},
            speaking=clip.manner == "speaking",
            seconds=clip.seconds,
        )

    def log_odds(self, clip: Description, usual: Array | None, pooled: Collection[str]) -> dict[str, float]:
        """Each emotion's score, and that of NONE_OF_THESE: the mean of those that are `pooled`."""
        table = self._table(clip, usual)
        if not table.units.size:
            return {}
        values = table.personal(clip.values, usual)
        odds = table.terms(values).sum(axis=1) + table.offsets
        scores = {name: score for score, name in sorted(zip(odds.tolist(), table.names, strict=True))}
        if pooled:
            scores[NONE_OF_THESE] = table.pooled(values, pooled)
        return scores

    def _table(self, clip: Description, usual: Array | None) -> "_Table":
        manner = clip.manner if clip.manner in self.model.spreads else next(iter(self.model.spreads))
        seen = ~np.isnan(clip.values if usual is None else clip.values + usual)
        key = manner, usual is not None, seen.tobytes()
        if key not in self._tables:
            self._tables[key] = _Table(self.model, manner, seen, within=usual is not None)
        return self._tables[key]

    def _size(self, units: Mapping[str, float], label: str) -> float:
        typical = [
            (units[u], value) for u, value in self.model.emotions[label].units.items() if u in units and u in UNITS
        ]
        length = sum(value * value for _, value in typical)
        if label == NEUTRAL or not length:
            return 0.0
        return min(max(sum(shown * value for shown, value in typical) / length / 2, 0.0), 1.0)


class _Table:
    """The centroids that a clip of one manner is compared with, over the values that it and they have."""

    def __init__(self, model: EmotionModel, manner: Manner, seen: Array, *, within: bool) -> None:
        rows: list[tuple[str, Array, str]] = [
            (name, vector(centre), source)
            for name, emotion in model.emotions.items()
            for source, centre in emotion.centres.items()
            # A speaker may wear any silent face, but silent lips cannot do what a speaker's do.
            if source != "speaking" or manner == "speaking" or "silent" not in emotion.centres
        ]
        if NEUTRAL in model.emotions and "silent" in model.emotions[NEUTRAL].centres:
            rest = vector(model.emotions[NEUTRAL].centres["silent"])
            fuller = [(name, centre - rest) for name, centre, source in rows if source == "silent"]
            rows += [(n, rest + MILD * way, "mild") for n, way in fuller if np.nanmax(way[:COUNT]) >= MILD_FROM]
        self.names = [name for name, _, _ in rows]
        self.neutral = np.array([name == NEUTRAL for name in self.names])
        centres = np.array([centre for _, centre, _ in rows])
        self._own = np.array([source == manner for *_, source in rows])
        self._guessed = np.array([source == "prototype" for *_, source in rows])
        centres[~self._own, COUNT:] = nan
        average = mean_observed(centres[self._own] if self._own.any() else centres)
        self.seen = seen & ~np.isnan(average)
        self.units = np.flatnonzero(self.seen) % COUNT  # that each value is of
        self._average = average[self.seen]
        self._centres = np.where(np.isnan(centres), average, centres)[:, self.seen]

        spread = model.spreads[manner]
        covariance = np.array(spread.within if within and spread.within else spread.overall)[self.seen][:, self.seen]
        wider = covariance + np.diag(np.where(np.flatnonzero(self.seen) < COUNT, PROTOTYPE_VARIANCE, 0.0))
        scale = -spread.trust / 2
        self._precision, self._wider_precision = scale * np.linalg.inv(covariance), scale * np.linalg.inv(wider)
        widening = scale * (np.linalg.slogdet(wider)[1] - np.linalg.slogdet(covariance)[1])
        mild = np.array([source == "mild" for *_, source in rows])
        handicaps = -MILD_HANDICAP * mild - BORROWED_HANDICAP * ~(self._own | mild & (manner == "silent"))
        self.offsets = np.where(self._guessed, widening - PROTOTYPE_HANDICAP * (manner == "speaking"), handicaps)

    def personal(self, values: Array, usual: Array | None) -> Array:
        """The values that are compared, as they would be on the average person."""
        return np.asarray(values[self.seen] if usual is None else (values - usual)[self.seen] + self._average)

    def terms(self, values: Array) -> Array:
        """(centroids, values): each value's part of each centroid's log likelihood."""
        gaps = values - self._centres
        return np.asarray(gaps * np.where(self._guessed[:, None], gaps @ self._wider_precision, gaps @ self._precision))

    def pooled(self, values: Array, names: Collection[str]) -> float:
        """The log likelihood at the mean of some emotions' centroids."""
        chosen = np.array([name in names for name in self.names])
        gap = values - self._centres[chosen & self._own if (chosen & self._own).any() else chosen].mean(axis=0)
        return float(gap @ self._precision @ gap)


class Window:
    """The emotion of the last few seconds, at a constant cost a frame."""

    def __init__(self, classifier: Classifier, span_s: float = WINDOW_S) -> None:
        self._classifier = classifier
        self._steps = Steps()
        self._stretch = Stretch(span_s)
        self.verdict: Verdict | None = None  # the latest

    def step(self, face: Face) -> Verdict | None:
        """Take one frame, and give the latest verdict. It changes every step, and is nothing without a face."""
        self._stretch.add(face)
        for step in self._steps.step(face):
            description = _slide(self._stretch, step)
            self.verdict = self._classifier.judge(description) if description else None
        return self.verdict


class PartnerEmotions:
    """A window on a partner, which also allows for their resting face and for where the wearer stands."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._stretch = Stretch(WINDOW_S)
        self._rests: list[Baseline] = []

    def add(self, face: Face) -> None:
        """Take one frame, before any step that it ends."""
        self._stretch.add(face)

    def step(self, step: Step) -> Verdict | None:
        """The verdict at one step."""
        if step.fresh or not self._rests:
            self._rests = [Baseline(_FACE_AT_REST if unit in UNITS else _HEAD_AT_REST) for unit in EMOTION_UNITS]
        description = _slide(self._stretch, step)
        if not description:
            return None
        values = description.values.tolist()
        if all(map(isnan, compress(values, IN_FACE))):  # a head alone is no ground for a feeling
            return None
        for number, rest in enumerate(self._rests):
            if not isnan(values[number]):
                rest.learn(values[number])
                values[number] -= rest.rest
        calm = CALM_IN_TALK * (description.manner == "speaking")
        return self._classifier.judge(Description(np.array(values), description.manner, description.seconds), calm=calm)


def vector(centre: Centre) -> Array:
    """A centroid, laid out as a description's values."""
    return np.array([part.get(unit, nan) for part in (centre.units, centre.speeds) for unit in EMOTION_UNITS])


def usual_of(clips: Sequence[Description]) -> Array:
    """A person's baseline: their mean over some clips, whose labels need not be known."""
    return mean_observed(np.array([clip.values for clip in clips]))


def _slide(stretch: Stretch, step: Step) -> Description | None:
    if step.fresh or not step.face or step.unreadable:
        stretch.forget()
    stretch.end(step)
    return stretch.describe()


def _by_unit(values: Array) -> Iterable[tuple[str, float]]:
    return zip(EMOTION_UNITS, values.tolist(), strict=False)  # any speeds are left over
