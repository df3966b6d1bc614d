import pytest
from hypothesis import given
from hypothesis import strategies as st

from eha.mind.actions import RESTING
from eha.mind.baseline import Baseline
from eha.puppet import Scene
from faces import advised, displays, present, readings, resting_at, states

REST = Scene().still(2)


@pytest.mark.parametrize(
    "look", [{}, {"AU04": 1.5}, {"AU12": 1.5}, {"AU02": -1.5, "AU15": 1.5}, {"roll_deg": 12}, {"gaze_y_deg": 20}]
)
def test_a_resting_face_is_no_state_at_all(look):
    faces = resting_at(Scene().still(30), **look)
    assert states(faces) == set()
    assert advised(faces) == []


@pytest.mark.parametrize("look", [{"AU04": 2.8}, {"AU12": 2.6}, {"AU02": 2.8}, {"gaze_x_deg": 35, "roll_deg": 20}])
def test_a_look_that_was_never_seen_to_begin_is_not_advised(look):
    assert advised(resting_at(Scene().still(30), **look)) == []


def test_brows_that_rest_high_can_still_be_lowered():
    assert displays(resting_at(REST.frown(3, 2), AU04=-1.4)) == {"brow_lower"}


@pytest.mark.parametrize("intensity", [1.6, 3])
def test_a_held_expression_is_not_absorbed(intensity):
    assert present(readings(REST.smile(90, intensity))[-1].displays) == {"smile"}


def test_a_face_that_arrives_smiling_is_smiling_and_rests_once_it_relaxes():
    read = readings(Scene().hold(20, 0, AU12=3).still(5))
    assert [present(read[step].displays) for step in (6, 110, -1)] == [{"smile"}, {"smile"}, set()]


def test_low_brows_that_were_raised_for_a_moment_do_not_come_back_as_a_frown():
    scene = Scene().still(8).hold(3, AU02=3, AU04=-1.5).still(10)
    assert displays(resting_at(scene, AU04=1.4)) == {"brow_raise"}


def test_blinks_are_not_expressions():
    blinking = list(Scene(seed=3).still(30).faces())
    assert max(face.units["AU45"] for face in blinking) > 4
    assert displays(blinking) == set()


def test_each_partner_has_a_resting_face_of_their_own():
    first = resting_at(Scene().still(10), AU12=-1.4)
    second = resting_at(Scene().away(10, new_partner=True).still(10), AU12=0.8)[300:]
    assert displays(first + second) == set()


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=60))
def test_rest_stays_within_what_was_seen_and_what_is_usual(values):
    usual = RESTING["AU12"]
    baseline = Baseline(usual)
    for value in values:
        baseline.learn(value)
    assert min(values) - 1e-6 <= baseline.seen <= max(values) + 1e-6
    assert usual.low <= baseline.rest <= usual.high


def test_rest_is_still_learnt_after_days_with_one_partner():
    baseline = Baseline(RESTING["AU12"])
    for value in [0.0] * 800_000 + [0.6] * 3000:
        baseline.learn(value)
    assert baseline.rest == pytest.approx(0.6, abs=0.1)
