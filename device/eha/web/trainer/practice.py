"""Picking an emotion, browsing its samples, and a carer's own samples."""

from flask import Response, abort, current_app, jsonify, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from eha.puppet import SKINS
from eha.trainer import shelves
from eha.trainer.clip import MOST_MB
from eha.web import fields
from eha.web.guards import allow
from eha.web.replies import done
from eha.web.trainer.cameras import measure_upload, why_closed
from eha.web.trainer.shared import for_learners, pages, sample_reel, skin_of

LONGEST_TITLE = 40


@pages.get("")
@for_learners
def home() -> str:
    return render_template("trainer_home.html")


@pages.get("/<emotion>")
@for_learners
def lesson(emotion: str) -> str:
    current_app.jinja_env.get_template("trainer_coaching.html")  # compiled now, and not after the first Stop
    covers = shelves.samples(emotion).covers()
    added = [(name, cover.title if cover else "A sample that cannot be opened") for name, cover in covers.items()]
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
    """A reel, by the name of a skin or of a carer's clip."""
    if name in SKINS:
        return jsonify(sample_reel(emotion, name))
    response = send_file(shelves.samples(emotion).file(name).absolute(), "application/json", conditional=False)
    response.headers["Cache-Control"] = "no-store"
    return response


@pages.post("/<emotion>/samples")
@allow("carer", upload_mb=MOST_MB)
def add_sample(emotion: str) -> ResponseReturnValue:
    shelf, title = shelves.samples(emotion), fields.line("title")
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
