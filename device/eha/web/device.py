"""Set up: the earpiece and its volume cap, the camera, troubles, and updates."""

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha import link
from eha.board import bluetooth
from eha.errors import EhaError
from eha.store import clock, system
from eha.store.switches import read_switches
from eha.web import fields
from eha.web.guards import MB, allow
from eha.web.replies import done, said
from eha.web.sounds import PLAYING, QUIETEST_PERCENT, SAMPLE

pages = Blueprint("device", __name__, url_prefix="/set-up")

_BUNDLE_MB = system.MAX_BUNDLE_BYTES // MB
# BlueZ keeps the key of an earpiece that has lost its own, and will not pair with it again.
_UNCONNECTED = "is paired, but did not connect. Turn it on. If it is on, tap Forget it and pair it again."
# The installer carries these switches over if an update is undone, and signing in or out can be done again.
_DURING_AN_UPDATE = ("now.mute", "device.camera", "device.cap", "access.admit", "access.sign_out", "place.set_clock")


@pages.before_app_request
def refuse_what_an_update_could_undo() -> None:
    """A failed update puts the data back as it was, so a deletion or a change of place would silently be lost."""
    if request.method == "POST" and request.endpoint not in (None, *_DURING_AN_UPDATE) and system.is_updating():
        raise EhaError("an update is under way, so nothing was changed; try again in a few minutes")


def status_if_running() -> link.Status | None:
    """Where the live run stands, if there is one."""
    try:
        return link.status()
    except link.NotRunning:
        return None


@pages.get("/device")
@allow("carer")
def home() -> ResponseReturnValue:
    status = status_if_running()
    return render_template(
        "device.html",
        status=status,
        switches=status.switches if status else read_switches(),
        now=clock.now(),
        wearable=system.on_wearable(),
        update=system.last_update(),
        most_mb=_BUNDLE_MB,
    )


@pages.post("/device/camera")
@allow("carer")
def camera() -> ResponseReturnValue:
    wanted = fields.choice("camera", ("on", "off"), "on or off")
    link.switch(camera_off=wanted == "off")
    return done(url_for(".home"), f"The camera is turned {wanted}.")


@pages.post("/device/update")
@allow("carer", upload_mb=_BUNDLE_MB)
def upload_update() -> ResponseReturnValue:
    if not system.on_wearable():
        abort(404, "Only the wearable is updated from these pages.")
    system.hand_in(fields.file("bundle", "the update’s .eha file").stream)
    return done(url_for(".home"), "The update has arrived. Keep the device on.")


@pages.get("/device/update.json")
@allow("carer")
def update_progress() -> ResponseReturnValue:
    update = system.last_update()
    return {"working": bool(update and update.state == "working"), "message": update.message if update else ""}


@pages.get("/earpiece")
@allow("carer")
def earpiece() -> ResponseReturnValue:
    has_bluetooth = bluetooth.available()
    return render_template(
        "earpiece.html",
        status=status_if_running(),
        cap=round(100 * read_switches().volume_cap),
        quietest=QUIETEST_PERCENT,
        has_bluetooth=has_bluetooth,
        chosen=bluetooth.chosen() if has_bluetooth else None,
    )


@pages.post("/earpiece/cap")
@allow("carer")
def cap() -> ResponseReturnValue:
    volume = fields.whole("cap", QUIETEST_PERCENT, 100, "a volume") / 100
    link.switch(volume_cap=volume)
    if "hear" not in request.form:
        return done(url_for(".earpiece"), "The loudest volume is saved.")
    link.say(link.Say(text=SAMPLE, volume=volume))
    return said(f"Saved. {PLAYING}", url_for(".earpiece"))


@pages.post("/earpiece/scan")
@allow("carer")
def scan() -> ResponseReturnValue:
    return {"html": render_template("earpieces_found.html", found=bluetooth.scan())}


@pages.post("/earpiece/pair")
@allow("carer")
def pair() -> ResponseReturnValue:
    device = bluetooth.pair(fields.line("address"))
    return done(url_for(".earpiece"), f"{device.name} {'is now the earpiece.' if device.connected else _UNCONNECTED}")


@pages.post("/earpiece/forget")
@allow("carer")
def forget() -> ResponseReturnValue:
    bluetooth.forget()
    return done(url_for(".earpiece"), "That earpiece is forgotten.")
