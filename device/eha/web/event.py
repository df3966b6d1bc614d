"""One event: its replay, and a carer's corrections."""

from typing import Any

from flask import Blueprint, Response, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha import index
from eha.advice.holds import Hold
from eha.errors import InputError
from eha.learn import feedback
from eha.store import clock
from eha.web import fields
from eha.web.guards import allow, wants_json
from eha.web.replies import done, said

pages = Blueprint("event", __name__, url_prefix="/moment/<int:event_id>")

_HELD = {hold.value: hold.reason for hold in Hold}
_HELPFUL = {"yes": True, "no": False, "unsaid": None}


@pages.get("")
@allow("carer", "child")
def home(event_id: int) -> ResponseReturnValue:
    event = index.event(event_id)
    return render_template(
        "event.html",
        event=event,
        today=clock.now().time.date(),
        held=_HELD.get(event.held, event.held.replace("_", " ")),
        replay=marked(event_id),
        has_picture=index.picture(event_id) is not None,
        labels=index.labels(event),
        earlier=next(iter(index.events(limit=1, before=event_id)), None),
        longest_note=index.MOST_NOTE_CHARACTERS,
    )


@pages.get("/film.json")
@allow("carer", "child")
def film(event_id: int) -> ResponseReturnValue:
    from eha.puppet.film import film

    return dict(film(index.replay(event_id).faces))


@pages.get("/picture.jpg")
@allow("carer", "child")
def picture(event_id: int) -> ResponseReturnValue:
    return Response(index.picture(event_id) or abort(404, "No picture is kept of this."), mimetype="image/jpeg")


@pages.post("/label")
@allow("carer")
def relabel(event_id: int) -> ResponseReturnValue:
    kind, _, label = fields.line("label").partition(":")
    if "undo" in request.form:
        index.unlabel(event_id)
    elif label:
        index.relabel(event_id, kind, label)
    else:
        raise InputError("Choose what it really was.")
    feedback.retrain_when_due()
    return done(url_for(".home", event_id=event_id), "Taken back." if "undo" in request.form else "Corrected.")


@pages.post("/mark")
@allow("carer")
def mark(event_id: int) -> ResponseReturnValue:
    if "starred" in request.form:
        event = index.star(event_id, request.form["starred"] == "yes")
    elif "helpful" in request.form:
        event = index.helpful(event_id, _HELPFUL[fields.choice("helpful", _HELPFUL, "whether it helped")])
    else:
        right = fields.choice("right", ("yes", "unsaid"), "whether it was right") == "yes"
        event = index.confirm(event_id) if right else index.unlabel(event_id)
        feedback.retrain_when_due()
    if not wants_json():
        return done(url_for(".home", event_id=event_id), "Saved.")
    return {"html": render_template("marks.html", event=event, labels=index.labels(event))}


@pages.post("/note")
@allow("carer")
def note(event_id: int) -> ResponseReturnValue:
    index.note(event_id, request.form.get("note", ""))
    return said("The note is saved.", url_for(".home", event_id=event_id))


@pages.post("/delete")
@allow("carer")
def delete(event_id: int) -> ResponseReturnValue:
    day = index.event(event_id).when.date()
    index.delete(event_id)
    return done(url_for("events.home", day=day), "The moment is deleted.")


def marked(event_id: int) -> dict[str, Any] | None:
    """For the `player` macro: the film's address and length, and when each display and the advice came."""
    try:
        replay = index.replay(event_id)
    except InputError:
        return None
    if len(replay.faces) < 2:
        return None
    zero_s = replay.faces[0].time_s
    marks: dict[str, list[tuple[float, float]]] = {}
    for display, start_s, end_s in replay.marks:
        marks.setdefault(display, []).append((round(max(start_s - zero_s, 0), 1), round(end_s - zero_s, 1)))
    return {
        "url": url_for("event.film", event_id=event_id),
        "length_s": round(replay.faces[-1].time_s - zero_s, 2),
        "marks": marks,
        "advice_s": None if replay.advice_s is None else round(replay.advice_s - zero_s, 1),
    }
