import subprocess
import sys

import numpy as np
import pytest

from eha.puppet import Scene
from eha.records import UNITS


def series(scene, name, fps=60):
    return np.array([face.units[name] if name in UNITS else getattr(face, name) for face in scene.faces(fps)])


def peaks(values):
    return np.flatnonzero((values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:])) + 1


def test_a_nod_has_the_size_and_rate_asked_for_and_ends_at_rest():
    pitch = series(Scene().nod(2, size_deg=10, rate_hz=3).still(1), "pitch_deg")
    assert np.ptp(pitch) == pytest.approx(10, abs=0.1)
    assert len(peaks(np.maximum(pitch, 1))) == 6
    assert not pitch[120:].any()


def test_the_frame_rate_does_not_change_what_happens():
    scene = Scene().still(1).speak(3).during(Scene().shake(2)).smile(2)
    assert list(scene.faces(15)) == list(scene.faces(30))[::2]


def test_adding_a_step_leaves_the_first_scene_as_it_was():
    start = Scene().still(1)
    assert (start.nod(2).duration_s, start.duration_s) == (3, 1)


def test_an_expression_eases_in_and_out():
    smile = series(Scene().still(1).smile(2, intensity=4).still(1), "AU12")
    assert (smile[0], smile[120], smile[-1]) == (0, 4, 0)
    assert np.abs(np.diff(smile)).max() < 0.5


def test_one_hold_passes_into_the_next_without_a_dip():
    assert series(Scene().hold(1, AU04=3).hold(1, AU04=3), "AU04")[30:] == pytest.approx(3)


def test_a_misspelt_unit_is_refused():
    with pytest.raises(TypeError, match="cannot hold AU4;"):
        Scene().hold(1, AU4=3)


def test_an_overlay_starts_with_the_latest_step():
    scene = Scene().still(2).speak(3).during(Scene().still(1).nod(1))
    moving = np.flatnonzero(series(scene, "pitch_deg")) / 60
    assert scene.duration_s == 5
    assert (moving[0], moving[-1]) == pytest.approx((3, 4), abs=0.05)


def test_speech_moves_the_lips_unevenly_at_the_rate_of_syllables():
    gap = series(Scene().speak(20), "lip_gap")
    lengths_s = np.diff(peaks(gap)) / 60
    assert 3 < 1 / lengths_s.mean() < 6
    assert lengths_s.std() > 0.02
    assert np.percentile(gap, 3) < 0.025
    assert 0.12 < gap.max() < 0.17


def test_a_resting_mouth_is_shut_a_grin_shows_teeth_and_a_dropped_jaw_is_dark():
    rest, grin, gape = (list(s.faces())[-1] for s in (Scene().still(), Scene().smile(teeth=True), Scene().open_mouth()))
    assert (rest.lip_gap, rest.aperture, rest.teeth) == (0, 0, 0)
    assert grin.teeth > max(0.2, grin.aperture)
    assert gape.aperture > max(0.3, gape.teeth)


def test_the_head_blinks_every_few_seconds_unless_told_not_to():
    assert 12 <= len(peaks(series(Scene().still(60), "AU45"))) <= 24
    assert not series(Scene(blinks=False).still(60), "AU45").any()


def test_after_an_absence_the_partner_is_the_same_or_new_as_asked():
    faces = list(Scene().still(1).away(1).still(1).away(1, new_partner=True).still(1).faces(1))
    assert [face.partner if face.found else None for face in faces] == [1, None, 1, None, 2]


def test_faces_and_replays_need_no_opencv():
    script = (
        "import sys; from eha.puppet import Scene, shapes, svg\n"
        "[svg(shapes(face)) for face in Scene().smile(1).faces(5)]; sys.exit('cv2' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
