"""Set up: retraining on the carer's corrections, and going back."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from eha import index
from eha.index.queries import state_corrections
from eha.learn import feedback
from eha.web.guards import allow
from eha.web.replies import done

pages = Blueprint("learning", __name__, url_prefix="/set-up/learning")


@pages.get("")
@allow("carer")
def home() -> ResponseReturnValue:
    return render_template(
        "learning.html",
        status=feedback.status(),
        corrections=state_corrections(),
        least=feedback.LEAST_CORRECTIONS,
        rests=index.rests(),
        damaged=feedback.is_damaged(),
    )


@pages.get("/progress.json")
@allow("carer")
def progress() -> ResponseReturnValue:
    status = feedback.status()
    return {"working": status.state == "working", "message": status.message, "share": status.progress}


@pages.post("")
@allow("carer")
def retrain() -> ResponseReturnValue:
    feedback.retrain()
    return done(url_for(".home"))


@pages.post("/back")
@allow("carer")
def go_back() -> ResponseReturnValue:
    feedback.go_back()
    return done(url_for(".home"))


@pages.post("/mend")
@allow("carer")
def mend() -> ResponseReturnValue:
    feedback.mend()
    return done(url_for(".home"))
