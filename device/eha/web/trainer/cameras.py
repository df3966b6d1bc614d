"""The device's camera and the phone's, and the pause in advice while the learner plays."""

from base64 import b64encode

from flask import Response, abort, jsonify, request

from eha import link
from eha.errors import InputError
from eha.mind.emotions import WINDOW_S
from eha.profile.timetable import place_at
from eha.store import clock
from eha.trainer.clip import NO_FACE, NOT_A_VIDEO, Clip, poses_of, trouble_with
from eha.trainer.uploads import Uploads
from eha.web.trainer.shared import coach, for_learners, is_prototype, pages

PAUSE_S = 8.0  # the page renews it every 2 s, so advice is back this soon after the learner leaves

_CLOSED = "In this place the camera does not name feelings. You can watch the faces and play the guessing game."
_OFF = "The device’s own camera is off."
_STOPPED = "The camera has stopped. Ask a grown-up, or make a video with this phone."
_uploads = Uploads()


def why_closed() -> str:
    """Where the profile only describes, as at school, the trainer infers no emotion either."""
    try:
        describes = link.status().describe_only
    except link.NotRunning:
        describes = place_at(clock.now()).profile.describe_only
    return _CLOSED if describes else ""


def camera() -> link.Status:
    """The run's status, if the learner may use its camera now."""
    try:
        status = link.status()
    except link.NotRunning:
        raise InputError(_STOPPED) from None
    if status.describe_only:
        raise InputError(_CLOSED)
    if status.camera != "on":
        raise InputError(_STOPPED)
    if not status.practising:
        link.pause_advice(PAUSE_S)
    return status


def measure_upload() -> Clip:
    """The request's video."""
    if "clip" not in request.files:
        abort(400, NOT_A_VIDEO)
    return _uploads.measure(request.files["clip"].stream)


@pages.post("/here")
@for_learners
def here() -> Response:
    """A phone stops a page's scripts while its camera is open, so one that is leaving for it pauses for longer."""
    try:
        link.pause_advice(link.MAX_PAUSE_S if "leaving" in request.form else PAUSE_S)
        status = link.status()
    except link.NotRunning:
        return jsonify(camera=False, outward=False, why="", measured=_uploads.share)
    why = _OFF if status.camera == "off" else ""
    return jsonify(camera=status.camera == "on", outward=status.faces_outward, why=why, measured=_uploads.share)


@pages.post("/live")
@for_learners
def live() -> Response:
    """The camera's picture and, if it is asked for, the label of the last few seconds."""
    status, jpeg = camera(), link.preview()
    words = _live_label(status) if "label" in request.form else None
    return jsonify(time_s=status.time_s, picture=jpeg and b64encode(jpeg).decode(), words=words)


@pages.post("/record")
@for_learners
def record() -> Response:
    return jsonify(mark=camera().time_s)


def _live_label(status: link.Status) -> str:
    if trouble := trouble_with(status.face):
        return trouble
    start_s = status.time_s - WINDOW_S
    label = coach().label([pose.face() for pose in poses_of(link.faces_since(start_s), start_s)])
    return f"The camera sees {label}{' (prototype)' if is_prototype(label) else ''}." if label else NO_FACE
