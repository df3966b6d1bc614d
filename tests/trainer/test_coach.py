from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eha.errors import InputError
from eha.puppet import Scene
from eha.puppet.acts import ACTS
from eha.records import UNITS, Face, Unreadable
from eha.store.models import load_emotions
from eha.tables import EMOTION_UNITS
from eha.trainer import game
from eha.trainer.clip import check
from eha.trainer.coach import Coach, fullest, moves_of
from eha.trainer.lessons import LESSONS
from eha.trainer.moves import MOVES
from learner import as_attempt


@pytest.fixture(scope="module")
def coach():
    return Coach(load_emotions())


def holding(**values):
    return as_attempt(Scene(blinks=False).hold(2, 0, **values).faces(6))


def test_every_emotion_has_a_sample_and_a_lesson_and_every_unit_has_words(coach):
    assert ACTS.keys() == LESSONS.keys() == coach.model.emotions.keys()
    assert MOVES.keys() == {*EMOTION_UNITS, "AU53"}


def test_a_frown_for_happy_is_told_to_smile_and_to_stop_frowning(coach):
    tips = {tip.words: tip.more for tip in coach.coach(holding(AU04=4), "happy").tips}
    assert tips["Pull the corners of your mouth up."] is True
    assert tips["Let your eyebrows move apart."] is False


@pytest.mark.parametrize("emotion", ACTS)
def test_an_exact_copy_of_the_sample_is_not_corrected(coach, emotion):
    assert coach.coach(holding(**ACTS[emotion].held), emotion).distance < 0.1


def test_a_lean_to_either_side_gets_the_same_coaching(coach):
    assert coach.coach(holding(roll_deg=25), "bored") == coach.coach(holding(roll_deg=-25), "bored")


@given(
    st.sampled_from(list(ACTS)),
    st.dictionaries(st.sampled_from(list(UNITS)), st.floats(0, 5)),
    st.floats(-35, 35),
    st.floats(-30, 30),
)
def test_tips_are_few_ask_only_for_what_the_sample_does_and_never_for_eye_contact(coach, emotion, units, gaze, pitch):
    tips = coach.coach(holding(**units, gaze_x_deg=gaze, pitch_deg=pitch), emotion).tips
    assert len(tips) <= 3
    assert [abs(tip.change) for tip in tips] == sorted((abs(tip.change) for tip in tips), reverse=True)
    assert all(moves_of(ACTS[emotion].peak())[tip.unit] > 0 for tip in tips if tip.more)
    assert not any(tip.unit == "AU61" and not tip.more for tip in tips)
    assert not {"AU53", "AU54"} <= {tip.unit for tip in tips}  # they would say the same thing twice


def test_getting_ready_and_reaching_for_stop_are_not_judged():
    scene = Scene(blinks=False).still(5).smile(3.5).away(1).still(4)
    stretch = fullest(as_attempt(scene.faces(15)))
    assert 5 <= stretch[0].time_s < stretch[-1].time_s <= 8.5


def seen(seconds, start=0.0, **face):
    return [Face(start + n / 10, **face) for n in range(round(10 * seconds))]


@pytest.mark.parametrize(
    ("faces", "words"),
    [
        ([], "too short"),
        (seen(0.6, found=True), "too short"),
        (seen(3), "cannot see a face"),
        (seen(0.4, found=True) + seen(3, 0.4), "only saw your face for a moment"),
        (seen(0.5) + seen(3, 0.5, found=True, unreadable=Unreadable.DARK), "too dark"),
        (seen(3, found=True, unreadable=Unreadable.SMALL), "Come closer"),
    ],
)
def test_an_attempt_that_shows_too_little_is_told_why(faces, words):
    with pytest.raises(InputError, match=words):
        check(faces)


def test_the_game_offers_the_papers_six_options_in_a_changing_order(coach):
    rounds = [game.options(coach.model, "afraid", Random(seed)) for seed in range(30)]
    six = {"afraid", "ashamed", "unfriendly", "disappointed", "kind", "none of the above"}
    assert all(len(options) == 6 and set(options) == six for options in rounds)
    assert {options.index("afraid") for options in rounds} == {0, 1, 2, 3, 4}
