"""The reverse game: watch a sample, and choose among six names."""

from random import Random

from flask import Response, jsonify, render_template, request, url_for

from eha.puppet import SKINS
from eha.puppet.acts import ACTS
from eha.trainer import game, progress, shelves
from eha.web.trainer.shared import coach, for_learners, pages


@pages.get("/guess")
@for_learners
def guess() -> str:
    random = Random()
    emotion = random.choice([name for name in ACTS if name != request.args.get("after")])
    clips = [name for name, cover in shelves.samples(emotion).covers().items() if cover]
    reel = {"url": url_for(".sample", emotion=emotion, name=random.choice([random.choice(SKINS), *clips]))}
    options = game.options(coach().model, emotion, random)
    return render_template("trainer_guess.html", emotion=emotion, reel=reel, options=options)


@pages.post("/<emotion>/guess")
@for_learners
def answer(emotion: str) -> Response:
    if (choice := request.form.get("choice")) == emotion:
        progress.count(emotion, spotted=True)
    return jsonify(html=render_template("trainer_answer.html", emotion=emotion, choice=choice))
