"""Scores the emotion classifiers on FER+ with action units from maps that never saw the stills that are scored.

python benchmarks/emotions_left_out.py UNITS.csv

The shipped unit map learnt from FER+'s labels, so `eha evaluate` on those stills flatters. UNITS.csv has file, label,
fold and each unit, as benchmarks/units.py writes it. The folds are the same as its own.
"""

import sys
from dataclasses import replace
from pathlib import Path

from eha.learn.clips import Clip, Dataset, Span
from eha.learn.measuring import STILL_S, held
from eha.learn.packed import PackedFaces
from eha.learn.scoring.evaluation import evaluate
from eha.learn.scoring.summary import percent
from eha.profile import load_profile
from eha.records import UNITS, Face
from eha.store.paths import shipped
from eha.store.table import Row, Table


def clip(row: Row) -> Clip:
    """A still. Its units are blank if no face was found."""
    face = Face(0.0, True, units={unit: row.number(unit.lower()) for unit in UNITS}) if row.text("au12") else Face(0.0)
    return Clip(Path(row.text("file")), "", PackedFaces(held(face)), (Span(row.text("label"), 0.0, STILL_S),))


def main() -> None:
    path = Path(sys.argv[1])
    rows = sorted(Table(path, ["file", "label", "fold"]), key=lambda row: row.text("fold"))
    # Clips with one digest stay in one fold, and each still remains a person of its own.
    clips = [replace(clip(row), person=row.text("file"), digest=row.text("fold")) for row in rows]
    profile = load_profile(shipped("profiles") / "home.toml")
    (scores,) = evaluate([Dataset(path, "emotions", tuple(clips))], profile, "person").datasets
    for method in scores.emotions.methods:
        recall = method.mean_recall
        print(
            f"{method.classifier}, {method.part}: mean recall {recall.value:.1%} ({recall.low:.1%}–{recall.high:.1%})"
        )
    for name, right in scores.advice.precision_by_label.items():
        print(f"advice about {name} was right: {percent(right)}")


if __name__ == "__main__":
    main()
