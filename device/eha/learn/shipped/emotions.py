"""Learn the shipped `emotions.json`, and measure how often each emotion's advice is right."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from eha.learn.clips import Dataset, labels_in
from eha.learn.datasets import load_datasets
from eha.learn.datasets.labels import Vocabulary
from eha.learn.emotion_priors import PROTOTYPES, prior_emotions
from eha.learn.fitting.emotions import fit_emotions, sample_all
from eha.learn.priors import prior_models
from eha.learn.scoring.evaluation import evaluate
from eha.learn.workers import Progress, no_progress
from eha.mind.emotion_clips import COUNT, IN_FACE
from eha.mind.emotions import vector
from eha.profile import DEFAULT_PROFILE, load_profile
from eha.store.models import save_models
from eha.store.paths import shipped
from eha.tables import EMOTION_UNITS, EmotionModel, Models, Reliability

SETS = ("emotions-ferplus", "emotions-javanese")  # RAVDESS is for non-commercial use, and only ever scored
FOLDS = 7  # one for each Javanese actor, with a seventh of the stills
RIDGE = 0.3  # a prototype's own intensities are guesses, so they imply less than measured ones would
_FACE = np.flatnonzero(IN_FACE[:COUNT])


def rebuild(data: Path, out: Path, progress: Progress = no_progress) -> None:
    """Write `out/emotions.json` and its card from the data folder. Nothing in it is random."""
    vocabulary = Vocabulary.of((), "emotions", emotions=PROTOTYPES)
    # A face that is missed needs no notice here: it is scored as wrong.
    datasets = load_datasets([data / name for name in SETS], vocabulary, lambda notice: None, progress)
    save_models(Models({}, {}, learn(datasets, progress)), out)


def learn(datasets: Sequence[Dataset], progress: Progress = no_progress) -> EmotionModel:
    """The model of all the datasets, with the record of its advice to people who were left out."""
    profile = load_profile(shipped("profiles") / f"{DEFAULT_PROFILE}.toml")
    scores = evaluate(datasets, profile, "person", models=prior_models(), folds=FOLDS, progress=progress).datasets
    clips = [clip for dataset in datasets for clip in dataset.clips]
    model = fit_emotions((sample for own in sample_all(clips, progress) for sample in own), prior_emotions())
    model = _as_real_faces_show(model)
    emotions = {}
    for name, emotion in model.emotions.items():
        records = [right for each in scores if (right := each.advice.precision_by_label.get(name))]
        reliability = Reliability(sum(right.count for right in records), sum(int(right.of) for right in records))
        emotions[name] = replace(
            emotion,
            # No clip is labelled with a prototype's emotion, so its advice had no chance to be right.
            reliability=reliability if emotion.learnt else Reliability(),
            learnt_from=emotion.learnt_from and f"{emotion.learnt_from} in {_sets_with(name, datasets)}",
        )
    return replace(model, emotions=emotions)


def _as_real_faces_show(model: EmotionModel) -> EmotionModel:
    """Give each prototype the units that come along with its own on real faces, as raised cheeks do with a smile."""
    silent = [vector(e.centres["silent"])[_FACE] for e in model.emotions.values() if "silent" in e.centres]
    together = np.array(model.spreads["silent"].overall)[_FACE][:, _FACE] + np.cov(silent, rowvar=False)
    emotions = {}
    for name, emotion in model.emotions.items():
        prototype = emotion.centres["prototype"]
        values = vector(prototype)[_FACE]
        named = values != 0
        implied = together[:, named] @ np.linalg.solve(
            together[named][:, named] + RIDGE * np.eye(named.sum()), values[named]
        )
        units = {
            unit: round(float(value), 3)
            for unit, value in zip(EMOTION_UNITS, np.where(named, values, implied), strict=False)
        }
        centres = {**emotion.centres, "prototype": replace(prototype, units=prototype.units | units)}
        emotions[name] = replace(emotion, centres=centres)
    return replace(model, emotions=emotions)


def _sets_with(name: str, datasets: Sequence[Dataset]) -> str:
    return " and ".join(dataset.folder.name for dataset in datasets if name in labels_in(dataset.clips))
