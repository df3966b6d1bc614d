"""Times every page on a small, a usual and a ten-times data folder, and what an open page adds to a live run's CPU.

python benchmarks/pages.py [--clip VIDEO] [--seconds 5] [--rounds 9]    (Linux only)
"""

import argparse
import http.client
import os
import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import time as time_of_day
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browsing import Site, chromium
from eha import index, link
from eha.index.pictures import keep
from eha.index.queries import batches
from eha.profile import list_profiles
from eha.profile.editing import make_profile
from eha.profile.timetable import Slot, save_timetable
from eha.puppet import Scene
from eha.puppet.acts import ACTS
from eha.trainer import progress, shelves
from eha.trainer.clip import LONGEST_S, Pictures, poses_of
from eha.web.app import create_app
from index import fill, shaky
from videos import write_video

REPEATS = 5
JPEG_BYTES = 12_000  # about that of a frame of a carer's clip
# Files that never change, and the downloads that benchmarks/index.py times.
NOT_TIMED = {"static", "access.home", "access.alive", "data.export", "data.backup"}
OPEN = {
    "no page": ("about:blank", None),
    "Now": ("/now", None),
    "Now, detailed": ("/now?detailed", None),
    "Now, aiming": ("/now", "Aim the camera"),
    "Practise, mirror": ("/practise/happy", "See myself"),
}


class Size(NamedTuple):
    """What a data folder holds. But for its events and pictures, the last is at the product's limits."""

    events: int
    pictures: int
    places: int
    times: int
    tries: int
    clips: int
    clip_s: float


SIZES = {
    "small": Size(1000, 30, 3, 2, 1, 1, 2),
    "usual": Size(10_000, 300, 5, 20, 10, 2, 5),
    "ten times": Size(100_000, 3000, 30, 200, 100, 4, LONGEST_S),
}


def cpu_s(pid):
    """Another process's CPU time, from the clock that clock_getcpuclockid(3) would name."""
    return time.clock_gettime(~pid << 3 | 2)


def grow_to(size):
    rng = random.Random(0)
    fill(size.events - index.count())
    index.set_pictures("home", index.MOST_PICTURE_DAYS)
    for event in index.events(index.Query(profile="home"), size.pictures):
        keep(event, rng.randbytes(JPEG_BYTES))
    for number in range(len(list_profiles()), size.places):
        make_profile(f"place {number}", "playground")
    minutes = [divmod(number, 7) for number in range(size.times)]
    save_timetable([Slot("home", (day,), time_of_day(0, at), time_of_day(0, at + 1)) for at, day in minutes])
    poses = poses_of(shaky(Scene().smile(size.clip_s).faces(), rng))
    for number in range(len(shelves.SAVED.names()), size.tries):
        shelves.SAVED.add(shelves.Attempt(shelves.VERSION, "happy", poses))
        progress.count(list(ACTS)[number % len(ACTS)], tried=True)
    times = [frame / 15 for frame in range(int(15 * size.clip_s))]
    for _ in range(len(shelves.samples("happy").names()), size.clips):
        pictures = Pictures(times, [rng.randbytes(JPEG_BYTES) for _ in times])
        shelves.samples("happy").add(shelves.Sample(shelves.VERSION, "Gran", pictures))


def addresses():
    """By names that are the same at every size."""
    longest = max(index.events(index.Query(checked=True), 200), key=lambda event: event.length_s)
    oldest = next(batches(size=1))[0].when.date()
    parts = {
        "DAY": oldest + (longest.when.date() - oldest) / 2,
        "ALL": f"label=state:agreeing&intensity=strong&valence=positive&place=home&since={oldest}",
        "EVENT": longest.id,
        "LABEL": longest.label,
        "PICTURED": index.events(index.Query(profile="home"), 1)[0].id,
        "TRY": shelves.SAVED.names()[-1],
        "CLIP": shelves.samples("happy").names()[-1],
    }
    names = [
        *("/sign-in", "/code", "/now", "/now.json?detailed", "/now/preview.jpg", "/place", "/sounds"),
        *(f"/look-back{page}" for page in ("", "?day={DAY}", "?only=starred", "/week?day={DAY}")),
        *(f"/look-back/find?{query}" for query in ("", "{ALL}", "only=unchecked", "only=advised", "label=absent")),
        *("/moment/{EVENT}", "/moment/{EVENT}/film.json", "/moment/{PICTURED}/picture.jpg"),
        *("/head.json", "/portrait/state/agreeing.svg", "/look-back/game", "/look-back/game/{EVENT}?guess={LABEL}"),
        *(f"/set-up{page}" for page in ("", "/learning", "/learning/progress.json", "/teach", "/data", "/sign-ins")),
        *(f"/set-up{page}" for page in ("/device", "/device/update.json", "/earpiece")),
        *(f"/set-up/places{page}" for page in ("", "/home", "/home/state", "/home/emotion", "/home/state/unsure")),
        *(f"/practise{page}" for page in ("", "/happy", "/happy/samples/{CLIP}", "/guess", "/mine", "/saved/{TRY}")),
    ]
    found = {name: name.format(**parts) for name in names}
    routes = create_app().url_map
    timed = {routes.bind("").match(address.partition("?")[0])[0] for address in found.values()}
    assert not (missed := {r.endpoint for r in routes.iter_rules() if "GET" in r.methods} - timed - NOT_TIMED), missed
    return found


