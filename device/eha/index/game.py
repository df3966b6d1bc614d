"""The child's game: watch an event that a carer has confirmed, guess, then see."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eha.index.corrections import labels
from eha.index.database import reading
from eha.index.rows import Event, fetch

if TYPE_CHECKING:
    from random import Random

CHOICES = 3


@dataclass(frozen=True, slots=True)
class Question:
    """An event, and labels of its kind to choose from. One of them is the event's."""

    event: Event
    choices: list[str]


def question(random: "Random", avoid: Collection[int] = ()) -> Question | None:
    """A confirmed event, if there is one; not one to `avoid` unless all are. Each label comes up equally often."""
    with reading() as db:
        rows = db.execute("SELECT id, kind, label FROM events WHERE checked AND kind != 'moment'").fetchall()
        rows = [row for row in rows if row[0] not in avoid] or rows
        if not rows:
            return None
        label = random.choice(sorted({row[1:] for row in rows}))
        event = fetch(db, random.choice([row[0] for row in rows if row[1:] == label]))
    # Another display that the replay shows would be a right answer too.
    others = [name for kind, name in labels(event) if kind == event.kind and name not in (event.label, *event.displays)]
    choices = [event.label, *random.sample(others, min(CHOICES - 1, len(others)))]
    return Question(event, sorted(choices))
