"""How many faces of FairFace are found, by race and by age.

    python benchmarks/faces.py FOLDER

FOLDER holds the pictures and a people.csv with their `file`, `race` and `age`. Each picture is measured as a still,
and as a face at 1 m in the first frame that a camera sees.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from eha.capture.pictures import read_picture
from eha.cli.terminal import progress_bar
from eha.face.tracker import Tracker
from eha.records import Frame, Unreadable

SIDE_PX = 110  # of a tight crop, in a 640×480 frame, whose face is about 1 m away
COLUMNS = ("Found in the still", "Found in one frame at 1 m", "Still taken for covered", "Still taken for too dark")


def in_frame(picture):
    """The picture in the middle of a frame, its edges fading into a blur of themselves."""
    small = cv2.resize(picture, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)
    left, top = (640 - SIDE_PX) // 2, (480 - SIDE_PX) // 2
    frame = cv2.blur(cv2.copyMakeBorder(small, top, top, left, left, cv2.BORDER_REPLICATE), (25, 25))
    frame[top : top + SIDE_PX, left : left + SIDE_PX] = small
    return Frame(0.0, frame)


def outcomes(path):
    picture = read_picture(path)
    still, live = Tracker().still(picture), Tracker().step(in_frame(picture))
    return still.found, live.found, still.unreadable == Unreadable.COVERED, still.unreadable == Unreadable.DARK


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="leave out so many pictures, the first in people.csv")
    arguments = parser.parse_args()
    with (arguments.folder / "people.csv").open() as file:
        people = list(csv.DictReader(file))[arguments.skip :]
    groups = defaultdict(list)
    with progress_bar("Finding faces") as show:
        for done, person in enumerate(people):
            found = outcomes(arguments.folder / person["file"])
            youngest = int(person["age"].split("-")[0].split()[-1])
            for group in ((0, 0, "Everybody"), (1, 0, person["race"]), (2, youngest, f"Aged {person['age']}")):
                groups[group].append(found)
            show(done / len(people))
    print("| Group | Pictures |", " | ".join(COLUMNS), "|\n|---|---|" + "---|" * len(COLUMNS))
    for (*_, name), found in sorted(groups.items()):
        print(f"| {name.replace('_', ' ')} | {len(found)} |", " | ".join(f"{x:.1%}" for x in np.mean(found, 0)), "|")


if __name__ == "__main__":
    main()
