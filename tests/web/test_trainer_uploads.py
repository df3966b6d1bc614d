"""The trainer's uploads and what it keeps, without a browser."""

import html
import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import date

import cv2
import msgspec
import pytest

from eha.profile import select_profile
from eha.puppet import Scene
from eha.puppet.paint import draw
from eha.trainer import progress, shelves, uploads
from eha.trainer.clip import MOST_MB, Pictures, poses_of
from videos import turned, write_video

SMILE = Scene(blinks=False).smile(1.6, 4, teeth=True)


def send(client, content, path="/practise/happy/clip", **form):
    return client.post(path, data={"clip": (io.BytesIO(content), "clip.mp4"), **form})


def filmed(tmp_path, scene, fps=10):
    return write_video(tmp_path / "clip.mp4", scene.frames(fps, size=(320, 240), width_px=120), fps).read_bytes()


def a_try():
    return msgspec.json.encode(shelves.Attempt(1, "happy", poses_of(SMILE.faces(10)))).decode()


def test_a_phones_sideways_video_is_read_upright_and_nothing_of_it_is_kept(client, tmp_path, data_dir):
    frames = SMILE.frames(10, size=(360, 640), width_px=200)
    sideways = (replace(f, image=cv2.rotate(f.image, cv2.ROTATE_90_COUNTERCLOCKWISE)) for f in frames)
    video = turned(write_video(tmp_path / "raw.mp4", sideways, 10), tmp_path / "phone.mp4", 90)
    answer = send(client("child"), video.read_bytes()).json
    assert "The camera saw happy." in answer["html"]
    assert "Lean your head less" not in answer["html"]
    assert [path.name for path in (data_dir / "trainer").iterdir()] == ["progress.json"]
    assert progress.progress() == {"happy": progress.Counts(tried=1, matched=1)}

    unsaved = html.unescape(re.search('name="attempt" value="(.*?)"', answer["html"])[1])
    assert client("child").post("/practise/saved", data={"attempt": unsaved}).status_code == 200
    assert "The camera saw happy." in client("child").get(f"/practise/saved/{shelves.SAVED.names()[0]}").text


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: filmed(path, Scene().away(2)), "I cannot see a face"),
        (lambda path: filmed(path, Scene().smile(0.5)), "too short"),
        (lambda path: filmed(path, Scene().speak(3))[:-9000], "Part of that video is missing"),
        (lambda _: cv2.imencode(".jpg", draw(Scene.pose()))[1].tobytes(), "Choose Video on the camera, not Photo"),
        (lambda _: b"", "not a video"),
    ],
)
def test_a_clip_that_cannot_be_used_is_explained_and_not_counted(client, tmp_path, make, words):
    answer = send(client("child"), make(tmp_path))
    assert (answer.status_code, words in answer.json["error"]) == (400, True), answer.json
    assert not progress.progress()


def test_too_large_a_video_is_refused_before_it_is_read(client):
    answer = client("child").post("/practise/happy/clip", environ_overrides={"CONTENT_LENGTH": f"{MOST_MB + 1}000000"})
    assert answer.status_code == 413
    assert "Make a short one" in answer.json["error"]


def test_only_the_start_of_a_long_video_is_read_and_the_learner_is_told(client, tmp_path):
    answer = send(client("child"), filmed(tmp_path, Scene().smile(25), fps=4)).json
    assert answer["pictures"]["times"][-1] == 15
    assert "only looked at the start" in answer["html"]


def test_measuring_that_overruns_is_ended_and_the_next_clip_can_be_measured(client, tmp_path, monkeypatch):
    video = filmed(tmp_path, SMILE)
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "PATIENCE_S", 0)
        assert "could not finish" in send(client("child"), video).json["error"]
    assert send(client("child"), video).status_code == 200


def test_at_school_no_emotion_is_read_but_the_samples_and_the_game_stay(client):
    select_profile("school")
    child = client("child")
    assert "does not name feelings" in send(child, b"anything").json["error"]
    page = child.get("/practise/happy").text
    assert ("data-reel" in page, 'type="file"' in page) == (True, False)
    assert child.get("/practise/guess").status_code == 200


def test_with_no_run_the_camera_says_what_to_do_instead(client):
    assert client("child").post("/practise/here").json["camera"] is False
    for path in ("live", "record", "happy/stop"):
        assert (
            "make a video with this phone" in client("child").post(f"/practise/{path}", data={"mark": 0}).json["error"]
        )


