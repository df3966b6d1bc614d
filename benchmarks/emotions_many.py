"""Writes a dataset of 412 made-up emotions, as many as the paper tries, for timing `eha evaluate` and `eha train`.

python benchmarks/emotions_many.py FOLDER

Each is a random mixture of units, which three people show for 1.5 s with noise. It says nothing about accuracy.
"""

import random
import sys
from pathlib import Path

from eha.records import UNITS

# The real list has the names of states, and of emotions that are already known.
NAMES = ["thinking", "unsure", "interested", "happy", *(f"Feeling {number}" for number in range(408))]
SHOWN = [unit for unit in UNITS if unit not in ("AU25", "AU26", "AU27")]  # noise in these would pass for speech


def trace(look: list[float], rng: random.Random) -> str:
    """One person's way of showing the look, with a still head."""
    own = [value + rng.gauss(0, 0.4) for value in look]
    rows = [["timestamp", "pose_Rx", "pose_Ry", "pose_Rz", *(f"{unit}_r" for unit in SHOWN)]]
    for frame in range(16):
        rows.append([str(frame / 10), "0", "0", "0", *(f"{max(value + rng.gauss(0, 0.1), 0):.2f}" for value in own)])
    return "".join(",".join(row) + "\n" for row in rows)


def main() -> None:
    folder, rng, lines = Path(sys.argv[1]), random.Random(0), ["file,person,label"]
    folder.mkdir()
    for number, name in enumerate(NAMES):
        look = [rng.choice((0, 0, 1, 2, 3)) for _ in SHOWN]
        for person in "abc":
            (folder / f"{number}{person}.csv").write_text(trace(look, rng))
            lines.append(f"{number}{person}.csv,{person},{name}")
    (folder / "labels.csv").write_text("\n".join(lines))


if __name__ == "__main__":
    main()
