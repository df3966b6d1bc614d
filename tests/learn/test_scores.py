from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import linear_sum_assignment

from eha.learn.clips import Clip, Span
from eha.learn.priors import prior_models
from eha.learn.scoring.intervals import f1, median, per_hour, share
from eha.learn.scoring.replay import Event, Outcome, detections_in, replay
from eha.learn.scoring.scores import count_matches, score_advice, score_displays, score_states
from eha.profile import load_profile
from eha.puppet import Scene
from eha.records import Reading


def outcome(spans=(), detections=(), states=None):
    events = tuple(Event(Span(*span), states or {}, False, None) for span in spans)
    return Outcome(Path("a"), "a", None, "", 0, 60, events, tuple(Span(*d) for d in detections), states or {}, ())


def replayed(scene, *spans, kind="displays", profile="home"):
    clip = Clip(Path("a"), "a", list(scene.faces(15)), tuple(Span(*span) for span in spans))
    return replay(clip, kind, prior_models(), load_profile(profile))


def test_a_detection_is_an_unbroken_run_of_readings():
    readings = [Reading(time, displays={"nod": p}) for time, p in enumerate([0.2, 0.5, 0.9, 0.49, 0.7])]
    assert detections_in(readings) == (Span("nod", 1, 2), Span("nod", 4, 4))


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 10)), max_size=8), st.sets(st.integers(0, 40)))
def test_matching_finds_as_many_pairs_as_an_assignment_solver(starts_and_lengths, edges):
    spans = [Span("nod", start, start + length) for start, length in starts_and_lengths]
    found = [Span("nod", *pair) for pair in zip(sorted(edges)[::2], sorted(edges)[1::2], strict=False)]
    overlaps = np.array([[d.end_s >= s.start_s and d.start_s <= s.end_s + 1 for d in found] for s in spans], int)
    overlaps = overlaps.reshape(len(spans), len(found))
    assert count_matches(spans, found, lag_s=1) == overlaps[linear_sum_assignment(overlaps, maximize=True)].sum()


def test_split_merged_late_and_stray_detections_each_cost_something():
    scores = score_displays(
        [
            outcome([("nod", 0, 3)], [("nod", 0, 1), ("nod", 2, 3)]),
            outcome([("nod", 0, 1), ("nod", 2, 3)], [("nod", 0, 3)]),
            outcome([("nod", 0, 1)], [("nod", 1.4, 2)]),
            outcome([("nod", 0, 1)], [("nod", 1.6, 2)]),
            outcome([("other", 0, 1)], [("nod", 0, 1)]),
            outcome([], [("nod", 0, 1), ("smile", 0, 1)]),
            outcome(),
        ]
    )
    ((name, nod),) = scores.by_label.items()
    assert (name, nod.precision.value, nod.recall.value, nod.f1.value) == ("nod", 3 / 7, 3 / 5, pytest.approx(0.5))
    assert (scores.clips_found.value, scores.none_clips_with_any.value) == (3 / 4, 1 / 2)
    assert scores.seen_in_none_clips == {"nod": 1, "smile": 1}


def test_the_lenient_rule_forgives_a_likely_state_that_came_second_and_the_strict_does_not():
    scores = score_states(
        [
            outcome([("unsure", 0, 1)], states={"unsure": 0.7, "thinking": 0.9}),
            outcome([("unsure", 0, 1)], states={"unsure": 0.6, "thinking": 0.9}),
            outcome([("thinking", 0, 1)], states={"unsure": 0.1, "thinking": 0.2}),
            outcome([("thinking", 0, 1)]),
            outcome([("other", 0, 1)], states={"unsure": 0.9, "thinking": 0.2}),
        ]
    )
    assert scores.lenient.confusion["unsure"] == {"thinking": 1, "unsure": 1, "none": 0}
    assert scores.strict.confusion["unsure"] == {"thinking": 2, "unsure": 0, "none": 0}
    assert scores.strict.confusion["thinking"] == {"thinking": 1, "unsure": 0, "none": 1}
    assert [rule.mean_true_positive_rate.value for rule in (scores.lenient, scores.strict)] == [0.5, 0.25]
    assert {name: f.value for name, f in scores.strict.false_positive_rate.items()} == {
        "thinking": 2 / 3,
        "unsure": 1 / 3,
    }


def test_an_event_that_the_cooldown_hides_still_counts_as_advised():
    result = replayed(Scene().still(3).nod(2).still(4).nod(2).still(2), ("nod", 3, 5), ("nod", 9, 11))
    scores = score_advice([result])
    assert (scores.precision.count, scores.precision.of, scores.events.fitting.count) == (1, 1, 2)
    assert 0 < scores.events.delay_s.value < 2
    assert scores.per_hour.value == pytest.approx(3600 / 13, rel=0.02)


def test_an_event_gets_no_credit_for_its_neighbours():
    scene = Scene().still(3).nod(2).still(1).nod(2).still(2)
    result = replayed(scene, ("nod", 3, 5), ("nod", 5, 6), ("nod", 6, 8))
    assert [event.advised for event in result.events][:2] == [True, False]


@pytest.mark.parametrize(
    ("span", "kind", "profile", "fits"),
    [
        (("nod", 3, 5), "displays", "home", True),
        (("nod", 3, 5), "displays", "school", True),
        (("agreeing", 3, 5), "states", "home", True),
        (("agreeing", 3, 5), "states", "school", True),
        (("shake", 3, 5), "displays", "home", False),
        (("disagreeing", 3, 5), "states", "home", False),
        (("disagreeing", 3, 5), "states", "school", False),
        (("other", 3, 5), "displays", "home", False),
        (("nod", 0, 1), "displays", "home", False),
    ],
)
def test_advice_about_a_nod_fits_only_a_nod_or_agreement_at_that_time(span, kind, profile, fits):
    result = replayed(Scene().still(3).nod(2).still(1), span, kind=kind, profile=profile)
    assert [said.fits for said in result.said] == [fits]


def test_states_are_scored_even_where_the_profile_infers_none():
    result = replayed(Scene().still(2).shake(3), ("disagreeing", 2, 5), kind="states", profile="school")
    assert score_states([result]).strict.mean_true_positive_rate.value == 1


def test_advice_on_a_clip_without_labels_is_counted_but_not_judged():
    scores = score_advice([replayed(Scene().still(3).nod(2).still(1), kind=None)])
    assert (scores.per_hour.count, scores.precision.value) == (1, None)


@given(st.integers(0, 200), st.integers(1, 200))
def test_intervals_agree_with_scipy(count, more):
    wilson, ours = stats.binomtest(count, count + more).proportion_ci(method="wilson"), share(count, count + more)
    assert (ours.low, ours.high) == pytest.approx(tuple(wilson), abs=1e-9)
    exact = [stats.gamma.ppf(0.025, count) if count else 0, stats.gamma.ppf(0.975, count + 1)]
    rate = per_hour(count, 3600)
    assert [rate.low, rate.high] == pytest.approx(exact, rel=0.01, abs=0.02)


@given(st.integers(6, 300))
def test_the_medians_interval_holds_it_about_95_times_in_100(n):
    figure = median(range(1, n + 1), n)
    assert 0.94 < stats.binom.cdf(figure.high - 1, n, 0.5) - stats.binom.cdf(figure.low - 1, n, 0.5) < 0.995


def test_nothing_to_count_gives_no_figure():
    assert {figure.value for figure in (share(0, 0), f1(0, 0, 0), per_hour(0, 0), median([], 3))} == {None}
