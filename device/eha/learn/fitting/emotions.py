"""Fitting the emotion model: centroids by averaging, and how clips scatter about them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import isnan, nan
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from eha.learn.clips import OTHER, SMALL_FACES, Clip
from eha.learn.emotion_priors import FOILS, prior_spread
from eha.learn.fitting.examples import origin
from eha.learn.workers import Progress, Show, run_all
from eha.mind.emotion_clips import COUNT, IN_FACE, Array, Description, describe
from eha.mind.emotion_paper import BUCKETS, count, histogram
from eha.mind.emotions import usual_of, vector
from eha.records import Face
from eha.tables import EMOTION_UNITS, Centre, Emotion, EmotionModel, Manner, Reliability, Source, Spread

# What was known before counts as this many clips, so that a few new ones move it and do not replace it.
PROTOTYPE_CLIPS, MOST_EARLIER_CLIPS = 2, 10
PRIOR_SPREAD_CLIPS, MOST_EARLIER_SPREAD_CLIPS = 3, 200
FRAMES_A_CLIP = 90
# How units move together differs by person, so with this many people it is only half believed.
HALF_TRUSTED_PEOPLE = 9
LEAST_TRUST = 0.3
LEAST_FOR_BASELINE = 4  # clips of one person
RARE_MANNER = 0.25  # a smaller share of the videos is more likely misheard than a manner of its own


@dataclass(frozen=True, slots=True)
class Sample:
    """One labelled span, as both classifiers see it. It has no description if it shows no face that can be read."""

    file: Path
    person: str
    label: str
    description: Description | None
    counts: Array  # the paper's table


def samples_of(clip: Clip) -> Iterator[Sample]:
    """One for each span."""
    for span in clip.spans:
        if span.label != OTHER:
            faces = clip.between(span.start_s, span.end_s)
            description = describe(faces)
            yield Sample(clip.file, clip.person, span.label, description, counts_of(faces, description))


def counts_of(faces: Sequence[Face], description: Description | None) -> Array:
    """The paper's table for some faces. A still is one frame, however long it is held."""
    return count(faces[:1] if description and description.is_still else faces)


def sample_all(clips: Sequence[Clip], progress: Progress) -> list[list[Sample]]:
    """Each clip's samples, on every core."""
    sizes = [len(clip.faces) for clip in clips]
    with progress("Describing") as show:
        return run_all(_sample, clips, sizes, show, small=sum(sizes) < SMALL_FACES)


def _sample(clip: Clip, show: Show) -> list[Sample]:
    return list(samples_of(clip))


def fit_emotions(samples: Iterable[Sample], start: EmotionModel) -> EmotionModel:
    """`start`, with each emotion that the samples show refitted or added."""
    by_label: dict[str, list[Sample]] = defaultdict(list)
    by_manner: dict[Manner, list[tuple[Sample, Description]]] = defaultdict(list)
    for sample, description, manner in _with_manners(list(samples)):
        by_label[sample.label].append(sample)
        by_manner[manner].append((sample, description))
    emotions = dict(start.emotions)
    centres = {label: dict(emotions[label].centres) if label in emotions else {} for label in by_label}
    spreads = dict(start.spreads)
    for manner, shown in by_manner.items():
        labels = np.array([sample.label for sample, _ in shown])
        values = np.array([_without_framing(description) for _, description in shown])
        for label in {sample.label for sample, _ in shown}:
            before = centres[label].get(manner) or (centres[label].get("prototype") if manner == "silent" else None)
            centres[label][manner] = _centre(values[labels == label], before)
        spreads[manner] = _spread(shown, spreads.get(manner) or prior_spread())
    for label, own in by_label.items():
        emotions[label] = _emotion(own, centres[label], emotions.get(label))
    return replace(start, emotions=dict(sorted(emotions.items())), spreads=dict(sorted(spreads.items())))


def baselines(samples: Sequence[Sample]) -> dict[str, Array]:
    """The baseline of each person who has enough clips. No label is looked at."""
    people: dict[str, list[Description]] = defaultdict(list)
    for sample in samples:
        if sample.person and sample.description:
            people[sample.person].append(sample.description)
    return {person: usual_of(clips) for person, clips in people.items() if len(clips) >= LEAST_FOR_BASELINE}


