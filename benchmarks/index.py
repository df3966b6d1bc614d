"""Times every query, export and backup on a large index, and what recording costs a frame.

python benchmarks/index.py [--events 100000] [--trace TRACE.csv ...]
"""

import random
from dataclasses import replace

from msgspec.structs import replace as changed

from eha import index
from eha.index.cutting import Cutter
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


def samples(rng):
    """Some events and their replays, as the real pipeline cuts them from the drawn head's movements."""
    rest = Scene().still(4)
    scenes = [rest.nod(3), rest.shake(3), rest.think(5), rest.frown(6), rest.smile(4), rest.nod(2, 8).still(3).nod(2)]
    cuts = []
    for profile in map(load_profile, ("home", "playground", "school")):
        for scene in scenes:
            cutter = Cutter(cuts.append)
            for moment in Pipeline(profile).run(shaky(scene.still(4).faces(30), rng)):
                cutter.faces.append(moment.face)
                cutter.step(moment, profile, "", False)
    return [(cut.event, pack(cut.replay)) for cut in cuts]


def fill(count, seed=0, events_a_day=EVENTS_A_DAY):
    """Add `count` events to the index in the data folder, over the days up to now. A few have been corrected."""
    rng = random.Random(seed)
    kinds, now = samples(rng), clock.now().time
    utc_offset_s = int(now.utcoffset().total_seconds())
    index.set_cap(index.MOST_CAP_MB)

    def made(number):
        event, replay = rng.choice(kinds)
        time_s = round(now.timestamp() - (count - number) * 86_400 / events_a_day, 3)
        event = changed(event, id=int(time_s * 1000), time_s=time_s, utc_offset_s=utc_offset_s)
        if rng.random() < 0.8:
            event = changed(event, advice="", output="none", held=rng.choice(("cooldown", "budget", "speaking")))
        elif rng.random() < 0.1:
            event = changed(event, helpful=rng.random() < 0.7)
        note = rng.choice(_NOTES) if rng.random() < 0.01 else ""
        return changed(event, checked=rng.random() < 0.05, starred=rng.random() < 0.01, note=note), replay

    for start in range(0, count, 2000):
        merge(map(made, range(start, min(start + 2000, count))))
