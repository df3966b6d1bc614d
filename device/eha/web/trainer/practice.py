"""Picking an emotion, browsing its samples, and a carer's own samples."""

import msgspec
from flask import Response, abort, current_app, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha.errors import InputError
from eha.puppet import SKINS
from eha.trainer import shelves
from eha.trainer.clip import MOST_MB
from eha.web.guards import allow
from eha.web.replies import done
from eha.web.trainer.cameras import measure_upload, why_closed
from eha.web.trainer.shared import Reel, for_learners, pages, sample_reel, skin_of

LONGEST_TITLE = 40


@pages.get("")
@for_learners
def home() -> str:
    return render_template("trainer_home.html")


@pages.get("/<emotion>")
@for_learners
def lesson(emotion: str) -> str:
    current_app.jinja_env.get_template("trainer_coaching.html")  # compiled now, and not after the first Stop
    added = [(name, _title(emotion, name)) for name in shelves.samples(emotion).names()]
    first, *others = sorted(SKINS, key=lambda skin: skin != skin_of(emotion))
    samples = [(first, "A drawing"), *added, *((skin, "Another drawing") for skin in others)]
    return render_template(
        "trainer_practice.html",
        emotion=emotion,
        reel=sample_reel(emotion, first),
        samples=[{"url": url_for(".sample", emotion=emotion, name=name), "title": title} for name, title in samples],
        added=added,
        closed=why_closed(),
        longest_title=LONGEST_TITLE,
    )


@pages.get("/<emotion>/samples/<name>")
@for_learners
def sample(emotion: str, name: str) -> Response:
    return jsonify(reel_of(emotion, name))


@pages.post("/<emotion>/samples")
@allow("carer", upload_mb=MOST_MB)
def add_sample(emotion: str) -> ResponseReturnValue:
    shelf, title = shelves.samples(emotion), " ".join(request.form.get("title", "").split())
    if not 0 < len(title) <= LONGEST_TITLE:
        abort(400, f"Say who is in the video, in up to {LONGEST_TITLE} letters.")
    shelf.check_room()
    shelf.add(shelves.Sample(shelves.VERSION, title, measure_upload().pictures))
    return done(url_for(".lesson", emotion=emotion), f"{title} is now one of the samples.")


@pages.post("/<emotion>/samples/<name>/delete")
@allow("carer")
def delete_sample(emotion: str, name: str) -> ResponseReturnValue:
    shelves.samples(emotion).delete(name)
    return done(url_for(".lesson", emotion=emotion), "The sample is deleted.")


def reel_of(emotion: str, name: str) -> Reel:
    """A sample, by the name of a skin or of a carer's clip."""
    if name in SKINS:
        return sample_reel(emotion, name)
    pictures = shelves.samples(emotion).read(name).pictures
    return {"pictures": msgspec.to_builtins(pictures), "at": pictures.times[-1] / 2}


def _title(emotion: str, name: str) -> str:
    try:
        return shelves.samples(emotion).read(name).title
    except InputError:
        return "A sample that cannot be opened"
