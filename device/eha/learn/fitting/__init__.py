"""From labelled clips of any kind to models: the one way in, for training and for each fold of a score."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from eha.learn.clips import OTHER, Clip, Dataset, LabelKind, labels_in
from eha.learn.emotion_priors import prior_emotions
from eha.learn.fitting.emotions import fit_emotions, samples_of
from eha.learn.fitting.examples import Lesson
from eha.learn.progress import counted
from eha.learn.workers import Progress, no_progress
from eha.tables import Models


def lesson_of(kind: LabelKind | None, clip: Clip) -> Lesson | None:
    """What a clip can teach: nothing without a face, or without a label that is ours or `none`."""
    ours = tuple(span for span in clip.spans if span.label != OTHER)
    return Lesson(kind, replace(clip, spans=ours)) if kind and (ours or not clip.spans) and clip.readable else None


def lessons_in(dataset: Dataset) -> Iterator[Lesson]:
    """What a dataset can teach."""
    return filter(None, (lesson_of(dataset.kind, clip) for clip in dataset.clips))


def fit(lessons: Iterable[Lesson], start: Models, progress: Progress = no_progress) -> Models:
    """`start`, with what the lessons name refitted. Displays go first, because states are read from them."""
    ordered = sorted(lessons, key=lambda lesson: (lesson.clip.digest, lesson.clip.file))  # sums depend on their order

    def teaching(kind: LabelKind) -> Sequence[Lesson]:
        own = [lesson for lesson in ordered if lesson.kind == kind]
        return own if labels_in(lesson.clip for lesson in own) else ()

    models = start
    # hmmlearn and pgmpy take seconds and over 100 MB to load, so each waits until it is needed.
    if displays := teaching("displays"):
        with progress("Learning displays") as show:
            from eha.learn.fitting.displays import fit_displays

            models = fit_displays(displays, models, show)
    if states := teaching("states"):
        with progress("Learning states") as show:
            from eha.learn.fitting.states import fit_states

            models = fit_states(states, models, show)
    if emotions := teaching("emotions"):
        with progress("Learning emotions") as show:
            samples = (sample for lesson in counted(emotions, show) for sample in samples_of(lesson.clip))
            models = replace(models, emotions=fit_emotions(samples, models.emotions or prior_emotions()))
    return models
