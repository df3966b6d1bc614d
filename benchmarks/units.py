"""Scores the action units on people whom the map has not seen, and times them. Prints the tables of docs/units.md.

python benchmarks/units.py DATA [--cache FILE] [--ferplus FILE]

The map is refitted for each of five folds of people. The two people of displays-webcam are left out together, in the
first fold. Measuring the faces takes some minutes; --cache keeps the measures in a file for the next run.
--ferplus writes each FER+ still's fold and units as a CSV, for a fair score of the emotion classifier.
"""

import argparse
import pickle
import time
import zlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score

from eha.capture.pictures import read_picture
from eha.cli.terminal import progress_bar
from eha.face import mesh, networks
from eha.face.expression import ExpressionReader
from eha.face.gaze import GazeReader
from eha.face.mouth import read_mouth
from eha.face.units import UnitMap
from eha.learn.shipped import units
from eha.learn.shipped.units.lessons import LIDS, OPENING_FRAMES, SHUT_SHARE, gap, held
from eha.records import UNITS
from eha.sources import faces_in

FOLDS = 5
COLUMN = {name: index for index, name in enumerate(UNITS)}
SHOWN = ("AU01", "AU02", "AU04", "AU05", "AU06", "AU09", "AU12", "AU15", "AU17", "AU18", "AU25", "AU26")
EMOTION_OF = {
    **dict.fromkeys(("AU01", "AU02", "AU05", "AU25", "AU26"), "surprised"),
    **dict.fromkeys(("AU04", "AU07"), "angry"),
    **dict.fromkeys(("AU06", "AU12"), "happy"),
    **dict.fromkeys(("AU09", "AU10"), "disgusted"),
    **dict.fromkeys(("AU15", "AU17"), "sad"),
    "AU20": "afraid",
}
# FairFace's pictures of adults in clear glasses with the mouth at rest, among the first 500 at rest. Model-labelled.
GLASSES = """
2 14 21 99 111 142 179 186 197 204 214 222 282 395 434 445 457 463 464 468 506 528 554 557 595 607 611 672 703 772
816 873 942 943 956 964 967 982 1012 1028 1089 1102 1105 1202 1260 1273 1296 1325
"""


def fold_of(sample):
    return 0 if sample.person in ("fx01", "ld01") else zlib.crc32(sample.person.encode()) % FOLDS


def left_out(samples, template):
    """Each sample's units, from the map that was fitted without its person, in place of its terms."""
    maps = [
        UnitMap(units.fit(samples.without(lambda sample, k=k: fold_of(sample) == k), template, progress_bar))
        for k in range(FOLDS)
    ]

    def read(sample):
        def one(terms):
            return np.array(list(maps[fold_of(sample)].intensities(terms).values()))

        changes = {name: one(terms) for name, terms in sample.changes.items()}
        return replace(sample, frames=list(map(one, sample.frames)), changes=changes)

    return type(samples)(*(list(map(read, each)) for each in vars(samples).values()))


def write_units(samples, path):
    """The units are empty where no face was found."""
    rows = [(s.file, s.label, fold_of(s), *(s.frames[0] if s.frames else ())) for s in samples]
    pd.DataFrame(rows, columns=["file", "label", "fold", *UNITS]).round(3).to_csv(path, index=False)


def stills(samples, label=None):
    return np.array([s.frames[0] for s in samples if s.frames and label in (None, s.label)])


def table(title, rows):
    print(f"\n| {title} | {' | '.join(SHOWN)} |\n|{'---|' * (len(SHOWN) + 1)}")
    for name, values in rows.items():
        print(f"| {name} | {' | '.join(f'{round(values[COLUMN[unit]], 1) + 0:.1f}' for unit in SHOWN)} |")


def separation(shown, resting):
    return roc_auc_score([1] * len(shown) + [0] * len(resting), np.r_[shown, resting])


