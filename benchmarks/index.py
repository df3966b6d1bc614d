"""Times every query, export and backup on a large index, and what recording costs a frame.

python benchmarks/index.py [--events 100000] [TRACE.csv ...]

Times are the process's CPU time. Traces of real faces, if given, show what recording costs and how large events are.
"""

import argparse
import itertools
import os
import random
import statistics
import tempfile
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from msgspec.structs import replace as changed

from eha import family, index, measure
from eha.index.cutting import Cutter
from eha.index.queries import batches
from eha.index.replays import pack
from eha.index.transfer import merge
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.puppet import Scene
from eha.store import clock

EVENTS_A_DAY = 1000
_NOTES = ("We talked about this at bedtime.", "Grandad was joking.", "=1+1", "<b>loud</b> room")


def shaky(faces, rng):
    """The faces with about a real tracker's noise, which is most of what a replay's size depends on."""
    for face in faces:
        angles = {name: getattr(face, name) + rng.gauss(0, 0.25) for name in ("pitch_deg", "yaw_deg", "roll_deg")}
        yield replace(face, units={unit: value + rng.gauss(0, 0.06) for unit, value in face.units.items()}, **angles)


def cuts_of(faces, profile):
    """The events that the real pipeline and cutter find in some faces."""
    cuts = []
    cutter = Cutter(cuts.append)
    for moment in Pipeline(profile).run(faces):
        cutter.see(moment.face)
        cutter.step(moment, profile, "", False)
    cutter.end()
    return cuts


def samples(rng):
    """Some events and their replays, as the real pipeline cuts them from the drawn head's movements."""
    rest = Scene().still(4)
    scenes = [rest.nod(3), rest.shake(3), rest.think(5), rest.frown(6), rest.smile(4), rest.nod(2, 8).still(3).nod(2)]
    profiles = map(load_profile, ("home", "playground", "school"))
    cuts = [cut for place in profiles for scene in scenes for cut in cuts_of(shaky(scene.still(4).faces(), rng), place)]
    return [(cut.event, pack(cut.replay)) for cut in cuts]


def fill(count, seed=0, events_a_day=EVENTS_A_DAY):
    """Add `count` events to the index, over the days before those that it has. A few have been corrected."""
    rng = random.Random(seed)
    kinds, now = samples(rng), clock.now().time
    utc_offset_s = int(now.utcoffset().total_seconds())
    index.set_cap(index.MOST_CAP_MB)
    total = index.count() + count

    def made(number):
        event, replay = rng.choice(kinds)
        time_s = round(now.timestamp() - (total - number) * 86_400 / events_a_day, 3)
        event = changed(event, id=int(time_s * 1000), time_s=time_s, utc_offset_s=utc_offset_s)
        if rng.random() < 0.8:
            event = changed(event, advice="", output="none", held=rng.choice(("cooldown", "budget", "speaking")))
        elif rng.random() < 0.1:
            event = changed(event, helpful=rng.random() < 0.7)
        note = rng.choice(_NOTES) if rng.random() < 0.01 else ""
        return changed(event, checked=rng.random() < 0.05, starred=rng.random() < 0.01, note=note), replay

    for start in range(0, count, 2000):
        merge(map(made, range(start, min(start + 2000, count))))


