"""What the trainer's views and templates share."""

from collections.abc import Sequence
from functools import cache
from math import hypot
from typing import Any

from flask import Blueprint, abort

from eha.puppet import SKINS, Scene
from eha.puppet.acts import ACTS, REST_S
from eha.puppet.figure import CENTRE, PORTRAIT_CENTRE, PORTRAIT_PX
from eha.puppet.film import Film, film
from eha.records import FULL_INTENSITY, Face
from eha.store.models import load_emotions
from eha.store.paths import shipped
from eha.trainer import clip
from eha.trainer.coach import Coach, Coaching, Tip, moves_of
from eha.trainer.lessons import LESSONS
from eha.trainer.moves import MOVES
from eha.web.guards import allow

Reel = dict[str, Any]  # what static/player.js plays

FILM_HZ = 20
_BARB_MM = 10

pages = Blueprint("trainer", __name__, url_prefix="/practise")
for_learners = allow("carer", "child")


@cache
def coach() -> Coach:
    """The shipped model, which the samples are checked against. What a family teaches it must not move the lessons."""
    return Coach(load_emotions(shipped("models")))


@pages.url_value_preprocessor
def _known(_: str | None, values: dict[str, Any] | None) -> None:
    if values and "emotion" in values and values["emotion"] not in ACTS:
        abort(404)


def is_prototype(emotion: str) -> bool:
    return not coach().model.emotions[emotion].learnt


def skin_of(emotion: str) -> str:
    """Who acts an emotion first. They take turns from the widest smile down, so no skin gets only the unhappy ones."""
    order = sorted(ACTS, key=lambda name: -ACTS[name].held.get("AU12", 0))
    return SKINS[-1 - order.index(emotion) % len(SKINS)]


@cache
def _acted(emotion: str) -> Film:
    return film(ACTS[emotion].scene().faces(FILM_HZ))


def sample_reel(emotion: str, skin: str) -> Reel:
    """The drawn head acting, stopped just after the expression has arrived."""
    return {"film": _acted(emotion), "skin": skin, "at": REST_S + ACTS[emotion].onset_s}


def attempt_reel(faces: Sequence[Face], coaching: Coaching, emotion: str) -> Reel:
    """The drawn head doing what the learner did, with a bar for each move."""
    moves = [moves_of(face) for face in faces]
    bars = {unit: [round(frame.get(unit, 0.0), 1) for frame in moves] for unit in MOVES}
    return {"film": film(faces), "skin": skin_of(emotion), "at": coaching.at_s - faces[0].time_s, "bars": bars}


def _tip_film(tip: Tip) -> Film:
    """Where the tip leads: to the move, or back to rest."""
    return film([Scene.pose(**MOVES[tip.unit].shown if tip.more else {})])


def _tip_arrows(tip: Tip) -> str:
    """An SVG path."""
    strokes = []
    for x, y, dx, dy in MOVES[tip.unit].arrows:
        if not tip.more:
            x, y, dx, dy = x + dx, y + dy, -dx, -dy
        u, v = (_BARB_MM * part / hypot(dx, dy) for part in (dx, dy))
        barbs = "".join(f"M{x + dx},{y + dy}l{side * v - u:.1f},{-side * u - v:.1f}" for side in (0.9, -0.9))
        strokes.append(f"M{x},{y}l{dx},{dy}{barbs}")
    return "".join(strokes)


@pages.context_processor
def _for_templates() -> dict[str, Any]:
    left, top = CENTRE - PORTRAIT_CENTRE
    return {
        "emotions": ACTS,
        "lessons": LESSONS,
        "moves": MOVES,
        "clip": clip,
        "full": FULL_INTENSITY,
        "portrait_box": f"{left} {top} {PORTRAIT_PX} {PORTRAIT_PX}",
        "peak": lambda emotion: film([ACTS[emotion].peak()]),
        "is_prototype": is_prototype,
        "skin_of": skin_of,
        "tip_film": _tip_film,
        "tip_arrows": _tip_arrows,
    }
