"""Fits the state DBNs with pgmpy, and chooses the displays that each one uses."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import prod

import numpy as np
import pandas as pd
from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork, DynamicBayesianNetwork
from pgmpy.parameter_estimator import DiscreteBayesianEstimator

from eha.learn.clips import Clip
from eha.learn.fitting.examples import labelled, labels_in, origin, steps_of
from eha.learn.priors import UNTAUGHT_STATE, UNTELLING, Table, row
from eha.mind.cues import find_cues
from eha.mind.displays import Displays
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


def fit_states(clips: Sequence[Clip], start: Models) -> Models:
    """`start`, with each state that the clips' spans name refitted, or made if it is new."""
    names = labels_in(clips)
    if not names:
        return start
    steps = pd.concat([_observe(clip, start, names).assign(clip=n) for n, clip in enumerate(clips)], ignore_index=True)
    fitted = {name: _fit(name, start.states.get(name, UNTAUGHT_STATE), clips, steps) for name in names}
    return replace(start, states={**start.states, **fitted})


def _observe(clip: Clip, models: Models, names: Sequence[str]) -> pd.DataFrame:
    """One row a readable step: each display's grade, as the DBNs would be given it, and each state's label."""
    steps, displays = steps_of(clip), Displays(models.displays)
    cues = [find_cues(step, displays.step(step)) for step in steps]
    columns: dict[str, object] = {
        name: np.array([found[name].grade if name in found else 0 for found in cues], int) for name in DISPLAYS
    }
    for name in names:
        now = np.array(labelled(clip, name, steps), int)
        before = np.concatenate([now[:1], now[:-1]])
        # Where a label lasts to the clip's end, it tells how long the clip was, not how long the state lasts.
        columns |= {f"{STATE} {name}": now, f"{BEFORE} {name}": before, f"ends {name}": bool((before > now).any())}
    table = pd.DataFrame(columns).loc[np.array([bool(step.actions) and not step.may_speak for step in steps], bool)]
    return table.assign(weight=min(1.0, CLIP_STEPS * max(1, len(clip.spans)) / max(1, len(table))))


def _fit(name: str, start: StateModel, clips: Sequence[Clip], steps: pd.DataFrame) -> StateModel:
    steps = steps.rename(columns={f"{STATE} {name}": STATE, f"{BEFORE} {name}": BEFORE})
    if steps.empty or not (steps[STATE].any() or start.signs):  # a known state can be learnt from its absence alone
        return start
    priors = {display: start.signs.get(display, UNTELLING) for display in DISPLAYS}
    tables = _count(STATE, {display: _table(sign) for display, sign in priors.items()}, steps)
    signs = {display: Sign(row(table[:, 0]), row(table[:, 1])) for display, table in tables.items()}
    signs = {display: _no_rarer(sign, priors[display]) for display, sign in signs.items()}
    signs |= {display: priors[display] for display in _anecdotes(steps) if priors[display].power <= 0}
    stay = start.stay
    if len(ending := steps[steps[f"ends {name}"]]):
        stay = row(_count(BEFORE, {STATE: np.array([[0.5, 1 - stay], [0.5, stay]])}, ending)[STATE][:, 1])[1]
    return StateModel(learnt_from=origin(clips, name, start.learnt_from), stay=stay, signs=_select(signs, start))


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
