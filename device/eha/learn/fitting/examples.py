"""What both kinds of fitting need from labelled clips: their steps, and a line on where they came from."""

from collections.abc import Sequence

from eha.learn.clips import Clip
from eha.mind.steps import Step, Steps
from eha.records import STEP_S


def steps_of(clip: Clip) -> list[Step]:
    """The clip as the live loop would see it."""
    steps = Steps()
    return [step for face in clip.faces for step in steps.step(face)]


def labels_in(clips: Sequence[Clip]) -> list[str]:
    """Every label that has a span."""
    return sorted({span.label for clip in clips for span in clip.spans})


def labelled(clip: Clip, label: str, steps: Sequence[Step]) -> list[bool]:
    """For each step, whether any of it lies in a span of `label`."""
    spans = [span for span in clip.spans if span.label == label]
    return [any(span.start_s < step.time_s < span.end_s + STEP_S for span in spans) for step in steps]


def origin(clips: Sequence[Clip], label: str, before: str) -> str:
    """For a model's card: the examples of `label`, after what the model had learnt `before`."""
    having = [clip for clip in clips if any(span.label == label for span in clip.spans)]
    count = sum(span.label == label for clip in having for span in clip.spans)
    people = len({clip.person for clip in having})
    examples = f"{count} example{'s' * (count != 1)} by {people} {'person' if people == 1 else 'people'}"
    return f"{before}; then {examples}" if before else examples
