"""Teaching the models in use from the user's datasets, and taking that back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from eha.errors import InputError
from eha.learn.clips import Clip, Dataset
from eha.learn.fitting import fit, lessons_in
from eha.learn.fitting.examples import Lesson
from eha.learn.history import Example, locked_history
from eha.learn.progress import counted
from eha.learn.workers import Progress, no_progress
from eha.store.models import load_models
from eha.store.paths import shipped
from eha.tables import Models

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Training:
    """What one training did."""

    before: Models
    after: Models
    taught: Mapping[str, int]  # examples in the datasets given, by label
    replaced: int  # earlier clips that these take the place of
    kept: int  # earlier clips that still count
    adopted: bool


def train(
    datasets: Sequence[Dataset],
    progress: Progress = no_progress,
    accept: Callable[[Models, Models], bool] | None = None,
) -> Training:
    """Learn from `datasets` and put the result in use, or fail and change nothing.

    The models are fitted afresh to all that the user has ever taught. A dataset or a file that was taught before
    takes the place of its old self, so it counts once, and a corrected label corrects the model. `accept` is shown
    the models before and after, and may keep the old ones.
    """
    new: dict[Example, Clip] = {}
    for dataset in datasets:
        source = str(dataset.source)
        for lesson in lessons_in(dataset):
            clip = lesson.clip
            new[Example(source, lesson.kind, str(clip.file), clip.person, clip.digest, clip.spans)] = clip
    new = {example: new[example] for example in {(e.kind, e.digest, e.spans): e for e in new}.values()}
    taught = Counter(span.label for example in new for span in example.spans)
    if not taught:
        raise InputError("no clip has both a face that can be read and a label to learn; add some that do")
    sources = {(example.kind, source) for example in new for source in (example.dataset, example.digest)}
    with locked_history() as history:
        before, earlier = load_models(), history.examples()
        kept = [e for e in earlier if (e.kind, e.dataset) not in sources and (e.kind, e.digest) not in sources]
        with progress("Reading what was taught before") as show:
            lessons = [Lesson(example.kind, history.clip(example)) for example in counted(kept, show)]
        lessons += [Lesson(example.kind, clip) for example, clip in new.items()]
        plain = load_models(shipped("models"))
        learnt = {span.label for example in earlier if example.kind != "emotions" for span in example.spans}
        start = Models(
            _reset(before.displays, plain.displays, learnt),
            _reset(before.states, plain.states, learnt),
            (plain if any(example.kind == "emotions" for example in earlier) else before).emotions,
        )
        after = fit(lessons, start, progress)
        if adopted := accept is None or accept(before, after):
            with progress("Saving") as show:
                history.adopt(_own_models(after, plain), kept, new, show)
    return Training(before, after, dict(sorted(taught.items())), len(earlier) - len(kept), len(kept), adopted)


def undo() -> set[str]:
    """Go back to the models as they were before the last training, damaged or not. Gives the states that are lost."""
    with locked_history() as history:
        before = history.states()
        history.undo()
        return before - history.states() - load_models(shipped("models")).states.keys()


def forget(state: str) -> list[Path]:
    """Put the models in use without one of the user's states. Gives the traces that taught nothing else."""
    with locked_history() as history:
        models, kept, spent = load_models(), [], []
        for example in history.examples():
            spans = tuple(span for span in example.spans if (example.kind, span.label) != ("states", state))
            if example.spans and not spans:
                spent.append(example)
            else:
                kept.append(replace(example, spans=spans))
        states = {name: model for name, model in models.states.items() if name != state}
        own = _own_models(Models(models.displays, states, models.emotions), load_models(shipped("models")))
        history.adopt(own, kept, {})
        needed = {example.digest for example in kept}
        return [path for example in spent if example.digest not in needed for path in history.copies(example)]


def _own_models(models: Models, plain: Models) -> Models:
    emotions = None if models.emotions == plain.emotions else models.emotions
    return Models(_own(models.displays, plain.displays), _own(models.states, plain.states), emotions)


def _reset(models: Mapping[str, T], plain: Mapping[str, T], names: Collection[str]) -> dict[str, T]:
    return {**plain, **{name: model for name, model in models.items() if name not in names}}


def _own(models: Mapping[str, T], plain: Mapping[str, T]) -> dict[str, T]:
    """Only what differs is stored, so that a later release's better models are not hidden by copies of these."""
    return {name: model for name, model in models.items() if model != plain.get(name)}