def smiles(london):
    print("Smile against neutral, AU12, area under the curve (95% interval over people):")
    random = np.random.default_rng(0)
    for views in ("front", "3quarter", ""):
        people = defaultdict(list)
        for sample in london:
            if views in sample.traits["view"]:
                people[sample.person].append((sample.label == "smile", sample.frames[0][COLUMN["AU12"]]))
        rows = np.array(list(people.values()))
        score, *draws = (
            roc_auc_score(*some.reshape(-1, 2).T) for some in (rows, *random.choice(rows, (300, len(rows))))
        )
        low, high = np.percentile(draws, (2.5, 97.5))
        print(f"  {views or 'all'}: {score:.4f} ({low:.3f} to {high:.3f}), {rows.size // 2} pictures")


def emotions(ferplus):
    print("\n| Unit | FER+ label | Mean | Against neutral, area under the curve |\n|---|---|---|---|")
    for unit, label in sorted(EMOTION_OF.items()):
        shown, resting = (stills(ferplus, each)[:, COLUMN[unit]] for each in (label, "neutral"))
        print(f"| {unit} {UNITS[unit]} | {label} | {shown.mean():.1f} | {separation(shown, resting):.2f} |")
    right = defaultdict(list)
    for fold in range(FOLDS):
        taught = [sample for sample in ferplus if sample.frames and fold_of(sample) != fold]
        judge = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.05, priors=np.ones(7) / 7)
        judge.fit(stills(taught), [sample.label for sample in taught])
        for sample in (sample for sample in ferplus if fold_of(sample) == fold):
            right[sample.label].append(bool(sample.frames) and judge.predict(sample.frames)[0] == sample.label)
    print(f"\nFER+ mean recall, a linear discriminant on the units: {np.mean([*map(np.mean, right.values())]):.1%}")
    print("  " + ", ".join(f"{label} {sum(hits)}/{len(hits)}" for label, hits in sorted(right.items())))


def poses(samples, read):
    rows = defaultdict(list)
    for clip, units_read in zip(samples.webcam, read.webcam, strict=True):
        values = np.array(units_read.frames)
        if clip.label not in ("nod", "shake"):
            rows[clip.person, clip.label].append(values[held(clip.frames)].mean(0) - values[:OPENING_FRAMES].mean(0))
    changes = {f"{label}, {person}, {len(each)}": np.mean(each, axis=0) for (person, label), each in rows.items()}
    blinks = []
    for clip, units_read in zip(samples.javanese, read.javanese, strict=True):
        lids, values = gap(np.array(clip.frames), LIDS), np.array(units_read.frames)
        blinks += list(values[lids < SHUT_SHARE * np.median(lids)] - np.median(values, axis=0))
    table("Change in a pose", changes | {f"shut eyes, {len(blinks)} frames": np.mean(blinks, axis=0)})
    print(f"\nAU45 rises by {np.mean(blinks, axis=0)[COLUMN['AU45']]:.1f} with shut eyes.")


def rest(read):
    portraits = [sample for sample in read.london if sample.label == "none"]
    front = [sample for sample in portraits if sample.traits["view"] == "front"]
    calm = [sample for sample in read.fairface if sample.calm]
    groups = {"London, front": front, "London, three-quarter": [s for s in portraits if s.traits["view"] != "front"]}
    for trait, order in (("race", str), ("age", lambda age: (len(age), age))):
        for each in sorted({sample.traits[trait] for sample in calm}, key=order):
            groups[each.replace("_", " or ")] = [sample for sample in calm if sample.traits[trait] == each]
    groups["In glasses"] = [sample for sample in calm if Path(sample.file).stem in GLASSES.split()]
    means = {f"{name}, {len(group)}": stills(group).mean(axis=0) for name, group in groups.items()}
    table("At rest", means | {"*Spread, London*": stills(portraits).std(0), "*Spread, FairFace*": stills(calm).std(0)})
    shifts = defaultdict(list)
    for sample in front:
        for name, values in sample.changes.items():
            shifts[name].append(values - sample.frames[0])
    print("\n| Change | Largest mean shift of any unit | Largest root mean square |\n|---|---|---|")
    for name, each in sorted(shifts.items()):
        mean, spread = np.mean(each, axis=0), np.sqrt(np.mean(np.square(each), axis=0))
        worst = np.abs(mean).argmax()
        print(f"| {name} | {mean[worst]:+.2f} ({list(UNITS)[worst]}) | {spread.max():.2f} |")


