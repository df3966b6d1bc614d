from dataclasses import replace
from itertools import groupby

import pytest

from eha.advice import Advisor, Hold
from eha.profile import load_profile
from eha.records import Unreadable
from reading_scene import Scene, advise, decide, policy


def labels(scene, **changes):
    return [advice.label for advice in advise(scene, **changes)]


def holds(scene, state, **changes):
    """The rules that held one state back, in order."""
    held = (decision.held.get(("state", state)) for decision in decide(scene, **changes))
    return [hold for hold, _ in groupby(filter(None, held))]


def test_a_nod_is_advised_once_it_has_lasted_and_not_again_while_it_lasts():
    scene = Scene().still(2).nod(120)
    (advice,) = advise(scene)
    assert (advice.kind, advice.label, advice.text) == ("state", "agreeing", "Nodding. They may be following you.")
    assert (advice.function, advice.valence, advice.confidence) == ("feedback", "positive", 0.95)
    assert advice.time_s == pytest.approx(2 + 1 / 3)
    assert holds(scene, "agreeing") == [Hold.PERSISTENCE, Hold.REPEAT]


@pytest.mark.parametrize("name", ["home", "playground", "school"])
def test_the_shipped_numbers_add_at_most_half_a_second_to_a_nod_or_a_shake(name):
    for scene in Scene().nod(4 / 6), Scene().shake(4 / 6):
        advisor = Advisor(load_profile(name))
        assert any(advisor.step(reading).advice for reading in scene.readings)


def test_a_slow_state_needs_longer_than_a_quick_one():
    assert labels(Scene().add(1.5, {"thinking": ("look_away",)})) == []
    assert labels(Scene().add(2.5, {"thinking": ("look_away",)})) == ["thinking"]


def test_a_doubtful_state_is_held_back_however_long_it_lasts():
    scene = Scene().nod(30, sure=0.7)
    assert (labels(scene), holds(scene, "agreeing")) == ([], [Hold.CONFIDENCE])


def test_a_large_cue_gets_the_strong_wording():
    mild, strong = (advise(Scene().shake(2, size=size))[0] for size in (0.49, 0.5))
    assert (mild.intensity, mild.text) == ("mild", "Head shake. They may not agree.")
    assert (strong.intensity, strong.text) == ("strong", "Big head shake. They may mean no. You could ask.")


def test_the_text_names_the_most_telling_cue_that_suits_the_state():
    (tilt,) = advise(Scene().add(3, {"unsure": ("tilt", "brow_lower")}))
    (frown,) = advise(Scene().add(3, {"unsure": ("turn", "brow_lower")}))
    assert (tilt.text, tilt.displays) == ("Head tilt. They may be unsure.", ("tilt", "brow_lower"))
    assert (frown.text, frown.displays) == ("Frowning. They may be unsure.", ("brow_lower", "turn"))


def test_no_state_is_advised_without_a_cue():
    for scene in Scene().add(9, {"agreeing": ()}), Scene().add(9, {"agreeing": ()}, evidence={"agreeing": ("nod",)}):
        assert (labels(scene), holds(scene, "agreeing")) == ([], [Hold.NO_CUE])


def test_a_second_nod_inside_the_cooldown_is_not_spoken_even_later():
    scene = Scene().nod(2).still(3).nod(2).still(30)
    assert labels(scene) == ["agreeing"]
    assert holds(scene, "agreeing")[-2:] == [Hold.COOLDOWN, Hold.STALE]


def test_a_state_that_outlasts_the_cooldown_is_advised_when_it_ends():
    first, second = advise(Scene().nod(2).add(20, {"thinking": ("look_away",)}))
    assert second.time_s - first.time_s == pytest.approx(12, abs=0.2)


def test_a_wavering_or_briefly_hidden_state_is_still_one_episode():
    scene = Scene().nod(15).add(5, {"agreeing": ()}, sure=0.4).nod(15).still(1).nod(15).away(5).nod(15)
    assert labels(scene) == ["agreeing"]


