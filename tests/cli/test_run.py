import csv
import os
import pty
import subprocess
import sys
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import cv2
import pytest

import eha as library
from command import eha, records, start
from eha.puppet import Scene
from eha.records import DISPLAYS, Advice, Reading
from videos import ffmpeg, playable_length_s, turned, write_video


def advice_of(source):
    return [record for record in library.run(source) if isinstance(record, Advice)]


def test_a_head_shake_on_video_becomes_advice_as_json_sound_and_video(shake_video, tmp_path):
    result = eha("run", shake_video, "--json", "--audio-out", tmp_path / "a.wav", "--annotate", tmp_path / "%d.webm")
    assert (result.returncode, result.stderr) == (0, "")
    readings, (advice,) = records(result.stdout, "reading"), records(result.stdout, "advice")
    assert advice["label"] == "disagreeing"
    assert 2 < advice["time_s"] <= 4
    assert set(advice) == {"type"} | {field.name for field in fields(Advice)}
    assert len(readings) == pytest.approx(5 * 6, abs=1)
    assert set(readings[0]) == {"type"} | {field.name for field in fields(Reading)}
    assert set(readings[0]["displays"]) == set(DISPLAYS)
    assert playable_length_s(tmp_path / "a.wav") > 4.9
    assert playable_length_s((tmp_path / "%d.webm").rename(tmp_path / "a.webm")) == pytest.approx(5, abs=0.1)


def test_a_video_its_trace_and_the_python_interface_give_the_same_readings(shake_video, tmp_path):
    (tmp_path / "trace").write_text(eha("measure", shake_video).stdout)
    direct = eha("run", shake_video, "--json").stdout
    assert eha("run", tmp_path / "trace", "--json").stdout == direct
    from_python = [(each.time_s, each.states) for each in library.run(shake_video) if isinstance(each, Reading)]
    assert from_python == [(line["time_s"], line["states"]) for line in records(direct, "reading")]
    assert len(list(library.measure(shake_video))) == 150


def test_a_phones_turned_large_variable_rate_video_gives_the_plain_ones_advice(shake_video, tmp_path):
    fast = write_video(tmp_path / "60.mp4", Scene().still(2).shake(2).frames(fps=60), fps=60)
    phone = "select='gt(t,2.5)+not(mod(n,4))',scale=1600:1200:flags=fast_bilinear,transpose=cclock"
    ffmpeg("-i", fast, "-vf", phone, "-fps_mode", "vfr", "-preset", "ultrafast", tmp_path / "side.mp4")
    (plain,), (other,) = advice_of(shake_video), advice_of(turned(tmp_path / "side.mp4", tmp_path / "phone.mp4", 90))
    assert other.label == plain.label
    assert other.time_s == pytest.approx(plain.time_s, abs=0.35)


def test_the_timeline_tells_what_happened_in_order(long_trace):
    output = eha("run", long_trace).stdout
    story = ["face in view", "display  nod", "state    agreeing", 'ADVICE   "', "1 piece of advice in 2:59.9"]
    assert sorted(story, key=output.index) == story


def test_a_terminal_shows_a_progress_bar_and_results_still_go_to_their_file(long_trace, tmp_path):
    ours, theirs = pty.openpty()
    with (tmp_path / "out").open("w") as out:
        process = start("run", long_trace, stdout=out, stderr=theirs, env=os.environ | {"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with suppress(OSError):  # how a terminal says that its program has gone
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    assert b"100%" in shown
    assert process.wait() == 0
    assert "ADVICE" in (tmp_path / "out").read_text()


@pytest.mark.parametrize("arguments", [["--help"], ["profile"], ["run", "TRACE"], ["measure", "TRACE"]])
def test_what_needs_no_pixels_loads_no_heavy_library(long_trace, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "eha", *(long_trace if a == "TRACE" else a for a in arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"cv2", "ai_edge_litert", "hmmlearn", "pgmpy", "rich"}


def test_a_run_keeps_openssl_out_of_its_memory(shake_video):
    with start("run", "--record", "--json", f"loop:{shake_video}") as process:
        assert process.stdout.readline()
        mapped = Path(f"/proc/{process.pid}/maps").read_text()
        process.terminate()
        process.communicate()
    assert "cv2" in mapped
    assert "_hashlib" not in mapped


def test_stills_are_measured_a_row_each_and_a_bad_one_does_not_lose_the_rest(tmp_path):
    for name, scene in {"face.png": Scene().still(1), "nobody.JPG": Scene().away(1)}.items():
        cv2.imwrite(str(tmp_path / name), next(scene.frames()).image)
    (tmp_path / "bad.png").write_text("no picture")
    result = eha("measure", "face.png", "bad.png", "nobody.JPG", cwd=tmp_path)
    rows = [(row["file"], row["success"]) for row in csv.DictReader(result.stdout.splitlines())]
    assert rows == [("face.png", "1"), ("nobody.JPG", "0")]
    assert result.returncode == 2
    assert "bad.png" in result.stderr


def test_a_selected_profile_is_listed_shown_and_used(long_trace):
    assert "* home" in eha("profile").stdout
    assert "Nodding." in eha("profile", "playground", "--show").stdout
    assert "* home" in eha("profile").stdout
    assert eha("profile", "school").returncode == 0
    assert "* school" in eha("profile").stdout
    assert [(advice.kind, advice.label) for advice in advice_of(long_trace)] == [("display", "nod")]
    (advice,) = records(eha("run", long_trace, "--json", "--profile", "home").stdout, "advice")
    assert advice["label"] == "agreeing"


def test_the_demo_says_that_it_is_synthetic_and_advises_on_all_four_scenes(tmp_path):
    (tmp_path / "no-card.conf").touch()
    result = eha("demo", "--json", cwd=tmp_path, env=os.environ | {"ALSA_CONFIG_PATH": str(tmp_path / "no-card.conf")})
    assert result.returncode == 0, result.stderr
    assert "synthetic" in result.stderr
    assert "no sound card" in result.stderr
    labels = [advice["label"] for advice in records(result.stdout, "advice")]
    assert labels in (["agreeing", "disagreeing", frown, "thinking"] for frown in ("concentrating", "unsure"))
    assert playable_length_s(tmp_path / "eha-demo.wav") > records(result.stdout)[-1]["time_s"] - 0.1
