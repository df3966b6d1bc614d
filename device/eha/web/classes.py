"""Set up: which classes a place advises on, and in what words."""

from collections.abc import Mapping
from typing import Any, get_args

import msgspec
from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eha import link
from eha.profile import Profile, Rule
from eha.profile.editing import change_profile
from eha.profile.schema import DisplayRule, InferenceRule
from eha.records import Intensity, Kind, Tone
from eha.store.models import load_emotions
from eha.web import fields
from eha.web.guards import allow
from eha.web.places import place_called, places
from eha.web.profiles import base_of
from eha.web.replies import done, said
from eha.web.sounds import PLAYING

pages = Blueprint("classes", __name__, url_prefix="/set-up/places/<name>/<any(state, emotion, display):kind>")

_INTENSITIES: tuple[Intensity, ...] = get_args(Intensity)
_TONES: tuple[Tone, ...] = get_args(Tone)
_WORDING = ("seen", "seen_strong", "mild", "strong", "mild_reserved", "strong_reserved", "tone")


@pages.get("")
@allow("carer")
def home(name: str, kind: Kind) -> ResponseReturnValue:
    profile = place_called(name)
    offered = _taught_elsewhere(profile, kind)
    rules = {label: (rule, _example(profile, rule)) for label, rule in {**_rules(profile, kind), **offered}.items()}
    records = load_emotions().emotions if kind == "emotion" else {}
    return render_template(
        "classes.html", name=name, kind=kind, profile=profile, rules=rules, offered=offered, records=records
    )


@pages.post("")
@allow("carer")
def switch(name: str, kind: Kind) -> ResponseReturnValue:
    profile, on = place_called(name), request.form.getlist("on")
    rules, offered = _rules(profile, kind), _taught_elsewhere(profile, kind)
    changes = {label: {"active": not rule.active} for label, rule in rules.items() if rule.active != (label in on)}
    changes |= {label: msgspec.to_builtins(rule) | {"active": True} for label, rule in offered.items() if label in on}
    if changes:
        change_profile(name, {f"{kind}s": changes})
    return done(url_for(".home", name=name, kind=kind), "Saved.")


@pages.get("/<label>")
@allow("carer")
def phrases(name: str, kind: Kind, label: str) -> ResponseReturnValue:
    profile = place_called(name)
    rule = _rule(profile, kind, label)
    return render_template(
        "phrases.html",
        name=name,
        kind=kind,
        label=label,
        words=_words(profile, rule),
        seen=_seen(profile, rule, "mild"),
        tones=_TONES,
        shipped=label in getattr(base_of(profile), f"{kind}s"),
    )


@pages.post("/<label>")
@allow("carer")
def reword(name: str, kind: Kind, label: str) -> ResponseReturnValue:
    profile = place_called(name)
    before = _words(profile, _rule(profile, kind, label))
    changes: dict[str, Any] = {}
    if "reset" in request.form:
        changes = dict.fromkeys(_WORDING)
    else:
        # The second of a pair may stand in for the first, so both are written if either has changed.
        for group in (("seen", "seen_strong"), _INTENSITIES, ("tone",)):
            if any(key in before and fields.line(key) != before[key] for key in group):
                reserved = "_reserved" if group == _INTENSITIES and not profile.approachable else ""
                changes |= {key + reserved: fields.line(key) for key in group}
    if changes:
        change_profile(name, {f"{kind}s": {label: changes}})
    return done(url_for(".phrases", name=name, kind=kind, label=label), "Saved.")


@pages.post("/<label>/hear")
@allow("carer")
def hear(name: str, kind: Kind, label: str) -> ResponseReturnValue:
    """Say the words as they are typed, saved or not."""
    profile = place_called(name)
    rule = _rule(profile, kind, label)
    if request.form.get("hear") == "tone":
        link.say(link.Say(tone=fields.choice("tone", _TONES, "a tune")))
    else:
        intensity = fields.choice("hear", _INTENSITIES, "what to hear")
        seen = fields.line("seen" if intensity == "mild" else "seen_strong") or _seen(profile, rule, intensity)
        link.say(link.Say(text=f"{seen} {fields.line(intensity)}".strip()))
    return said(PLAYING, url_for(".phrases", name=name, kind=kind, label=label))


def _rules(profile: Profile, kind: Kind) -> Mapping[str, Rule]:
    if profile.describe_only and kind != "display":
        abort(404, "This place only describes movements, so it has no states of mind or emotions.")
    rules: Mapping[str, Rule] = getattr(profile, f"{kind}s")
    return rules


def _taught_elsewhere(profile: Profile, kind: Kind) -> dict[str, Rule]:
    """The family's own classes that this place lacks, turned off, as another place has them."""
    others = places().values() if kind == "state" else ()
    lacking = ((label, rule) for other in others for label, rule in other.states.items() if label not in profile.states)
    return {label: msgspec.structs.replace(rule, active=False) for label, rule in lacking}


def _rule(profile: Profile, kind: Kind, label: str) -> Rule:
    return _rules(profile, kind).get(label) or abort(404, "There is no such class in this place.")


def _seen(profile: Profile, rule: Rule, intensity: Intensity) -> str:
    display = profile.displays[rule.cues[0]] if isinstance(rule, InferenceRule) else rule
    assert isinstance(display, DisplayRule)
    return display.naming(intensity)


def _words(profile: Profile, rule: Rule) -> dict[str, str]:
    """What can be edited, as it would be heard in this place."""
    words: dict[str, str] = {"tone": rule.tone}
    if isinstance(rule, DisplayRule):
        words |= {"seen": _seen(profile, rule, "mild"), "seen_strong": _seen(profile, rule, "strong")}
    if not profile.describe_only:
        words |= {intensity: rule.suggestion(intensity, profile.approachable) for intensity in _INTENSITIES}
    return words


def _example(profile: Profile, rule: Rule) -> str:
    return f"{_seen(profile, rule, 'mild')} {_words(profile, rule).get('mild', '')}".strip()
