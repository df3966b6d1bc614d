"""Rebuilds everything in models/ from the data sets, always to the same result: make models DATA=folder."""

import argparse
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from eha.cli.terminal import note, progress_bar
from eha.errors import EhaError
from eha.store.paths import shipped

# In order: each part measures faces with the parts before it, so each gets a process that has not loaded the old ones.
PARTS = ("shape", "cover", "units", "mind", "emotions")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the data sets")
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    if not options.only:
        for part in PARTS:
            if status := subprocess.call([sys.executable, __file__, str(options.data), "--only", part]):
                sys.exit(status)
        sys.exit()
    try:
        import_module(f"eha.learn.shipped.{options.only}").rebuild(options.data, shipped("models"), progress_bar)
    except EhaError as error:
        note(f"rebuild: {error}")
        sys.exit(error.status)
    note(f"Rebuilt: {options.only}")
