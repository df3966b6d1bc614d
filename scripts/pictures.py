"""Makes docs/pictures from the real pages. The only face in them is the drawn head's.

python scripts/pictures.py    (needs Chromium, FFmpeg and ImageMagick)
"""

import os
import random
import subprocess
import sys
import tempfile
from datetime import time, timedelta
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path += [str(ROOT / "tests"), str(ROOT / "benchmarks")]

from msgspec.structs import replace  # noqa: E402
from playwright.sync_api import expect  # noqa: E402

from browsing import Site, chromium  # noqa: E402
from eha import index  # noqa: E402
from eha.index.transfer import merge  # noqa: E402
from eha.profile.timetable import Slot, save_timetable  # noqa: E402
from eha.puppet import Scene  # noqa: E402
from eha.store import clock  # noqa: E402
from index import samples  # noqa: E402
from videos import write_video  # noqa: E402


def make_up_a_week():
    """The drawn head's events, spread over the waking hours of the last seven days."""
    rng = random.Random(4)
    kinds = [(event, replay) for event, replay in samples(rng) if event.profile == "home"]
    midnight = clock.now().time.replace(hour=0, minute=0, second=0)
    for ago in range(7):
        for hour in rng.choices((7, 8, 8, 12, 15, 16, 16, 17, 17, 17, 18, 18, 19), k=rng.randint(12, 34)):
            event, replay = rng.choice(kinds)
            when = midnight + timedelta(days=-ago, hours=hour, seconds=rng.uniform(0, 3600))
            time_s, offset_s = when.timestamp(), int(when.utcoffset().total_seconds())
            event = replace(event, id=int(1000 * time_s), time_s=time_s, utc_offset_s=offset_s)
            merge([(event if rng.random() < 0.5 else replace(event, advice="", held="cooldown"), replay)])
    shake = index.events(index.Query(label="disagreeing", advised=True), 1)[0]
    return index.confirm(shake.id)


def save(page, name):
    page.wait_for_timeout(500)
    shrink = [
        "convert",
        "png:-",
        "-strip",
        "-dither",
        "None",
        "-colors",
        "128",
        f"png8:{ROOT}/docs/pictures/{name}.png",
    ]
    subprocess.run(shrink, input=page.screenshot(), check=True)


def main():
    (ROOT / "docs/pictures").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        os.environ.update(EHA_DATA_DIR=f"{folder}/data", EHA_EARPIECE="null")
        shake = make_up_a_week()
        clip = write_video(Path(folder, "head.mp4"), Scene().still(3).shake(3).still(2).frames(15), 15)
        with Site(browser, "--camera", f"loop:{clip}") as site:
            page = site.visit("carer", "/now")
            expect(page.locator("#now .lead")).to_contain_text("ead shake")
            save(page, "now")
            page.goto("/now?detailed")
            page.get_by_role("meter").first.wait_for()
            page.locator("#still").evaluate("still => scrollBy(0, still.getBoundingClientRect().bottom - 8)")
            save(page, "detailed")
            save_timetable([Slot("school", (0, 1, 2, 3, 4), time(8, 30), time(15, 30))])
            for name, address in {
                "place": "/place",
                "day": f"/look-back?day={shake.when.date() - timedelta(days=1)}",
                "week": "/look-back/week",
                "set-up": "/set-up",
                "talkative": "/set-up/places/home",
                "emotions": "/set-up/places/home/emotion",
            }.items():
                page.goto(address)
                save(page, name)
            page.goto(f"/moment/{shake.id}")
            page.get_by_label("Drag to look").fill("3.1")
            page.get_by_label("Drag to look").blur()
            save(page, "replay")
            page.locator("#marks").evaluate("marks => scrollBy(0, marks.getBoundingClientRect().top - 16)")
            save(page, "correct")
            child = site.visit("child", "/sounds")
            save(child, "sounds")
            child.goto("/look-back/game")
            child.locator("#replay").evaluate("replay => scrollBy(0, replay.getBoundingClientRect().top - 16)")
            save(child, "game")


if __name__ == "__main__":
    main()
