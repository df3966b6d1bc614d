"""Putting events in the index: through the real pipeline and recorder, or ready made."""

from datetime import UTC, datetime

from eha import index
from eha.index.replays import Replay, pack, row_of
from eha.index.transfer import merge
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.puppet import Scene
from eha.store.paths import data_dir

NOON = datetime(2026, 3, 14, 12, tzinfo=UTC).timestamp()
REST = Scene().still(3)


def packed(faces, start_s, end_s):
    """A stored replay of some faces."""
    return pack(Replay([*map(row_of, faces)], [], start_s, end_s, None))


REPLAY = packed(REST.nod(2).still(1).faces(), 3.5, 5.0)


def play(recorder, items, profile="home", silenced=""):
    """Feed a recorder a Scene, or any frames or faces, and give the advice."""
    profile, advice = load_profile(profile), []
    for moment in Pipeline(profile).run(items.faces() if isinstance(items, Scene) else items):
        recorder.step(moment, profile, silenced)
        advice += moment.advice
    return advice


def record(items, profile="home", silenced="", encode=None):
    """Record one run, and give every event, the oldest first."""
    troubles = []
    with index.Recorder(troubles.append, encode) as recorder:
        play(recorder, items, profile, silenced)
    assert not troubles
    return everything()


def everything(query=index.Query()):  # noqa: B008
    return index.events(query, limit=10**6)[::-1]


def made(number, label="agreeing", kind="state", **more):
    """An event that is `number` minutes after NOON."""
    time_s = NOON + 60 * number
    fields = {"id": int(time_s * 1000), "time_s": time_s, "length_s": 2.0, "confidence": 0.9, "profile": "home"}
    fields |= {"kind": kind, "label": label, "inferred_kind": kind, "inferred_label": label}
    fields |= {"valence": "positive", "inferred_valence": "positive", "intensity": "mild", "displays": ("nod",)}
    return index.Event(**fields | more)


def store(*events, replay=REPLAY):
    merge((event, replay) for event in events)
    return events[0]


def files():
    """Every file in the data folder, with what it holds."""
    return {path: path.read_bytes() for path in data_dir().rglob("*") if path.is_file()}


def on_disk(secret):
    return any(secret in content for content in files().values())