def test_of_states_that_hold_together_only_the_trouble_is_advised():
    scene = Scene().add(60, {"thinking": ("look_away",), "unsure": ("tilt",)})
    assert labels(scene) == ["unsure"]
    assert holds(scene, "thinking")[-1] is Hold.OUTRANKED


def test_one_frown_is_not_advised_again_under_another_state():
    scene = Scene().add(20, {"concentrating": ("brow_lower",)}).add(20, {"unsure": ("brow_lower",)})
    assert labels(scene) == ["concentrating"]
    assert advise(scene.add(3, {"unsure": ("brow_lower", "tilt")}))[1].text.startswith("Head tilt.")


def test_a_held_smile_is_described_unless_it_was_part_of_other_advice():
    (advice,) = advise(Scene().add(1, cues=["smile"]).still(3).add(30, cues=["smile"]))
    assert (advice.kind, advice.label, advice.time_s) == ("display", "smile", pytest.approx(6))
    assert labels(Scene().add(2, {"agreeing": ("nod", "smile")}).add(30, cues=["smile"])) == ["agreeing"]


@pytest.mark.parametrize("blind", [{"face": False}, {"unreadable": Unreadable.DARK}])
def test_nothing_is_said_of_a_face_that_cannot_be_read(blind):
    scene = Scene().nod(2, speaking=True).nod(1, **blind).still(3)
    assert (labels(scene), holds(scene, "agreeing")[-1]) == ([], Hold.NO_FACE)


def test_time_between_far_apart_readings_is_not_persistence():
    scene = Scene().add(5, {"unsure": ("tilt",)})
    scene.readings = [scene.readings[0], scene.readings[-1]]
    assert labels(scene) == []


def test_persistence_and_waiting_advice_do_not_pass_to_a_new_partner():
    assert labels(Scene().add(1.5, {"unsure": ("tilt",)}).new_partner().add(1.5, {"unsure": ("tilt",)})) == []
    assert labels(Scene().nod(2, speaking=True).new_partner().still(2)) == []


def test_a_new_partners_nod_is_news_but_the_cooldown_is_still_the_wearers():
    first, second = advise(Scene().nod(2).new_partner().nod(20))
    assert second.time_s - first.time_s == pytest.approx(12, abs=0.2)


def test_advice_waits_for_a_pause():
    scene = Scene().add(4, {"unsure": ("tilt",)}, speaking=True).still(1, speaking=True).still(1)
    assert [advice.time_s for advice in advise(scene)] == [pytest.approx(5)]


def test_advice_is_dropped_when_the_pause_comes_too_late():
    scene = Scene().add(4, {"unsure": ("tilt",)}, speaking=True).still(4, speaking=True).still(9)
    assert (labels(scene), holds(scene, "unsure")) == ([], [Hold.PERSISTENCE, Hold.SPEAKING, Hold.STALE])


@pytest.mark.parametrize("name", ["home", "school"])
def test_no_no_with_a_clear_shake_is_advised_after_a_short_wait(name):
    assert [advice.time_s for advice in advise(Scene().shake(3, speaking=True), name)] == [pytest.approx(2 / 3)]
    assert advise(Scene().shake(0.5, speaking=True).still(5, speaking=True), name) == []


def test_a_shake_in_speech_is_not_kept_waiting_behind_a_likelier_state():
    scene = Scene().add(3, {"unsure": ("tilt",)}, speaking=True)
    scene.add(2, {"unsure": ("tilt",), "disagreeing": ("shake",)}, speaking=True)
    scene.readings[18:] = [replace(r, states={"unsure": 0.99, "disagreeing": 0.9}) for r in scene.readings[18:]]
    assert labels(scene) == ["disagreeing"]


