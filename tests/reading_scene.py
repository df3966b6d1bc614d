"""Scenes made of readings, for testing the advisor apart from the mind. They prove policy, never accuracy."""

from msgspec.structs import replace

from eha.advice import Advisor
from eha.profile import load_profile
from eha.records import STEP_S, Reading


class Scene:
    def __init__(self):
        self.readings = []
        self.partner = 1

    def add(self, seconds, states=None, cues=(), sure=0.95, size=0.3, **more):
        """`states` maps each state that holds to its evidence, whose displays are present too, as are `cues`."""
        states = states or {}
        seen = {*cues, *(cue for evidence in states.values() for cue in evidence)}
        fields = {
            "face": True,
            "partner": self.partner,
            "displays": dict.fromkeys(seen, sure),
            "states": dict.fromkeys(states, sure),
            "cues": dict.fromkeys(seen, size),
            "evidence": states,
        } | more
        for _ in range(round(seconds / STEP_S)):
            self.readings.append(Reading(len(self.readings) * STEP_S, **fields))
        return self

    def still(self, seconds, **more):
        return self.add(seconds, **more)

    def nod(self, seconds, **more):
        return self.add(seconds, {"agreeing": ("nod",)}, **more)

    def shake(self, seconds, **more):
        return self.add(seconds, {"disagreeing": ("shake",)}, **more)

    def away(self, seconds):
        return self.add(seconds, face=False, partner=0)

    def new_partner(self):
        self.partner += 1
        return self


def policy(name="home", **changes):
    """A shipped profile's wording with fixed numbers, so that tuning the profile does not rewrite the stories."""
    profile = load_profile(name)
    quick = {"agreeing", "disagreeing", "nod", "shake"}

    def pinned(rules):
        return {n: replace(rule, confidence=0.8, persistence_s=0.3 if n in quick else 2) for n, rule in rules.items()}

    numbers = {"cooldown_s": 12, "trouble_cooldown_s": 3, "stale_after_s": 2, "shake_wait_s": 0.3, "strong_from": 0.5}
    return replace(profile, states=pinned(profile.states), displays=pinned(profile.displays), **numbers | changes)


def decide(scene, name="home", **changes):
    advisor = Advisor(policy(name, **changes))
    return [advisor.step(reading) for reading in scene.readings]


def advise(scene, name="home", **changes):
    return [decision.advice for decision in decide(scene, name, **changes) if decision.advice]
