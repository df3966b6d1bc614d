import json
import re
from pathlib import Path

import pytest

from eha.errors import InputError
from eha.learn.clips import Clip
from eha.learn.scoring.evaluation import evaluate
from eha.learn.scoring.folds import count_folds, units_of
from eha.learn.scoring.report import to_html, to_json
from eha.learn.training import train
from eha.profile import load_profile
from eha.puppet import Scene
from labelled import load, nods, smiles, write_dataset, write_trace


def recall(result, state):
    return result.datasets[0].states.strict.true_positive_rate[state].value


def test_what_only_one_person_shows_is_not_known_when_they_are_left_out(tmp_path):
    rows = [("a", "amused", Scene().still(2).smile(5, 3 + take / 2), 2, 7) for take in range(3)]
    datasets = load(write_dataset(tmp_path / "a", [*rows, ("b", "none", Scene().still(6))]), new_states=["amused"])
    train(datasets)  # which must not leak into the folds
    home = load_profile("home")
    by_person = evaluate(datasets, home)
    assert (by_person.leave_out, by_person.folds, recall(by_person, "amused")) == ("person", 2, 0)
    assert "amused, so those are scored with priors alone" in " ".join(by_person.method)
    assert recall(evaluate(datasets, home, "video"), "amused") == 1
    assert recall(evaluate(datasets, home, "none"), "amused") == 1


def test_a_fold_learns_from_the_other_datasets_given(tmp_path):
    alone = write_dataset(tmp_path / "alone", [("z", "amused", Scene().still(2).smile(4, 3.2), 2, 6)])
    datasets = load(alone, smiles(tmp_path / "others"), new_states=["amused"])
    assert recall(evaluate(datasets, load_profile("home"), folds=2), "amused") == 1


def test_one_persons_clips_and_copies_of_one_file_stay_in_one_fold():
    clips = [Clip(Path(), person, [], (), digest) for person, digest in ["a1", "b2", "c3", "a4", "c2"]]
    assert units_of(clips, "person") == [0, 1, 1, 0, 1]
    assert units_of(clips, "video") == [0, 1, 2, 3, 1]
    assert [count_folds(164, None), count_folds(3000, None), count_folds(9, 3), count_folds(2, 5)] == [164, 10, 3, 2]


def test_clips_that_name_no_person_are_never_said_to_leave_one_out(tmp_path):
    datasets = load(nods(tmp_path, [""]))
    result = evaluate(datasets, load_profile("home"))
    assert result.leave_out == "video"
    assert "name no person" in " ".join(result.method)
    with pytest.raises(InputError, match="has no person"):
        evaluate(datasets, load_profile("home"), "person")


def test_each_clip_keeps_its_own_prediction_among_labelled_and_unlabelled_datasets(tmp_path):
    write_trace(tmp_path / "talk" / "1.csv", Scene().still(2).shake(3))
    result = evaluate(load(tmp_path / "talk", nods(tmp_path / "nods")), load_profile("home"))
    talk, nodding = json.loads(to_json(result))["datasets"]
    assert [(clip["label"], clip["prediction"]) for clip in talk["clips"]] == [(None, "shake")]
    assert [(Path(clip["file"]).stem, clip["prediction"]) for clip in nodding["clips"]] == [
        *zip("012345", ["nod", "nod", "none"] * 2, strict=True)
    ]


def test_the_report_needs_no_other_file_and_keeps_names_as_text(tmp_path):
    folder = smiles(tmp_path / "<img src=x>", "interested")
    (folder / "labels.csv").write_text((folder / "labels.csv").read_text().replace(",a,", ",<script>,"))
    page = to_html(evaluate(load(folder, nods(tmp_path / "nods")), load_profile("home"), "none")).decode()
    assert "&lt;script&gt;" in page and "&lt;img src=x&gt;" in page
    assert not re.search(r"<(script|img|link)|href=|url\(", page)
    assert all(f'aria-label="{plot}' in page for plot in ("Confusion", "Precision, Recall", "Delay", "Labels"))
