"""Times every page on a large index, and what an open page adds to a live run's CPU. Linux only.

python benchmarks/pages.py [--events 100000] [--clip VIDEO] [--keep FOLDER]
"""

import argparse
import http.client
import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browsing import Site, chromium
from eha import index, link
from eha.index.queries import batches
from eha.puppet import Scene
from index import fill
from videos import write_video

REPEATS = 7
ROUNDS = 9
OPEN = {"no page": None, "Now": "/now", "Now, detailed": "/now?detailed", "Now, aiming": "/now"}


def cpu_s(pid):
    """Another process's CPU time, from the clock that clock_getcpuclockid(3) would name."""
    return time.clock_gettime(~pid << 3 | 2)


def addresses():
    longest = max(index.events(index.Query(checked=True), 200), key=lambda event: event.length_s)
    first, last = next(batches(size=1))[0].when.date(), index.events(limit=1)[0].when.date()
    middle = first + (last - first) / 2
    every_filter = f"label=state:agreeing&intensity=strong&valence=positive&place=home&since={first}"
    return [
        *("/now", "/now.json?detailed", "/place", "/sounds"),
        *("/look-back", f"/look-back?day={middle}", "/look-back?only=starred", f"/look-back/week?day={middle}"),
        *(f"/look-back/find?{query}" for query in ("", every_filter, "only=unchecked", "only=advised", "label=absent")),
        *(f"/moment/{longest.id}", f"/moment/{longest.id}/film.json", "/portrait/state/agreeing.svg"),
        *("/look-back/game", f"/look-back/game/{longest.id}?guess={longest.label}"),
        *(f"/set-up{page}" for page in ("", "/learning", "/teach", "/data", "/device", "/earpiece", "/sign-ins")),
        *(f"/set-up/places{page}" for page in ("", "/home", "/home/emotion", "/home/state/unsure")),
    ]


def time_pages(site, cookie):
    connection = http.client.HTTPConnection(site.url.removeprefix("http://"))

    def visit(address):
        cpu, wall = cpu_s(site.process.pid), time.perf_counter()
        connection.request("GET", address, headers={"Cookie": f"eha={cookie}"})
        answer = connection.getresponse()
        answer.read()
        assert answer.status == 200, (address, answer.status)
        return 1000 * (cpu_s(site.process.pid) - cpu), 1000 * (time.perf_counter() - wall)

    print(f"\n{'ms, with ' + format(index.count(), ',') + ' events':<52}{'first CPU':>10}{'CPU':>7}{'elapsed':>9}")
    for address in addresses():
        first, *rest = [visit(address) for _ in range(1 + REPEATS)]
        cpu, wall = map(statistics.median, zip(*rest, strict=True))
        print(f"{address[:50]:<52}{first[0]:>10.0f}{cpu:>7.1f}{wall:>9.1f}", flush=True)
    peak_kb = int(Path(f"/proc/{site.process.pid}/status").read_text().split("VmHWM:")[1].split()[0])
    print(f"The server's peak memory: {peak_kb / 1000:.0f} MB")


def time_open_pages(site, page, seconds):
    """Each way is timed in turn, several times over, so that the machine's other work falls on all alike."""
    web = site.process.pid
    (run,) = map(int, Path(f"/proc/{web}/task/{web}/children").read_text().split())
    costs = {name: [] for name in OPEN}
    for _ in range(ROUNDS):
        for name, address in OPEN.items():
            page.goto(address or "about:blank")
            if "aiming" in name:
                page.get_by_text("Aim the camera").click()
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
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--clip", type=Path, help="a video of a face, to loop as the camera; by default the drawn head")
    parser.add_argument(
        "--seconds", type=float, default=5, help="for each timing; best a multiple of the clip's length"
    )
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the index between runs")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(EHA_DATA_DIR=str(folder / "data"), EHA_EARPIECE="null")
        if (missing := options.events - index.count()) > 0:
            print(f"Making {missing:,} events", file=sys.stderr)
            fill(missing)
        clip = options.clip or write_video(folder / "head.mp4", Scene().speak(2.5).still(1).nod(1.5).frames())
        site = stack.enter_context(Site(stack.enter_context(chromium()), "--camera", f"loop:{clip}"))
        page = site.visit("carer", "/set-up/sign-ins")
        page.wait_for_timeout(8000)  # until the run has started and rendered its phrases
        time_pages(site, page.context.cookies()[0]["value"])
        time_open_pages(site, page, options.seconds)


if __name__ == "__main__":
    main()
