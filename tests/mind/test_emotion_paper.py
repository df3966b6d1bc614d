"""The paper's classifier, against worked examples."""

from math import nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from eha.learn.emotion_priors import prior_emotions
from eha.mind.emotion_paper import BUCKETS, Counts, PaperClassifier, count, histogram, intensities
from eha.mind.emotions import NONE_OF_THESE
from eha.puppet import Scene
from eha.records import Face
from eha.tables import PAPER_UNITS

SMILE = list(PAPER_UNITS).index("AU12")


def smiling(values, rate_hz=10, **more):
    return [Face(n / rate_hz, True, units={"AU12": value}, **more) for n, value in enumerate(values)]


def rows(faces):
    return histogram(count(faces)).reshape(-1, BUCKETS)


def test_a_clip_is_272_shares_of_its_frames():
    shares = rows(Scene().still(1).smile(2).nod(1).faces(30))
    assert shares.shape == (17, 16)
    assert np.allclose(shares[:, :10].sum(axis=1), 1) and np.allclose(shares[:, 10:].sum(axis=1), 1)


def test_frames_fall_into_even_buckets_of_intensity_and_of_speed():
    shares = rows(smiling([-1, 0.1, 0.6, 5]))  # which move at 1, 5 and 44 a second
    assert shares[SMILE, :10].tolist() == [0.5, 0.25, 0, 0, 0, 0, 0, 0, 0, 0.25]
    assert np.allclose(shares[SMILE, 10:], [1 / 3, 0, 1 / 3, 0, 0, 1 / 3])
    assert np.isnan(np.delete(shares, SMILE, axis=0)).all()


@pytest.mark.parametrize("rate_hz", [10, 15, 60])
def test_speed_is_per_second_whatever_the_frame_rate(rate_hz):
    assert rows(smiling(np.arange(rate_hz) * 5 / rate_hz, rate_hz))[SMILE, 10:].tolist() == [0, 0, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("angles", "unit"),
    [
        ({"yaw_deg": -12, "gaze_x_deg": 12}, "AU51"),  # facing the picture's right is their own left
        ({"yaw_deg": 12, "gaze_x_deg": -12}, "AU52"),
        ({"pitch_deg": -12}, "AU53"),
        ({"pitch_deg": 12}, "AU54"),
        ({"roll_deg": 12}, "AU55"),
        ({"roll_deg": -12}, "AU56"),
        ({"yaw_deg": 0, "gaze_x_deg": 12}, "AU61"),
        ({"yaw_deg": 0, "gaze_x_deg": -12}, "AU62"),
    ],
)
def test_each_movement_of_the_head_or_eyes_is_one_unit(angles, unit):
    values = dict(zip(PAPER_UNITS, intensities(Face(0, True, **angles)), strict=True))
    assert {name: value for name, value in values.items() if value > 0} == {unit: 2}


@given(st.lists(st.floats(0, 5) | st.just(nan), min_size=25, max_size=80))
def test_the_sliding_window_equals_a_fresh_count_of_its_frames(values):
    faces, window = smiling(values), Counts(2)
    for face in faces:
        window.add(face)
    assert (window.table[:, :10] == count(faces[-20:])[:, :10]).all()
    assert (window.table[:, 10:] == count(faces[-21:])[:, 10:]).all()


def test_a_new_partner_starts_the_window_afresh():
    window = Counts(2)
    for face in [*smiling([4] * 5), Face(0.5, True, partner=1, units={"AU12": 0})]:
        window.add(face)
    assert window.table[SMILE].tolist() == [1] + [0] * 15


@pytest.fixture
def two_smiles():
    model = prior_emotions()

    def learnt(value, frames):
        shares = histogram(count(smiling([value] * 3))).tolist()
        return replace(model.emotions["happy"], frames=frames, histogram=tuple(shares))

    return PaperClassifier(replace(model, emotions={"faint": learnt(1, 30), "broad": learnt(4, 10)}))


def test_a_score_is_minus_the_distance_and_none_of_the_above_pools_the_frames(two_smiles):
    scores = two_smiles.scores(histogram(count(smiling([4] * 3))), ["faint", "broad"])
    assert scores == pytest.approx({"broad": 0, "faint": -(2**0.5), NONE_OF_THESE: -0.75 * 2**0.5})


def test_the_explanation_keeps_only_what_is_above_the_average(two_smiles):
    excess = two_smiles.above_average(histogram(count(smiling([4] * 3))))
    assert excess == {"AU12": [0] * 8 + [0.5] + [0] * 7}
