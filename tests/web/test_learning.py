"""Learning, and unlearning, from the pages. The drawn head proves the plumbing, and never accuracy."""

import pytest
from msgspec.structs import replace

from archive import REST, files, made, packed, store
from eha import index
from eha.index.queries import packed_replay
from eha.learn import feedback
from eha.learn.feedback.classes import learn_class
from eha.learn.feedback.jobs import NewClass
from eha.learn.feedback.retraining import states_told
from eha.profile import load_profile
from eha.store.models import load_models

BROWS = REST.raise_brows(5).still(3)
POUT = REST.hold(4, AU18=3, AU26=3).still(2)
FROWN = REST.hold(4, AU04=3, AU12=3).still(2)


@pytest.fixture
def carer(client):
    return client("carer")


def told(scene):
    return states_told(scene.faces(15), load_profile("home"), load_models())[:1]


def teach(name, scene, events=()):
    adopted, message = learn_class(NewClass(name, events, [list(scene.faces(15))] * 3, {}, ["home", "playground"]))
    assert adopted, message


def test_learn_now_adopts_the_corrections_and_one_tap_goes_back(carer, record):
    event = next(event for event in record(BROWS) if event.label == "interested")
    replay = packed_replay(event.id)
    for minute in range(30):
        index.relabel(store(replace(event, id=made(minute).id), replay=replay).id, "moment", index.NOTHING)
    assert "Learn now" in carer.get("/set-up/learning").text
    assert carer.post("/set-up/learning").status_code == 200
    feedback.wait()
    assert not carer.get("/set-up/learning/progress.json").json["working"]
    page = carer.get("/set-up/learning").text
    assert "It has learnt from your corrections" in page and "Go back to how it was" in page
    assert told(BROWS) == []
    assert carer.post("/set-up/learning/back").status_code == 200
    assert told(BROWS) == ["interested"]


def test_an_earlier_class_is_deleted_with_its_recordings_and_the_rest_stays(carer):
    event = store(made(0), replay=packed(POUT.faces(15), 3.5, 7.0))
    teach("tired", POUT, [event.id])
    examples = {path.name for path in files() if path.suffix == ".csv"}
    teach("teasing", FROWN)
    assert 'value="tired"' in carer.get("/set-up/teach").text
    assert carer.post("/set-up/teach/delete", data={"class": "tired"}).status_code == 200
    for states in (load_models().states, load_profile("home").states, load_profile("playground").states):
        assert "tired" not in states and "teasing" in states
    assert examples and not examples & {path.name for path in files()}
    assert carer.get(f"/moment/{event.id}").status_code == carer.get("/look-back/game").status_code == 200
    teach("teasing", FROWN)
    assert "tired" not in load_models().states and told(FROWN) == ["teasing"]
    for name in ("tired", "agreeing"):
        assert carer.post("/set-up/teach/delete", data={"class": name}).status_code == 400


def test_a_taught_class_can_be_turned_on_in_another_place_later(carer):
    rule = {"valence": "negative", "mild": "They may need a rest."}
    assert learn_class(NewClass("tired", [], [list(POUT.faces(15))] * 3, rule, ["home"]))[0]
    usual, address = list(load_profile("playground").state_priors), "/set-up/places/playground/state"
    assert 'value="tired"' in carer.get(address).text
    carer.post(address, data={"on": usual})
    assert "tired" not in load_profile("playground").states
    assert carer.post(address, data={"on": [*usual, "tired"]}).status_code == 200
    assert load_profile("playground").states["tired"] == load_profile("home").states["tired"]


def test_a_damaged_model_is_mended_without_a_terminal(carer, data_dir):
    teach("tired", POUT)
    teach("teasing", FROWN)
    (data_dir / "models/states/teasing.json").write_text("{")
    trouble = carer.get(f"/moment/{store(made(0)).id}").json["error"]
    assert "Set up, Learning" in trouble and "`" not in trouble
    assert "/set-up/learning/mend" in carer.get("/set-up/learning").text
    assert carer.post("/set-up/learning/mend").status_code == 200
    assert told(POUT) == ["tired"] and "teasing" not in load_profile("playground").states
    assert "/set-up/learning/mend" not in carer.get("/set-up/learning").text


def test_a_later_releases_model_is_not_taken_for_damage(carer, data_dir):
    teach("tired", POUT)
    (data_dir / "models/states/tired.json").write_text('{"version": 99}')
    before = files()
    carer.post("/set-up/learning/mend")
    assert files().items() >= before.items()
