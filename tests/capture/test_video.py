import os
import shutil
from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eha.capture.pictures import read_picture
from eha.capture.video import Timeline, Video
from eha.errors import InputError
from videos import ffmpeg, turned


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "clip.mp4"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=size=160x120:rate=25:duration=2", "-movflags", "faststart", path)
    return path


def times(path):
    return [frame.time_s for frame in Video(path)]


def test_a_variable_rate_video_gives_each_frame_its_own_time(clip, tmp_path):
    ffmpeg("-i", clip, "-vf", "select='lt(n,10)+not(mod(n,7))'", "-fps_mode", "vfr", tmp_path / "v.mp4")
    assert times(tmp_path / "v.mp4") == pytest.approx([n / 25 for n in range(50) if n < 10 or n % 7 == 0])


@pytest.mark.parametrize("name", ["late.mkv", "late.ts", "unstamped.h264"])
def test_time_starts_from_zero_whatever_the_container_says(clip, tmp_path, name):
    ffmpeg("-i", clip, "-c", "copy", "-output_ts_offset", 100, tmp_path / name)
    assert times(tmp_path / name) == pytest.approx([n / 25 for n in range(50)])


@given(st.lists(st.floats(-1e4, 1e4), min_size=1))
def test_time_always_advances_whatever_the_stamps(stamps):
    placed = list(map(Timeline(30).step, stamps))
    assert placed[0] == 0
    assert all(before < after for before, after in pairwise(placed))


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        ([5, 5.1, 5.1, 5.3, 5.4], [0, 0.1, 0.2, 0.3, 0.4]),
        ([5, 5.1, 0, 5.3, 5.4], [0, 0.1, 0.2, 0.3, 0.4]),
        ([5, 5.1, 0, 0.1, 0.6], [0, 0.1, 0.2, 0.3, 0.8]),
    ],
    ids=["repeated", "missing", "reset"],
)
def test_a_bad_stamp_does_not_shift_the_frames_after_it(stamps, expected):
    assert list(map(Timeline(10).step, stamps)) == pytest.approx(expected)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_phones_turned_video_is_read_as_a_player_shows_it(clip, tmp_path, degrees):
    phone = turned(clip, tmp_path / "phone.mp4", degrees)
    ffmpeg("-i", phone, "-frames:v", 1, tmp_path / "shown.png")
    image, shown = next(iter(Video(phone))).image, read_picture(tmp_path / "shown.png")
    assert shown.shape[:2] == ((120, 160) if degrees == 180 else (160, 120))
    assert cv2.absdiff(image, shown).mean() < 3


@pytest.mark.parametrize(
    ("stored", "read"), [("scale=3840:2160,setsar=1", (720, 1280)), ("scale=80:120,setsar=2", (120, 160))]
)
def test_frames_come_at_a_working_size_with_square_pixels(clip, tmp_path, stored, read):
    ffmpeg("-i", clip, "-vf", stored, "-frames:v", 1, "-preset", "ultrafast", tmp_path / "v.mp4")
    assert [frame.image.shape[:2] for frame in Video(tmp_path / "v.mp4")] == [read]


@pytest.mark.parametrize("name", ["faststart.mp4", "index-last.mov", "v.mkv", "v.avi"])
def test_a_truncated_file_is_named_as_truncated_and_a_whole_one_is_not(clip, tmp_path, name):
    path = tmp_path / name
    ffmpeg("-i", clip, "-q:v", 2, *(["-movflags", "faststart"] if "faststart" in name else []), path)
    assert len(times(path)) == 50
    os.truncate(path, path.stat().st_size * 2 // 3)
    with pytest.raises(InputError, match=" is truncated"):
        times(path)


def test_a_damaged_stretch_is_named_after_the_rest_has_been_read(clip, tmp_path):
    ffmpeg("-i", clip, "-g", 5, tmp_path / "v.mp4")
    content = bytearray((tmp_path / "v.mp4").read_bytes())
    content[len(content) // 3 : len(content) // 2] = bytes(len(content) // 2 - len(content) // 3)
    (tmp_path / "v.mp4").write_bytes(content)
    read = []
    with pytest.raises(InputError, match="is damaged at"):
        read.extend(Video(tmp_path / "v.mp4"))
    assert read[-1].time_s == pytest.approx(1.96)


def test_a_trimmed_video_and_a_browsers_recording_are_not_called_truncated(clip, tmp_path):
    ffmpeg("-ss", 1, "-i", clip, "-c", "copy", tmp_path / "trimmed.mp4")
    (tmp_path / "live.mkv").write_bytes(ffmpeg("-i", clip, "-c", "copy", "-f", "matroska", "-").stdout)
    assert [len(times(tmp_path / name)) for name in ("trimmed.mp4", "live.mkv")] == [25, 50]


@pytest.mark.parametrize("name", ["100%d.mp4", "concat:a|b", "née 1.mp4", os.fsdecode(b"\xff.mp4")])
def test_a_files_name_is_only_a_name(clip, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert len(times(shutil.copy(clip, tmp_path.relative_to(tmp_path) / name))) == 50


def test_a_playlist_does_not_open_the_files_that_it_names(clip, tmp_path):
    shutil.copy(clip, tmp_path / "other.mp4")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(InputError, match="not a video"):
        times(tmp_path / "list.mp4")


def test_a_photo_is_turned_as_its_exif_says(tmp_path):
    stored = np.zeros((40, 80, 3), np.uint8)
    stored[:, :40] = 255
    jpeg = cv2.imencode(".jpg", stored)[1].tobytes()
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"  # orientation 6: turn clockwise
    (tmp_path / "photo.jpg").write_bytes(jpeg[:2] + b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif + jpeg[2:])
    image = read_picture(tmp_path / "photo.jpg")
    assert image.shape[:2] == (80, 40)
    assert image[:35].min() > 200 > 50 > image[45:].max()


@pytest.mark.parametrize("size", [(2000, 1500), (3264, 2448), (3024, 4032), (6000, 400)])
@pytest.mark.parametrize("progressive", [0, 1])
def test_a_large_jpeg_is_read_as_the_same_picture_in_a_png_is(tmp_path, size, progressive):
    large = cv2.resize(np.random.default_rng(0).integers(0, 255, (30, 40, 3), np.uint8), size)
    cv2.imwrite(str(tmp_path / "p.jpg"), large, [cv2.IMWRITE_JPEG_PROGRESSIVE, progressive])
    cv2.imwrite(str(tmp_path / "p.png"), large, [cv2.IMWRITE_PNG_COMPRESSION, 0])
    jpeg, png = read_picture(tmp_path / "p.jpg"), read_picture(tmp_path / "p.png")
    assert jpeg.shape == pytest.approx(png.shape, abs=1)
    assert cv2.absdiff(cv2.resize(jpeg, png.shape[1::-1]), png).mean() < 4


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_half_a_photo_is_refused_without_the_decoders_chatter(tmp_path, capfd, suffix):
    content = cv2.imencode(suffix, np.random.default_rng(0).integers(0, 255, (99, 99, 3), np.uint8))[1].tobytes()
    (path := tmp_path / f"half{suffix}").write_bytes(content[: len(content) // 2])
    with pytest.raises(InputError, match="is truncated"):
        read_picture(path)
    assert capfd.readouterr() == ("", "")
