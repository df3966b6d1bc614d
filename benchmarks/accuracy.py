"""The figures of docs/accuracy.md on displays, advice and silence: python benchmarks/accuracy.py DATA."""

import argparse
import csv
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from accuracy_views import AIMS, CHANGES, Traces

from eha.cli.terminal import note, progress_bar
from eha.learn.datasets import load_datasets
from eha.learn.datasets.labels import Vocabulary
from eha.learn.scoring.evaluation import evaluate
from eha.learn.scoring.scores import score_advice, score_displays
from eha.learn.shipped.mind import SETS
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.store.models import load_models
from eha.store.paths import shipped

HOME = load_profile(shipped("profiles") / "home.toml")
MODELS = load_models(shipped("models"))
SLOW_SWINGS = ("nod_1", "shake_1")
MOVING = [aim for aim in AIMS if aim != "fixed"]
FROM_AFAR = ("fixed at 0.4 m", "walking at 0.7 m", "fixed at 2.5 m")


def text(figure):
    return f"{figure.value:.2f} ({figure.low:.2f} to {figure.high:.2f}; {figure.count} of {figure.of:g})"


def datasets(data, names):
    vocabulary = Vocabulary.of(MODELS.states, "displays", (), ())
    return load_datasets([data / name for name in names], vocabulary, note, progress_bar)


def labelled(data, traces):
    """Leaving one person out of the sets that the shipped displays learn from. The hard set teaches nothing."""
    scores = evaluate(datasets(data, SETS), HOME, "person", progress=progress_bar).datasets
    (hard,) = evaluate(datasets(data, ["displays-krsl"]), HOME, "none", models=MODELS).datasets
    for each in (*scores, hard):
        name = each.folder.name
        print(f"{name}: advice that fits {text(each.advice.precision)}; the rest on {each.advice.unfitting}")
        if name == "displays-webcam":
            found = score_displays([clip for clip in each.clips if clip.file.stem not in SLOW_SWINGS])
            print(f"  display found {text(found.clips_found)}; in none clips {text(found.none_clips_with_any)}")
            print(f"  { ({label: score.clips_found.count for label, score in found.by_label.items()}) }")
            continue
        for label in sorted(each.displays.by_label.keys() & {"nod", "shake"}):
            events = each.advice.by_label[label]
            print(f"  {label}: F1 {text(each.displays.by_label[label].f1)}")
            print(f"    advised {text(events.fitting)}, a median {events.delay_s.value or 0:.2f} s from onset")
    clips = [clip for each in scores for clip in each.clips]
    print(f"Advice that fits, without the hard set: {text(score_advice(clips).precision)}")
    print(f"Advice that fits, with it: {text(score_advice([*clips, *hard.clips]).precision)}")


def advice_in(traces, wanted):
    """The advice for each file in each view."""
    with progress_bar("Measuring") as show:
        traces.measure(wanted, show)
    return {
        job: [advice for moment in Pipeline(HOME, MODELS).run(traces.faces(*job)) for advice in moment.advice]
        for job in wanted
    }


def is_risky(advice):
    return advice.valence == "negative" or not {"nod", "shake"}.isdisjoint(advice.displays[:1])


def speakers(data):
    with (data / "talk" / "index.csv").open() as index:
        return [data / "talk" / row["file"] for row in csv.DictReader(index) if row["role"] != "silent"]


def talk(data, traces, views=("plain",)):
    """Advice that rests on a nod or a shake, or claims doubt or a bad feeling, in people who are speaking."""
    for view in views:
        heard = advice_in(traces, [(file, view) for file in speakers(data)])
        risky = [
            f"{file.stem} {a.label} at {a.time_s:.1f} s"
            for (file, _), all_ in heard.items()
            for a in all_
            if is_risky(a)
        ]
        rest = Counter(advice.label for all_ in heard.values() for advice in all_ if not is_risky(advice))
        print(f"talk, {view}: {len(risky)} in {len(heard)} clips {risky}; other advice {dict(rest)}")


def afar(data, traces):
    """The same from a moving camera and from other distances."""
    talk(data, traces, FROM_AFAR)


def portraits(data, traces):
    """Resting faces, each from a fixed camera and from one of the moving ones, in turn."""
    files = sorted((data / "faces-london").glob("*_neutral_front.jpg"))
    for name, aims in (("fixed", ["fixed"]), ("moving", MOVING)):
        heard = advice_in(traces, [(file, f"{aims[n % len(aims)]} at 0.7 m") for n, file in enumerate(files)])
        wrong = [f"{file.stem} {view}: {advice.label}" for (file, view), all_ in heard.items() for advice in all_]
        print(f"Resting portraits, {name} camera: {len(wrong)} pieces of advice for {len(files)} people {wrong}")


def changes(data, traces):
    """Of the clips that get advice plain or changed, those that get the same advice both ways."""
    for kind, files in (
        ("videos", sorted([*data.glob("talk/*.mp4"), *data.glob("displays-webcam/*.mp4")])),
        ("traces", sorted(file for file in data.glob("displays-isl/*.csv") if file.name != "labels.csv")),
    ):
        heard = advice_in(traces, [(file, view) for view in ("plain", *CHANGES) for file in files])
        labels = {job: [(advice.kind, advice.label) for advice in all_] for job, all_ in heard.items()}
        for view in CHANGES:
            advised = [file for file in files if labels[file, "plain"] or labels[file, view]]
            differ = [file.stem for file in advised if labels[file, "plain"] != labels[file, view]]
            print(f"{kind}, {view}: the same advice for {len(advised) - len(differ)} of {len(advised)} {differ}")


PARTS = {part.__name__: part for part in (labelled, talk, portraits, changes, afar)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--keep", type=Path, help="a folder to keep traces in; empty it when the tracker changes")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for part in options.only:
            PARTS[part](options.data, Traces(options.keep or Path(scratch)))
