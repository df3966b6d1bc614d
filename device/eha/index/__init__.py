"""The emotional indexer: events in SQLite, to look back on and correct. Any thread or process may call these."""

from eha.index.corrections import confirm, delete, helpful, labels, note, relabel, star, unlabel
from eha.index.export import export_csv, export_json
from eha.index.game import Question, question
from eha.index.pictures import picture
from eha.index.queries import Choices, Count, choices, count, day_before, event, events, hours, replay, week
from eha.index.recorder import Recorder
from eha.index.replays import Mark, Replay
from eha.index.rests import rests, with_rests
from eha.index.rows import MOST_NOTE_CHARACTERS, NOTHING, UNLABELLED, Event, EventKind, Query, UnknownEventError
from eha.index.storage import LEAST_CAP_MB, MOST_CAP_MB, MOST_PICTURE_DAYS, Settings, settings
from eha.index.upkeep import Usage, set_cap, set_pictures, tidy, usage

__all__ = [
    "LEAST_CAP_MB",
    "MOST_CAP_MB",
    "MOST_NOTE_CHARACTERS",
    "MOST_PICTURE_DAYS",
    "NOTHING",
    "UNLABELLED",
    "Choices",
    "Count",
    "Event",
    "EventKind",
    "Mark",
    "Query",
    "Question",
    "Recorder",
    "Replay",
    "Settings",
    "UnknownEventError",
    "Usage",
    "choices",
    "confirm",
    "count",
    "day_before",
    "delete",
    "event",
    "events",
    "export_csv",
    "export_json",
    "helpful",
    "hours",
    "labels",
    "note",
    "picture",
    "question",
    "relabel",
    "replay",
    "rests",
    "set_cap",
    "set_pictures",
    "settings",
    "star",
    "tidy",
    "unlabel",
    "usage",
    "week",
    "with_rests",
]
