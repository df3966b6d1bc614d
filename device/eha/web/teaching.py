"""Set up: a new class, from starred events and from examples that the carer records."""

import secrets
import threading
import time

from flask import Blueprint, current_app, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha import index, link
from eha.errors import InputError
from eha.learn import feedback
from eha.learn.packed import PackedFaces
from eha.store import clock
from eha.web import fields
from eha.web.guards import allow
from eha.web.places import places
from eha.web.replies import done
from eha.web.words import VALENCES, titled

pages = Blueprint("teaching", __name__, url_prefix="/set-up/teach")

RECORDING_S = 5
KEPT_S = 1800  # in memory only, while the carer fills in the form
_LEAST_SEEN = 0.7  # of a recording's frames


def recordings() -> dict[str, PackedFaces]:
    """What has been recorded and not yet taught."""
    held: dict[str, PackedFaces] = current_app.extensions.setdefault("recordings", {})
    return held


@pages.get("")
@allow("carer")
def home() -> ResponseReturnValue:
    return render_template(
        "teach.html",
        starred=index.events(index.Query(starred=True, described=False), limit=2 * feedback.MOST_EXAMPLES),
        today=clock.now().time.date(),
        places=_open_places(),
        least=feedback.LEAST_EXAMPLES,
        seconds=RECORDING_S,
        taught=feedback.taught_classes(),
    )


@pages.post("/record")
@allow("carer")
def record() -> ResponseReturnValue:
    if link.status().describe_only:
        raise InputError("In this place it only describes faces. Switch to another place to record examples.")
    mark_s = link.start_recording()
    link.pause_advice(RECORDING_S + 1)
    time.sleep(RECORDING_S)
    faces = link.faces_since(mark_s)
    if sum(face.found and not face.unreadable for face in faces) <= _LEAST_SEEN * len(faces):
        raise InputError("The face was not clear for long enough. Face the camera in good light, and try again.")
    held, key = recordings(), secrets.token_hex(8)
    held[key] = PackedFaces(faces)
    for oldest in list(held)[: -feedback.MOST_EXAMPLES]:
        held.pop(oldest, None)
    forget = threading.Timer(KEPT_S, held.pop, (key, None))
    forget.daemon = True
    forget.start()
    return {"html": render_template("recording.html", key=key, now=clock.now().time)}


@pages.post("")
@allow("carer")
def teach() -> ResponseReturnValue:
    held, keys = dict(recordings()), request.form.getlist("recording")
    if not held.keys() >= set(keys):
        raise InputError("Recordings are kept for half an hour, and one has gone. Untick the oldest, and try again.")
    if not (chosen := [name for name in _open_places() if name in request.form.getlist("place")]):
        raise InputError("Tick at least one place.")
    feedback.teach(
        fields.line("name"),
        events=request.form.getlist("event", int),
        recordings=[held[key] for key in keys],
        valence=fields.choice("valence", VALENCES, "its feel"),
        mild=fields.line("mild"),
        strong=fields.line("strong"),
        profiles=chosen,
    )
    return done(url_for("learning.home"))


@pages.post("/delete")
@allow("carer")
def delete() -> ResponseReturnValue:
    name = fields.line("class")
    feedback.delete_class(name)
    return done(url_for(".home"), f"{titled(name)} is deleted.")


def _open_places() -> list[str]:
    return [name for name, profile in places().items() if not profile.describe_only]