def cpu_ms(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append((time.process_time() - start) * 1000)
    return statistics.median(times)


def time_queries():
    today, rng = clock.now().time.date(), random.Random(0)
    yesterday = today - timedelta(days=1)
    filters = {
        "label": ("agreeing", "bored"),
        "intensity": ("strong",),
        "valence": ("negative",),
        "profile": ("playground",),
        "since": (today - timedelta(days=90),),
        "starred": (True,),
        "advised": (True,),
    }
    queries = [
        index.Query(**dict(zip(filters, values, strict=True)))
        for values in itertools.product(*((None, *values) for values in filters.values()))
    ]
    old, *doomed = (event.id for event in next(batches(size=4)))
    for name, work in (("a page of 50", index.events), ("count", index.count)):
        times = [cpu_ms(lambda: work(query), 1) for query in queries]  # noqa: B023
        print(
            f"| {name}, median and worst of {len(queries)} filters | {statistics.median(times):.1f}, {max(times):.1f} |"
        )
    for name, work in {
        "the oldest page": lambda: index.events(before=old + 10**7),
        "a day's timeline": lambda: index.events(index.Query(since=yesterday, until=yesterday), 200),
        "a day's hours": lambda: index.hours(yesterday),
        "a week's counts": lambda: index.week(today),
        "a week's counts of one label": lambda: index.week(today, index.Query(label="agreeing")),
        "labels and places": index.choices,
        "a replay": lambda: index.replay(old),
        "a question for the game": lambda: index.question(rng),
        "rests": index.rests,
        "usage": index.usage,
        "relabel": lambda: index.relabel(old, "display", "nod"),
        "note": lambda: index.note(old, str(rng.random())),
        "delete": lambda: index.delete(doomed.pop()),
    }.items():
        print(f"| {name} | {cpu_ms(work):.1f} |", flush=True)


def time_streams(folder):
    print("\n| Job | CPU | Size | Largest piece |\n|---|---|---|---|")
    for name, stream in (("CSV", index.export_csv), ("JSON", index.export_json), ("backup", family.backup)):
        start = time.process_time()
        with (folder / name).open("wb") as file:
            sizes = [file.write(piece) for piece in stream()]
        print(
            f"| {name} | {time.process_time() - start:.1f} s | {sum(sizes) / 1e6:.0f} MB | {max(sizes) / 1e6:.1f} MB |"
        )
    count = index.count()
    print(f"| erase | {cpu_ms(family.erase, 1) / 1000:.1f} s | | |", flush=True)
    with (folder / "backup").open("rb") as file:
        print(f"| restore | {cpu_ms(lambda: family.restore(file), 1) / 1000:.1f} s | | |", flush=True)
    assert index.count() == count
    index.set_cap(max(index.LEAST_CAP_MB, index.usage().size_bytes // 10**6))
    print(f"| pruning at the cap, once | {cpu_ms(index.tidy, 1) / 1000:.2f} s | | |")


def time_recording(clips):
    """The moments are made first, so that only the recorder is timed."""
    family.erase()
    profile = load_profile("home")
    runs = [list(Pipeline(profile).run(faces)) for faces in clips]
    frames, hours = sum(map(len, runs)), sum(run[-1].face.time_s - run[0].face.time_s for run in runs) / 3600
    start_s, own_s = time.process_time(), time.thread_time()
    with index.Recorder(print) as recorder:
        for run in runs:
            for moment in run:
                recorder.step(moment, profile)
                recorder.rested(profile)
            recorder.pause()
            time.sleep(0.02)  # as in life, each event is a transaction of its own
        own_s = time.thread_time() - own_s
    other_s, usage = time.process_time() - start_s - own_s, index.usage()
    print(
        f"\nRecording {frames} frames: {own_s / frames * 1e6:.1f} µs a frame on the loop's thread, and"
        f" {other_s / usage.events * 1000:.1f} ms an event ({other_s / frames * 1e6:.1f} µs a frame) on its own."
        f" {usage.events / hours:.0f} events an hour, of {usage.size_bytes / usage.events / 1000:.1f} kB each."
    )


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("traces", nargs="*", type=Path)
    options = parser.parse_args()
    fill(options.events)
    print(f"{index.count()} events, {index.usage().size_bytes / 1e6:.0f} MB\n\n| Query | ms |\n|---|---|", flush=True)
    time_queries()
    time_streams(folder)
    drawn = [shaky(Scene().still(4).nod(3).still(5).think(5).still(4).faces(), random.Random(n)) for n in range(20)]
    time_recording([measure(path) for path in options.traces] or drawn)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EHA_DATA_DIR"] = f"{scratch}/data"
        main(Path(scratch))
