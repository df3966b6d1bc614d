import os
import shutil
from contextlib import ExitStack, nullcontext
from itertools import count

import pytest

from eha.errors import EhaError, InputError
from eha.learn.history import locked_history
from eha.learn.training import train, undo
from eha.puppet import Scene
from eha.store.models import load_models, save_models
from eha.tables import Models
from labelled import load, nods, smiles, write_dataset


def teach(*folders, **options):
    train(load(*folders, training=True, **options))
    return load_models()


def test_training_changes_only_what_was_labelled_and_undo_steps_back_through_each(tmp_path, data_dir):
    shipped = load_models()
    first = teach(nods(tmp_path / "nods"))
    assert [name for name in first.displays if first.displays[name] != shipped.displays[name]] == ["nod"]
    assert [path.name for path in (data_dir / "models").glob("*s/*.json")] == ["nod.json"]
    second = teach(smiles(tmp_path / "smiles"), new_states=["amused"])
    assert second.displays == first.displays and "amused" in second.states
    assert (undo(), load_models()) == ({"amused"}, first)
    assert (undo(), load_models()) == (set(), shipped)
    assert not list(data_dir.rglob("*.csv"))
    with pytest.raises(InputError, match="no training to undo"):
        undo()


def test_undoing_overwrites_the_traces_that_only_that_training_kept(tmp_path, data_dir):
    first = teach(nods(tmp_path / "a", "a", 6))
    earlier = {path.name for path in data_dir.glob("models/examples/*")}
    teach(nods(tmp_path / "b", "b", 20))
    with ExitStack() as stack:
        traces = {path.name: stack.enter_context(path.open("rb")) for path in data_dir.glob("models/examples/*")}
        undo()
        assert {name for name, trace in traces.items() if any(trace.read())} == earlier < traces.keys()
    assert load_models() == first


def test_a_dataset_counts_once_however_often_it_is_given_and_wherever_it_is_moved(tmp_path):
    folder = nods(tmp_path / "nods")
    once = teach(folder)
    assert teach(folder) == once
    assert teach(shutil.copytree(folder, tmp_path / "copy")) == once
    assert teach(folder, folder, tmp_path / "copy") == once


def test_earlier_lessons_still_count_after_their_files_are_gone(tmp_path):
    a, b = nods(tmp_path / "a", "ab", 6), nods(tmp_path / "b", "cd", 20)
    together = teach(a, b)
    undo()
    teach(a)
    shutil.rmtree(a)
    assert teach(b) == together


def test_two_tables_in_one_folder_are_two_datasets(tmp_path):
    folder = nods(tmp_path / "nods")
    header, *rows = (folder / "labels.csv").read_text().splitlines()
    (folder / "a.csv").write_text("\n".join([header, *rows[:3]]))
    (folder / "b.csv").write_text("\n".join([header, *rows[3:]]))
    together = teach(folder)
    undo()
    teach(folder / "a.csv")
    assert teach(folder / "b.csv") == together


def test_a_card_counts_no_people_where_none_are_named(tmp_path):
    assert teach(nods(tmp_path / "nods", [""])).displays["nod"].learnt_from.endswith("; then 2 examples")


def test_each_stage_of_a_training_shows_its_progress_to_the_end(tmp_path):
    teach(nods(tmp_path / "nods"))
    datasets = load(smiles(tmp_path / "states", "interested"), smiles(tmp_path / "emotions", "happy"), training=True)
    shares = {}
    train(datasets, lambda stage: nullcontext(shares.setdefault(stage, []).append))
    assert len(shares) == 5
    assert all(len(each) >= 6 and each == sorted(each) and each[-1] == 1 for each in shares.values())


def test_a_corrected_label_corrects_the_model(tmp_path):
    folder = nods(tmp_path / "nods")
    right = teach(folder)
    undo()
    assert teach(folder, maps=["nod=shake"]) != right
    assert teach(folder) == right


def test_models_put_there_by_hand_are_kept_and_come_back(tmp_path, data_dir):
    save_models(Models({}, {"mine": load_models().states["unsure"]}), data_dir / "models")
    by_hand = load_models()
    assert "mine" in teach(nods(tmp_path / "nods")).states
    undo()
    assert load_models() == by_hand


def test_a_damaged_model_can_be_undone(tmp_path, data_dir):
    shipped = load_models()
    teach(nods(tmp_path / "nods"))
    (data_dir / "models" / "displays" / "nod.json").write_text("{")
    undo()
    assert load_models() == shipped


def test_a_training_cut_off_at_any_write_leaves_the_old_models_or_the_new(tmp_path, monkeypatch):
    old = teach(nods(tmp_path / "a", "a", 6))
    datasets = load(nods(tmp_path / "b", "b", 20), training=True)
    new = train(datasets).after
    undo()
    left = []
    for cut in count():
        writes = count()

        def fsync(descriptor, writes=writes, cut=cut):
            if next(writes) == cut:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            try:
                train(datasets)
                break
            except KeyboardInterrupt:
                left.append(load_models())
        if left[-1] == new:
            undo()
    assert len(left) > 5 and left == [old] * (len(left) - 1) + [new]
    undo()
    assert load_models() == old


def test_a_draft_that_a_power_cut_left_is_not_part_of_the_next_training(tmp_path, data_dir):
    save_models(Models({}, {"half": load_models().states["unsure"]}), data_dir / "trainings" / "draft")
    assert "half" not in teach(nods(tmp_path / "nods")).states


def test_two_trainings_cannot_run_at_once(tmp_path):
    with locked_history(), pytest.raises(EhaError, match="under way"):
        teach(nods(tmp_path / "nods"))


@pytest.mark.parametrize("row", [("a", "none", Scene().still(2)), ("a", "nod", Scene().away(2))])
def test_a_dataset_with_nothing_to_learn_changes_nothing(tmp_path, data_dir, row):
    with pytest.raises(InputError, match="no clip has both"):
        teach(write_dataset(tmp_path / "set", [row]))
    assert not data_dir.exists()
