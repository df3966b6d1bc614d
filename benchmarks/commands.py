"""CPU time and memory of the commands that read pictures, on a small input, a usual one and ten times that.

    python benchmarks/commands.py VIDEO FOLDER

VIDEO is a few seconds or more of somebody talking, and FOLDER holds JPEG portraits. It needs FFmpeg.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path


def report(what, size, *arguments):
    child = subprocess.Popen([sys.executable, "-m", "eha", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{what} failed")
    print(
        f"| {what} | {size} | {usage.ru_utime + usage.ru_stime:.2f} s | {usage.ru_maxrss / 1024:.0f} MB |", flush=True
    )


def looped(video, seconds, size, path):
    filters = f"fps=30,scale={size}:flags=fast_bilinear"
    options = ["-t", str(seconds), "-an", "-vf", filters, "-preset", "ultrafast"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-stream_loop", "-1", "-i", video, *options, path], check=True)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program keeps its bytecode
        os.environ["EHA_DATA_DIR"] = folder
        print("| Command | Input | CPU | Peak memory |\n|---|---|---|---|")
        report("`eha --help`", "", "--help")
        for seconds in (1, 6, 60):
            clip, size = looped(arguments.video, seconds, "640:360", scratch / "clip.mp4"), f"{seconds} s of 640×360"
            report("`eha run`", size, "run", clip)
            report("`eha run --annotate`", size, "run", clip, "--annotate", scratch / "annotated.webm")
        for seconds in (1, 10):
            clip = looped(arguments.video, seconds, "3840:2160", scratch / "clip.mp4")
            report("`eha run`", f"{seconds} s of 4K", "run", clip)
        for count in (1, 100, 1000):
            stills = islice(cycle(sorted(arguments.folder.glob("*.jpg"))), count)
            report("`eha measure`", f"{count:,} still{'s' * (count > 1)}", "measure", *stills)


if __name__ == "__main__":
    main()
