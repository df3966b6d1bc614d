"""Set up: making a place, and how it talks."""

from typing import Any, NamedTuple

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha import index
from eha.profile import Profile, list_profiles, load_profile
from eha.profile.editing import MAX_NAME, change_profile, is_shipped, make_profile, own_profiles, remove_profile
from eha.profile.reading import ROOT_PROFILE
from eha.store.paths import shipped
from eha.web import fields
from eha.web.guards import allow
from eha.web.places import broken_places, place_called, places
from eha.web.replies import done
from eha.web.words import titled

pages = Blueprint("profiles", __name__, url_prefix="/set-up/places")

_OUTPUTS = {"speech": "Words", "tone": "Short tunes only", "none": "No sound: only these pages"}
# How much more it says than the shipped profile does. The budget grows by this much, and the cooldown shrinks.
_TALKATIVENESS = {"Very quiet": 1 / 3, "Quiet": 2 / 3, "Usual": 1, "Chatty": 5 / 3, "Very chatty": 5 / 2}


class Pace(NamedTuple):
    """The two keys of a profile that the one control sets."""

    most_in_ten_minutes: int
    cooldown_s: float


@pages.get("")
@allow("carer")
def home() -> ResponseReturnValue:
    return render_template("profiles.html", places=places(), broken=broken_places(), longest=MAX_NAME)


@pages.post("")
@allow("carer")
def make() -> ResponseReturnValue:
    name = make_profile(fields.line("name"), fields.choice("like", places(), "a place to start from")).name
    return done(url_for(".edit", name=name), f"{titled(name)} is made. Switch to it on the Place page.")


@pages.get("/<name>")
@allow("carer")
def edit(name: str) -> ResponseReturnValue:
    profile = place_called(name)
    paces = _paces(profile)
    return render_template(
        "profile.html",
        name=name,
        profile=profile,
        paces=paces,
        pace=next(level for level, pace in paces.items() if pace == _pace(profile)),
        outputs=_OUTPUTS,
        shipped=is_shipped(name),
        own=name in own_profiles(),
    )


@pages.post("/<name>")
@allow("carer")
def save(name: str) -> ResponseReturnValue:
    profile = place_called(name)
    paces = _paces(profile)
    wanted: dict[str, Any] = {
        **paces[fields.choice("pace", paces, "how talkative it is")]._asdict(),
        "output": fields.choice("output", _OUTPUTS, "what the child hears"),
        "description": fields.line("description"),
        "approachable": profile.approachable if profile.describe_only else "approachable" in request.form,
    }
    if changes := {key: value for key, value in wanted.items() if value != getattr(profile, key)}:
        change_profile(name, changes)
    return done(url_for(".edit", name=name), "Saved.")


@pages.post("/<name>/remove")
@allow("carer")
def remove(name: str) -> ResponseReturnValue:
    if name not in list_profiles():
        return done(url_for(".home"))
    remove_profile(name)
    if not is_shipped(name):
        index.set_pictures(name, 0)  # or a later place of this name would take pictures unasked
    return done(url_for(".home"), f"{titled(name)} is {'as it came' if is_shipped(name) else 'deleted'}.")


def base_of(profile: Profile) -> Profile:
    """The shipped profile that gives whatever this one does not say."""
    ours = profile.path.parent == shipped("profiles")
    return (
        profile if ours else load_profile(shipped("profiles") / f"{profile.based_on.casefold() or ROOT_PROFILE}.toml")
    )


def _pace(profile: Profile) -> Pace:
    return Pace(profile.most_in_ten_minutes, profile.cooldown_s)


def _paces(profile: Profile) -> dict[str, Pace]:
    usual = _pace(base_of(profile))
    paces = {
        level: Pace(max(1, round(usual.most_in_ten_minutes * more)), round(usual.cooldown_s / more, 1))
        for level, more in _TALKATIVENESS.items()
    }
    return paces if _pace(profile) in paces.values() else paces | {"As its file has it": _pace(profile)}
