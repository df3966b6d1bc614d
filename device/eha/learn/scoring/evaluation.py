"""Scoring datasets, with models that have not seen them or with given ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from eha.errors import InputError
from eha.learn.clips import NONE, SMALL_FACES, Clip, Dataset, LabelKind
from eha.learn.emotion_priors import prior_emotions
from eha.learn.fitting import fit, lesson_of
from eha.learn.fitting.emotions import Sample, baselines, fit_emotions, sample_all
from eha.learn.fitting.examples import Lesson
from eha.learn.priors import prior_models
from eha.learn.progress import counted
from eha.learn.scoring.emotions import OURS, EmotionScores, Guess, Guesser, Method, classes_of, score_emotions
from eha.learn.scoring.folds import LeaveOut, count_folds, units_of
from eha.learn.scoring.replay import Outcome, replay
from eha.learn.scoring.scores import (
    AdviceScores,
    DisplayScores,
    StateScores,
    score_advice,
    score_displays,
    score_states,
)
from eha.learn.workers import Progress, Show, no_progress, run_all
from eha.mind.emotion_clips import Array
from eha.profile import Profile
from eha.store.models import load_models
from eha.tables import EmotionModel, Models

VERSION = 1


@dataclass(frozen=True, slots=True)
class DatasetScores:
    """One dataset's scores, and each of its clips."""

    folder: Path
    kind: LabelKind | None
    people: int  # that it names
    duration_s: float
    displays: DisplayScores | None
    states: StateScores | None
    emotions: EmotionScores | None
    advice: AdviceScores
    clips: tuple[Outcome, ...]


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Everything that `eha evaluate` found. `method` says, in sentences, what was scored and how far to trust it."""

    version: int
    leave_out: LeaveOut
    folds: int
    profile: str
    method: tuple[str, ...]
    datasets: tuple[DatasetScores, ...]


def evaluate(
    datasets: Sequence[Dataset],
    profile: Profile,
    leave_out: LeaveOut | None = None,
    *,
    models: Models | None = None,
    folds: int | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Score new models that leave out a person or a video: by default, as much as the datasets allow.

    With "none", or with no labels to learn from, it scores `models` (by default those in use) as they are.
    """
    models = models or load_models()
    cases = _cases(datasets, progress)
    labelled = [case.clip for case in cases if case.kind]
    leave_out = _choose(leave_out, labelled)
    if leave_out == "none":
        count = 0
        method = ["The models are scored as they are. Where they have learnt from these clips, that flatters."]
        results = _score_all(cases, models, profile, progress)
    else:
        # A clip with no labels teaches nothing, but may be a copy of one that does.
        units = units_of([*labelled, *(case.clip for case in cases if not case.kind)], leave_out)
        distinct = len(set(units[: len(labelled)]))
        count = count_folds(distinct, folds)
        numbers = [unit % count if unit < distinct else count for unit in units]
        of_labelled, of_rest = iter(numbers), iter(numbers[len(labelled) :])
        fold_of = [next(of_labelled if case.kind else of_rest) for case in cases]
        results, untaught = _cross_validate(cases, fold_of, models, profile, progress)
        method = _describe(leave_out, labelled, distinct, count, untaught, unlabelled=count in fold_of)
        if any(kind == "emotion" for kind, _ in profile.rules) and not any(case.samples for case in cases):
            method.append("Emotions are read with the model in use.")
    remaining = zip(cases, results, strict=True)
    scores = tuple(_score_dataset(dataset, list(islice(remaining, len(dataset.clips)))) for dataset in datasets)
    return Evaluation(VERSION, leave_out, count, profile.name, tuple(method), scores)


@dataclass(frozen=True, slots=True)
class _Case:
    """A clip to score. One labelled with emotions is described once, however many folds learn from it."""

    kind: LabelKind | None
    clip: Clip
    samples: Sequence[Sample] = ()
    classes: Sequence[str] = ()  # of its dataset
    baseline: Array | None = None  # of its person


_Result = tuple[Outcome, list[dict[Method, Guess]]]  # with guesses for each of the case's samples


def _cases(datasets: Sequence[Dataset], progress: Progress) -> list[_Case]:
    cases = []
    for dataset in datasets:
        if dataset.kind != "emotions":
            cases += [_Case(dataset.kind, clip) for clip in dataset.clips]
            continue
        by_clip = sample_all(dataset.clips, progress)
        samples = [sample for own in by_clip for sample in own]
        classes, usual = classes_of(samples), baselines(samples)
        for clip, own in zip(dataset.clips, by_clip, strict=True):
            cases.append(_Case(dataset.kind, clip, own, classes, usual.get(clip.person)))
    return cases


