"""Finding a face that the detector only half suspects."""

from eha.face import search
from eha.puppet.paint import room
from watching import portrait

HARD = portrait("dark", 26, roll_deg=45)


def test_a_far_dark_tilted_face_is_found_by_a_closer_look():
    assert not list(search.confirmed(HARD, search.candidates(HARD)))
    assert len(search.Search().faces(0, HARD, lost=False)) == 1


def test_an_empty_room_has_no_face():
    assert search.Search().faces(0, room((640, 480)), lost=True) == []
