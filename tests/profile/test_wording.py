"""The rules of wording, held on every phrase that the shipped profiles can say."""

import re
from typing import get_args

import pytest

from eha.profile import load_profile
from eha.records import Function, Tone
from phrase_page import PAGE, TONES, page, shipped_profiles, with_every_emotion

PROFILES = [with_every_emotion(profile) for profile in shipped_profiles()]
each_profile = pytest.mark.parametrize("profile", PROFILES, ids=lambda profile: profile.name)

FORBIDDEN = {
    "orders": r"must|should|need to|have to|do not|don't|never|always|stop|please",
    "blames": r"fault|wrong|bad|rude|boring|because|you (made|did|are|were)|normal",
    "mentions eye contact": r"eyes?|contact|look(ing)? at|watch|stare",
    "suggests trust, approach or obedience": (
        r"trust|believe|safe|friend\w*|nice|kind|go|come|closer|near|join|hug|touch|obey|do what|say yes"
        r"|could (follow|agree)"
    ),
}


def sentences(text):
    return re.findall(r"\S[^.]*\.", text)


@each_profile
def test_every_phrase_is_at_most_ten_words_in_plain_sentences(profile):
    for phrase in profile.phrases():
        assert len(phrase.text.split()) <= 10, phrase
        assert re.fullmatch(r"([A-Z][a-z ]+\. ?)+", phrase.text), phrase


@each_profile
def test_every_phrase_names_its_cue_first_and_hedges_all_the_rest(profile):
    for phrase in profile.phrases():
        seen, *rest = sentences(phrase.text)
        assert seen in (profile.displays[phrase.cue].seen, profile.displays[phrase.cue].seen_strong), phrase
        assert all(sentence.startswith(("They may ", "You could ")) for sentence in rest), phrase


@each_profile
@pytest.mark.parametrize("fault", FORBIDDEN)
def test_no_phrase_has_a_forbidden_kind_of_word(profile, fault):
    assert [p.text for p in profile.phrases() if re.search(rf"\b({FORBIDDEN[fault]})\b", p.text, re.IGNORECASE)] == []


@each_profile
def test_each_kind_of_advice_has_a_tone_of_its_own(profile):
    tones = [rule.tone for rule in load_profile(profile.path).rules.values()]
    assert len(set(tones)) == len(tones)


@each_profile
def test_a_mild_and_a_strong_state_or_emotion_get_different_suggestions(profile):
    for name, rule in (*profile.states.items(), *profile.emotions.items()):
        assert rule.suggestion("mild", profile.approachable) != rule.suggestion("strong", profile.approachable), name


@each_profile
def test_a_display_alone_never_gets_a_guess_at_its_meaning(profile):
    assert not any("They" in phrase.text for phrase in profile.phrases() if phrase.kind == "display")


def test_school_only_names_displays():
    school = with_every_emotion(load_profile("school"))
    assert school.state_priors == {}
    assert {(phrase.kind, len(sentences(phrase.text))) for phrase in school.phrases()} == {("display", 1)}


def test_among_people_who_are_not_approachable_the_child_is_only_offered_to_pause_or_wait():
    phrases = with_every_emotion(load_profile("playground")).phrases()
    offers = {s for p in phrases for s in sentences(p.text) if s.startswith("You")}
    assert offers == {"You could pause.", "You could wait."}


def test_a_nod_is_never_called_agreement():
    nods = [phrase.text for profile in PROFILES for phrase in profile.phrases() if phrase.cue == "nod"]
    assert nods
    assert not re.search("agree|yes", " ".join(nods))


def test_home_serves_all_three_functions():
    assert {rule.function for rule in load_profile("home").rules.values()} == set(get_args(Function))


def test_the_carers_page_lists_exactly_the_profiles_phrases():
    assert PAGE.read_text(encoding="utf-8") == page(), "run python tests/phrase_page.py"
    assert set(TONES) == set(get_args(Tone))
