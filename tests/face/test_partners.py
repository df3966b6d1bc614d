"""Who is followed, and when they count as somebody new."""

import cv2
import numpy as np
import pytest

from eha.face.tracker import Tracker
from eha.puppet import Scene
from eha.puppet.paint import room
from eha.records import Frame
from watching import NEAR_PX, portrait, shots, watch

NOBODY = room((640, 480))


def pair(left_px, right_px, **right_holds):
    left = portrait("light", left_px, centre=(210, 220))
    return portrait("brown", right_px, centre=(430, 220), background=left, **right_holds)


def sides(seen):
    """Where the followed face was, with repeats left out."""
    each = ["left" if face.points[:, 0].mean() < 320 else "right" for face in seen.faces if face.found]
    return [side for index, side in enumerate(each) if not index or side != each[index - 1]]


def test_the_nearer_face_is_the_partner():
    assert sides(watch(shots((pair(70, 110), 0.5)))) == ["right"]
    assert sides(watch(shots((pair(110, 70), 0.5)))) == ["left"]


def test_a_face_that_is_turned_away_yields_to_one_that_faces_the_wearer():
    assert sides(watch(shots((pair(90, 100, yaw_deg=-45), 0.5)))) == ["left"]


def test_the_central_face_is_the_partner():
    both = portrait("brown", 90, centre=(330, 220), background=portrait("light", 100, centre=(90, 220)))
    assert sides(watch(shots((both, 0.5)))) == ["right"]


def test_two_faces_that_take_turns_to_be_nearer_do_not_swap():
    sizes = [pair(100 - lead, 100 + lead) for lead in range(-10, 11, 2)]
    seen = watch(shots(*((picture, 0.2) for picture in (sizes + sizes[::-1]) * 2)))
    assert (seen.all_read, seen.partners, sides(seen)) == (True, {1}, ["left"])


def test_somebody_much_nearer_takes_over_once_and_starts_afresh():
    seen = watch(shots((portrait("light", 60, centre=(210, 220)), 0.5), (pair(60, 130), 5)))
    assert (seen.partners, sides(seen)) == ({1, 2}, ["left", "right"])


@pytest.mark.parametrize("other", [{"skin": "dark"}, {"skin": "tan", "glasses": True}])
def test_a_cut_to_somebody_else_in_the_same_place_starts_afresh(other):
    seen = watch(shots((portrait("light"), 1), (portrait(**other), 1.5)))
    assert {face.partner for face in seen.faces[15:] if face.found} == {2}


@pytest.mark.parametrize(("gap_s", "partners"), [(0.2, {1}), (1, {1}), (3, {1, 2})])
def test_only_a_long_gap_starts_afresh(gap_s, partners):
    seen = watch(shots((portrait(), 1), (NOBODY, gap_s), (portrait(), 1)))
    assert seen.faces[-1].found
    assert seen.partners == partners


def test_a_hand_that_brushes_the_face_makes_no_new_partner():
    def touched(top):
        return cv2.ellipse(portrait(), (305, top + 60), (16, 60), 0, 0, 360, (128, 168, 218), -1)

    tops = [300, 270, 240, 215, 215, 215, 240, 270, 300]
    seen = watch(shots((portrait(), 0.5), *((touched(top), 0.07) for top in tops), (portrait(), 1)))
    assert seen.faces[-1].found
    assert seen.partners == {1}


def test_a_quick_turn_makes_no_new_partner():
    seen = watch(Scene().still(0.5).hold(1, 0.25, yaw_deg=40).still(1).frames(15, width_px=NEAR_PX))
    assert (seen.all_read, seen.partners) == (True, {1})


@pytest.mark.parametrize("fps", [15, 25, 30])
@pytest.mark.parametrize("width_px", [185, 30])
def test_a_face_that_appears_is_read_within_half_a_second(fps, width_px):
    face = portrait(width_px=width_px)
    for first in range(fps // 2 - 1, fps // 2 + 3):  # round about a search
        seen = watch(shots((NOBODY, first / fps), (face, 0.7), fps=fps))
        assert next(reading.time_s for reading in seen.readings if reading.face) - first / fps <= 0.5


@pytest.mark.parametrize("shape", [(480, 640), (640, 360), (500, 500)])
@pytest.mark.parametrize("place", [(0.1, 0.12), (0.5, 0.5), (0.9, 0.88)])
def test_a_face_is_found_anywhere_in_a_picture_of_any_shape(shape, place):
    centre = place[0] * shape[1], place[1] * shape[0]
    face = Tracker().step(Frame(0.0, portrait(width_px=60, background=room(shape[::-1]), centre=centre)))
    assert tuple(face.points.mean(0)) == pytest.approx(centre, abs=10)


def test_a_face_that_fills_the_picture_is_found():
    close = portrait(width_px=250, background=room((300, 300)))
    assert Tracker().step(Frame(0.0, close)).found
    assert Tracker().still(close).found


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (48, 48), (480, 640)])
def test_noise_of_any_size_is_nobody(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert not Tracker().still(noise).found
    assert not watch(shots((noise, 0.6))).partners
