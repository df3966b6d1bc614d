"""The camera is on a child's head: it moves, it looks up, and it stands near and far."""

from math import cos, pi

import numpy as np
import pytest

from eha.puppet import Look, Scene
from virtual_camera import film, held, swing, walk
from watching import NEAR_PX, portrait, watch

BLANK_WALL = np.full((480, 640, 3), 170, np.uint8)


@pytest.mark.parametrize(
    "aim",
    [swing(pitch_deg=6), swing(yaw_deg=6), swing(roll_deg=20, hz=0.25), walk],
    ids=["nods", "turns", "tilts", "walks"],
)
def test_the_wearers_own_movement_causes_no_display(aim):
    seen = watch(film(held(portrait(), 2.5, fps=15), NEAR_PX, aim=aim))
    assert (seen.all_read, seen.partners, seen.displays) == (True, {1}, set())
    assert np.mean(seen.series("camera_dps")) > 10


def test_shoulders_tell_the_wearers_tilt_from_the_partners_where_the_wall_is_blank():
    tilting_wearer = film(held(portrait(background=BLANK_WALL), 2, fps=15), NEAR_PX, aim=swing(roll_deg=20, hz=0.2))
    tilting_partner = Scene().still(0.5).tilt(1.5, 20).frames(15, width_px=NEAR_PX, background=BLANK_WALL)
    assert np.ptp(watch(tilting_wearer).series("roll_deg")) < 3
    assert np.ptp(watch(tilting_partner).series("roll_deg")) == pytest.approx(20, abs=3)


def test_a_walking_wearer_still_sees_a_nod():
    frames = Scene().still(0.5).nod(2).frames(15, width_px=NEAR_PX)
    assert watch(film(frames, NEAR_PX, aim=walk)).displays == {"nod"}


def test_the_cameras_speed_is_measured():
    seen = watch(film(held(portrait(), 1, fps=15), NEAR_PX, aim=lambda time_s: (0, 20 * time_s - 10, 0)))
    assert np.median(seen.series("camera_dps")) == pytest.approx(20, rel=0.1)


@pytest.mark.parametrize(("size", "width_px"), [((640, 480), NEAR_PX), ((256, 256), 140)], ids=["room", "tight crop"])
def test_a_fixed_camera_is_still_however_the_partner_moves(size, width_px):
    seen = watch(Scene().nod(1).shake(1).frames(15, size=size, width_px=width_px))
    assert seen.all_read
    assert np.mean(seen.series("camera_dps")) < 0.5


def _pulse(time_s, hz):
    return (1 - cos(2 * pi * hz * time_s)) / 2


@pytest.mark.parametrize("skin", ["light", "dark"])
@pytest.mark.parametrize(
    "motion",
    [
        lambda time_s: {"AU12": 3, "AU06": 2, "AU25": 1 + 2 * _pulse(time_s, 4), "AU26": 2.5 * _pulse(time_s, 4)},
        lambda time_s: dict.fromkeys(("AU01", "AU02"), 3 * _pulse(time_s, 2)),
        lambda time_s: {"AU12": 3 * _pulse(time_s, 1.5), "AU06": 2 * _pulse(time_s, 1.5)},
    ],
    ids=["laughing", "flashing the brows", "smiling on and off"],
)
def test_expression_is_not_a_nod(motion, skin):
    seen = watch(Scene().move(2, motion).frames(20, Look(skin), width_px=NEAR_PX))
    assert "nod" not in seen.displays
    assert seen.series("pitch_deg").std() < 1


@pytest.mark.parametrize("below_deg", [20, 30])
def test_a_face_seen_from_below_shows_nothing_until_it_nods(below_deg):
    def above(scene):
        return Scene().hold(2.5, 0, pitch_deg=-below_deg).during(scene).frames(15, width_px=NEAR_PX)

    resting = watch(above(Scene()))
    assert (resting.all_read, resting.displays, resting.advice) == (True, set(), [])
    assert watch(above(Scene().still(0.5).nod(2))).displays == {"nod"}


@pytest.mark.parametrize("skin", ["light", "brown", "dark"])
def test_a_nod_of_2_degrees_at_5_hz_is_found_at_70_cm(skin):
    frames = Scene().still(0.5).nod(2, size_deg=2, rate_hz=5).frames(30, Look(skin), width_px=NEAR_PX)
    assert watch(film(frames, NEAR_PX)).displays == {"nod"}


@pytest.mark.parametrize("distance_m", [0.4, 1.5, 2.5])
def test_smiles_and_clear_nods_are_seen_near_and_far(distance_m):
    frames = Scene().still(1).nod(2, size_deg=20).smile(1.5, 4, teeth=True).frames(15, width_px=130)
    seen = watch(film(frames, 130, distance_m))
    assert seen.all_read
    assert {"nod", "smile"} <= seen.displays <= {"nod", "smile", "teeth", "mouth_open"}
