"""Scores for emotions, by the measures of Adams and Robinson: ours beside the paper's classifier."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf, nan
from pathlib import Path
from statistics import fmean

import numpy as np

from eha.learn.clips import NONE
from eha.learn.fitting.emotions import Sample
from eha.learn.scoring.intervals import Figure, share
from eha.learn.scoring.scores import Classification, classification
from eha.mind.emotion_clips import IN_FACE, Array
from eha.mind.emotion_paper import BUCKETS, PaperClassifier, histogram
from eha.mind.emotions import NONE_OF_THESE, Classifier
from eha.records import UNITS
from eha.tables import PAPER_UNITS, EmotionModel

OURS, OURS_WITH_BASELINE, PAPER = "ours", "ours, with the person's baseline", "the paper's"
BOTH = "face and head"

_PAPER_FACE = np.repeat([unit in UNITS for unit in PAPER_UNITS], BUCKETS)
_PARTS: Mapping[str, Callable[[Array, Array], Array]] = {
    BOTH: lambda values, face: values,
    "face only": lambda values, face: np.where(face, values, nan),
    "head only": lambda values, face: np.where(face, nan, values),
}

Method = tuple[str, str]  # a classifier, and the part that it is shown
Scorer = Callable[[Collection[str]], Mapping[str, float]]  # from the emotions to pool as NONE_OF_THESE


@dataclass(frozen=True, slots=True)
class Guess:
    """What one method made of one sample."""

    scores: Array  # for each of the dataset's classes; -inf for one with no centroid
    among_all: str  # the choice among all of the model's emotions
    six_choice: str | None  # only for an emotion that the paper gives foils
    choices: int


@dataclass(frozen=True, slots=True)
class MethodScores:
    """One row of the paper's table. A sample with no readable face counts as wrong."""

    classifier: str
    part: str
    aroc: float | None  # one class against the rest, averaged over the classes
    two_afc: float | None  # how often the right class outscores one wrong class
    f1: float  # averaged over the classes
    accuracy: Figure
    mean_recall: Figure
    among_all: Figure  # accuracy when every emotion of the model may be chosen, prototypes included
    six_choice: Figure
    mean_choices: float | None  # fewer than six where foils are not among the dataset's classes


@dataclass(frozen=True, slots=True)
class Prediction:
    """One sample, and each classifier's choice among the dataset's classes."""

    file: Path
    person: str
    label: str
    predictions: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class EmotionScores:
    """Each span of an emotion is one sample."""

    classes: tuple[str, ...]
    methods: tuple[MethodScores, ...]
    by_class: Mapping[str, Classification]  # for each classifier, on face and head
    samples: tuple[Prediction, ...]


class Guesser:
    """Every method, on one model."""

    def __init__(self, model: EmotionModel) -> None:
        self._model, self._ours, self._paper = model, Classifier(model), PaperClassifier(model)

    def guess(self, sample: Sample, classes: Sequence[str], baseline: Array | None) -> dict[Method, Guess]:
        """A guess by each method that has something to go on."""
        target = self._model.emotions.get(sample.label)
        offered = [name for name in (sample.label, *target.foils) if name in classes] if target and target.foils else []
        others = {name for name in classes if name in self._model.emotions and name not in offered} if offered else ()
        guesses = {}
        for method, scorer in self._scorers(sample, baseline):
            if scores := dict(scorer(others)):
                # The right answer comes last, so that a tie is a miss.
                six = {name: scores[name] for name in (NONE_OF_THESE, *offered[::-1]) if name in scores}
                scores.pop(NONE_OF_THESE, None)
                row = np.array([scores.get(name, -inf) for name in classes], np.float32)
                guesses[method] = Guess(row, _best(scores), _best(six) if len(six) > 1 else None, len(six))
        return guesses

    def _scorers(self, sample: Sample, baseline: Array | None) -> Iterator[tuple[Method, Scorer]]:
        if not (whole := sample.description):
            return
        shares = histogram(sample.counts)
        for part, keep in _PARTS.items():
            clip = replace(whole, values=keep(whole.values, IN_FACE))
            yield (PAPER, part), partial(self._paper.scores, keep(shares, _PAPER_FACE))
            yield (OURS, part), partial(self._ours.log_odds, clip, None)
            yield (OURS_WITH_BASELINE, part), partial(self._ours.log_odds, clip, baseline)


