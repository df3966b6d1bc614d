"""Bad input, and runs that are cut short."""

import os
import resource
import shutil
import signal

import pytest

from command import assert_one_line, eha, records, start
from videos import ffmpeg, playable_length_s


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("missing.mp4", "no such file"),
        ("two\nlines.mp4", "no such file"),
        ("empty.mp4", "is empty"),
        ("words.mp4", "not a video"),
        ("words.csv", "no header row"),
        ("words.png", "still picture"),
        (".", "is a folder"),
        ("file://words.mp4", "is an address"),
        ("webcam:99", "no camera"),
        ("webcam:front", "names no camera"),
    ],
)
def test_a_source_that_cannot_be_read_gets_one_line_and_spares_earlier_output(tmp_path, source, cause):
    (tmp_path / "empty.mp4").touch()
    for name in ("words.mp4", "words.csv", "words.png", "old.wav"):
        (tmp_path / name).write_text("some words")
    result = eha("run", source, "--audio-out", "old.wav", cwd=tmp_path)
    assert_one_line(result, 2, cause)
    assert result.stdout == ""
    assert (tmp_path / "old.wav").read_text() == "some words"


def test_a_truncated_video_is_read_as_far_as_it_goes_and_then_named(shake_video, tmp_path):
    content = shake_video.read_bytes()
    (tmp_path / "cut.mp4").write_bytes(content[: len(content) * 2 // 3])
    result = eha("run", "cut.mp4", "--json", "--annotate", "a.webm", cwd=tmp_path)
    assert_one_line(result, 2, "cut.mp4 is truncated")
    assert records(result.stdout, "reading")[-1]["time_s"] > 2
    assert playable_length_s(tmp_path / "a.webm") > 2


def test_a_damaged_face_model_is_named(shake_video, tmp_path):
    for name in ("detection_full_range_sparse", "detection_short_range", "landmark"):
        (tmp_path / f"face_{name}.tflite").write_text("damaged")
    (tmp_path / "iris_landmark.tflite").write_text("damaged")
    result = eha("measure", shake_video, shake_video, env=os.environ | {"EHA_FACE_MODELS": str(tmp_path)})
    assert_one_line(result, 2, ".tflite is damaged")


@pytest.mark.parametrize(
    ("option", "name"), [("--annotate", "in.mp4"), ("--annotate", "link.webm"), ("--audio-out", "link.wav")]
)
def test_an_output_never_replaces_the_input(shake_video, tmp_path, option, name):
    shutil.copy(shake_video, tmp_path / "in.mp4")
    (tmp_path / "link.webm").symlink_to("in.mp4")
    (tmp_path / "link.wav").hardlink_to(tmp_path / "in.mp4")
    assert_one_line(eha("run", "in.mp4", option, name, cwd=tmp_path), 2, "is the input")
    assert (tmp_path / "in.mp4").read_bytes() == shake_video.read_bytes()


def test_a_wrongly_named_output_is_refused_before_the_other_is_touched(shake_video, tmp_path):
    assert_one_line(eha("run", shake_video, "--annotate", "a.gif", "--audio-out", "a.wav", cwd=tmp_path), 2, ".webm")
    assert_one_line(eha("run", shake_video, "--annotate", "a.webm", "--audio-out", "a.mp4", cwd=tmp_path), 2, ".wav")
    lost = eha("run", shake_video, "--annotate", "a.webm", "--audio-out", "gone/a.wav", cwd=tmp_path)
    assert_one_line(lost, 2, "no folder gone")
    assert not list(tmp_path.glob("a.*"))


@pytest.mark.parametrize("arguments", [["measure"], ["run"], ["run", "--json"]])
def test_a_full_disk_under_standard_output_is_one_line(long_trace, arguments):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert_one_line(eha(*arguments, long_trace, stdout=full), 1, "No space left")


@pytest.mark.parametrize(("option", "name"), [("--annotate", "a.webm"), ("--audio-out", "a.wav")])
def test_a_full_disk_under_an_output_file_is_one_line(shake_video, tmp_path, option, name):
    (tmp_path / name).symlink_to("/dev/full")
    assert_one_line(eha("run", shake_video, option, tmp_path / name), 1, name, "No space left")


def test_a_video_that_stops_being_written_midway_is_not_taken_for_success(shake_video, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    result = eha("run", shake_video, "--annotate", tmp_path / "a.webm", preexec_fn=limit)
    assert_one_line(result, 1, "could not be written to its end")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE])
def test_a_run_that_is_cut_short_is_silent_and_its_files_play(shake_video, tmp_path, ending):
    ffmpeg("-stream_loop", 20, "-i", shake_video, "-c", "copy", tmp_path / "long.mp4")
    with start(
        *("run", "long.mp4", "--json", "--annotate", "a.webm", "--audio-out", "a.wav"),
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job starts with it ignored
    ) as process:
        for _ in range(8):
            process.stdout.readline()
        if ending == signal.SIGPIPE:
            process.stdout.close()
        else:
            process.send_signal(ending)
            process.stdout.read()
        assert (process.wait(), process.stderr.read()) == (128 + ending, "")
    assert 1 < playable_length_s(tmp_path / "a.webm") < 100
    assert 1 < playable_length_s(tmp_path / "a.wav") < 100
