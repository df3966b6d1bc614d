"""Fits the display HMMs with hmmlearn."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import msgspec
import numpy as np
from hmmlearn.hmm import CategoricalHMM

from eha.learn.clips import labels_in
from eha.learn.fitting.examples import Lesson, labelled, origin, people_showing
from eha.learn.priors import Table, row
from eha.learn.progress import counted
from eha.learn.workers import Show
from eha.tables import DisplayModel, Models

ROUNDS = 6
PRIOR_STEPS = 100  # each phase starts as if it had been watched for this long
PERSON_STEPS = 1500  # one person's habits count for no more than this, however many clips they made
# A label covers more than its display: a lead-in, a first stroke. So it is evidence about a step's phase, not the
# answer. These are the chances that a step lies in a labelled span, with the display shown and not.
IN_SPAN_SHOWN, IN_SPAN_NOT_SHOWN = 0.95, 0.6

logging.getLogger("hmmlearn").setLevel(logging.ERROR)  # it warns of too little data, which the priors are there for


def to_hmmlearn(model: DisplayModel) -> CategoricalHMM:
    """The HMM that a display's tables stand for."""
    hmm = CategoricalHMM(len(model.phases), n_features=len(model.actions), n_iter=1, params="te", init_params="")
    hmm.startprob_, hmm.transmat_, hmm.emissionprob_ = (
        np.divide(table, np.sum(table, axis=-1, keepdims=True))
        for table in (model.start, model.transition, model.emission)
    )
    return hmm


def fit_displays(lessons: Sequence[Lesson], start: Models, show: Show) -> Models:
    """`start`, with each display that the lessons' spans name refitted."""
    watched = [lesson for lesson in counted(lessons, show, end=0.5) if lesson.steps]
    names = labels_in(lesson.clip for lesson in watched)
    fitted = {name: _fit(name, start.displays[name], watched) for name in counted(names, show, start=0.5)}
    return replace(start, displays={**start.displays, **fitted})


def _fit(name: str, start: DisplayModel, lessons: Sequence[Lesson]) -> DisplayModel:
    runs = [list(_runs(name, start, lesson)) for lesson in lessons]
    used = [lesson.clip for lesson, own in zip(lessons, runs, strict=True) if own]
    if name not in labels_in(used):
        return start
    sequences = [run for own in runs for run in own]
    symbols = np.concatenate(sequences)[:, None]
    # Every run is there twice, once mirrored.
    weight = PRIOR_STEPS * max(2.0, len(symbols) / (PERSON_STEPS * len({clip.person for clip in used})))
    in_span = np.where(start.grades, IN_SPAN_SHOWN, IN_SPAN_NOT_SHOWN)[:, None]

    def with_labels(emission: Table) -> Table:
        return np.hstack([emission * (1 - in_span), emission * in_span])

    hmm = to_hmmlearn(start)
    emission = hmm.emissionprob_
    hmm.set_params(
        n_features=2 * len(start.actions),
        implementation="scaling",
        transmat_prior=1 + weight * hmm.transmat_,
        emissionprob_prior=1 + weight * with_labels(emission),
    )
    for _ in range(ROUNDS):  # one round of Baum-Welch at a time, so that the worth of a label stays fixed
        hmm.emissionprob_ = with_labels(emission)
        hmm.fit(symbols, [len(run) for run in sequences])
        emission = np.add(*np.hsplit(hmm.emissionprob_, 2))
    return msgspec.structs.replace(
        start,
        learnt_from=origin(people_showing(name, used), start.learnt_from),
        transition=tuple(map(row, hmm.transmat_)),
        emission=tuple(map(row, emission)),
    )


def _runs(name: str, model: DisplayModel, lesson: Lesson) -> Iterator[list[int]]:
    """Each unbroken stretch in which the channel was observed, as filmed and mirrored, as action-and-label symbols."""
    index = {action: number for number, action in enumerate(model.actions)}
    mirrored = {action: index[_mirror(action)] for action in model.actions}
    inside = labelled(lesson.clip, name, [step.time_s for step in lesson.steps])
    for (seen, _), pairs in groupby(
        zip(lesson.steps, map(int, inside), strict=True),
        key=lambda pair: (model.channel in pair[0].actions, pair[0].partner),
    ):
        if seen:
            run = [(step.actions[model.channel].name, label) for step, label in pairs]
            for numbers in (index, mirrored):
                yield [numbers[action] + len(index) * label for action, label in run]


def _mirror(action: str) -> str:
    return action.replace("left", "right") if "left" in action else action.replace("right", "left")
