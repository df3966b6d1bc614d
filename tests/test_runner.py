import shutil

from eha import runner
from eha.outputs import Outputs
from eha.profile import ProfileFollower, select_profile
from eha.puppet import Scene
from eha.store.paths import data_path, shipped


def run_with(change, monkeypatch):
    """A partner nods from 3 s, and a carer makes a `change` at 1 s. The clock keeps the frames' time."""
    moments, reports = [], []
    monkeypatch.setattr(runner.time, "monotonic", lambda: moments[-1].face.time_s)

    def watch(moment):
        moments.append(moment)
        if len(moments) == 31:
            change()

    faces = Scene().still(3).nod(3).faces()
    runner.run(faces, ProfileFollower(None, reports.append), Outputs(), reports.append, watch)
    return moments, reports


def test_a_run_follows_a_new_selection_within_a_second(monkeypatch):
    moments, reports = run_with(lambda: select_profile("school"), monkeypatch)
    inferred_s = [reading.time_s for moment in moments for reading in moment.readings if reading.states]
    assert 0.8 < inferred_s[-1] < 2
    assert [advice.label for moment in moments for advice in moment.advice] == ["nod"]
    assert reports == ["Now using the school profile."]


def test_a_selection_that_needs_a_model_trained_since_the_start_is_reported_and_advice_goes_on(monkeypatch, data_dir):
    def train_and_select():
        shutil.copy(shipped("models") / "states/thinking.json", data_path("models", "states", "bored.json"))
        (data_dir / "mine.toml").write_text('version = 1\n[states.bored]\ncues = ["look_away"]\nmild = "Bored?"\n')
        select_profile(data_dir / "mine.toml")

    moments, (report,) = run_with(train_and_select, monkeypatch)
    assert "no model for the state 'bored'" in report
    assert [advice.label for moment in moments for advice in moment.advice] == ["agreeing"]
