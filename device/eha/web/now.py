"""Now: what the device sees and says at this moment, and the mute button."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, Response, abort, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha import link
from eha.records import DISPLAYS, Advice
from eha.store.switches import read_switches
from eha.store.system import on_wearable
from eha.web import fields
from eha.web.accounts import ROLES
from eha.web.guards import allow, wants_json
from eha.web.portraits import portrait_url
from eha.web.replies import done, sentence
from eha.web.words import UNREADABLE, counted, named, titled

pages = Blueprint("now", __name__)

ADVICE_STAYS_S = 10  # long enough to find the phone and read it, and not so long that it seems to be about now
_EMOTIONS_SHOWN = 3
_CAMERA = {
    "starting": "The camera is starting",
    "off": "The camera is off",
    "paused": "The camera is resting",
    "stalled": "The camera is not working",
}


@pages.app_template_global()
def is_muted() -> bool:
    """For the button on every page."""
    return read_switches().muted


@pages.get("/now")
@allow("carer", "child")
def home() -> ResponseReturnValue:
    detailed = "detailed" in request.args
    return render_template("now.html", detailed=detailed, view=_view(detailed))


@pages.get("/now.json")
@allow("carer", "child")
def latest() -> ResponseReturnValue:
    return _view("detailed" in request.args)


@pages.get("/now/preview.jpg")
@allow("carer")
def preview() -> ResponseReturnValue:
    return Response(link.preview() or abort(404, "The camera is not on."), mimetype="image/jpeg")


@pages.post("/mute")
@allow(*ROLES)
def mute() -> ResponseReturnValue:
    muted = link.switch(muted=fields.choice("muted", ("yes", "no"), "mute or unmute") == "yes").muted
    return {"muted": muted} if wants_json() else done(url_for("access.home"))


def _view(detailed: bool) -> dict[str, Any]:
    """`text` fills the elements that name its keys; the rest is for static/now.js."""
    try:
        status = link.status()
    except link.NotRunning:
        return _stopped()
    advice = status.advice if status.advice and status.time_s - status.advice.time_s < ADVICE_STAYS_S else None
    in_view = status.camera == "on" and status.reading.face and not status.reading.unreadable
    quiet = "Muted." if status.switches.muted else "Nothing to say."
    view = {
        "text": {"line": _marked(advice) if advice else quiet, "face": _face(status), "place": titled(status.profile)},
        "picture": portrait_url(advice.kind, advice.label) if advice else portrait_url(),
        "advising": advice is not None,
        "inView": in_view,
        "muted": status.switches.muted,
        "troubles": [sentence(trouble) for trouble in status.troubles.values()] if g.role == "carer" else [],
    }
    return _with_details(view, status) if detailed else view


def _stopped() -> dict[str, Any]:
    trouble = "Turn the device off and on." if on_wearable() else "Start the pages with: eha web --camera webcam"
    return {
        "text": {"line": "It is not running.", "face": _CAMERA["off"]},
        "picture": portrait_url(),
        "advising": False,
        "inView": False,
        "muted": is_muted(),
        "troubles": [trouble] if g.role == "carer" else [],
    }


def _face(status: link.Status) -> str:
    if status.camera != "on":
        return _CAMERA[status.camera]
    if status.reading.unreadable:
        return UNREADABLE[status.reading.unreadable]
    return "A face is in view" if status.reading.face else "No face in view"


def _with_details(view: dict[str, Any], status: link.Status) -> dict[str, Any]:
    reading = status.reading
    likeliest = sorted(reading.emotions, key=lambda name: -reading.emotions[name])[:_EMOTIONS_SHOWN]
    held = (sentence(f"{label.replace('_', ' ')}: {reason}") for label, reason in status.held)
    text = {
        "silence": status.silence,
        "held": " ".join(each for each in held if each not in status.silence),
        "last": _last(status.advice, status.time_s),
        "speaking": "Yes" if reading.speaking else "No",
        "frames": f"{status.frames:,}, at {status.rate_hz:.0f} a second",
    }
    bars = {
        "state": _bars("state", reading.states),
        "emotion": _bars("emotion", {name: reading.emotions[name] for name in likeliest}),
        "display": _bars("display", dict.fromkeys(DISPLAYS, 0.0) | dict(reading.displays)),
    }
    return view | {"text": view["text"] | text, "bars": bars}


def _bars(kind: str, probabilities: Mapping[str, float]) -> list[tuple[str, int]]:
    return [(named(label, kind), round(100 * probability)) for label, probability in probabilities.items()]


def _marked(advice: Advice) -> str:
    return f"{advice.text} (Prototype)" if advice.prototype else advice.text


def _last(advice: Advice | None, now_s: float) -> str:
    if advice is None:
        return "Nothing yet"
    seconds = round(now_s - advice.time_s)
    return (
        f"“{_marked(advice)}” {counted(seconds, 'second') if seconds < 120 else counted(seconds // 60, 'minute')} ago"
    )
