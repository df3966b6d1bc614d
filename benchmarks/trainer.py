"""How soon the trainer's feedback is on the screen after Stop, and how long a phone's clip takes to measure.

    python benchmarks/trainer.py [--repeats 5]

It runs the real server, the real camera loop on a looped video, and Chromium at a phone's size, all on this machine.
The wall clock is what a child waits for, so close other programs first. CPU time, of the server and of the page's
main thread over the same moments, changes little on a busy machine.
"""

import argparse
import os
import resource
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import CDPSession

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from browsing import Site, chromium
from eha.puppet.acts import ACTS
from eha.trainer.clip import LONGEST_S
from eha.trainer.uploads import Uploads
from videos import ffmpeg, write_video

TARGET_MS = 300

# From the press until the frame after the words, the pictures and the replay are all in place.
PRESS_STOP = """() => new Promise((resolve) => {
  const began = performance.now();
  const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
  new MutationObserver(painted).observe(document.getElementById("result"), { attributeFilter: ["data-attempts"] });
  document.getElementById("record").click();
})"""
RECORDED = "seconds => parseInt(document.getElementById('seconds').textContent.slice(10)) >= seconds"


def cpu_ms(site: Site, devtools: CDPSession) -> float:
    threads = Path(f"/proc/{site.process.pid}/task").glob("*/schedstat")
    metrics = {each["name"]: each["value"] for each in devtools.send("Performance.getMetrics")["metrics"]}
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e6 + 1000 * metrics["ThreadTime"]


def stop_to_feedback(video: Path, repeats: int) -> float:
    slowest = 0.0
    with chromium() as browser, Site(browser, "--camera", f"loop:{video}") as site:
        page = site.visit("child", "/practise/surprised")
        page.get_by_role("button", name="See myself").click()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")
        for seconds in (2, 5, int(LONGEST_S) - 1):
            times, cpu = [], []
            for _ in range(repeats):
                page.get_by_role("button", name="Record").click()
                page.wait_for_function(RECORDED, arg=seconds, polling=100)
                before = cpu_ms(site, devtools)
                times.append(page.evaluate(PRESS_STOP))
                cpu.append(cpu_ms(site, devtools) - before)
            print(f"Stop to feedback, {seconds:2} s attempt: median {median(times):.0f} ms, worst {max(times):.0f} ms")
            print(f"    CPU: median {median(cpu):.0f} ms, worst {max(cpu):.0f} ms", flush=True)
            slowest = max(slowest, *times)
    return slowest


def phone_clips(video: Path) -> None:
    for width, height, seconds in ((720, 1280, 3), (1080, 1920, 5), (1080, 1920, 50)):
        clip = video.with_name("phone.mp4")
        shape = ("-vf", f"crop=270:480,scale={width}:{height}", "-preset", "ultrafast", "-pix_fmt", "yuv420p")
        ffmpeg("-stream_loop", -1, "-i", video, "-t", seconds, *shape, clip)
        before, began = resource.getrusage(resource.RUSAGE_CHILDREN), perf_counter()
        with clip.open("rb") as file:
            Uploads().measure(file)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        cpu_s = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(f"Phone clip, {width}×{height}, {seconds:2} s: {perf_counter() - began:.1f} s, {cpu_s:.1f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    print(f"Load average before starting: {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(EHA_DATA_DIR=f"{folder}/data", EHA_EARPIECE="null")
        video = write_video(Path(folder) / "camera.mp4", ACTS["happy"].scene().frames())
        slowest = stop_to_feedback(video, repeats)
        phone_clips(video)
    sys.exit(f"Missed: the slowest took over {TARGET_MS} ms." if slowest > TARGET_MS else 0)


if __name__ == "__main__":
    main()
