"""The whole pipeline beside MediaPipe 0.10.21, in one run, on the same decoded frames. It needs Linux.

    python benchmarks/peer.py FOLDER [--tasks-model face_landmarker.task] [--video-hours 10] [--only PART...]

FOLDER holds videos of people talking. The tracker was tuned on the first, third, fifth… by name, so the others are
used. The peer is installed in .venv-peer the first time.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np
import peer_scenes
import peer_worker

from eha.capture.video import Video
from eha.cli.terminal import note, progress_bar
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.puppet import Scene
from eha.records import Frame
from eha.speech import Player

PEER = Path(__file__).parents[1] / ".venv-peer"
OURS, THEIRS = ([str(python), peer_worker.__file__] for python in (sys.executable, PEER / "bin/python"))
EHA = [sys.executable, "-m", "eha", "run", "--json", "--profile", "home"]
CLIP_FRAMES = 300
SCENES = 6
BOARD_HZ = 15  # the long runs are at a board's frame rate


def row(what, ours, theirs="", target="", ratio=None):
    print(f"| {what} | {ours} | {theirs} | {'' if ratio is None else f'{ratio:.2f}×'} | {target} |", flush=True)


def install_peer():
    if not (done := PEER / "installed").exists():
        note(f"Installing MediaPipe 0.10.21 in {PEER}, once (1 GB; it needs Python 3.11 or 3.12).")
        subprocess.run([sys.executable, "-m", "venv", PEER], check=True)
        subprocess.run([PEER / "bin/pip", "install", "--quiet", "mediapipe==0.10.21"], check=True)
        done.touch()


def race(label, commands, scenes, count, scratch):
    """Each contestant's CPU milliseconds a second and share of frames with a face. They take turns, scene by scene."""
    totals, seconds, frames_in_all = np.zeros((len(commands), 2)), 0.0, 0
    with ExitStack() as stack, progress_bar(label) as show:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        workers = [stack.enter_context(subprocess.Popen(command, **pipes)) for command in commands]
        for number, frames in enumerate(filter(None, scenes)):
            times = [frame.time_s for frame in frames]
            np.savez(scratch / "scene.npz", times=times, images=np.stack([frame.image for frame in frames]))
            for total, worker in zip(totals, workers, strict=True):
                for _ in range(1 if number else 2):  # the first scene is also the warm-up
                    print(scratch / "scene.npz", file=worker.stdin, flush=True)
                    if not (answer := worker.stdout.readline()):
                        sys.exit(f"{' '.join(worker.args)} failed; run it by itself to see why")
                total += np.array(answer.split(), float)
            seconds, frames_in_all = seconds + times[-1] * len(times) / (len(times) - 1), frames_in_all + len(times)
            show(number / count)
    return totals * (1000 / seconds, 1 / frames_in_all)


