"""A whole run: a source, through the pipeline, to its outputs."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack

from eha.errors import EhaError
from eha.outputs import Audience, Outputs
from eha.pipeline import Moment, Pipeline
from eha.profile import Profile, ProfileFollower
from eha.records import Face, Frame


def run(
    items: Iterable[Frame | Face],
    profile: Profile | ProfileFollower,
    outputs: Outputs,
    report: Callable[[str], None],
    watch: Callable[[Moment], None],
) -> None:
    """Read `items` to their end. `report` gets troubles that do not stop the run, and `watch` gets every moment."""
    pipeline = Pipeline(profile if isinstance(profile, Profile) else profile.profile)
    with ExitStack() as stack:
        items = iter(items)
        if isinstance(items, Generator):
            stack.callback(items.close)  # releases the camera, however the run ends
        audience = None
        for moment in pipeline.run(items):
            # Opened only now, so that a source or a model that cannot be read leaves earlier output files alone.
            audience = audience or Audience(outputs, pipeline, stack, report)
            watch(moment)
            audience.step(moment)
            if isinstance(profile, ProfileFollower) and (changed := profile.poll(time.monotonic())):
                report(_follow(changed, pipeline, audience))
        if audience:
            audience.finish()


def _follow(profile: Profile, pipeline: Pipeline, audience: Audience) -> str:
    """Change profile, and say how it went. A change that cannot be made must not end a conversation's advice."""
    before = pipeline.profile
    try:
        pipeline.follow(profile)
        audience.follow(profile)
    except EhaError as error:
        pipeline.follow(before)
        audience.follow(before)
        return f"{error} (still using {before.name} as it was)"
    return f"Now using the {profile.name} profile."


def in_real_time(frames: Iterable[Frame]) -> Iterator[Frame]:
    """The frames, no faster than a camera would give them."""
    start_s = None
    for index, frame in enumerate(frames):
        if index:  # the clock starts once the first frame has been taken, which loads the models and the voice
            start_s = start_s or time.monotonic()
            time.sleep(max(0.0, start_s + frame.time_s - time.monotonic()))
        yield frame
