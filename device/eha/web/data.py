"""Set up: what is kept and for how long, and exporting, backing up, restoring and erasing it."""

from collections.abc import Iterator
from itertools import chain

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha import family, index
from eha.errors import InputError
from eha.store import clock
from eha.web import fields
from eha.web.events import asked
from eha.web.guards import MB, accounts, allow
from eha.web.places import places
from eha.web.replies import done
from eha.web.teaching import recordings

pages = Blueprint("data", __name__, url_prefix="/set-up/data")

_BACKUP_MB = family.MOST_BACKUP_BYTES // MB
_PICTURE_DAYS = (0, 1, 7, index.MOST_PICTURE_DAYS)


@pages.get("")
@allow("carer")
def home() -> ResponseReturnValue:
    settings = index.settings()
    return render_template(
        "data.html",
        usage=index.usage(),
        settings=settings,
        caps=(index.LEAST_CAP_MB, index.MOST_CAP_MB),
        places=[name for name, profile in places().items() if not profile.describe_only],
        picture_days=sorted({*_PICTURE_DAYS, *settings.picture_days.values()}),
        most_mb=_BACKUP_MB,
    )


@pages.post("/cap")
@allow("carer")
def cap() -> ResponseReturnValue:
    cap_mb, usage = fields.whole("cap", index.LEAST_CAP_MB, index.MOST_CAP_MB, "a number of MB"), index.usage()
    if cap_mb * MB < min(usage.size_bytes + MB, usage.cap_bytes) and "shrink" not in request.form:
        raise InputError("That is less than it needs now, so old moments would go for good. Tick the box to allow it.")
    index.set_cap(cap_mb)
    index.tidy()
    return done(url_for(".home"), "The limit is saved.")


@pages.post("/pictures")
@allow("carer")
def pictures() -> ResponseReturnValue:
    names = [name for name in places() if f"days {name}" in request.form]
    wanted = {name: fields.whole(f"days {name}", 0, index.MOST_PICTURE_DAYS, "a number of days") for name in names}
    for name, days in wanted.items():
        if days != index.settings().days(name):
            index.set_pictures(name, days)
    return done(url_for(".home"), "The choice about pictures is saved.")


@pages.get("/moments.<any(csv, json):form>")
@allow("carer")
def export(form: str) -> ResponseReturnValue:
    if form == "csv":
        return _download(index.export_csv(asked()), "moments", "csv", "text/csv")
    return _download(index.export_json(asked()), "moments", "json", "application/json")


@pages.get("/backup.zip")
@allow("carer")
def backup() -> ResponseReturnValue:
    return _download(family.backup(), "backup", "zip", "application/zip")


@pages.post("/restore")
@allow("carer", upload_mb=_BACKUP_MB)
def restore() -> ResponseReturnValue:
    return done(url_for(".home"), family.restore(fields.file("backup", "a backup’s .zip file").stream).message)


@pages.post("/erase")
@allow("carer")
def erase() -> ResponseReturnValue:
    accounts().confirm("carer", request.form.get("password", ""))
    family.erase(profiles="profiles" in request.form)
    recordings().clear()
    return done(url_for(".home"), "Everything that it had recorded or learnt is erased.")


def _download(content: Iterator[bytes], name: str, suffix: str, mimetype: str) -> Response:
    first = next(content)  # so that a refusal is a page, and not an empty file
    response = Response(chain([first], content), mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=f"eha-{name}-{clock.now().time.date()}.{suffix}")
    return response
