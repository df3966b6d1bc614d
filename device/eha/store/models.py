"""The models on disk: the shipped ones, overlaid by those that the user trained."""

from pathlib import Path
from typing import TypeVar

import msgspec

from eha.errors import InputError
from eha.records import DISPLAYS
from eha.store.files import read_json, write_atomically, write_json
from eha.store.paths import data_dir, shipped
from eha.tables import VERSION, DisplayModel, EmotionModel, Models, StateModel

T = TypeVar("T")

_EMOTIONS = "emotions.json"
_OWN_FIX = "go back on the pages, in Set up, Learning (or run `eha train --undo`)"


def load_models(folder: Path | None = None) -> Models:
    """The shipped models, and in their place any that `folder` holds; by default, the user's own."""
    if folder and not (any(folder.glob("*/*.json")) or (folder / _EMOTIONS).exists()):
        raise InputError(f"{folder} holds no models; give a folder with displays/, states/ or {_EMOTIONS}")
    own = folder or data_dir() / "models"
    displays = _read("displays", DisplayModel, own)
    if missing := [name for name in DISPLAYS if name not in displays]:
        raise InputError(f"the model for {missing[0]} is missing from {shipped('models')}; install eha again")
    return Models({name: displays[name] for name in DISPLAYS}, _read("states", StateModel, own), load_emotions(own))


def load_emotions(folder: Path | None = None) -> EmotionModel:
    """The emotion model in `folder` (by default, the user's own), or else the shipped one."""
    own = (folder or data_dir() / "models") / _EMOTIONS
    if own.exists() and folder != shipped("models"):
        return read_json(own, EmotionModel, VERSION, _OWN_FIX)
    return read_json(shipped("models") / _EMOTIONS, EmotionModel, VERSION, "install eha again")


def save_models(models: Models, folder: Path) -> None:
    """Write each model, with its card beside it."""
    from eha.store.cards import display_card, emotions_card, state_card  # a run only loads

    for name, display in models.displays.items():
        _write(folder / "displays", name, display, display_card(name, display))
    for name, state in models.states.items():
        _write(folder / "states", name, state, state_card(name, state))
    if models.emotions:
        write_atomically(folder / _EMOTIONS, msgspec.json.encode(models.emotions) + b"\n")
        write_atomically((folder / _EMOTIONS).with_suffix(".md"), emotions_card(models.emotions).encode())


def _read(kind: str, shape: type[T], own: Path) -> dict[str, T]:
    fixes = {shipped("models"): "install eha again", own: _OWN_FIX}
    return {
        path.stem: read_json(path, shape, VERSION, fix)
        for folder, fix in fixes.items()
        for path in sorted((folder / kind).glob("[!.]*.json"))
    }


def _write(folder: Path, name: str, model: object, card: str) -> None:
    write_json(folder / f"{name}.json", model)
    write_atomically(folder / f"{name}.md", card.encode())
