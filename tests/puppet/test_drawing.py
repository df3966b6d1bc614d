from itertools import combinations
from math import nan
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eha.puppet import Look, shapes, svg
from eha.puppet.paint import draw, room
from eha.records import UNITS, Face

REST = Face(0, found=True)


def acting(**units):
    return draw(Face(0, found=True, units=units))


def changed(one, other):
    return cv2.absdiff(one, other).max(axis=2) > 20


def test_every_unit_looks_unlike_rest_and_unlike_every_other():
    pictures = {"rest": acting()} | {unit: acting(**{unit: 3}) for unit in UNITS}
    alike = [(a, b) for a, b in combinations(pictures, 2) if changed(pictures[a], pictures[b]).sum() < 100]
    assert not alike


def test_shut_eyes_and_lips_show_no_white_whatever_else_pulls_on_them():
    face = Face(0, found=True, gaze_y_deg=-20, units={"AU45": 5, "AU05": 5, "AU12": 5})
    black = np.zeros((480, 640, 3), np.uint8)
    assert draw(face, Look("dark"), background=black).min(axis=2).max() < 120
    assert draw(REST, Look("dark"), background=black).min(axis=2).max() > 200


def test_what_was_not_observed_is_drawn_at_rest():
    level = Face(0, True, pitch_deg=0, yaw_deg=0, roll_deg=0, gaze_x_deg=0, gaze_y_deg=0)
    assert np.array_equal(draw(Face(0, found=True, units={"AU12": nan})), draw(level))


def test_with_no_face_the_room_is_empty():
    assert np.array_equal(draw(Face(0)), room())
    assert np.array_equal(draw(Face(0), width_px=40), room())


@pytest.mark.parametrize("width_px", [30, 100, 200])
def test_the_head_is_where_and_as_wide_as_asked(width_px):
    plain = np.zeros((480, 640, 3), np.uint8)
    picture = draw(REST, background=plain, centre=(250, 200), width_px=width_px)
    across = np.flatnonzero(changed(picture, plain)[200 + width_px // 4])  # just below the ears
    assert across.mean() == pytest.approx(250, abs=1)
    assert len(across) == pytest.approx(width_px, rel=0.1)
    assert not plain.any()


def test_a_second_head_leaves_the_first_alone():
    first = draw(REST, centre=(150, 220), width_px=110)
    both = draw(REST, Look("dark", glasses=True), background=first, centre=(480, 220), width_px=110)
    assert not changed(first, both)[:, :320].any()
    assert changed(first, both)[220, 480]


angles = st.floats(-90, 90)


@given(
    st.builds(
        Face,
        st.just(0),
        st.just(True),
        pitch_deg=angles,
        yaw_deg=angles,
        roll_deg=angles,
        gaze_x_deg=angles,
        units=st.dictionaries(st.sampled_from(list(UNITS)), st.floats(-9, 9)),
    ),
    st.tuples(st.floats(-400, 700), st.floats(-400, 700)),
    st.floats(8, 300),
)
def test_any_face_at_any_place_paints_only_near_that_place(face, centre, width_px):
    rows, columns = np.nonzero(changed(draw(face, size=(320, 240), centre=centre, width_px=width_px), room((320, 240))))
    assert (np.hypot(columns - centre[0], rows - centre[1]) < 2.6 * width_px + 2).all()


def test_the_svg_holds_every_shape_and_each_reference_resolves():
    def count(layer):
        return sum(1 + bool(s.inside or s.shading) + count(s.inside) + count(s.shading) for s in layer)

    drawing = shapes(Face(0, found=True, units={"AU12": 4, "AU25": 3}))
    elements = list(ElementTree.fromstring(svg(drawing)).iter())
    references = [e.get(key) for e in elements for key in ("clip-path", "filter") if e.get(key)]
    assert sum(e.tag.endswith("polygon") for e in elements) == count(drawing)
    assert sorted(references) == sorted(f"url(#{e.get('id')})" for e in elements if e.get("id"))
