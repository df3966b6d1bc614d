"""CPU time and peak memory of each command and the Python interface, on a small input, a usual one and ten times that.

    python benchmarks/commands.py VIDEO STILLS DATASET... [--only WORD...]

VIDEO is somebody talking, STILLS is a folder of JPEG portraits, and each DATASET is a labelled folder of traces, with a
labels.csv. It needs FFmpeg. This process stays small, because a child's peak memory starts at its parent's.
"""

import argparse
import csv
import mmap
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path

EHA = (sys.executable, "-m", "eha")
COMMANDS = ("demo", "run", "web", "profile", "events", "measure", "classify", "train", "evaluate", "doctor")


def cost(*command):
    """CPU seconds of the process and its workers, and the peak megabytes of the largest."""
    with tempfile.TemporaryFile("w+") as notes:
        child = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=notes)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            notes.seek(0)
            sys.exit(f"{' '.join(map(str, command[:6]))} failed: {notes.read()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def eha(*arguments):
    return cost(*EHA, *arguments)


def python(statement, path):
    return cost(sys.executable, "-c", f"import eha, sys; path = sys.argv[1]\n{statement}", path)


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


class Inputs:
    """Each is made in the current folder, when it is first needed."""

    def __init__(self, video, stills):
        self._video, self._stills = video, sorted(stills.glob("*.jpg"))
        self.video, self.trace, self.events = cache(self.video), cache(self.trace), cache(self.events)

    def video(self, seconds, filters="scale=640:360", piece_s=6, megabits=1, turned=False):
        """H.264 at 30 frames a second: one piece, again and again."""
        piece, path = (Path(f"{name}-{megabits}-{turned}.mp4") for name in ("piece", seconds))
        if not piece.exists():
            options = ("-t", piece_s, "-an", "-vf", f"fps=30,{filters}", "-b:v", f"{megabits}M", "-bf", 0)
            ffmpeg("-stream_loop", -1, "-i", self._video, *options, "-preset", "superfast", piece)
        ffmpeg("-stream_loop", -1, "-i", piece, "-t", seconds, "-c", "copy", path)
        if turned:  # a quarter, by the matrix that a phone writes
            with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
                at = content.rfind(b"tkhd") + 44
                content[at : at + 20] = b"".join((cell << 16).to_bytes(4, signed=True) for cell in (0, 1, 0, -1, 0))
        return path

    def phone(self, seconds):
        return self.video(seconds, "scale=3840:2160", 1, 45)

    def turned_phone(self, seconds):
        """Stored on its side, so that the face is upright once it has been turned."""
        return self.video(seconds, "crop=ih*9/16:ih,transpose=cclock,scale=3840:2160,setsar=1", 1, 45, turned=True)

    def trace(self, seconds):
        measured = subprocess.run([*EHA, "measure", self.video(6)], capture_output=True, text=True, check=True)
        header, *rows = csv.reader(measured.stdout.splitlines())
        with (path := Path(f"{seconds}.csv")).open("w") as out:
            timed = ([n + 1, f"{n / 30:.6f}", *row[2:]] for n, row in enumerate(islice(cycle(rows), seconds * 30)))
            csv.writer(out).writerow(header)
            csv.writer(out).writerows(timed)
        return path

    def stills(self, count):
        return islice(cycle(self._stills), count)

    def fronts(self, count):
        """Copies of one still, since `classify` fails on any in which it cannot read a face."""
        if not (path := Path("front.jpg")).exists():
            ffmpeg("-i", self.video(1), "-frames:v", 1, path)
        return [path] * count

    def photographs(self, count):
        if not (path := Path("photograph.jpg")).exists():
            ffmpeg("-i", self._stills[0], "-vf", "scale=3024:3024,pad=3024:4032,noise=alls=6", "-q:v", 3, path)
        return [path] * count

    def events(self, count):
        """A data folder with so many events."""
        fill = [sys.executable, "-c", f"from index import fill; fill({count})"]
        folder = Path(f"events-{count}").absolute()
        subprocess.run(fill, cwd=Path(__file__).parent, env=os.environ | {"EHA_DATA_DIR": str(folder)}, check=True)
        return folder


def dataset(source, count):
    """So many clips, taken from each label in turn. Past the end they repeat, as other files of other people."""
    folder = Path(f"{source.name}-{count}")
    if folder.exists():
        return folder
    with (source / "labels.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    by_label = defaultdict(list)
    for row in rows:
        by_label[row["label"]].append(row)
    rows.sort(key=lambda row: by_label[row["label"]].index(row))
    folder.mkdir()
    with (folder / "labels.csv").open("w") as out:
        labels = csv.DictWriter(out, rows[0].keys())
        labels.writeheader()
        for number, row in enumerate(islice(cycle(rows), count)):
            lap, name = number // len(rows), f"{number}.csv"
            (folder / name).write_bytes((source / row["file"]).read_bytes() + b"\n" * lap)
            labels.writerow(row | {"file": name, "person": f"{row['person']}-{lap}"})
    return folder


def rows(inputs, datasets):
    """What is timed: its name, the unit of its input, the sizes, and the cost at one size."""

    def run(make, *options):
        return lambda size: eha("run", make(size), *options)

    def each(command, make):
        return lambda count: eha(command, *make(count))

    def learn(command, source):
        return lambda count: eha(command, dataset(source, count))

    def events(*options):
        return lambda count: cost("env", f"EHA_DATA_DIR={inputs.events(count)}", *EHA, "events", *options)

    def restore(count):
        events("--backup", "backup.zip")(count)
        return eha("events", "--restore", "backup.zip")

    def call(statement):
        return lambda seconds: python(statement, inputs.video(seconds))

    def helps(_):
        return max(min(eha(*name, "--help") for _ in range(3)) for name in [[], *([each] for each in COMMANDS)])

    def traces(source, count):
        return dataset(source, count).glob("[0-9]*.csv")

    clip, phone, many, kept = (1, 6, 60), (0.2, 1, 10), (1, 200, 2000), (100, 2000, 20_000)
    yield "`--help`, the slowest command's", "", [None], helps
    yield "`profile`", "", [None], lambda _: eha("profile")
    yield "`demo`", "", [None], lambda _: eha("demo", "--audio-out", "demo.wav")
    yield "`run`", "s of 640×360", clip, run(inputs.video)
    yield "`run --record --json`", "s of 640×360", clip, run(inputs.video, "--record", "--json")
    yield "`run --annotate F.webm`", "s of 640×360", clip, run(inputs.video, "--annotate", "a.webm")
    yield "`run --annotate F.mp4`", "s of 640×360", clip, run(inputs.video, "--annotate", "a.mp4")
    yield "`run`", "s of 4K", phone, run(inputs.phone)
    yield "`run`", "s of 4K, rotated", phone, run(inputs.turned_phone)
    yield "`run --audio-out`", "s of a trace", (6, 60, 600), run(inputs.trace, "--audio-out", "a.wav")
    yield "`measure`", "s of 640×360", clip, lambda seconds: eha("measure", inputs.video(seconds))
    yield "`measure`", "stills", many, each("measure", inputs.stills)
    yield "`measure`", "12-megapixel stills", (1, 10, 100), each("measure", inputs.photographs)
    yield "`classify`", "stills", (1, 50, 500), each("classify", inputs.fronts)
    for source in datasets:
        yield "`classify`", f"traces of {source.name}", (1, 50, 500), each("classify", partial(traces, source))
        for command in ("train", "evaluate"):
            yield f"`{command}`", f"traces of {source.name}", (20, 50, 500), learn(command, source)
    yield "`events`", "events", kept, events()
    yield "`events --export F.csv`", "events", kept, events("--export", "events.csv")
    yield "`events --backup`", "events", kept, events("--backup", "backup.zip")
    yield "`events --restore`", "events", kept, restore
    yield "`import eha`", "", [None], lambda _: python("", "")
    yield "`eha.run`", "s of 640×360", clip, call("for _ in eha.run(path): pass")
    yield "`eha.measure`", "s of 640×360", clip, call("for _ in eha.measure(path): pass")
    yield "`eha.classify`", "s of 640×360", clip, call("eha.classify(path)")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, count in (("video", None), ("stills", None), ("datasets", "+")):
        parser.add_argument(name, nargs=count, type=lambda text: Path(text).absolute())
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="time only the rows that say one")
    given = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program keeps its bytecode
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        data = os.environ["EHA_DATA_DIR"] = f"{scratch}/data"
        inputs = Inputs(given.video, given.stills)
        eha("run", inputs.video(1), "--audio-out", "a.wav")  # caches the bytecode, the face models and the phrases
        print("| Command | Input | Small | Usual | Ten times | Growth |\n|---|---|---|---|---|---|")
        for name, unit, sizes, measure in rows(inputs, given.datasets):
            if not any(word in f"{name} {unit}" for word in given.only):
                continue
            costs = []
            for size in sizes:
                shutil.rmtree(data, ignore_errors=True)
                costs.append(measure(size))
            cells = [f"{cpu_s:.{1 + (cpu_s < 1)}f} s, {peak_mb:.0f} MB" for cpu_s, peak_mb in costs]
            if unit:
                cells = [f"{' / '.join(f'{size:,}' for size in sizes)} {unit}", *cells]
                cells.append(f"{costs[2][0] / costs[1][0]:.1f}×")
            else:
                cells = ["", "", *cells, "", ""]
            print(f"| {' | '.join([name, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