def cpu(clips, scratch, options):
    def report(what, ours, theirs, target):
        cells = (f"{ms:.1f} ms; a face in {found:.1%}" for ms, found in (ours, theirs))
        row(what, *cells, target, ours[0] / theirs[0])

    pair, few = [[*OURS, "eha"], [*THEIRS, "mesh"]], clips[:: max(len(clips) // SCENES, 1)][:SCENES]
    third = [[*THEIRS, "tasks", str(options.tasks_model)]] if options.tasks_model else []
    talk = (list(islice(Video(clip), CLIP_FRAMES)) for clip in clips)
    ours, mesh, *tasks = race("Conversation", pair + third, talk, len(clips), scratch)
    report("CPU per second of conversation, against Face Mesh", ours, mesh, "0.5×")
    if tasks:
        report("The same, against Tasks Face Landmarker", ours, tasks[0], "0.2×")
    else:
        row("The same, against Tasks Face Landmarker", "", "not measured: give --tasks-model", "0.2×")
    for what, scene, target in (
        ("CPU per second of conversation, with the wearer walking", peer_scenes.worn, ""),
        ("CPU per second with nobody in view and the camera moving", peer_scenes.empty, "0.2×"),
    ):
        report(what, *race("A worn camera", pair, map(scene, few), len(few), scratch), target)
    waits = [peer_scenes.wait_s(clip, distance_m) for clip in few for distance_m in (0.7, 2.5)]
    row("Longest wait to read a face that appears at 0.7 m or 2.5 m", f"{max(waits):.2f} s", target="0.5 s")


def launch(command, lines=None):
    """Seconds and CPU seconds to a command's first line, and its peak megabytes by its end or so many lines."""
    before_s = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        if not child.stdout.readline():
            sys.exit(f"{' '.join(map(str, command))} failed; run it by itself to see why")
        cpu_s = time.clock_gettime(~child.pid << 3 | 2)  # Linux's clock of that process's CPU time
        wall_s, peak_mb = time.monotonic() - before_s, 0.0
        for _ in islice(child.stdout, lines):
            peak_mb = max(peak_mb, megabytes("VmHWM", child.pid))
        child.terminate()
        child.stdout.read()
    return wall_s, cpu_s, peak_mb


def megabytes(field, pid="self"):
    """From the kernel's account of a process, or 0 once it has ended."""
    _, found, rest = Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")
    return int(rest.split()[0]) / 1024 if found else 0.0


def process(clips, *_):
    clip = sorted(clips, key=lambda path: path.stat().st_size)[len(clips) // 2]
    ours, theirs = [*EHA, "--record", clip], [*THEIRS, "mesh", "--read", clip]
    starts = np.array([[launch(command, 0)[:2] for command in (ours, theirs)] for _ in range(4)]).min(0)
    for what, (mine, peers) in zip(("Start to first reading", "The same, in CPU time"), starts.T, strict=True):
        row(what, f"{mine:.2f} s", f"{peers:.2f} s", "0.5×", mine / peers)
    peers, live = launch(theirs)[2], [*EHA, f"loop:{clip}"]
    for what, mine in (("`eha run --record` on a file", launch(ours)[2]), ("a live `eha run`", launch(live, 60)[2])):
        row(f"Peak memory of {what}", f"{mine:.0f} MB", f"{peers:.0f} MB", "0.65×", mine / peers)


def latency(_, scratch, __):
    """Through the real `aplay`, to an ALSA device that is a pipe."""
    profile, pipe, waits = load_profile("home"), scratch / "earpiece", []
    moments = Pipeline(profile).run(Scene().still(2).shake(3).faces())
    advice = next(advice for moment in moments for advice in moment.advice)
    os.mkfifo(pipe)
    for _ in range(20):
        with Player(profile, f"file:FILE={pipe},FORMAT=raw") as player:
            decided_s = time.monotonic()
            player.play(advice)
            with pipe.open("rb", buffering=0) as ear:
                ear.read(1)
                waits.append(1000 * (time.monotonic() - decided_s))
                ear.read()
    row(
        "Advice decided to first sample out of the player",
        f"{median(waits):.0f} ms; worst {max(waits):.0f}",
        "",
        "50 ms",
    )


def play(items, data, pipe):
    """One pipeline with an index of its own. Sent a pass's number, it plays the items, and answers with CPU and MB."""
    os.environ["EHA_DATA_DIR"] = data
    with peer_worker.ours() as step:
        for done in iter(pipe.recv, None):
            before_s = time.process_time()
            for number, item in enumerate(items, done * len(items)):
                step(replace(item, time_s=number / BOARD_HZ))
            pipe.send((time.process_time() - before_s, megabytes("VmRSS")))


@contextmanager
def player(items):
    """`play` in a process of its own, as a function of the pass's number."""
    here, there = multiprocessing.Pipe()

    def one_pass(done):
        here.send(done)
        return here.recv()

    with tempfile.TemporaryDirectory() as data:
        child = multiprocessing.get_context("spawn").Process(target=play, args=(items, data, there), daemon=True)
        child.start()
        there.close()
        yield one_pass
        here.send(None)
        child.join()


def endure(what, items, hours):
    """Repeat the items. A machine's speed drifts, so the last tenth takes turns with a fresh run's first."""
    tenth, marks, fresh_s = max(round(hours * 360 * BOARD_HZ / len(items)), 1), [], 0.0
    with player(items) as long_run, player(items) as fresh_run, progress_bar(what) as show:
        for done in range(10 * tenth):
            marks.append(long_run(done))
            if done >= 9 * tenth:
                fresh_s += fresh_run(done - 9 * tenth)[0]
            show(done / (10 * tenth))
    cpu_s, mb = np.transpose(marks)
    last_s = cpu_s[-tenth:].sum()
    cells = f"{mb[-1] - mb[tenth - 1]:+.1f} MB; CPU {last_s:.1f} s against {fresh_s:.1f} s"
    row(f"{hours:g} h of {what}: the last tenth against the first", cells, "", "flat", last_s / fresh_s)


def two_minutes(clips):
    """Ten seconds of each of twelve clips at about a board's rate, in frames of one size."""
    frames = (frame for clip in islice(cycle(clips), 12) for frame in islice(Video(clip), 0, 20 * BOARD_HZ, 2))
    return [Frame(number / BOARD_HZ, peer_scenes.framed(frame.image)) for number, frame in enumerate(frames)]


def video(clips, _, options):
    endure("video", two_minutes(clips), options.video_hours)


def hours(clips, *_):
    faces = [moment.face for moment in Pipeline(load_profile("home")).run(two_minutes(clips))]
    endure("measured faces", faces, 10)


def main():
    parts = {part.__name__: part for part in (process, latency, cpu, video, hours)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks-model", type=Path, default=os.environ.get("TASKS_MODEL"), help="or set TASKS_MODEL")
    parser.add_argument("--video-hours", type=float, default=1, help="each takes about two minutes")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    if not (clips := sorted(arguments.folder.glob("*.mp4"))[1::2]):
        parser.error(f"{arguments.folder} has fewer than two .mp4 files")
    install_peer()
    with tempfile.TemporaryDirectory() as scratch:
        # Both sides keep their bytecode, as installed programs do; and ours touches nobody's events or earpiece.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.pop("EHA_SOCKET", None)
        os.environ.update(EHA_DATA_DIR=scratch, EHA_EARPIECE="null", OPENBLAS_NUM_THREADS="1")
        print("| What | Ours | MediaPipe | Ratio | Target |\n|---|---|---|---|---|")
        for name in arguments.only:
            parts[name](clips, Path(scratch), arguments)


if __name__ == "__main__":
    main()
