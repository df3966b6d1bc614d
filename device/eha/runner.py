"""A whole run of a file or the demo: a source, through the pipeline, to its outputs."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack
from math import inf
from typing import TypeVar

from eha.errors import EhaError
from eha.outputs import Audience, Outputs
from eha.pipeline import Moment, Pipeline
from eha.profile import Profile, ProfileFollower
from eha.records import Face, Frame

Item = TypeVar("Item", bound=Frame | Face)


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
            stack.callback(items.close)  # releases the file, however the run ends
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


def in_real_time(items: Iterable[Item]) -> Iterator[Item]:
    """The items, no faster than a camera would give them. After a slow reader, they do not hurry to catch up."""
    zero_s = -inf
    for item in items:
        now_s = time.monotonic()
        zero_s = max(zero_s, now_s - item.time_s)
        time.sleep(max(0.0, zero_s + item.time_s - now_s))
        yield item