def test_a_waiting_shake_is_overtaken_by_a_nod_but_not_by_the_smile_that_came_with_it():
    assert labels(Scene().shake(0.5, speaking=True).nod(1, speaking=True).nod(1)) == ["agreeing"]
    laughing = {"cues": ["smile"], "speaking": True}
    assert labels(Scene().still(3, **laughing).shake(0.5, **laughing).still(1, cues=["smile"])) == ["disagreeing"]


def test_good_news_shrinks_to_its_tone_and_is_spoken_again_after_a_long_while():
    scene = Scene().nod(2).still(30).nod(2).still(100).nod(2)
    assert [advice.output for advice in advise(scene, respeak_after_s=100)] == ["speech", "tone", "speech"]


def test_trouble_is_spoken_every_time():
    assert [advice.output for advice in advise(Scene().shake(2).still(30).shake(2))] == ["speech", "speech"]


@pytest.mark.parametrize("output", ["tone", "none"])
def test_the_profile_chooses_the_output(output):
    advice = advise(Scene().nod(2).still(30).shake(2).still(30).nod(2), output=output)
    assert [(a.output, a.tone) for a in advice] == [(output, "rise"), (output, "fall"), (output, "rise")]


def test_trouble_follows_good_news_sooner_than_good_news_follows_trouble():
    assert labels(Scene().nod(2).still(2).shake(2)) == ["agreeing", "disagreeing"]
    assert labels(Scene().shake(2).still(2).nod(2)) == ["disagreeing"]


def test_the_budget_keeps_room_for_trouble_and_refills():
    scene = Scene()
    for _ in range(6):
        scene.nod(2).still(20)
    for _ in range(3):
        scene.shake(2).still(20)
    assert labels(scene) == ["agreeing"] * 4 + ["disagreeing"] * 2
    assert Hold.BUDGET in holds(scene, "disagreeing")
    assert len(labels(scene.still(450).nod(2).still(30).nod(2))) == 8


def test_school_names_the_display_and_passes_on_no_inference():
    decisions = decide(Scene().shake(2), "school")
    (advice,) = [decision.advice for decision in decisions if decision.advice]
    assert (advice.kind, advice.label, advice.text, advice.valence) == ("display", "shake", "Head shake.", "neutral")
    assert {kind for decision in decisions for kind, _ in decision.held} == {"display"}


def test_a_change_of_profile_applies_at_once_and_repeats_nothing():
    advisor = Advisor(policy("home"))
    said = []
    for reading in Scene().nod(40).still(3).shake(2).readings:
        if reading.time_s == 3:
            advisor.profile = policy("school")
        said.append(advisor.step(reading).advice)
    assert [advice.label for advice in said if advice] == ["agreeing", "shake"]
    assert advisor.last.label == "shake"


def test_every_hold_has_a_reason_of_its_own():
    assert len({hold.reason for hold in Hold}) == len(Hold)


def test_trouble_never_starts_while_other_advice_is_sounding():
    first, second = advise(Scene().nod(0.5).shake(9), cooldown_s=0)
    assert second.time_s - first.time_s > 2.5


def test_trouble_after_trouble_waits_for_the_whole_cooldown():
    assert labels(Scene().shake(2).still(5).shake(2)) == ["disagreeing"]


def test_the_same_partner_starts_afresh_after_a_long_absence():
    assert labels(Scene().nod(2).away(30).nod(2)) == ["agreeing", "agreeing"]


def test_a_smile_that_speech_accounts_for_does_not_count_as_held():
    assert labels(Scene().still(5, displays={"smile": 0.95}, speaking=True).add(1, cues=["smile"])) == []


def test_a_state_goes_before_a_likelier_display():
    scene = Scene().add(3, {"thinking": ("tilt",)}, cues=["smile"], displays={"smile": 1.0})
    assert labels(scene) == ["thinking"]


def test_advice_that_is_waiting_is_dropped_by_a_change_of_profile():
    advisor = Advisor(policy("home"))
    for reading in Scene().nod(2, speaking=True).still(2).readings:
        if not reading.speaking:
            advisor.profile = policy("playground")
        assert advisor.step(reading).advice is None