def time_pages(site, cookie):
    def visit(address):
        connection = http.client.HTTPConnection(site.url.removeprefix("http://"))
        before_s = cpu_s(site.process.pid)
        connection.request("GET", address, headers={"Cookie": f"eha={cookie}"})
        answer = connection.getresponse()
        answer.read()
        connection.close()
        assert answer.status == 200, (address, answer.status)
        return 1000 * (cpu_s(site.process.pid) - before_s)

    visits = {}
    for title, size in SIZES.items():
        print(f"Timing the {title} folder: {size}", file=sys.stderr)
        grow_to(size)
        for name, address in addresses().items():
            visits.setdefault(name, []).append([visit(address) for _ in range(1 + REPEATS)])
    print(f"\n{'CPU of the server, ms':<40}", *(f"{title:>10}" for title in (*SIZES, "worst")))
    for name, sizes in visits.items():
        figures = [*(statistics.median(times[1:]) for times in sizes), max(map(max, sizes))]
        print(f"{name:<40}", *(f"{figure:>10.1f}" for figure in figures))
    peak_kb = int(Path(f"/proc/{site.process.pid}/status").read_text().split("VmHWM:")[1].split()[0])
    print(f"The server's peak memory: {peak_kb / 1000:.0f} MB", flush=True)


def time_open_pages(site, page, seconds, repeats):
    """Each way is timed in turn, several times over, so that the machine's other work falls on all alike."""
    web = site.process.pid
    (run,) = map(int, Path(f"/proc/{web}/task/{web}/children").read_text().split())
    costs = {name: [] for name in OPEN}
    for _ in range(repeats):
        for name, (address, tap) in OPEN.items():
            page.goto(address)
            if tap:
                page.get_by_text(tap).click()
            page.wait_for_timeout(1000)
            before = link.status().time_s, cpu_s(run), cpu_s(web), time.monotonic()
            page.wait_for_timeout(1000 * seconds)
            played_s, elapsed_s = link.status().time_s - before[0], time.monotonic() - before[3]
            costs[name].append(((cpu_s(run) - before[1]) / played_s, (cpu_s(web) - before[2]) / elapsed_s))
    print(f"\n{'CPU, ms a second':<18}{'eha run':>9}{'eha web':>9}{'added':>8}  quartiles")
    for name, rounds in costs.items():
        run_ms, web_ms = (1000 * statistics.median(each) for each in zip(*rounds, strict=True))
        added = [(sum(cost) - sum(closed)) / closed[0] for cost, closed in zip(rounds, costs["no page"], strict=True)]
        low, middle, high = statistics.quantiles(added)
        print(f"{name:<18}{run_ms:>9.1f}{web_ms:>9.1f}{middle:>8.1%}  {low:.1%} to {high:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clip", type=Path, help="a video of a face, to loop as the camera; by default the drawn head")
    parser.add_argument("--seconds", type=float, default=5, help="of each open page; best a multiple of the clip's")
    parser.add_argument("--rounds", type=int, default=9, help="of open pages; 0 leaves them out")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(EHA_DATA_DIR=str(folder / "data"), EHA_EARPIECE="null")
        clip = options.clip or write_video(folder / "head.mp4", Scene().speak(2.5).still(1).nod(1.5).frames())
        site = stack.enter_context(Site(stack.enter_context(chromium()), "--camera", f"loop:{clip}"))
        page = site.visit("carer", "/now")
        page.get_by_text("A face is in view").wait_for()
        page.goto("about:blank")
        time_pages(site, page.context.cookies()[0]["value"])
        if options.rounds:
            time_open_pages(site, page, options.seconds, options.rounds)


if __name__ == "__main__":
    main()
