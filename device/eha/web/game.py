"""The child's game, on events that a carer has confirmed: watch, guess, then see. Nothing is scored or stored."""

from random import Random

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from eha import index
from eha.web import fields
from eha.web.event import marked
from eha.web.guards import allow

pages = Blueprint("game", __name__, url_prefix="/look-back/game")


@pages.get("")
@allow("carer", "child")
def home() -> ResponseReturnValue:
    question = index.question(Random(), avoid=request.args.getlist("after", int))
    return render_template("game.html", question=question, replay=question and marked(question.event.id))


@pages.get("/<int:event_id>")
@allow("carer", "child")
def answer(event_id: int) -> ResponseReturnValue:
    event = index.event(event_id)
    if not event.checked:
        abort(404, "That moment is not in the game any more.")
    guess = fields.choice("guess", [label for _, label in index.labels(event)] + [event.label], "a guess")
    return render_template("answer.html", event=event, guess=guess, replay=marked(event_id))
