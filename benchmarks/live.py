"""What a live run costs beside its pipeline, and how soon advice reaches ALSA.

    python benchmarks/live.py [VIDEO] [--seconds 30]

The video's frames are held in memory and played in real time, so that no decoding pads the pipeline's share.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import count, islice
from pathlib import Path
from statistics import median

from eha.link import Say
from eha.live.cameras import Camera
from eha.live.loop import LiveRun
from eha.outputs import Outputs
from eha.puppet import Scene
from eha.records import Frame
from eha.runner import in_real_time
from eha.sources import open_source
from eha.speech import speaker

# What a page asks of the run: statuses and previews a second.
PAGES = {"no page": (0, 0), "Now": (1, 0), "Now, with the picture": (1, 1), "trainer": (10, 10)}
PAGE = """
import sys, time
from eha import link
statuses, previews = map(int, sys.argv[1:])
print(flush=True)
while statuses:
    link.status()
    if previews:
        link.preview()
    time.sleep(1 / statuses)
"""
SOUNDS = 30


def looped(frames: list[Frame]) -> Iterator[Frame]:
    for number in count():
        yield Frame(number / 30, frames[number % len(frames)].image)


def cpu_s() -> Counter[str]:
    """By part: the pipeline's loop, the answers to the pages, and all the other threads."""
    parts = Counter[str]()
    for thread in threading.enumerate():
        if thread.ident:
            part = {"MainThread": "loop", "link": "pages"}.get(thread.name, "keeping")
            parts[part] += time.clock_gettime(time.pthread_getcpuclockid(thread.ident))
    return parts


def turn_while(live: LiveRun, going: Callable[[], object]) -> None:
    while going():
        live.turn()


def page_cost(live: LiveRun, page: str, seconds: float) -> None:
    with subprocess.Popen([sys.executable, "-c", PAGE, *map(str, PAGES[page])], stdout=subprocess.PIPE) as asker:
        asker.stdout.readline()
        before, end_s = cpu_s(), time.monotonic() + seconds
        turn_while(live, lambda: time.monotonic() < end_s)
        spent = {part: (total - before[part]) * 1000 / seconds for part, total in cpu_s().items()}
        asker.kill()
    parts = ", ".join(f"{part} {spent[part]:.1f}" for part in ("loop", "keeping", "pages"))
    print(f"{page:<22} CPU ms a second: {parts}; the page adds {spent['pages'] / spent['loop']:.1%}", flush=True)


def latency(live: LiveRun, ear: Path) -> None:
    """From the call that follows the decision, to when aplay is there to take samples, and to when ALSA gives one."""
    earpiece, start, started_s = live.device.earpiece, speaker._start, []
    delays_ms: dict[str, list[float]] = {"handed to the player": [], "out of ALSA": [], "in CPU time": []}
    thread = next(thread for thread in threading.enumerate() if thread.name == "speaker")
    cpu_clock = time.pthread_getcpuclockid(thread.ident)

    def timed_start(route: speaker.Route) -> subprocess.Popen[bytes]:
        process = start(route)
        started_s.append((time.monotonic(), time.thread_time()))
        return process

    def listen() -> None:
        with ear.open("r+b", buffering=0) as pipe:
            for phrase in islice(earpiece.profile.phrases(), SOUNDS):
                earpiece.speaker.wait()
                os.set_blocking(pipe.fileno(), False)
                pipe.read()
                os.set_blocking(pipe.fileno(), True)
                began_s, began_cpu_s = time.monotonic(), time.clock_gettime(cpu_clock)
                earpiece.advise(Say(text=phrase.text))
                pipe.read(1)
                delays_ms["out of ALSA"].append((time.monotonic() - began_s) * 1000)
                earpiece.speaker.hush()
                delays_ms["handed to the player"].append((started_s[-1][0] - began_s) * 1000)
                delays_ms["in CPU time"].append((started_s[-1][1] - began_cpu_s) * 1000)

    earpiece.speaker.route = earpiece.speaker.route._replace(device=f"file:FILE={ear},FORMAT=raw")
    os.environ["EHA_EARPIECE"] = earpiece.speaker.route.device
    speaker._start = timed_start
    listener = threading.Thread(target=listen)
    listener.start()
    turn_while(live, listener.is_alive)
    for stage, each_ms in delays_ms.items():
        print(f"first sample {stage}: median {median(each_ms):.1f} ms, worst of {len(each_ms)} {max(each_ms):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, help="by default, the drawn head")
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()
    frames = list(islice(open_source(options.video) if options.video else Scene().still(2).nod(2).frames(), 300))
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        os.environ |= {"EHA_DATA_DIR": folder, "EHA_EARPIECE": "null"}
        os.mkfifo(ear := Path(folder, "ear"))
        camera = Camera(lambda: in_real_time(looped(frames)))
        live = LiveRun(camera, None, Outputs(live=True, timeline=False), print, stack)
        live.device.earpiece.rehearse()
        live.device.start(stack)
        turn_while(live, lambda: not live.device.pace.rate_hz)
        for page in PAGES:
            page_cost(live, page, options.seconds)
        live.device.controls.practice_ends_s = float("inf")  # so that the only sounds are the timed ones
        latency(live, ear)


if __name__ == "__main__":
    main()
