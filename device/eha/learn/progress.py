"""Progress through a list, for work that stays in this process."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from eha.learn.workers import Show

T = TypeVar("T")


def counted(items: Collection[T], show: Show, start: float = 0.0, end: float = 1.0) -> Iterator[T]:
    """The items, moving the share that is shown from `start` to `end` as each is finished with."""
    for done, item in enumerate(items, 1):
        yield item
        show(start + (end - start) * done / len(items))
