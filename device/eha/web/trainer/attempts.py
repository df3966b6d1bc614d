"""Coaching on an attempt, and the learner's own page of counts and saved attempts."""

from datetime import date
from math import nan
from typing import Any

import msgspec
from flask import Response, abort, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from eha import link
from eha.errors import InputError
from eha.puppet.acts import ACTS
from eha.store import clock
from eha.trainer import clip, progress
from eha.trainer.shelves import SAVED, VERSION, Attempt, Cover
from eha.web.guards import allow
from eha.web.replies import done, refusal, said, sentence
from eha.web.trainer.cameras import camera, measure_upload, why_closed
from eha.web.trainer.shared import attempt_reel, coach, for_learners, pages

_KEPT_S = link.MAX_RECORDING_S - clip.SHORTEST_S


@pages.post("/<emotion>/stop")
@for_learners
def stop(emotion: str) -> Response:
    mark_s = request.form.get("mark", nan, float)
    if not 0 <= camera().time_s - mark_s < _KEPT_S:  # the camera's program began again, or the phone slept meanwhile
        abort(400, "That recording was lost. Press Record, and try again.")
    faces = [face for face in link.faces_since(mark_s) if face.time_s <= mark_s + clip.LONGEST_S]
    clip.check(faces)
    return jsonify(html=_coach(Attempt(VERSION, emotion, clip.poses_of(faces, mark_s))))


@pages.post("/<emotion>/clip")
@allow("carer", "child", upload_mb=clip.MOST_MB)
def upload(emotion: str) -> Response:
    if closed := why_closed():
        raise InputError(closed)
    video = measure_upload()
    html = _coach(Attempt(VERSION, emotion, video.poses), shortened=video.shortened)
    return jsonify(html=html, pictures=msgspec.to_builtins(video.pictures))


@pages.errorhandler(413)
def _too_large(error: HTTPException) -> ResponseReturnValue:
    if request.endpoint == "trainer.upload":
        error.description = clip.TOO_LARGE
    return refusal(error)


@pages.post("/saved")
@allow("carer", "child", upload_mb=1)
def save() -> ResponseReturnValue:
    """The page hands the attempt back, because the device has not kept it."""
    try:
        attempt = msgspec.json.decode(request.form.get("attempt", ""), type=Attempt)
    except msgspec.DecodeError:
        attempt = None
    if not attempt or attempt.emotion not in ACTS:
        abort(400, "That try could not be saved. Make a new one.")
    now = clock.now()
    SAVED.add(Attempt(VERSION, attempt.emotion, attempt.poses, now.time.date() if now.trusted else None))
    return said("Saved. It is in My faces.", url_for(".mine"))


@pages.get("/saved/<name>")
@for_learners
def saved(name: str) -> str:
    return render_template("trainer_saved.html", **_shown(SAVED.read(name)), heading="What the camera saw")


@pages.post("/saved/<name>/delete")
@for_learners
def delete_saved(name: str) -> ResponseReturnValue:
    SAVED.delete(name)
    return done(url_for(".mine"), "The try is deleted.")


@pages.get("/mine")
@for_learners
def mine() -> str:
    try:
        counts, trouble = progress.progress(), ""
    except InputError as error:
        counts, trouble = {}, f"I cannot show your numbers. Show this to a grown-up: {sentence(str(error))}"
    # By day, because a restore gives every file the same age.
    covers = sorted(SAVED.covers().items(), key=lambda item: (item[1] and item[1].day) or date.min)
    listed = [(name, *_about(cover)) for name, cover in reversed(covers)]
    return render_template("trainer_mine.html", counts=counts, trouble=trouble, saved=listed)


@pages.post("/mine/start-again")
@for_learners
def start_again() -> ResponseReturnValue:
    progress.start_again()
    return done(url_for(".mine"), "The numbers are back to 0.")


def _shown(attempt: Attempt) -> dict[str, Any]:
    faces = [pose.face() for pose in attempt.poses]
    coaching = coach().coach(faces, attempt.emotion)
    return {"emotion": attempt.emotion, "coaching": coaching, "reel": attempt_reel(faces, coaching, attempt.emotion)}


def _coach(attempt: Attempt, *, shortened: bool = False) -> str:
    shown = _shown(attempt)
    progress.count(attempt.emotion, tried=True, matched=shown["coaching"].label == attempt.emotion)
    unsaved = msgspec.json.encode(attempt).decode()
    return render_template(
        "trainer_coaching.html", **shown, heading="3. What the camera saw", attempt=unsaved, shortened=shortened
    )


def _about(cover: Cover | None) -> tuple[str, str]:
    if cover is None:
        return "A try that cannot be opened", ""
    return cover.emotion.capitalize(), f"{cover.day.day} {cover.day:%B %Y}" if cover.day else ""
