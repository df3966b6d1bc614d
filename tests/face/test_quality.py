"""A face that cannot be read says why, and shows no display."""

import cv2
import pytest

from eha.face import cover, mesh
from eha.face.track import Track
from eha.learn.shipped.cover import learn_cover
from eha.puppet import SKINS
from eha.records import Frame, Unreadable
from watching import portrait, shots, watch

SMILE = {"AU12": 4, "AU06": 2}


def masked(image, colour=(215, 190, 150)):
    return cv2.ellipse(image, (320, 266), (44, 24), 0, 0, 360, colour, -1)


@pytest.mark.parametrize(
    ("why", "picture"),
    [
        (Unreadable.SMALL, lambda: cv2.resize(portrait(**SMILE), None, fx=0.19, fy=0.19, interpolation=cv2.INTER_AREA)),
        (Unreadable.DARK, lambda: portrait(**SMILE) // 19),
        (Unreadable.BLURRED, lambda: cv2.blur(portrait(**SMILE), (22, 12))),
        (Unreadable.COVERED, lambda: masked(portrait(**SMILE))),
        (Unreadable.COVERED, lambda: masked(portrait(**SMILE), (110, 150, 200))),
        (Unreadable.SIDE_ON, lambda: portrait(yaw_deg=62, **SMILE)),
    ],
)
def test_an_unreadable_face_says_why_and_nothing_else(why, picture):
    seen = watch(shots((picture(), 2)))
    assert {reading.unreadable for reading in seen.readings} == {why}
    assert (seen.displays, seen.advice) == (set(), [])


@pytest.mark.parametrize("skin", SKINS)
@pytest.mark.parametrize(
    "held", [{}, {"glasses": True}, {"width_px": 30}, {"yaw_deg": 35}, {"AU25": 4, "AU26": 4}, {"AU18": 4}, {"AU45": 5}]
)
def test_an_ordinary_face_is_readable_even_at_half_the_light(skin, held):
    assert watch(shots((portrait(skin, **held) // 2, 0.2))).all_read


def test_a_face_is_read_again_once_it_is_uncovered():
    seen = watch(shots((portrait(), 1), (masked(portrait()), 1.5), (portrait(), 1.5)))
    assert [seen.faces[index].unreadable for index in (14, 36, -1)] == [None, Unreadable.COVERED, None]


def test_covering_is_learnt_from_bare_faces(tmp_path):
    paths = [tmp_path / f"{skin}{number}.png" for skin in SKINS[1:] for number in range(8)]
    for number, path in enumerate(paths):
        cv2.imwrite(str(path), portrait(path.stem[:-1], AU12=number % 3, yaw_deg=number % 8 * 3 - 10))
    judge = cover.Judge(learn_cover(paths))

    def logit(image):
        return judge.logit(Track(Frame(0.0, image), mesh.in_still(image).view()).flow.look)

    assert logit(masked(portrait(SKINS[0]))) > 0 > logit(portrait(SKINS[0]))
