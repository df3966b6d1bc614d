"""Builds the shipped display and state models: displays from the public sets, and states from their priors."""

from dataclasses import replace
from pathlib import Path

from msgspec import structs

from eha.learn.clips import labels_in
from eha.learn.datasets import load_datasets
from eha.learn.datasets.labels import Vocabulary
from eha.learn.fitting import fit, lessons_in
from eha.learn.priors import prior_models
from eha.learn.workers import Progress, no_progress
from eha.store.models import save_models

# Each set, with who recorded and labelled it. displays-krsl is left out: most of its dips and all of its shakes are
# unlabelled, so it would teach that they are nothing.
SETS = {
    "displays-isl": "dasaradhram07's Indian Sign Language takes",
    "displays-libras": "Freitas, Barbosa and Peres, Grammatical Facial Expressions, 2014",
    "displays-webcam": "cerullosalvatore's Facial-Exercises and varun-affinsys's mediapipeDemos",
}


def rebuild(data: Path, out: Path, progress: Progress = no_progress) -> None:
    """Write `out/displays` and `out/states`, with their cards. Nothing in it is random."""
    priors = prior_models()
    vocabulary = Vocabulary.of(priors.states, "displays")
    datasets = load_datasets([data / name for name in SETS], vocabulary, lambda notice: None, progress)
    lessons = [lesson for dataset in datasets for lesson in lessons_in(dataset)]
    displays = dict(fit(lessons, priors, progress).displays)
    for name, model in displays.items():
        having = [dataset.folder.name for dataset in datasets if name in labels_in(dataset.clips)]
        if model.learnt_from:
            credit = " and ".join(f"{each} ({SETS[each]})" for each in having)
            displays[name] = structs.replace(model, learnt_from=f"{model.learnt_from} in {credit}")
    save_models(replace(priors, displays=displays), out)
