"""The emotion of each of some files, with its explanation."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import inf
from pathlib import Path

from eha.errors import InputError
from eha.learn.fitting.emotions import LEAST_FOR_BASELINE, counts_of
from eha.learn.measuring import measure_into
from eha.learn.packed import PackedFaces
from eha.learn.workers import Progress
from eha.mind.emotion_clips import Array, Description, describe
from eha.mind.emotion_paper import PaperClassifier, histogram
from eha.mind.emotions import Classifier, usual_of
from eha.records import STEP_S, Face, Reading
from eha.show.explanation import Answer, Stint
from eha.show.status import view_of
from eha.tables import EmotionModel

WINDOWS_S = (0.5, 60.0)


@dataclass(frozen=True, slots=True)
class Asked:
    """The options of `eha classify`."""

    paper: bool = False
    one_person: bool = False
    window_s: float | None = None


def classify_files(
    files: Sequence[Path], model: EmotionModel, asked: Asked, progress: Progress
) -> Iterator[Answer | InputError]:
    """An answer for each file, or why there is none."""
    if asked.window_s is not None and not WINDOWS_S[0] <= asked.window_s <= WINDOWS_S[1]:
        raise InputError(f"--window is {asked.window_s:g}; use {WINDOWS_S[0]:g} to {WINDOWS_S[1]:g} seconds, such as 2")
    if asked.paper and asked.one_person:
        raise InputError("the paper's classifier takes no baseline; drop --paper or --one-person")
    answerer = _Answerer(model, asked)
    clips = measure_into(answerer.look, files, progress)
    read = [clip.description for clip in clips if isinstance(clip, _Seen)]
    if asked.one_person and len(read) < LEAST_FOR_BASELINE:
        raise InputError(f"--one-person needs {LEAST_FOR_BASELINE} or more clips with a face; add some, or drop it")
    usual = usual_of(read) if asked.one_person else None
    for file, clip in zip(files, clips, strict=True):
        yield clip if isinstance(clip, InputError) else answerer.answer(file, clip, usual)


@dataclass(frozen=True, slots=True)
class _Seen:
    """All that an answer needs of a clip, so that its Faces need not be kept."""

    description: Description
    shares: Array  # the paper's histogram
    timeline: list[Stint]


class _Answerer:
    def __init__(self, model: EmotionModel, asked: Asked) -> None:
        self._model, self._asked = model, asked
        self._ours, self._paper = Classifier(model), PaperClassifier(model)

    def look(self, file: Path, measured: Iterator[Face]) -> _Seen:
        faces = PackedFaces(measured)
        if not (description := describe(faces)):
            reason = next((face.unreadable for face in faces if face.unreadable), None)
            fault = view_of(Reading(0.0, unreadable=reason)) if reason else "no face was found"
            raise InputError(f"{file}: {fault}; use a clip of one well-lit face, seen from the front")
        shares = histogram(counts_of(faces, description))
        return _Seen(description, shares, self._timeline(faces, self._asked.window_s) if self._asked.window_s else [])

    def answer(self, file: Path, clip: _Seen, usual: Array | None) -> Answer | InputError:
        verdict, distances = self._ours.judge(clip.description, usual=usual), self._paper.scores(clip.shares)
        if not verdict or (self._asked.paper and not distances):
            return InputError(f"{file} has none of the measures that emotions are read from, such as AU12_r")
        scores = dict(sorted(distances.items(), key=lambda s: -s[1])) if self._asked.paper else verdict.scores
        return Answer(
            file=os.fsencode(file).decode(errors="replace"),
            label=next(iter(scores)),
            scores=scores,
            classifier="paper" if self._asked.paper else "ours",
            prototypes=[name for name in scores if not self._model.emotions[name].learnt],
            seconds=0.0 if clip.description.is_still else verdict.seconds,
            speaking=verdict.speaking,
            units=verdict.units,
            reasons={} if self._asked.paper else verdict.reasons,
            above_average=self._paper.above_average(clip.shares),
            timeline=clip.timeline,
        )

    def _timeline(self, faces: Sequence[Face], span_s: float) -> list[Stint]:
        labels = self._paper_labels(faces, span_s) if self._asked.paper else self._our_labels(faces, span_s)
        runs = ((label, [time_s for time_s, _ in run]) for label, run in groupby(labels, lambda each: each[1]))
        return [Stint(times[0], times[-1], label) for label, times in runs if label]

    def _our_labels(self, faces: Sequence[Face], span_s: float) -> Iterator[tuple[float, str | None]]:
        window = self._ours.window(span_s)
        for face in faces:
            verdict = window.step(face)
            yield face.time_s, verdict.label if verdict else None

    def _paper_labels(self, faces: Sequence[Face], span_s: float) -> Iterator[tuple[float, str | None]]:
        window, asked_s = self._paper.window(span_s), -inf
        scores: Mapping[str, float] = {}
        for face in faces:
            window.add(face)
            if face.time_s - asked_s >= STEP_S:
                scores, asked_s = window.scores(), face.time_s
            yield face.time_s, max(scores, key=scores.__getitem__) if scores else None
