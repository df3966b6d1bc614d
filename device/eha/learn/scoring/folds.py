"""Which clips are held out together, so that none is scored by models that have learnt from it."""

from collections.abc import Sequence
from typing import Literal

from eha.learn.clips import Clip

LeaveOut = Literal["person", "video", "none"]

MOST_SINGLE_FOLDS = 200  # enough for the papers' 164 and 181 videos; each fold is a whole training
GROUPED_FOLDS = 10  # beyond that


def units_of(clips: Sequence[Clip], leave_out: LeaveOut) -> list[int]:
    """A number for each clip, the same for all that must stay together: one person's, and copies of one file."""
    leaders = list(range(len(clips)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    firsts: dict[tuple[str, str], int] = {}
    for index, clip in enumerate(clips):
        ties = [("file", clip.digest or str(clip.file))]
        if leave_out == "person" and clip.person:
            ties.append(("person", clip.person))
        for tie in ties:
            leaders[leader(index)] = leader(firsts.setdefault(tie, index))
    numbers: dict[int, int] = {}
    return [numbers.setdefault(leader(index), len(numbers)) for index in range(len(clips))]


def count_folds(units: int, asked: int | None) -> int:
    """One for each unit, unless fewer are asked for or there are too many."""
    return min(units, asked or (units if units <= MOST_SINGLE_FOLDS else GROUPED_FOLDS))