def _score_dataset(dataset: Dataset, scored: Sequence[tuple[_Case, _Result]]) -> DatasetScores:
    """Every score that suits the dataset's kind of labels."""
    outcomes, emotions = [outcome for _, (outcome, _) in scored], None
    if samples := [sample for case, _ in scored for sample in case.samples]:
        guesses = [guess for _, (_, own) in scored for guess in own]
        emotions = score_emotions(samples, guesses, baselines=any(case.baseline is not None for case, _ in scored))
        chosen = {(sample.file, sample.label): sample.predictions[OURS] for sample in emotions.samples}
        outcomes = [replace(o, prediction=chosen.get((o.file, o.label or NONE), NONE)) for o in outcomes]
    return DatasetScores(
        folder=dataset.folder,
        kind=dataset.kind,
        people=len({outcome.person for outcome in outcomes if outcome.person}),
        duration_s=sum(outcome.end_s - outcome.start_s for outcome in outcomes),
        displays=score_displays(outcomes) if dataset.kind == "displays" else None,
        states=score_states(outcomes) if dataset.kind == "states" else None,
        emotions=emotions,
        advice=score_advice(outcomes),
        clips=tuple(outcomes),
    )


def _choose(asked: LeaveOut | None, labelled: Sequence[Clip]) -> LeaveOut:
    if not labelled:
        return "none"
    if asked == "person" and (unnamed := next((clip for clip in labelled if not clip.person), None)):
        raise InputError(f"{unnamed.file} has no person; name one in labels.csv, or use --leave-out video")
    return asked or ("person" if any(clip.person for clip in labelled) else "video")


class _Score:
    def __init__(self, models: Models, profile: Profile) -> None:
        self._models, self._profile = models, profile
        self._guesser = Guesser(models.emotions or prior_emotions())

    def __call__(self, case: _Case, show: Show) -> _Result:
        guesses = [self._guesser.guess(sample, case.classes, case.baseline) for sample in case.samples]
        return replay(case.clip, case.kind, self._models, self._profile), guesses


def _score_all(cases: Sequence[_Case], models: Models, profile: Profile, progress: Progress) -> list[_Result]:
    sizes = [len(case.clip.faces) for case in cases]
    with progress("Scoring") as show:
        return run_all(_Score(models, profile), cases, sizes, show, small=sum(sizes) < SMALL_FACES)


@dataclass(frozen=True, slots=True)
class _Fold:
    cases: Sequence[_Case]
    fold_of: Sequence[int]
    lessons: Sequence[tuple[int, Lesson]]
    emotions: EmotionModel | None  # those to start from
    profile: Profile

    def __call__(self, fold: int, show: Show) -> list[_Result]:
        lessons = [lesson for number, lesson in self.lessons if number != fold and lesson.kind != "emotions"]
        numbered = list(zip(self.cases, self.fold_of, strict=True))
        samples = [sample for case, number in numbered if number != fold for sample in case.samples]
        emotions = self.emotions and fit_emotions(samples, self.emotions)
        score = _Score(replace(fit(lessons, prior_models()), emotions=emotions), self.profile)
        return [score(case, show) for case in counted([case for case, number in numbered if number == fold], show)]


def _cross_validate(
    cases: Sequence[_Case], fold_of: Sequence[int], in_use: Models, profile: Profile, progress: Progress
) -> tuple[list[_Result], list[str]]:
    """Each clip's result, and the labels whose examples all fall in one fold."""
    lessons = [
        (n, lesson) for case, n in zip(cases, fold_of, strict=True) if (lesson := lesson_of(case.kind, case.clip))
    ]
    emotions = prior_emotions() if any(case.samples for case in cases) else in_use.emotions
    folds = sorted(set(fold_of))
    small = len(folds) * sum(len(case.clip.faces) for case in cases) < 10 * SMALL_FACES
    with progress("Training and scoring") as show:
        work = _Fold(cases, fold_of, lessons, emotions, profile)
        results = run_all(work, folds, [1] * len(folds), show, small=small)
    remaining = {fold: iter(outcomes) for fold, outcomes in zip(folds, results, strict=True)}
    spread = Counter(label for label, _ in {(span.label, n) for n, lesson in lessons for span in lesson.clip.spans})
    return [next(remaining[fold]) for fold in fold_of], sorted(label for label, count in spread.items() if count == 1)


def _describe(
    leave_out: LeaveOut, labelled: Sequence[Clip], units: int, folds: int, untaught: Sequence[str], *, unlabelled: bool
) -> list[str]:
    others = "people" if leave_out == "person" else "videos"
    left = f"one {leave_out} at a time" if folds == units else f"the {units} {others} in groups"
    method = [
        f"Leaving out {left} ({folds} fold{'s' * (folds != 1)}). Each fold starts from the priors, not from the "
        f"shipped or your own models, and learns from the other {others} of all the datasets given."
    ]
    if untaught:
        method.append(f"No other fold has an example of {', '.join(untaught)}, so those are scored with priors alone.")
    if leave_out == "video" or not all(clip.person for clip in labelled):
        reason = "" if all(clip.person for clip in labelled) else "Some clips name no person. "
        method.append(f"{reason}A person may be both learnt from and scored, so expect less on strangers.")
    if unlabelled:
        method.append("Clips without labels are read with models that learnt from all the labelled ones.")
    return method
