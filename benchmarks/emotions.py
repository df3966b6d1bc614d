"""Times the emotion classifiers: a frame of each sliding window, and the commands at ten times the usual size.

python benchmarks/emotions.py TRACES [--times 1 10]

TRACES is a dataset of traces with a labels.csv, such as emotions-ravdess.
"""

import argparse
import os
import subprocess
import sys
import tempfile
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


def copies(dataset: Path, folder: Path, times: int, classes: int = 0) -> list[Path]:
    """The dataset, `times` over, as other people. With `classes`, the labels are dealt out among that many."""
    folder.mkdir()
    lines, files = ["file,person,label"], []
    for copy in range(times):
        for row in Table(dataset / "labels.csv", ["file", "person", "label"]):
            label = f"class_{len(files) % classes}" if classes else row.text("label")
            files.append(folder / f"{len(files)}.csv")
            files[-1].write_bytes((dataset / row.text("file")).read_bytes() + b"\n" * copy)  # so it is not a copy
            lines.append(f"{files[-1].name},{row.text('person')}-{copy},{label}")
    (folder / "labels.csv").write_text("\n".join(lines))
    return files


def command(name: str, data: Path, *arguments: object) -> None:
    """One command's CPU time, workers included, and its largest process."""
    process = subprocess.Popen(
        [sys.executable, "-m", "eha", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        env={**os.environ, "EHA_DATA_DIR": str(data)},
    )
    _, status, usage = os.wait4(process.pid, 0)
    print(
        f"{name}: {usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB, status {status}", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path)
    parser.add_argument("--times", type=int, nargs="*", default=[1, 10])
    asked = parser.parse_args()
    windows([asked.traces / row.text("file") for row in Table(asked.traces / "labels.csv", ["file"])])
    for times in asked.times:
        with tempfile.TemporaryDirectory() as scratch:
            data, plain, many = (Path(scratch, name) for name in ("data", "plain", "many"))
            files = copies(asked.traces, plain, times)
            command(f"classify {len(files)} clips", data, "classify", *files)
            command(f"evaluate {len(files)} clips", data, "evaluate", plain)
            command(f"train {len(files)} clips", data, "train", plain)
            if len(files) >= 2 * 412:
                copies(asked.traces, many, times, classes=412)
                command(f"evaluate {len(files)} clips of 412 classes", data, "evaluate", many, "--new-emotion", "all")


if __name__ == "__main__":
    main()
