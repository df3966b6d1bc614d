"""From labelled clips of any kind to models: the one way in, for training and for each fold of a score."""

from collections.abc import Sequence
from dataclasses import replace

from eha.learn.clips import OTHER, Clip, LabelKind
from eha.learn.emotion_priors import prior_emotions
from eha.learn.fitting.emotions import fit_emotions, samples_of
from eha.tables import Models

Lesson = tuple[LabelKind, Clip]


def lesson_of(kind: LabelKind | None, clip: Clip) -> Lesson | None:
    """What a clip can teach: nothing without a face, or without a label that is ours or `none`."""
    ours = tuple(span for span in clip.spans if span.label != OTHER)
    return (kind, replace(clip, spans=ours)) if kind and (ours or not clip.spans) and clip.readable else None


def fit(lessons: Sequence[Lesson], start: Models) -> Models:
    """`start`, with what the lessons name refitted. Displays go first, because states are read from them."""
    ordered = sorted(lessons, key=lambda lesson: (lesson[1].digest, lesson[1].file))  # sums depend on their order
    displays = [clip for kind, clip in ordered if kind == "displays"]
    states = [clip for kind, clip in ordered if kind == "states"]
    models = start
    if any(clip.spans for clip in displays):
        from eha.learn.fitting.displays import fit_displays

        models = fit_displays(displays, models)
    if any(clip.spans for clip in states):
        from eha.learn.fitting.states import fit_states

        models = fit_states(states, models)
    emotions = start.emotions
    if samples := [sample for kind, clip in ordered if kind == "emotions" for sample in samples_of(clip)]:
        emotions = fit_emotions(samples, emotions or prior_emotions())
    return replace(models, emotions=emotions)
