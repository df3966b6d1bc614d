"""Events as the labelled clips that `eha train` learns from."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import overload

from eha.errors import InputError
from eha.index import Event, UnknownEventError, event
from eha.index.corrections import forget_copies
from eha.index.queries import packed_replay
from eha.index.replays import check, unpack
from eha.index.rows import example_digest
from eha.learn.clips import Clip, Span
from eha.records import Face

BELIEF_LAG_S = 0.5  # an event starts when its state is believed, which is about this long after it is first shown


class _ReplayedFaces(Sequence[Face]):
    """Unpacked each time they are read, so that a year's corrections take a few megabytes."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed

    def __len__(self) -> int:
        return len(unpack(self._packed).faces)

    def __iter__(self) -> Iterator[Face]:
        return iter(unpack(self._packed).faces)

    @overload
    def __getitem__(self, index: int) -> Face: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Face]: ...

    def __getitem__(self, index: int | slice) -> Face | Sequence[Face]:
        return unpack(self._packed).faces[index]


def clip_of(source: Event, shown: str | None, denied: str | None = None) -> Clip | None:
    """An event as an example of the state `shown`, and of `denied` being absent. None if its replay is gone."""
    try:
        packed = packed_replay(source.id)
        times = check(packed)
    except InputError:
        return None
    spans = [Span(shown, times.start_s - BELIEF_LAG_S, times.end_s)] if shown else []
    spans += [Span(denied, -1.0, -1.0)] if denied else []  # covers no step, and has its state refitted
    return Clip(Path(f"event-{source.id}"), "", _ReplayedFaces(packed), tuple(spans), example_digest(source.id))


def forget_deleted(event_ids: Iterable[int]) -> None:
    """Training has copied these events. One that was deleted meanwhile must not live on there."""
    deleted = set(event_ids)
    for event_id in list(deleted):
        with suppress(UnknownEventError):
            deleted.remove(event(event_id).id)
    forget_copies(deleted)
