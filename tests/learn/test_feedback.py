"""These use the drawn head, so they prove the plumbing and never accuracy."""

import os
import signal
import subprocess
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from archive import REST, everything, files, made, packed, record, store
from command import eha
from eha import InputError, family, index
from eha.index.queries import packed_replay
from eha.index.rows import example_digest
from eha.learn import feedback
from eha.learn.feedback.classes import learn_class
from eha.learn.feedback.jobs import NewClass
from eha.learn.feedback.retraining import Result, is_better, is_held_out, learn_corrections, states_told
from eha.profile import load_profile
from eha.store.models import load_models

BROWS = REST.raise_brows(5).still(3)
POUT = REST.hold(4, AU18=3, AU26=3).still(2)


def told(scene, profile="home"):
    return states_told(scene.faces(15), load_profile(profile), load_models())[:1]


def archived(scene, minutes):
    """The scene's first state, as if it had happened at each of these minutes."""
    before = everything()
    seen = [event for event in record(scene.faces(15)) if event not in before]
    event = next(event for event in seen if event.kind == "state")
    replay = packed_replay(event.id)
    index.delete(*(each.id for each in seen))
    return [store(replace(event, id=made(minute).id), replay=replay).id for minute in minutes]


@pytest.fixture
def denied():
    """A partner raises their brows out of habit, and the carer says so each time."""
    assert told(BROWS) == ["interested"]
    event_ids = archived(BROWS, range(30))
    for event_id in event_ids:
        index.relabel(event_id, "moment", index.NOTHING)
    for event_id in archived(REST.nod(3).still(3), range(30, 40)):
        index.confirm(event_id)
    return event_ids


def test_corrections_retrain_in_another_process_and_one_step_goes_back(denied):
    assert feedback.retrain_when_due() and feedback.status().state == "working"
    for attempt in (feedback.retrain, feedback.go_back, family.erase):
        with pytest.raises(InputError, match="still learning"):
            attempt()
    ended = feedback.wait()
    assert ended.state == "adopted" and ended.can_go_back, ended.message
    assert told(BROWS) == [] and told(REST.nod(3)) == ["agreeing"]
    assert eha("events", "--go-back").returncode == 0
    assert told(BROWS) == ["interested"] and not feedback.status().can_go_back and not feedback.retrain_when_due()


def test_training_keeps_no_held_out_event_and_loses_one_that_is_deleted(denied):
    assert learn_corrections(lambda share: None)[0]
    kept = {path.stem for path in files()}
    assert all((example_digest(event.id) in kept) != is_held_out(event) for event in everything())
    taught = next(event for event in everything() if not is_held_out(event))
    index.delete(taught.id)
    assert example_digest(taught.id) not in {path.stem for path in files()}
    models = load_models()
    adopted, message = learn_corrections(lambda share: None)
    assert not adopted and "not clearly better" in message and load_models() == models


def test_corrections_given_at_random_change_nothing():
    random, models = Random(0), load_models()
    for event_id in archived(REST.nod(3).still(3), range(40)):
        index.relabel(event_id, "state", random.choice(sorted(models.states)))
    assert not learn_corrections(lambda share: None)[0] and load_models() == models


@given(st.lists(st.tuples(st.sampled_from(Result), st.sampled_from(Result)), max_size=40))
def test_a_better_model_is_never_wrong_more_often_and_better_on_more_than_two(results):
    if is_better(results):
        old, new = zip(*results, strict=True)
        assert new.count(Result.WRONG) <= old.count(Result.WRONG) and sum(b > a for a, b in results) > 2
        assert not is_better([(b, a) for a, b in results])


def test_a_killed_retraining_is_reported_and_changes_nothing(denied, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[0])
    feedback.retrain()
    os.kill(started[0].pid, signal.SIGKILL)
    assert feedback.wait().state == "failed" and told(BROWS) == ["interested"]


def test_a_new_class_is_learnt_from_recordings_and_an_event_and_can_be_taken_back():
    event = store(made(0), replay=packed(POUT.faces(15), 3.5, 7.0))
    recordings = [list(POUT.faces(15)), list(REST.hold(5, AU18=2.5, AU26=3.5).faces(30))]
    options = {"valence": "negative", "mild": "They may need a rest.", "profiles": ["home"]}
    assert feedback.teach("Worn out", events=[event.id], recordings=recordings, **options) == "worn_out"
    ended = feedback.wait()
    assert ended.state == "adopted", ended.message
    rule = load_profile("home").states["worn_out"]
    assert (rule.valence, rule.mild) == ("negative", "They may need a rest.") and "pucker" in rule.cues
    assert told(REST.hold(5, AU18=3.5, AU26=2.5)) == ["worn_out"] and told(REST.still(5)) == []
    assert (index.event(event.id).label, index.event(event.id).valence) == ("worn_out", "negative")
    feedback.go_back()
    assert "worn_out" not in {*load_profile("home").states, *load_models().states}


@pytest.mark.parametrize(("scene", "words"), [(REST.still(3), "clear movement"), (REST.nod(4), "look like agreeing")])
def test_a_class_that_could_never_be_named_is_not_adopted(scene, words):
    adopted, message = learn_class(NewClass("calm", [], [list(scene.faces(15))] * 3, {}, ["home"]))
    assert not adopted and words in message and "calm" not in load_models().states


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"name": "../x"}, "cannot name"),
        ({"name": "nod"}, "cannot name"),
        ({"name": "Unsure"}, "already a class"),
        ({"recordings": []}, "3 to 30"),
        ({"recordings": [list(REST.away(9).faces(5))[20:]] * 3}, "clear face"),
        ({"events": [made(0).id]}, "displays only"),
        ({"profiles": ["school"]}, "displays only"),
        ({"mild": "x" * 81}, "80 characters"),
        ({"valence": "good"}, "positive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_class_that_cannot_be_taught_is_refused_at_once(changes, words):
    store(made(0, "nod", "display", described=True, profile="school"))
    with pytest.raises(InputError, match=words):
        feedback.teach(**{"name": "tired", "recordings": [list(REST.faces(5))] * 3} | changes)
    assert feedback.status().state == "idle"


def test_too_few_corrections_are_refused():
    with pytest.raises(InputError, match="once 20"):
        feedback.retrain()