def classes_of(samples: Sequence[Sample]) -> tuple[str, ...]:
    """The labels of a dataset."""
    return tuple(sorted({sample.label for sample in samples}))


def score_emotions(
    samples: Sequence[Sample], guesses: Sequence[Mapping[Method, Guess]], *, baselines: bool
) -> EmotionScores:
    """Score one dataset. `baselines` says whether any of its people has one."""
    classes, labels = classes_of(samples), [sample.label for sample in samples]
    classifiers = (PAPER, OURS, OURS_WITH_BASELINE) if baselines else (PAPER, OURS)
    rows, by_class, chosen = [], {}, {}
    for classifier in classifiers:
        for part in _PARTS:
            own = [each.get((classifier, part)) for each in guesses]
            if part == BOTH or any(own):
                choices = [_choice(guess, classes) for guess in own]
                table = classification(list(zip(labels, choices, strict=True)))
                rows.append(_score((classifier, part), labels, own, table, classes))
                if part == BOTH:
                    by_class[classifier], chosen[classifier] = table, choices
    predictions = (
        Prediction(sample.file, sample.person, sample.label, {name: chosen[name][index] for name in classifiers})
        for index, sample in enumerate(samples)
    )
    return EmotionScores(classes, tuple(rows), by_class, tuple(predictions))


def area_under_roc(positives: Array, negatives: Array) -> float:
    """The chance that a positive outscores a negative, a tie counting half."""
    ordered = np.sort(negatives)
    beaten = np.searchsorted(ordered, positives, "left") + np.searchsorted(ordered, positives, "right")
    return float(beaten.mean() / 2 / len(negatives))


def _score(
    method: Method,
    labels: Sequence[str],
    guesses: Sequence[Guess | None],
    table: Classification,
    classes: Sequence[str],
) -> MethodScores:
    numbers = {name: number for number, name in enumerate(classes)}
    truth = np.array([numbers[label] for label in labels])
    scores = np.array([guess.scores if guess else np.full(len(classes), -inf) for guess in guesses])
    chosen = {name: sum(row[name] for row in table.confusion.values()) for name in classes}
    recalls = table.true_positive_rate
    tested = [(label, guess) for label, guess in zip(labels, guesses, strict=True) if guess and guess.six_choice]
    tested_labels = {label for label, _ in tested}
    return MethodScores(
        *method,
        aroc=_mean_aroc(scores, truth) if len(classes) > 1 else None,
        two_afc=_two_afc(scores, truth) if len(classes) > 1 else None,
        f1=fmean(2 * recalls[name].count / (recalls[name].of + chosen[name]) for name in classes),
        accuracy=share(sum(recall.count for recall in recalls.values()), len(labels)),
        mean_recall=table.mean_true_positive_rate,
        among_all=share(sum(bool(g and g.among_all == x) for x, g in zip(labels, guesses, strict=True)), len(labels)),
        six_choice=share(sum(g.six_choice == x for x, g in tested), sum(label in tested_labels for label in labels)),
        mean_choices=fmean(guess.choices for _, guess in tested) if tested else None,
    )


def _mean_aroc(scores: Array, truth: Array) -> float:
    """Each class is scored by its lead over its best rival, which can be compared from one sample to the next."""
    scores = np.maximum(scores, -1e9)
    second, first = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
    leads = np.where(scores == -1e9, -inf, scores - np.where(scores == first, second, first))
    return fmean(area_under_roc(lead[truth == n], lead[truth != n]) for n, lead in enumerate(leads.T))


def _two_afc(scores: Array, truth: Array) -> float:
    right = scores[np.arange(len(truth)), truth][:, None]
    ties = np.where(right[:, 0] > -inf, (right == scores).sum(axis=1) - 1, 0)
    return float(((right > scores).sum(axis=1) + ties / 2).mean() / (scores.shape[1] - 1))


def _choice(guess: Guess | None, classes: Sequence[str]) -> str:
    return classes[int(guess.scores.argmax())] if guess and guess.scores.max() > -inf else NONE


def _best(scores: Mapping[str, float]) -> str:
    return max(scores, key=scores.__getitem__)