def head_and_eyes(data):
    print("\nThrough the tracker, least and most in degrees:")
    for file, angle in (
        ("displays-webcam/shake_1.mp4", "yaw_deg"),
        ("displays-webcam/nod_1.mp4", "pitch_deg"),
        ("talk/groups_03.mp4", "roll_deg"),
    ):
        values = [getattr(face, angle) for face in faces_in(data / file)]
        print(f"  {angle} in {file}: {np.nanmin(values):.0f} to {np.nanmax(values):.0f}")
    eyes = GazeReader(networks.load("iris_landmark"))

    def looks(paths):
        for path in paths:
            eyes.reset()
            image = read_picture(path)
            points = mesh.in_still(image)
            yield (*eyes.read(image, points.points, 0), *read_mouth(image, points.points)) if points else 5 * (np.nan,)

    said = pd.read_csv(data / "faces-fairface/blendshapes.csv", index_col="file")[:600]
    seen = pd.DataFrame(looks(data / "faces-fairface" / file for file in said.index), said.index)
    across = said.eyeLookOutLeft + said.eyeLookInRight - said.eyeLookInLeft - said.eyeLookOutRight
    down = said.eyeLookDownLeft + said.eyeLookDownRight - said.eyeLookUpLeft - said.eyeLookUpRight
    print(f"Gaze against MediaPipe's on {seen[0].count()} of {len(seen)} FairFace pictures: ", end="")
    print(f"r = {seen[0].corr(across):.2f} across, {seen[1].corr(down):.2f} up and down")
    print("London's front views, 5th, 50th and 95th percentiles:")
    for pose in ("neutral", "smiling"):
        spans = np.nanpercentile([*looks(sorted(data.glob(f"faces-london/*_{pose}_front.jpg")))], (5, 50, 95), axis=0)
        names = ("gaze across", "gaze down", "lip gap", "aperture", "teeth")
        print(f"  {pose}: " + "; ".join(f"{name} {span.round(2)}" for name, span in zip(names, spans.T, strict=True)))


def speed(data):
    print("\nCPU time a call:")
    portrait = read_picture(min(data.glob("faces-london/*_smiling_front.jpg")))
    expressions, eyes = ExpressionReader(), GazeReader(networks.load("iris_landmark"))
    for width_px in (30, 180, 1800):
        scale = width_px / mesh.in_still(portrait).width_px
        image, points = cv2.resize(portrait, None, fx=scale, fy=scale), mesh.in_still(portrait).points * scale
        for name, read, more in (("units and mouth", expressions.read, ()), ("gaze", eyes.read, (0,))):
            start = time.process_time()
            for _ in range(500):
                read(image, points, *more)
            print(f"  {name}, a face {width_px} px wide: {2 * (time.process_time() - start):.2f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--ferplus", type=Path)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if options.cache and options.cache.exists():
        samples, template = pickle.loads(options.cache.read_bytes())
    else:
        samples, template = units.measure(options.data, progress_bar)
        if options.cache:
            options.cache.write_bytes(pickle.dumps((samples, template)))
    read = left_out(samples, template)
    if options.ferplus:
        write_units(read.ferplus, options.ferplus)
    smiles(read.london)
    emotions(read.ferplus)
    poses(samples, read)
    rest(read)
    head_and_eyes(options.data)
    speed(options.data)


if __name__ == "__main__":
    main()
