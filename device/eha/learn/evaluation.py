"""Scoring datasets, with models that have not seen them or with given ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from eha.errors import InputError
from eha.learn.clips import Clip, Dataset, LabelKind
from eha.learn.fitting import Lesson, fit, lesson_of
from eha.learn.folds import LeaveOut, count_folds, units_of
from eha.learn.priors import prior_models
from eha.learn.replay import Outcome, replay
from eha.learn.scores import AdviceScores, DisplayScores, StateScores, score_advice, score_displays, score_states
from eha.learn.workers import Progress, Show, no_progress, run_all
from eha.profile import Profile
from eha.store.models import load_models
from eha.tables import Models

VERSION = 1
_SMALL_FACES = 5_000  # replayed in under a second


@dataclass(frozen=True, slots=True)
class DatasetScores:
    """One dataset's scores, and each of its clips."""

    folder: Path
    kind: LabelKind | None
    people: int  # that it names
    duration_s: float
    displays: DisplayScores | None
    states: StateScores | None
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
    clips = [(dataset.kind, clip) for dataset in datasets for clip in dataset.clips]
    labelled = [clip for kind, clip in clips if kind]
    leave_out = _choose(leave_out, labelled)
    if leave_out == "none":
        count, method = (
            0,
            ["The models are scored as they are. Where they have learnt from these clips, that flatters."],
        )
        outcomes = _replay_all(clips, models or load_models(), profile, progress)
    else:
        # A clip with no labels teaches nothing, but may be a copy of one that does.
        units = units_of([*labelled, *(clip for kind, clip in clips if not kind)], leave_out)
        distinct = len(set(units[: len(labelled)]))
        count = count_folds(distinct, folds)
        numbers = [unit % count if unit < distinct else count for unit in units]
        of_labelled, of_rest = iter(numbers), iter(numbers[len(labelled) :])
        fold_of = [next(of_labelled if kind else of_rest) for kind, _ in clips]
        outcomes, untaught = _cross_validate(clips, fold_of, profile, progress)
        method = _describe(leave_out, labelled, distinct, count, untaught, unlabelled=count in fold_of)
    remaining = iter(outcomes)
    scores = tuple(score_dataset(dataset, [next(remaining) for _ in dataset.clips]) for dataset in datasets)
    return Evaluation(VERSION, leave_out, count, profile.name, tuple(method), scores)


def score_dataset(dataset: Dataset, outcomes: Sequence[Outcome]) -> DatasetScores:
    """Every score that suits the dataset's kind of labels."""
    return DatasetScores(
        folder=dataset.folder,
        kind=dataset.kind,
        people=len({outcome.person for outcome in outcomes if outcome.person}),
        duration_s=sum(outcome.end_s - outcome.start_s for outcome in outcomes),
        displays=score_displays(outcomes) if dataset.kind == "displays" else None,
        states=score_states(outcomes) if dataset.kind == "states" else None,
        advice=score_advice(outcomes),
        clips=tuple(outcomes),
    )


def _choose(asked: LeaveOut | None, labelled: Sequence[Clip]) -> LeaveOut:
    if not labelled:
        return "none"
    if asked == "person" and (unnamed := next((clip for clip in labelled if not clip.person), None)):
        raise InputError(f"{unnamed.file} has no person; name one in labels.csv, or use --leave-out video")
    return asked or ("person" if any(clip.person for clip in labelled) else "video")


@dataclass(frozen=True, slots=True)
class _Replay:
    models: Models
    profile: Profile

    def __call__(self, job: tuple[LabelKind | None, Clip], show: Show) -> Outcome:
        return replay(job[1], job[0], self.models, self.profile)


def _replay_all(
    clips: Sequence[tuple[LabelKind | None, Clip]], models: Models, profile: Profile, progress: Progress
) -> list[Outcome]:
    sizes = [len(clip.faces) for _, clip in clips]
    with progress("Scoring") as show:
        return run_all(_Replay(models, profile), clips, sizes, show, small=sum(sizes) < _SMALL_FACES)


@dataclass(frozen=True, slots=True)
class _Fold:
    clips: Sequence[tuple[LabelKind | None, Clip]]
    fold_of: Sequence[int]
    lessons: Sequence[tuple[int, Lesson]]
    profile: Profile

    def __call__(self, fold: int, show: Show) -> list[Outcome]:
        models = fit([lesson for number, lesson in self.lessons if number != fold], prior_models())
        held = [job for job, number in zip(self.clips, self.fold_of, strict=True) if number == fold]
        return [replay(clip, kind, models, self.profile) for kind, clip in held]


def _cross_validate(
    clips: Sequence[tuple[LabelKind | None, Clip]], fold_of: Sequence[int], profile: Profile, progress: Progress
) -> tuple[list[Outcome], list[str]]:
    """Each clip's outcome, and the labels whose examples all fall in one fold."""
    lessons = [(fold, lesson) for job, fold in zip(clips, fold_of, strict=True) if (lesson := lesson_of(*job))]
    folds = sorted(set(fold_of))
    small = len(folds) * sum(len(clip.faces) for _, clip in clips) < 10 * _SMALL_FACES
    with progress("Training and scoring") as show:
        results = run_all(_Fold(clips, fold_of, lessons, profile), folds, [1] * len(folds), show, small=small)
    remaining = {fold: iter(outcomes) for fold, outcomes in zip(folds, results, strict=True)}
    spread = Counter(label for label, _ in {(span.label, fold) for fold, (_, clip) in lessons for span in clip.spans})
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
