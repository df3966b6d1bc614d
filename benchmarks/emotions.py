"""Times a frame of each emotion classifier's sliding window, and what emotions add to the loop.

python benchmarks/emotions.py TRACES

TRACES is a dataset of traces with a labels.csv, such as emotions-ravdess.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from eha.face.trace import Trace
from eha.mind import Mind
from eha.mind.emotion_paper import PaperClassifier
from eha.mind.emotions import Classifier
from eha.records import Face
from eha.store.models import load_models
from eha.store.table import Table

Clips = Sequence[Sequence[Face]]


def cost_us(clips: Clips, start: Callable[[], Callable[[Face], object]]) -> float:
    """CPU time a frame, the least of three runs."""
    runs = []
    for _ in range(3):
        began = time.process_time()
        for clip in clips:
            step = start()
            for face in clip:
                step(face)
        runs.append(time.process_time() - began)
    return 1e6 * min(runs) / sum(map(len, clips))


def windows(traces: Sequence[Path]) -> None:
    """The traces end to end, as one partner."""
    faces = [face for path in traces[:40] for face in Trace(path)]
    clips = [[replace(face, time_s=number / 30, partner=0) for number, face in enumerate(faces)]]
    models = load_models()
    ours, paper = Classifier(models.emotions), PaperClassifier(models.emotions)
    without, within = (cost_us(clips, lambda on=on: Mind(models, {}, emotions=on).step) for on in (False, True))
    print(f"emotions add {within - without:.0f} µs a frame to the mind's {without:.0f}")
    for span_s in (2, 20):
        own = cost_us(clips, lambda span_s=span_s: ours.window(span_s).step)
        theirs = cost_us(clips, lambda span_s=span_s: paper.window(span_s).add)
        print(f"a {span_s} s window: ours {own:.0f} µs a frame, the paper's {theirs:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path)
    asked = parser.parse_args()
    windows([asked.traces / row.text("file") for row in Table(asked.traces / "labels.csv", ["file"])])


if __name__ == "__main__":
    main()
