"""Fits the state DBNs with pgmpy, and chooses the displays that each one uses."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod

import numpy as np
import pandas as pd
from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork, DynamicBayesianNetwork
from pgmpy.parameter_estimator import DiscreteBayesianEstimator

from eha.learn.clips import Clip, labels_in
from eha.learn.fitting.examples import Cues, Lesson, labelled, origin, people_showing
from eha.learn.priors import UNTAUGHT_STATE, UNTELLING, Table, row
from eha.learn.progress import counted
from eha.learn.workers import Show
from eha.records import DISPLAYS
from eha.tables import Grade, Models, Sign, StateModel

STATE, BEFORE = "state", "state before"
PRIOR_STEPS = 60  # each table starts as if the state, and its absence, had been watched for this long
CLIP_STEPS = 30  # neighbouring steps repeat each other, so a long clip counts for no more than this an example
LEAST_POWER = 0.1  # a new display must be shown this much more, or less, often with the state than without
MOST_SIGNS = 7
WRONG_LABELS = 0.15  # up to this share of a state's examples may be of something else


def to_pgmpy(model: StateModel, prior: float) -> DynamicBayesianNetwork:
    """The DBN that a state's tables stand for, starting from a step at which the state did not hold."""
    onset = model.onset(prior)
    dbn = DynamicBayesianNetwork([((STATE, 0), (STATE, 1)), *(((STATE, 0), (name, 0)) for name in model.signs)])
    dbn.add_cpds(
        TabularCPD((STATE, 0), 2, [[1 - onset], [onset]]),
        TabularCPD((STATE, 1), 2, [[1 - onset, 1 - model.stay], [onset, model.stay]], [(STATE, 0)], [2]),
        *(
            TabularCPD((name, step), len(Grade), _table(sign), [(STATE, step)], [2])
            for name, sign in model.signs.items()
            for step in (0, 1)
        ),
    )
    return dbn


def fit_states(lessons: Sequence[Lesson], start: Models, show: Show) -> Models:
    """`start`, with each state that the lessons' spans name refitted, or made if it is new."""
    clips = [lesson.clip for lesson in lessons]
    cues = [lesson.cues(start.displays) for lesson in counted(lessons, show, end=0.8)]
    steps = _readable_steps(clips, cues)
    fitted = {
        name: _fit(name, start.states.get(name, UNTAUGHT_STATE), clips, steps.assign(**_labels(name, clips, cues)))
        for name in counted(labels_in(clips), show, start=0.8)
    }
    return replace(start, states={**start.states, **fitted})


def _readable_steps(clips: Sequence[Clip], cues: Sequence[Cues]) -> pd.DataFrame:
    """One row a readable step: each display's grade, the number of its clip, and how much it counts."""
    grades = [own.grades[own.readable] for own in cues]
    counts = [len(own) for own in grades]
    weights = [
        min(1.0, CLIP_STEPS * max(1, len(clip.spans)) / max(1, n)) for clip, n in zip(clips, counts, strict=True)
    ]
    table = pd.DataFrame(np.concatenate(grades), columns=list(DISPLAYS))
    return table.assign(clip=np.repeat(range(len(clips)), counts), weight=np.repeat(weights, counts))


def _labels(name: str, clips: Sequence[Clip], cues: Sequence[Cues]) -> dict[str, object]:
    """For those rows: whether the state holds, whether it did a step before, and whether its clip shows it end."""
    columns = []
    for clip, own in zip(clips, cues, strict=True):
        now = labelled(clip, name, own.times_s)
        before = np.concatenate([now[:1], now[:-1]])
        # Where a label lasts to the clip's end, it tells how long the clip was, not how long the state lasts.
        columns.append(np.array([now, before, np.full_like(now, (before > now).any())])[:, own.readable])
    return dict(zip((STATE, BEFORE, "ends"), np.hstack(columns), strict=True))


def _fit(name: str, start: StateModel, clips: Sequence[Clip], steps: pd.DataFrame) -> StateModel:
    if steps.empty or not (steps[STATE].any() or start.signs):  # a known state can be learnt from its absence alone
        return start
    priors = {display: start.signs.get(display, UNTELLING) for display in DISPLAYS}
    tables = _count(STATE, {display: _table(sign) for display, sign in priors.items()}, steps)
    signs = {display: Sign(row(table[:, 0]), row(table[:, 1])) for display, table in tables.items()}
    signs = {display: _no_rarer(sign, priors[display]) for display, sign in signs.items()}
    signs |= {display: priors[display] for display in _anecdotes(steps) if priors[display].power <= 0}
    stay = start.stay
    if len(ending := steps[steps["ends"] == 1]):
        stay = row(_count(BEFORE, {STATE: np.array([[0.5, 1 - stay], [0.5, stay]])}, ending)[STATE][:, 1])[1]
    learnt_from = origin(people_showing(name, clips), start.learnt_from)
    return StateModel(learnt_from=learnt_from, stay=stay, signs=_select(signs, start))


def _no_rarer(sign: Sign, prior: Sign) -> Sign:
    """Clips are chosen for what they show, so they cannot say that a display is rarer in ordinary time than thought."""
    slight, clear = np.maximum(sign.without[1:], prior.without[1:])
    return Sign(row([max(1 - slight - clear, 0.01), slight, clear]), sign.within) if sign.power > 0 else sign


def _anecdotes(steps: pd.DataFrame) -> list[str]:
    """The displays that so few examples of the state show that a wrong label would explain them."""
    example = ((steps[STATE] != steps[STATE].shift()) | (steps["clip"] != steps["clip"].shift())).cumsum()
    shown = steps[steps[STATE] == 1].groupby(example)[list(DISPLAYS)].any()
    return [name for name in DISPLAYS if 0 < shown[name].sum() <= max(1, WRONG_LABELS * len(shown))]


def _count(parent: str, priors: Mapping[str, Table], steps: pd.DataFrame) -> dict[str, Table]:
    """P(child | parent) for each child, by counting on top of its prior table."""
    estimator = DiscreteBayesianEstimator(
        state_names={parent: [0, 1]} | {child: list(range(len(table))) for child, table in priors.items()},
        prior_type="dirichlet",
        pseudo_counts={parent: np.ones((2, 1))} | {child: PRIOR_STEPS * table for child, table in priors.items()},
    )
    network = DiscreteBayesianNetwork([(parent, child) for child in priors])
    estimator.fit(network, steps[[parent, *priors]], sample_weight=steps["weight"].to_numpy())
    return {cpd.variable: cpd.get_values() for cpd in estimator.parameters_ if cpd.variable != parent}


def _select(signs: Mapping[str, Sign], start: StateModel) -> dict[str, Sign]:
    """The paper's selection: the displays that tell the state from its absence, by how much."""
    ranked = sorted(signs, key=lambda name: -abs(signs[name].power))
    chosen = [name for name in ranked if abs(signs[name].power) >= LEAST_POWER or name in start.signs][:MOST_SIGNS]
    # A state that is known mostly by what people don't do in it would be seen in every resting face.
    while prod(signs[name].ratio(Grade.ABSENT) for name in chosen) > 1:
        chosen.remove(min(chosen, key=lambda name: signs[name].power))
    return {name: signs[name] for name in chosen}


def _table(sign: Sign) -> Table:
    """(grades, 2): a column without the state and one with it."""
    return np.array([sign.without, sign.within]).T
