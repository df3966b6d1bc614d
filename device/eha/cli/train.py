"""`eha train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eha.cli.dataset_options import Labels, Maps, NewEmotions, NewStates
from eha.cli.terminal import note, progress_bar
from eha.errors import InputError

if TYPE_CHECKING:
    from eha.tables import StateModel


def train(
    datasets: Annotated[
        list[Path] | None,
        typer.Argument(metavar="DATASET...", help="A folder with a labels.csv, or with a subfolder for each label."),
    ] = None,
    labels: Labels = None,
    maps: Maps = None,
    new_states: NewStates = None,
    new_emotions: NewEmotions = None,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the models before the last training.")] = False,
) -> None:
    """Teach the models from labelled videos, stills or traces.

    The new models go to your data folder, and are used from the next `eha run`.
    """
    if undo and (datasets or labels or maps or new_states or new_emotions):
        raise InputError("--undo takes back the last training whole; give it alone")
    if undo:
        return _undo()
    if not datasets:
        raise InputError("name a dataset to learn from, or use --undo")
    from eha.learn import training
    from eha.learn.datasets import load_datasets
    from eha.learn.datasets.labels import Vocabulary
    from eha.store.models import load_emotions, load_models
    from eha.store.paths import data_dir

    known = load_emotions().emotions
    vocabulary = Vocabulary.of(load_models().states, labels, maps or (), new_states or (), known, new_emotions or ())
    loaded = load_datasets(datasets, vocabulary, note, progress_bar, training=True)
    done = training.train(loaded, progress_bar)
    emotions = done.after.emotions.emotions if done.after.emotions else {}
    felt = {span.label for each in loaded if each.kind == "emotions" for clip in each.clips for span in clip.spans}
    before, after = done.before.states, done.after.states
    for label, count in done.taught.items():
        model = emotions.get(label) if label in felt else done.after.displays.get(label) or after.get(label)
        if model and model.learnt_from:
            print(f"{label:<14} {count} example{'s' * (count != 1)} here; learnt from {model.learnt_from}")
        else:
            print(f"{label:<14} not learnt: its clips lack the measures that it is read from")
    if done.replaced or done.kept:
        print(f"Of the clips taught earlier, these replace {done.replaced}, and {done.kept} still count.")
    print(f"The models and their cards are in {data_dir() / 'models'}. `eha train --undo` goes back.")
    for name in sorted(after.keys() - before.keys()):
        print(_activation(name, after[name]))
    if added := sorted(emotions.keys() - known.keys()):
        print(
            "\n`eha classify` knows the new emotions. In the earpiece, each is silent until a profile turns it on,\n"
            "and nobody knows how often it is right until `eha evaluate` has said. For example:\n\n"
            f'[emotions.{added[0]}]\ncues = ["smile"]  # the displays that show it\n'
            f'mild = "They may be {added[0].replace("_", " ")}."'
        )
    _warn_of_lost("state", before.keys() - after.keys())
    _warn_of_lost("emotion", known.keys() - emotions.keys())
    return None


def _undo() -> None:
    from eha.learn import training

    before = _emotion_names()
    lost = training.undo()
    print("Undone: the models are as they were before the last training.")
    _warn_of_lost("state", lost)
    _warn_of_lost("emotion", before - _emotion_names())


def _emotion_names() -> set[str]:
    from eha.store.models import load_emotions

    try:
        return set(load_emotions().emotions)
    except InputError:  # undoing is the cure for a damaged model, so it must not depend on reading one
        return set()


def _warn_of_lost(kind: str, names: set[str]) -> None:
    if len(names) == 1:
        (name,) = names
        print(f"The {kind} {name} is gone: remove [{kind}s.{name}] from any profile that has it.")
    elif names:
        print(f"These {kind}s are gone, so remove their [{kind}s.NAME] from any profile: {', '.join(sorted(names))}.")


def _activation(name: str, model: "StateModel") -> str:
    cues = [f'"{display}"' for display, sign in model.signs.items() if sign.power > 0]
    if not cues:
        return f"\nNo display tells {name} from the other clips, so it cannot be advised; add clearer examples."
    return (
        f"\n{name} is silent until a profile turns it on. Add these lines to the end of yours:\n\n"
        f'[states.{name}]\ncues = [{", ".join(cues)}]\nmild = "They may be {name.replace("_", " ")}."'
    )
