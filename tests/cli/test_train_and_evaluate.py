import json

import pytest

from command import assert_one_line, eha, records
from eha.puppet import Scene
from labelled import nods, smiles, write_trace


def test_a_new_state_is_advised_once_its_printed_lines_are_in_a_profile(tmp_path):
    trained = eha("train", smiles(tmp_path / "smiles"), "--new-state", "amused")
    assert trained.returncode == 0, trained.stderr
    profile = tmp_path / "mine.toml"
    profile.write_text("version = 1\n" + trained.stdout[trained.stdout.index("[states.amused]") :])
    run = eha("run", write_trace(tmp_path / "new.csv", Scene().still(3).smile(8)), "--profile", profile, "--json")
    assert "amused" in [advice["label"] for advice in records(run.stdout, "advice")], run.stderr
    assert "remove [states.amused]" in eha("train", "--undo").stdout


def test_evaluate_prints_json_writes_a_report_and_leaves_the_models_alone(tmp_path, data_dir):
    result = eha("evaluate", nods(tmp_path / "nods"), "--json")
    scores = json.loads(result.stdout)
    assert (scores["leave_out"], scores["folds"]) == ("person", 2)
    assert scores["datasets"][0]["displays"]["by_label"]["nod"]["recall"]["count"] == 4
    assert str(data_dir / "reports" / "evaluation.html") in result.stderr
    assert [path.name for path in data_dir.glob("*/*")] == ["evaluation.html"]


def test_evaluate_prints_figures_with_their_counts_and_method(tmp_path):
    result = eha("evaluate", nods(tmp_path / "nods"), "--leave-out", "none", "--report", tmp_path / "r.html")
    assert "100% 4/4 (51–100)" in result.stdout and "scored as they are" in result.stdout
    assert "100% 4/4 (51–100)" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["train"], "name a dataset"),
        (["train", "--undo"], "no training to undo"),
        (["train", "--undo", "."], "give it alone"),
        (["train", "nowhere"], "nowhere does not exist"),
        (["evaluate", "."], "holds no video"),
        (["evaluate", ".", "--report", "labels.csv"], "report.html"),
        (["evaluate", ".", "--models", "."], "holds no models"),
        (["evaluate", ".", "--models", ".", "--leave-out", "person"], "models of its own"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, arguments, words):
    assert_one_line(eha(*arguments, cwd=tmp_path), 2, words)
