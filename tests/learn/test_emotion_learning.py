"""Learning and scoring emotions, on drawn faces and worked examples."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eha.errors import InputError
from eha.learn.fitting.emotions import Sample
from eha.learn.scoring.emotions import BOTH, OURS, OURS_WITH_BASELINE, PAPER, Guess, area_under_roc, score_emotions
from eha.learn.scoring.evaluation import evaluate
from eha.learn.scoring.report import to_html, to_json
from eha.learn.shipped.emotions import learn
from eha.learn.training import train, undo
from eha.mind.emotions import Classifier
from eha.profile import load_profile
from eha.puppet import Scene
from eha.store.models import load_emotions, load_models
from labelled import load, nods, write_dataset

LOOKS = {"happy": {"AU06": 3, "AU12": 3.5}, "sad": {"AU15": 3, "AU01": 2}, "neutral": {}}
POUT = {"AU18": 4, "AU17": 2}


def acted(folder, looks=LOOKS, people="abc", rest=lambda number: {}):
    rows = [
        (person, label, Scene(seed=n).hold(4 + n / 10, 0.2, **units).during(Scene().hold(4, 0, **rest(n))))
        for n, person in enumerate(people)
        for label, units in looks.items()
    ]
    return write_dataset(folder, rows)


def scored(folder, *arguments, **options):
    (dataset,) = evaluate(load(folder, **options), load_profile("home"), *arguments).datasets
    return dataset, {(method.classifier, method.part): method for method in dataset.emotions.methods}


def test_every_report_has_the_papers_classifier_and_face_and_head_apart(tmp_path):
    dataset, methods = scored(acted(tmp_path, {"happy": LOOKS["happy"], "none": {}, "sad": {"pitch_deg": 20}}))
    assert dataset.emotions.classes == ("happy", "neutral", "sad")
    for classifier in (OURS, PAPER):
        right = [methods[classifier, part].accuracy.count for part in (BOTH, "face only", "head only")]
        assert right[0] == 9 and max(right[1:]) < 9
    assert [clip.prediction for clip in dataset.clips] == [clip.label for clip in dataset.clips]


def test_nobody_is_scored_by_a_model_that_has_seen_them(tmp_path):
    first, second = ({"AU18": 3}, {"AU09": 3})
    rows = [("a", "x", first), ("a", "y", second), ("b", "x", second), ("b", "y", first)]
    write_dataset(tmp_path, [(p, label, Scene(seed=n).hold(2 + n / 5, **u)) for n, (p, label, u) in enumerate(rows)])
    _, methods = scored(tmp_path, kind="emotions")
    assert methods[OURS, BOTH].accuracy.count == methods[PAPER, BOTH].accuracy.count == 0


def test_a_persons_baseline_takes_out_their_resting_face(tmp_path):
    looks = {"w": {"AU18": 0.5}, "x": {"AU18": 1}, "y": {"AU18": 1.5}, "z": {"AU18": 2}}
    _, methods = scored(acted(tmp_path, looks, rest=lambda number: {"AU18": number}), kind="emotions")
    assert methods[OURS, BOTH].accuracy.value < 0.6 and methods[OURS_WITH_BASELINE, BOTH].accuracy.value == 1


def test_the_six_choice_test_drops_foils_that_the_dataset_lacks(tmp_path):
    _, methods = scored(acted(tmp_path, {"happy": LOOKS["happy"], "angry": {"AU04": 3}, "sad": LOOKS["sad"]}))
    # Happy and angry are each other's foils, and sad has none here. All may be "none of the above".
    assert methods[OURS, BOTH].mean_choices == pytest.approx((3 + 3 + 2) / 3)
    assert methods[OURS, BOTH].six_choice.count == 9
    assert methods[PAPER, "head only"].six_choice.count == 0  # every head is the same, so every choice is a tie


def test_any_number_of_classes_is_scored_and_reported(tmp_path):
    looks = {f"<class {n}>": {"AU18": n % 6, "AU09": n // 6} for n in range(30)}
    rows = [(p, label, Scene().hold(0.6 + n / 10, 0.1, **u)) for n, p in enumerate("ab") for label, u in looks.items()]
    result = evaluate(load(write_dataset(tmp_path, rows), kind="emotions"), load_profile("home"))
    emotions = json.loads(to_json(result))["datasets"][0]["emotions"]
    assert len(emotions["classes"]) == 30 and len(emotions["samples"]) == 60
    assert next(m for m in emotions["methods"] if m["classifier"] == OURS)["aroc"] > 0.95
    assert b"<class" not in to_html(result)


def test_the_papers_measures_on_a_worked_example():
    rows = [("a", [3, 2, 1]), ("a", [2, 3, 1]), ("b", [1, 3, 2]), ("c", None)]
    samples = [Sample(Path("f"), "p", label, None, np.empty(0)) for label, _ in rows]
    guesses = [{(OURS, BOTH): Guess(np.array(s, float), "a", None, 0)} if s else {} for _, s in rows]
    ours = next(m for m in score_emotions(samples, guesses, baselines=False).methods if m.classifier == OURS)
    assert (ours.accuracy.value, ours.mean_recall.value, ours.among_all.value) == (0.5, 0.5, 0.5)
    assert ours.f1 == pytest.approx((2 / 3 + 2 / 3 + 0) / 3)
    assert ours.two_afc == pytest.approx((1 + 0.5 + 1 + 0) / 4)
    assert ours.aroc == pytest.approx((1 + 2.5 / 3 + 0) / 3)


@given(*[st.lists(st.integers(0, 5), min_size=1, max_size=8)] * 2)
def test_the_area_under_the_curve_is_the_share_of_pairs_in_order(positives, negatives):
    pairs = [(p > n) + (p == n) / 2 for p in positives for n in negatives]
    assert area_under_roc(np.array(positives), np.array(negatives)) == pytest.approx(np.mean(pairs))


def test_a_new_emotion_is_added_only_on_request_and_can_be_undone(tmp_path):
    folder, shipped = acted(tmp_path / "set", {"sulky": POUT, "happy": LOOKS["happy"]}), load_models()
    with pytest.raises(InputError, match="--new-emotion sulky"):
        load(folder, training=True)
    train(load(folder, training=True, new_emotions=["sulky"]))
    assert Classifier(load_emotions()).classify(Scene().hold(3, **POUT).faces(15)).label == "sulky"
    assert load_emotions().emotions["sad"] == shipped.emotions.emotions["sad"]
    undo()
    assert load_models() == shipped


def test_a_typo_does_not_become_an_emotion_even_in_a_score(tmp_path):
    with pytest.raises(InputError, match="did you mean happy"):
        load(acted(tmp_path, {"hapy": {}, "sad": {}}))


def test_asking_for_every_new_emotion_takes_the_names_of_states_too_but_not_a_lone_typo(tmp_path):
    acted(tmp_path, {"interested": {}, "thinking": {}, "sulky": {}, "hapy": {}}, "ab")
    (dataset,) = load(tmp_path, training=True, new_emotions=["all"], told=(told := []))
    assert dataset.kind == "emotions" and "did you mean happy" in told[0]
    table = tmp_path / "labels.csv"
    table.write_text(table.read_text().replace("sulky", "sulkie", 1).replace("hapy", "sulky"))
    with pytest.raises(InputError, match="the only example of sulkie; a new emotion needs two"):
        load(tmp_path, training=True, new_emotions=["all"])


def test_a_few_clips_move_an_emotion_only_a_little_and_count_once(tmp_path):
    folder, before = acted(tmp_path / "set", {"happy": {}}, "ab"), load_emotions().emotions["happy"].units["AU12"]
    once = train(load(folder, training=True)).after.emotions
    assert 0.75 * before < once.emotions["happy"].units["AU12"] < before
    assert train(load(folder, training=True)).after.emotions == once
    assert train(load(nods(tmp_path / "nods"), training=True)).after.emotions == once == load_emotions()


def test_a_training_that_is_turned_down_changes_nothing(tmp_path):
    shipped = load_models()
    assert not train(load(acted(tmp_path / "set"), training=True), accept=lambda before, after: False).adopted
    assert load_models() == shipped


@pytest.mark.parametrize(
    ("labels", "kind"),
    [("interested", "states"), ("interested happy", "emotions"), ("nod neutral", "displays"), ("neutral", "emotions")],
)
def test_the_kind_of_labels_is_told_from_all_of_them(tmp_path, labels, kind):
    assert load(acted(tmp_path, {label: {} for label in labels.split()}, "a"))[0].kind == kind


def test_the_shipped_recipe_records_the_advice_of_learnt_emotions_and_is_repeatable(tmp_path):
    datasets = load(acted(tmp_path / "faces"))
    model = learn(datasets)
    assert (model.emotions["happy"].reliability.right, model.emotions["happy"].reliability.given) == (3, 3)
    assert model.emotions["happy"].learnt_from == "3 examples by 3 people in faces"
    assert not model.emotions["excited"].learnt and not model.emotions["excited"].reliability.given
    assert model.emotions["sneaky"].units["AU06"] > 0.5  # unnamed, but these faces never smile without it
    assert learn(datasets) == model
