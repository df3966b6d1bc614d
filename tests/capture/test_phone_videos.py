"""However a phone saved the video, the advice is the same."""

import pytest

from eha.capture.video import Video
from eha.puppet import Scene
from videos import ffmpeg, turned, write_video
from watching import watch

QUICKLY = ("-preset", "ultrafast", "-crf", 18)


@pytest.fixture(scope="module")
def fast(tmp_path_factory):
    frames = Scene().still(1.2).shake(2.3).frames(60, size=(640, 360))
    return write_video(tmp_path_factory.mktemp("phone") / "60.mp4", frames, fps=60)


def filtered(source, path, filters):
    ffmpeg("-i", source, "-vf", filters, "-fps_mode", "vfr", *QUICKLY, path)
    return path


@pytest.fixture(scope="module")
def plain(fast):
    return filtered(fast, fast.with_stem("plain"), "fps=30")


@pytest.mark.parametrize(
    "save",
    [
        lambda fast, path: fast,
        lambda fast, path: turned(filtered(fast, path, "fps=30,transpose=cclock"), path, 90),
        lambda fast, path: filtered(fast, path, r"select='if(lt(t\,1.6)\,1\,not(mod(n\,4))+not(mod(n\,11)))'"),
        lambda fast, path: filtered(fast, path, "fps=20,scale=3840:2160:flags=fast_bilinear"),
    ],
    ids=["60 frames a second", "rotated", "variable rate", "4K"],
)
def test_a_phones_video_gives_the_advice_of_a_plain_one(fast, plain, save, tmp_path):
    (expected,), (advice,) = (watch(Video(path)).advice for path in (plain, save(fast, tmp_path / "phone.mp4")))
    assert (expected.label, advice.text) == ("disagreeing", expected.text)
    assert advice.time_s == pytest.approx(expected.time_s, abs=0.2)
