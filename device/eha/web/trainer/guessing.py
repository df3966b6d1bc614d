"""The reverse game: watch a sample, and choose among six names."""

from random import Random

from flask import Response, jsonify, render_template, request

from eha.errors import InputError
from eha.puppet import SKINS
from eha.puppet.acts import ACTS
from eha.trainer import game, progress, shelves
from eha.web.trainer.practice import reel_of
from eha.web.trainer.shared import coach, for_learners, pages, sample_reel


@pages.get("/guess")
@for_learners
def guess() -> str:
    random = Random()
    emotion = random.choice([name for name in ACTS if name != request.args.get("after")])
    skin = random.choice(SKINS)
    try:
        reel = reel_of(emotion, random.choice([skin, *shelves.samples(emotion).names()]))
    except InputError:
        reel = sample_reel(emotion, skin)
    options = game.options(coach().model, emotion, random)
    return render_template("trainer_guess.html", emotion=emotion, reel=reel, options=options)


@pages.post("/<emotion>/guess")
@for_learners
def answer(emotion: str) -> Response:
    if (choice := request.form.get("choice")) == emotion:
        progress.count(emotion, spotted=True)
    return jsonify(html=render_template("trainer_answer.html", emotion=emotion, choice=choice))
