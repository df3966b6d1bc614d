"""What must hold of the advice, whatever the partner does."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from eha.advice import Advisor
from eha.advice.pacing import sounds_for_s
from eha.records import DISPLAYS, Unreadable
from reading_scene import Scene, policy

HOME = policy()
SHOWN = st.sampled_from([(state, (cue,)) for state, rule in HOME.states.items() for cue in rule.cues])
BEAT = st.fixed_dictionaries(
    {
        "seconds": st.sampled_from([3, 1 / 6, 0.5, 6, 15]),
        "states": st.lists(SHOWN, max_size=3).map(dict),
        "cues": st.lists(st.sampled_from(DISPLAYS), max_size=2),
        "sure": st.sampled_from([0.99, 0.9, 0.85, 0.6, 0.4]),
        "size": st.sampled_from([0.2, 0.8]),
    },
    optional={
        "speaking": st.booleans(),
        "face": st.sampled_from([True, True, False]),
        "unreadable": st.sampled_from([None, None, Unreadable.SMALL]),
        "partner": st.integers(1, 2),
    },
)
PROFILES = st.builds(
    policy,
    st.sampled_from(["home", "playground", "school"]),
    cooldown_s=st.sampled_from([0, 5, 20]),
    most_in_ten_minutes=st.sampled_from([6, 2, 600]),
)


@st.composite
def conversations(draw):
    scene, profile = Scene(), draw(PROFILES)
    for beat in draw(st.lists(BEAT, min_size=10, max_size=25)):
        scene.add(**beat)
    advisor = Advisor(profile)
    return profile, [(reading, advisor.step(reading)) for reading in scene.readings]


@given(conversations())
def test_the_wearer_is_never_hurried_or_spoken_to_twice_at_once(conversation):
    profile, steps = conversation
    said = [decision.advice for _, decision in steps if decision.advice]
    for before, after in pairwise(said):
        trouble = [profile.rules[a.kind, a.label].valence == "negative" for a in (before, after)]
        cooldown_s = min(profile.trouble_cooldown_s, profile.cooldown_s) if trouble == [False, True] else None
        assert after.time_s - before.time_s >= (profile.cooldown_s if cooldown_s is None else cooldown_s)
        assert after.time_s >= before.time_s + sounds_for_s(before.text, before.output, profile.voice)
    for first, extra in zip(said, said[profile.most_in_ten_minutes :], strict=False):
        assert extra.time_s - first.time_s > 600


@given(conversations())
def test_advice_is_a_listed_phrase_about_a_cue_that_this_partner_has_just_shown(conversation):
    profile, steps = conversation
    for reading, decision in steps:
        if advice := decision.advice:
            cue = advice.displays[0]
            assert (advice.kind, advice.label, cue, advice.intensity, advice.text) in profile.phrases()
            assert advice.confidence >= profile.rules[advice.kind, advice.label].confidence
            seen_s = max(r.time_s for r, _ in steps if r.time_s <= advice.time_s and cue in r.cues)
            assert advice.time_s - seen_s <= profile.stale_after_s
            since = [r for r, _ in steps if seen_s <= r.time_s <= advice.time_s]
            assert all(r.face and not r.unreadable and r.partner == reading.partner for r in since)
            assert not reading.speaking or cue == "shake"


@given(conversations())
def test_an_unbroken_cue_is_named_once(conversation):
    _, steps = conversation
    named, partner = set(), None
    for reading, decision in steps:
        if not reading.face or reading.unreadable or reading.partner != partner:
            named = set()
        named, partner = named & set(reading.cues), reading.partner
        if decision.advice:
            assert decision.advice.displays[0] not in named
            named.update(decision.advice.displays)


@given(conversations())
def test_every_present_label_is_either_advised_or_has_the_rule_that_held_it(conversation):
    profile, steps = conversation
    active = set(profile.rules)
    for reading, decision in steps:
        present = {("state", name) for name, p in reading.states.items() if p >= 0.5}
        present |= {("display", name) for name, p in reading.displays.items() if p >= 0.5}
        advised = {(decision.advice.kind, decision.advice.label)} if decision.advice else set()
        assert present & active <= advised | set(decision.held) <= active
        assert not advised & set(decision.held)
