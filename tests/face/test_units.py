"""The shipped map, through the real mesh, on the drawn head. No drawn face taught it, but this proves no accuracy."""

from functools import cache
from math import isfinite, isnan

import numpy as np
import pytest

from eha.face import mesh, networks
from eha.face.expression import ExpressionReader
from eha.face.gaze import GazeReader
from eha.learn.shipped.units.changes import CHANGES, changed
from eha.puppet import Look, Scene
from eha.records import FULL_INTENSITY, UNITS

LOOKS = [Look("pale"), Look("dark"), Look("tan", glasses=True)]
CUES = ("AU01", "AU02", "AU04", "AU09", "AU12", "AU18", "AU25", "AU26")
SLIGHT = 1.0
reader = cache(ExpressionReader)
every_look = pytest.mark.parametrize("look", LOOKS, ids=["pale", "dark", "glasses"])


@cache
def shot(look=LOOKS[0], **held):
    image = next(Scene(blinks=False).hold(1, 0, **held).frames(look=look)).image
    return image, mesh.in_still(image).points


def read(look=LOOKS[0], **held):
    return reader().read(*shot(look, **held))


def moved(look, **held):
    rest, acted = read(look).units, read(look, **held).units
    return {unit: acted[unit] - rest[unit] for unit in UNITS}


def above(units, bar, among=CUES):
    return {unit: round(units[unit], 2) for unit in among if units[unit] > bar}


@every_look
def test_a_resting_face_shows_nothing(look):
    assert above(read(look).units, SLIGHT) == {}


@every_look
@pytest.mark.parametrize("unit", ["AU01", "AU02", "AU04", "AU12", "AU15", "AU18", "AU25", "AU26"])
def test_each_action_moves_its_unit(look, unit):
    assert moved(look, **{unit: 4})[unit] > SLIGHT


@every_look
def test_wide_eyes_register(look):
    assert moved(look, AU05=4)["AU05"] > SLIGHT


@every_look
def test_a_wrinkled_nose_registers(look):
    assert moved(look, AU09=4)["AU09"] > SLIGHT


@every_look
def test_a_smile_with_the_eyes_raises_the_cheeks(look):
    assert moved(look, AU12=3, AU06=3)["AU06"] > max(SLIGHT, moved(look, AU12=3)["AU06"])


@pytest.mark.parametrize("skin", ["pale", "tan", "dark"])
def test_putting_on_glasses_is_not_an_expression(skin):
    bare, worn = read(Look(skin)).units, read(Look(skin, glasses=True)).units
    assert above({unit: worn[unit] - bare[unit] for unit in UNITS}, SLIGHT) == {}


@every_look
def test_a_blink_is_seen_and_is_not_an_expression(look):
    change = moved(look, AU45=5)
    assert change.pop("AU45") > SLIGHT
    assert above(change, SLIGHT, change) == {}


@every_look
def test_opening_the_mouth_leaves_the_brows_alone(look):
    assert above(moved(look, AU25=3, AU26=4), SLIGHT, ("AU01", "AU02", "AU04")) == {}


@every_look
@pytest.mark.parametrize("angle", [{"pitch_deg": 20}, {"yaw_deg": 25}, {"roll_deg": 20}], ids=str)
def test_turning_the_head_is_not_an_expression(look, angle):
    assert above(moved(look, **angle), SLIGHT) == {}


CROSSED = pytest.mark.xfail(reason="from below, frames cross the brows and read as a frown; docs/units.md", strict=True)


@pytest.mark.parametrize("look", [*LOOKS[:2], pytest.param(LOOKS[2], marks=CROSSED)])
def test_a_face_seen_from_below_shows_no_display(look):
    assert above(read(look, pitch_deg=-25).units, 1.5) == {}
    assert above(moved(look, pitch_deg=-25), SLIGHT, ("AU02", "AU04", "AU12", "AU18", "AU26")) == {}


@pytest.mark.parametrize("change", ["mirrored", "half light", "grey", "lit from one side", "blurred across", "42 px"])
def test_a_frowning_smile_is_just_that_in_another_picture(change):
    units = reader().read(*changed(CHANGES[change], *shot(AU04=2, AU12=2))).units
    assert list(above(units, 1.5)) == ["AU04", "AU12"]


@every_look
def test_the_mouth_tells_teeth_from_a_dark_opening(look):
    shut, grin, gape = read(look), read(look, AU12=3, AU25=3), read(look, AU25=3, AU26=4)
    assert shut.lip_gap < grin.lip_gap < gape.lip_gap
    assert max(shut.teeth, gape.teeth) < grin.teeth
    assert max(shut.aperture, grin.aperture) < gape.aperture


def test_a_face_that_has_left_the_picture_still_gives_numbers():
    image, points = shot()
    seen = reader().read(np.zeros_like(image), points + np.float32(900))
    assert list(seen.units) == list(UNITS)
    assert all(isfinite(value) and value <= FULL_INTENSITY for value in seen.units.values())


def gaze(look, **held):
    return GazeReader(networks.load("iris_landmark")).read(*shot(look, **held), 0)


@every_look
def test_gaze_follows_the_eyes_left_and_right(look):
    left, ahead, right = (gaze(look, gaze_x_deg=degrees)[0] for degrees in (-25, 0, 25))
    assert left < -10 < ahead < 10 < right


def test_gaze_is_held_through_a_blink_and_forgotten_with_the_partner():
    eyes = GazeReader(networks.load("iris_landmark"))
    aside = eyes.read(*shot(gaze_x_deg=25), 0)
    blink = *shot(AU45=5), read(AU45=5).units["AU45"]
    assert eyes.read(*blink) == aside
    eyes.reset()
    assert all(map(isnan, eyes.read(*blink)))
