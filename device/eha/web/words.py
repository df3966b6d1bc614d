"""The plain words that the pages use for the project's terms."""

from datetime import date
from functools import lru_cache

from eha.errors import InputError
from eha.records import Intensity, Unreadable, Valence
from eha.store.files import Stamp, stamp
from eha.store.models import load_emotions
from eha.store.paths import data_dir, shipped

KINDS = {"state": "States of mind", "emotion": "Emotions", "display": "Movements"}
VALENCES: dict[Valence, str] = {"positive": "Positive", "neutral": "Neutral", "negative": "Negative"}
INTENSITIES: dict[Intensity, str] = {"mild": "Mild", "strong": "Strong"}
UNREADABLE = {
    Unreadable.SMALL: "The face is too far away",
    Unreadable.DARK: "The face is too dark",
    Unreadable.BLURRED: "The face is blurred",
    Unreadable.COVERED: "The face is covered",
    Unreadable.SIDE_ON: "The face is side-on",
}

_LABELS = {
    ("display", "nod"): "Nodding",
    ("display", "shake"): "Head shake",
    ("display", "tilt"): "Head tilt",
    ("display", "turn"): "Head turn",
    ("display", "smile"): "Smiling",
    ("display", "pucker"): "Lips pushed out",
    ("display", "mouth_open"): "Mouth open",
    ("display", "teeth"): "Teeth showing",
    ("display", "brow_raise"): "Eyebrows up",
    ("display", "brow_lower"): "Eyebrows down",
    ("display", "look_away"): "Looking away",
    ("moment", "unlabelled"): "A starred moment",
    ("moment", "none"): "Nothing happened",
}


def titled(name: str) -> str:
    """A place's or a class's name, to begin a line."""
    return name[:1].upper() + name[1:].replace("_", " ")


def named(label: str, kind: str) -> str:
    """What a label is called. An emotion that was never learnt from faces says so."""
    if kind == "emotion" and label in _prototypes(stamp(data_dir() / "models")):
        return f"{titled(label)} (prototype)"
    return _LABELS.get((kind, label)) or titled(label)


@lru_cache(1)
def _prototypes(_: Stamp) -> set[str]:
    try:
        model = load_emotions()
    except InputError:  # the pages must open, to say so
        model = load_emotions(shipped("models"))
    return {name for name, emotion in model.emotions.items() if not emotion.learnt}


def counted(count: int, thing: str, things: str = "") -> str:
    """Such as "1 moment" or "1,200 moments"."""
    return f"{count:,} {thing if count == 1 else things or thing + 's'}"


def dated(day: date, today: date) -> str:
    """Such as "Today" or "Monday 4 January", with the year only if it is another."""
    near = {0: "Today", 1: "Yesterday"}.get((today - day).days)
    return near or f"{day:%A} {day.day} {day:%B}{'' if day.year == today.year else f' {day.year}'}"
