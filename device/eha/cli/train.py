"""`eha train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eha.cli.dataset_options import Labels, Maps, NewStates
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
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the models before the last training.")] = False,
) -> None:
    """Teach the models from labelled videos, stills or traces.

    The new models go to your data folder, and are used from the next `eha run`.
    """
    if undo and (datasets or labels or maps or new_states):
        raise InputError("--undo takes back the last training whole; give it alone")
    if undo:
        return _undo()
    if not datasets:
        raise InputError("name a dataset to learn from, or use --undo")
    from eha.learn import training
    from eha.learn.datasets import load_datasets
    from eha.learn.labels import Vocabulary
    from eha.store.models import load_models
    from eha.store.paths import data_dir

    vocabulary = Vocabulary.of(load_models().states, labels, maps or (), new_states or ())
    done = training.train(load_datasets(datasets, vocabulary, note, progress_bar, training=True), progress_bar)
    before, after = done.before.states, done.after.states
    for label, count in done.taught.items():
        if (model := done.after.displays.get(label) or after.get(label)) and model.learnt_from:
            print(f"{label:<14} {count} example{'s' * (count != 1)} here; learnt from {model.learnt_from}")
        else:
            print(f"{label:<14} not learnt: its clips lack the measures that it is read from")
    if done.replaced or done.kept:
        print(f"Of the clips taught earlier, these replace {done.replaced}, and {done.kept} still count.")
    print(f"The models and their cards are in {data_dir() / 'models'}. `eha train --undo` goes back.")
    for name in sorted(after.keys() - before.keys()):
        print(_activation(name, after[name]))
    _warn_of_lost(before.keys() - after.keys())
    return None


def _undo() -> None:
    from eha.learn import training

    lost = training.undo()
    print("Undone: the models are as they were before the last training.")
    _warn_of_lost(lost)


def _warn_of_lost(states: set[str]) -> None:
    for name in sorted(states):
        print(f"The state {name} is gone: remove [states.{name}] from any profile that has it.")


def _activation(name: str, model: "StateModel") -> str:
    cues = [f'"{display}"' for display, sign in model.signs.items() if sign.power > 0]
    if not cues:
        return f"\nNo display tells {name} from the other clips, so it cannot be advised; add clearer examples."
    return (
        f"\n{name} is silent until a profile turns it on. Add these lines to the end of yours:\n\n"
        f'[states.{name}]\ncues = [{", ".join(cues)}]\nmild = "They may be {name.replace("_", " ")}."'
    )
