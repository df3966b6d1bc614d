import os
import shutil
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from archive import REST, everything, files, made, on_disk, store
from eha import InputError, index
from eha.index.database import DamagedError, database_path
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.records import Frame

DAY_S = 86_400
JPEG = b"\xff\xd8 a face"


def filmed(profile="home"):
    """Record a nod that comes with pixels, and give its event and the shapes of the pictures that were encoded."""
    shapes, place = [], load_profile(profile)
    points = np.array([[300, 200], [400, 300]], np.float32)
    with index.Recorder(pytest.fail, lambda image: shapes.append(image.shape) or JPEG) as recorder:
        for moment in Pipeline(place).run(REST.nod(3).still(3).faces()):
            frame = Frame(moment.face.time_s, np.zeros((480, 640, 3), np.uint8))
            recorder.step(replace(moment, frame=frame, face=replace(moment.face, points=points)), place)
    return everything()[-1], shapes


def test_no_picture_is_taken_unless_a_carer_turned_them_on_for_that_profile():
    assert filmed()[1] == []
    index.set_pictures("playground", 7)
    event, shapes = filmed()
    assert shapes == [] and index.picture(event.id) is None and not on_disk(JPEG)


def test_a_picture_is_of_the_face_alone():
    index.set_pictures("home", 7)
    event, shapes = filmed()
    assert shapes == [(190, 190, 3)] and index.picture(event.id) == JPEG and index.usage().pictures == 1


def test_school_cannot_keep_pictures():
    with pytest.raises(InputError, match="displays only"):
        index.set_pictures("school", 1)


@pytest.mark.parametrize("end", ["expired", "clock went back", "turned off", "deleted", "database damaged"])
def test_a_picture_is_overwritten_and_gone(wall, end):
    index.set_pictures("home", 7)
    event, _ = filmed()
    wall.ahead_s = 6.9 * DAY_S
    index.tidy()
    (path,) = [path for path, content in files().items() if JPEG in content]
    with path.open("rb") as blocks:
        wall.ahead_s = {"expired": 7.1, "clock went back": -2, "database damaged": 8}.get(end, 0) * DAY_S
        if end == "turned off":
            index.set_pictures("home", 0)
        elif end == "deleted":
            index.delete(event.id)
        elif end == "database damaged":
            database_path().write_bytes(b"x" * 5000)
            with pytest.raises(DamagedError):
                index.tidy()
        else:
            index.tidy()
        assert blocks.read() == bytes(len(JPEG))
    assert not on_disk(JPEG) and not path.exists()


def test_an_expired_picture_is_not_shown_even_before_it_is_swept(wall):
    index.set_pictures("home", 1)
    event, _ = filmed()
    wall.ahead_s = 2 * DAY_S
    assert index.picture(event.id) is None and not on_disk(JPEG)


def test_the_index_is_private_even_in_a_folder_that_is_not(data_dir):
    data_dir.mkdir(mode=0o755)
    store(made(0))
    assert database_path().parent.stat().st_mode & 0o077 == 0


def bulky(*events):
    store(*events, replay=Random(0).randbytes(20_000))


def test_the_cap_prunes_the_oldest_that_nobody_has_touched_and_the_file_shrinks():
    kept = [made(0, starred=True), made(1, note="keep"), made(2, checked=True)]
    bulky(*kept, *map(made, range(3, 400)))
    index.set_cap(5)
    assert index.tidy()
    left = everything()
    assert left[:3] == kept and left[3:] == [made(number) for number in range(403 - len(left), 400)]
    assert 3_500_000 < sum(map(len, files().values())) <= 5_000_000


def test_starred_events_are_never_pruned_and_the_carer_is_told_when_they_fill_it():
    bulky(*(made(number, starred=True) for number in range(300)), made(301, checked=True))
    index.set_cap(5)
    troubles = []
    with index.Recorder(troubles.append):
        pass
    assert index.count() == index.count(index.Query(starred=True)) == 300 and "Starred" in troubles[0]


def test_on_a_low_disk_the_index_stops_growing_but_is_not_emptied(monkeypatch):
    bulky(*map(made, range(100)))
    real = shutil.disk_usage(os.curdir)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: real._replace(free=1_000_000))
    index.tidy()
    assert index.count() == 100 and index.usage().disk_low
    index.tidy(grown_bytes=200_000)
    assert 88 <= index.count() <= 91


def test_damaged_settings_prune_nothing_and_keep_no_pictures():
    index.set_pictures("home", 7)
    (database_path().parent / "settings.json").write_text("{")
    assert index.settings() == index.Settings(cap_mb=index.MOST_CAP_MB)
    index.set_cap(50)
    assert index.settings().cap_mb == 50


@pytest.mark.parametrize("attempt", [lambda: index.set_cap(0), lambda: index.set_pictures("home", 31)])
def test_settings_out_of_range_are_refused(attempt):
    with pytest.raises(InputError, match="use"):
        attempt()
