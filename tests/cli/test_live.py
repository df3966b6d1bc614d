"""`eha run` on a camera, and `eha doctor`, as processes."""

import fcntl
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import cv2
import numpy as np
import pytest

from command import assert_one_line, eha, records, start
from eha import index, link
from eha.profile import select_profile
from eha.store.switches import set_switches
from profile_files import write_profile


@pytest.fixture(autouse=True)
def earpiece(monkeypatch):
    monkeypatch.setenv("EHA_EARPIECE", "null")
    monkeypatch.setenv("EHA_SLOWDOWN", "20")


@pytest.fixture
def wearable(monkeypatch, tmp_path):
    monkeypatch.setenv("EHA_REQUESTS", str(tmp_path))
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")


@contextmanager
def running(*arguments, **options):
    with start("run", *arguments, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def until(process, condition):
    """The first status that meets the condition."""
    deadline_s = time.monotonic() + 90
    while process.poll() is None:
        assert time.monotonic() < deadline_s
        with suppress(link.NotRunning):
            if condition(status := link.status()):
                return status
        time.sleep(0.1)
    raise AssertionError(process.stderr.read())


def verdicts(result):
    return {line.split()[1]: line.split()[0] for line in result.stdout.splitlines()}


def test_a_video_plays_as_the_camera_with_previews_and_outlives_losing_its_file(shake_video, tmp_path):
    clip = shutil.copy(shake_video, tmp_path / "clip.mp4")
    with (tmp_path / "out").open("w") as out, running(f"loop:{clip}", "--json", stdout=out) as process:
        status = until(process, lambda status: status.advice)
        assert (status.face.found, status.earpiece, status.faces_outward) == (True, True, False)
        assert cv2.imdecode(np.frombuffer(link.preview(), np.uint8), cv2.IMREAD_COLOR).shape == (240, 320, 3)
        assert_one_line(eha("run", f"loop:{clip}"), 1, "another live")
        clip.rename(tmp_path / "away")
        until(process, lambda status: "camera" in status.troubles)
        assert link.preview() is None
        (tmp_path / "away").rename(clip)
        until(process, lambda status: status.camera == "on" and status.time_s > 5)
        process.terminate()
        process.wait()
    assert process.returncode == 143
    assert records((tmp_path / "out").read_text(), "advice")[0]["label"] == "disagreeing"
    assert "disagreeing" in [event.label for event in index.events(index.Query())]


def test_the_wearable_prints_nothing_about_faces_and_the_doctor_asks_it_and_leaves_it_running(wearable, shake_video):
    with running(f"loop:{shake_video}", "--profile", "misspelt") as process:
        assert until(process, lambda status: status.advice).why_profile == "broken"
        found = verdicts(eha("doctor"))
        assert [found[part] for part in ("program", "buttons", "camera", "sound")] == ["ok"] * 4
        process.terminate()
        assert process.communicate() == ("", "There is trouble with the profile; the pages say what.\n")


def test_output_that_nobody_reads_is_dropped_in_whole_lines_and_stops_nothing(long_trace):
    with running(f"loop:{long_trace}", "--json") as process:
        fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 4096)
        until(process, lambda status: status.time_s > 3)
        assert records(os.read(process.stdout.fileno(), 4096).decode(), "reading")
        assert "dropped, because nothing was reading" in process.stderr.readline()
        process.stdout.close()
        assert process.wait() == 128 + signal.SIGPIPE


def test_a_loop_that_is_stuck_while_its_other_threads_work_stops_feeding_the_watchdog(long_trace, tmp_path):
    os.mkfifo(tmp_path / "stuck.wav")  # the loop opens it at the first frame, and waits there for a reader
    set_switches(camera_off=True)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("")
        name = f"@{systemd.getsockname()[1:].decode()}"
        unit = os.environ | {"NOTIFY_SOCKET": name, "WATCHDOG_USEC": "400000", "EHA_SLOWDOWN": "0.3"}
        with running(f"loop:{long_trace}", "--audio-out", tmp_path / "stuck.wav", env=unit) as process:
            assert all(b"WATCHDOG=1" in systemd.recv(4096) for _ in range(3))
            link.switch(camera_off=False)
            until(process, lambda status: status.frames)
            systemd.setblocking(False)
            with suppress(BlockingIOError):
                while systemd.recv(4096):
                    pass
            until(process, lambda status: not status.healthy)
            assert link.switch(muted=True).muted
            with pytest.raises(BlockingIOError):
                systemd.recv(4096)