def test_only_a_carer_adds_or_deletes_samples_and_only_four(client, data_dir):
    shelf = shelves.samples("sad")
    names = [shelf.add(shelves.Sample(1, "Gran", Pictures([0.0], [b"jpeg"]))) for _ in range(4)]
    assert send(client("child"), b"", "/practise/sad/samples", title="Me").status_code == 403
    assert client("child").post(f"/practise/sad/samples/{names[0]}/delete").status_code == 403
    assert "Delete one first" in send(client("carer"), b"", "/practise/sad/samples", title="Me").json["error"]
    shutil.copytree(data_dir / "trainer", data_dir / "update-copies/older/trainer")
    with (data_dir / shelf.folder / f"{names[0]}.json").open("rb") as blocks:
        client("carer").post(f"/practise/sad/samples/{names[0]}/delete")
        assert set(blocks.read()) == {0}
    assert set(shelf.names()) == set(names[1:]) and not list(data_dir.rglob(f"{names[0]}*"))


def test_a_carers_clip_is_never_cached_and_a_damaged_one_is_refused(client, data_dir):
    shelf, child = shelves.samples("sad"), client("child")
    name = shelf.add(shelves.Sample(1, "Gran", Pictures([0.0], [b"jpeg"])))
    with child.get(f"/practise/sad/samples/{name}") as answer:
        assert (answer.json["pictures"]["jpegs"], answer.headers["Cache-Control"]) == (["anBlZw=="], "no-store")
    (data_dir / shelf.folder / f"{name}.json").write_text("{")
    assert "damaged" in child.get(f"/practise/sad/samples/{name}").json["error"]
    assert "cannot be opened" in child.get("/practise/sad").text


@pytest.mark.parametrize("attempt", ["", "[]", a_try().replace("happy", "normal"), a_try().replace("4.0", "1e9")])
def test_what_is_not_an_attempt_is_not_saved(client, attempt):
    assert client("child").post("/practise/saved", data={"attempt": attempt}).status_code == 400
    assert not shelves.SAVED.names()


def test_a_damaged_saved_try_can_be_deleted_and_spoils_no_other(client, data_dir):
    child = client("child")
    for _ in range(2):
        child.post("/practise/saved", data={"attempt": a_try()})
    damaged, whole = shelves.SAVED.names()
    (data_dir / f"trainer/saved/{damaged}.json").write_text("{")
    page = child.get("/practise/mine").text
    assert "cannot be opened" in page
    assert whole in page
    child.post(f"/practise/saved/{damaged}/delete")
    assert shelves.SAVED.names() == [whole]


def test_saved_tries_are_listed_by_their_day_whatever_the_age_of_their_files(client):
    for day in (2, 3, 1):
        shelves.SAVED.add(shelves.Attempt(1, "happy", poses_of(SMILE.faces(2)), date(2026, 3, day)))
    assert re.findall(r">(\d) March", client("child").get("/practise/mine").text) == ["3", "2", "1"]


def test_right_guesses_are_counted_wrong_ones_are_not_and_the_learner_can_start_again(client):
    child = client("child")
    for choice in ("sad", "proud", "kind", "none of the above"):
        assert "This face is sad." in child.post("/practise/sad/guess", data={"choice": choice}).json["html"]
    assert progress.progress() == {"sad": progress.Counts(spotted=1)}
    child.post("/practise/mine/start-again")
    assert not progress.progress()


def test_progress_from_a_later_release_is_left_alone_and_play_goes_on(client, data_dir):
    child, path = client("child"), data_dir / progress.FILE
    path.parent.mkdir()
    path.write_text(later := json.dumps({"version": 2, "stars": 9}))
    assert child.post("/practise/sad/guess", data={"choice": "sad"}).status_code == 200
    assert "update eha" in child.get("/practise/mine").text
    assert child.post("/practise/mine/start-again").status_code == 400
    assert path.read_text() == later


def test_coaching_in_the_server_needs_no_opencv(tmp_path):
    script = (
        "import sys; from eha.web.app import create_app; from eha.web.trainer import cameras, shared\n"
        "clip = cameras.Uploads().measure(open(sys.argv[1], 'rb')); create_app()\n"
        "shared.coach().coach([pose.face() for pose in clip.poses], 'sad'); sys.exit('cv2' in sys.modules)"
    )
    filmed(tmp_path, SMILE)
    subprocess.run([sys.executable, "-c", script, tmp_path / "clip.mp4"], check=True)