def _with_manners(samples: Sequence[Sample]) -> Iterator[tuple[Sample, Description, Manner]]:
    read = [(s, s.description) for s in samples if s.description and not np.isnan(s.description.values).all()]
    videos = Counter(description.manner for _, description in read if not description.is_still)
    for sample, description in read:
        rare = not description.is_still and videos[description.manner] < RARE_MANNER * videos.total()
        yield sample, description, videos.most_common(1)[0][0] if rare else description.manner


def _without_framing(description: Description) -> Array:
    """Where a photograph's head points says more of the photographer than of the emotion."""
    return np.where(description.is_still & ~IN_FACE, 0.0 * description.values, description.values)


def _centre(values: Array, before: Centre | None) -> Centre:
    weight = (min(before.count, MOST_EARLIER_CLIPS) or PROTOTYPE_CLIPS) if before else 0
    earlier = vector(before) if before else np.full(2 * COUNT, nan)
    counts = (~np.isnan(values)).sum(axis=0) + weight * ~np.isnan(earlier)
    mean = (np.nansum(values, axis=0) + weight * np.nan_to_num(earlier)) / np.where(counts, counts, nan)
    units, speeds = (
        {unit: value for unit, value in zip(EMOTION_UNITS, part.round(3).tolist(), strict=True) if not isnan(value)}
        for part in (mean[:COUNT], mean[COUNT:])
    )
    return Centre(units=units, speeds=speeds, count=len(values) + (before.count if before else 0))


def _spread(shown: Sequence[tuple[Sample, Description]], before: Spread) -> Spread:
    people = len({sample.person for sample, _ in shown})
    weight = max(min(before.count, MOST_EARLIER_SPREAD_CLIPS), PRIOR_SPREAD_CLIPS)
    usual = baselines([sample for sample, _ in shown])
    overall = [(sample.label, description.values) for sample, description in shown]
    within = [(s.label, description.values - usual[s.person]) for s, description in shown if s.person in usual]
    return Spread(
        overall=_covariance(overall, people, before.overall, weight),
        within=_covariance(within, people, before.within or before.overall, weight) if within else before.within,
        trust=round(max(_trust(people), before.trust if before.count else LEAST_TRUST), 3),
        count=before.count + len(shown),
    )


def _trust(people: int) -> float:
    return people / (people + HALF_TRUSTED_PEOPLE)


def _covariance(
    rows: Sequence[tuple[str, Array]], people: int, before: Sequence[Sequence[float]], weight: float
) -> tuple[tuple[float, ...], ...]:
    """About each label's own mean, shrunk towards its diagonal, and then towards what was known before."""
    labels, gaps = np.array([label for label, _ in rows]), np.array([values for _, values in rows])
    seen, freedom = ~np.isnan(gaps), np.full(2 * COUNT, float(weight))
    for own in (labels == label for label in np.unique(labels)):
        counts = seen[own].sum(axis=0)
        gaps[own] -= np.nansum(gaps[own], axis=0) / np.maximum(counts, 1)
        freedom += np.maximum(counts - 1, 0)
    scatter = np.nan_to_num(gaps).T @ np.nan_to_num(gaps)
    scatter = _trust(people) * scatter + (1 - _trust(people)) * np.diag(np.diag(scatter))
    covariance = (scatter + weight * np.array(before)) / np.sqrt(np.outer(freedom, freedom))
    return tuple(map(tuple, (covariance + 1e-3 * np.eye(2 * COUNT)).round(5).tolist()))  # rounding must not undo it


def _emotion(samples: Sequence[Sample], centres: dict[Source, Centre], before: Emotion | None) -> Emotion:
    table = np.sum([sample.counts for sample in samples], axis=0)
    frames = round(table.sum(axis=1).max() / 2)  # each is counted by intensity, and by speed
    if before:  # a prototype has no frames, so the paper's centroid is only ever of real ones
        weight = min(before.frames, MOST_EARLIER_CLIPS * FRAMES_A_CLIP)
        table = table + weight * np.nan_to_num(np.array(before.histogram, float)).reshape(-1, BUCKETS)
    return Emotion(
        learnt_from=origin([sample.person for sample in samples], before.learnt_from if before else ""),
        prototype=before.prototype if before else "",
        foils=FOILS.get(samples[0].label, ()),
        reliability=before.reliability if before else Reliability(),
        centres=dict(sorted(centres.items())),
        frames=max(frames, 1) + (before.frames if before else 0),
        histogram=tuple(None if isnan(share) else share for share in histogram(table).round(4).tolist()),
    )