def test_a_file_is_recorded_only_when_asked(shake_video):
    assert eha("run", shake_video).returncode == 0
    assert index.count(index.Query()) == 0
    assert eha("run", shake_video, "--record").returncode == 0
    assert [event.label for event in index.events(index.Query(advised=True))] == ["disagreeing"]


def test_a_file_run_loads_nothing_of_a_live_one(long_trace):
    command = [sys.executable, "-X", "importtime", "-m", "eha", "run", long_trace]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "eha.runner" in loaded
    assert not loaded & {"eha.live", "eha.board", "eha.link", "eha.index", "eha.speech", "eha.store.clock", "sqlite3"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["loop:missing.mp4"], "no such file"), (["loop:"], "names no camera"), (["webcam", "--profile", "hom"], "home")],
)
def test_at_a_terminal_a_mistake_is_one_line(arguments, cause):
    assert_one_line(eha("run", *arguments), 2, cause)


def test_the_doctor_passes_what_works(long_trace):
    result = eha("doctor", "--camera", f"loop:{long_trace}")
    assert result.returncode == 0, result.stdout
    assert {verdicts(result)[part] for part in ("camera", "sound", "voice", "models", "disk", "speed")} == {"ok"}


def test_the_doctor_gives_a_fix_for_each_failure_and_a_support_file_with_nothing_personal(wearable, tmp_path):
    path = write_profile(name="grandma-ruth")
    select_profile("grandma-ruth")
    path.write_text("version = 1\n[states.agreeing]\nmild = 'Well done, Sam!'\nprior = 7")
    set_switches(earpiece="11:22:33:44:55:66")
    broken = os.environ | {"EHA_EARPIECE": "sams-bud", "EHA_PINS": "mute=26"}
    result = eha("doctor", "--support", tmp_path / "support.json", env=broken)
    failed = [line for line in result.stdout.splitlines() if line.startswith("FAILED")]
    assert {"program", "buttons", "sound", "settings"} <= {line.split()[1] for line in failed}
    assert all(line.partition(": ")[2] for line in failed)
    assert (result.returncode, "grandma-ruth" in result.stdout) == (1, True)
    support = (tmp_path / "support.json").read_text()
    assert {check["name"]: check["verdict"] for check in json.loads(support)["checks"]} == verdicts(result)
    assert not [word for word in ("ruth", "sam", "11:22", str(tmp_path)) if word in support.lower()]


def test_a_wearable_that_cannot_start_says_so_once_however_often_it_is_restarted(wearable, long_trace, tmp_path):
    ear, sounded = tmp_path / "ear", []
    broken = {"EHA_FACE_MODELS": str(tmp_path), "EHA_EARPIECE": f"file:FILE='|cat >> {ear}',FORMAT=raw"}
    for _ in range(2):
        ear.write_bytes(b"")
        assert_one_line(eha("run", f"loop:{long_trace}", env=os.environ | broken), 2, "missing")
        sounded.append(any(ear.read_bytes()))
    assert sounded == [True, False]


def test_the_camera_stops_even_when_the_pages_that_started_it_are_killed(shake_video):
    with start("web", "--port", 0, "--camera", f"loop:{shake_video}", start_new_session=True) as pages:
        try:
            until(pages, lambda status: status.frames)
            pages.kill()
            pages.communicate(timeout=60)  # the camera's process shares its standard error
            with pytest.raises(link.NotRunning):
                link.status()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(pages.pid, signal.SIGKILL)
