"""Writing pictures to a video file, quickly, and knowing that they got there."""

import shutil
import tempfile
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from eha.capture.video import Video
from eha.errors import EhaError, InputError
from eha.quiet import quiet

_CODECS = {".webm": "VP80", ".mp4": "mp4v"}
_SPARE_BYTES = 8_000_000  # for what the encoder still holds, and the index that makes the file playable
_DRAFT_PICTURES = 120
# Without an interval, every packet is marked as a key frame, and players cannot seek.
_AS_PACKETS = [cv2.VIDEOWRITER_PROP_RAW_VIDEO, 1, cv2.VIDEOWRITER_PROP_KEY_INTERVAL, _DRAFT_PICTURES]


def codec_of(path: Path) -> str:
    """The codec that a file's name asks for."""
    if (codec := _CODECS.get(path.suffix.lower())) is None:
        raise InputError(f"cannot write a video named {path}; end its name with {' or '.join(_CODECS)}")
    return codec


class VideoFile:
    """A WebM or MP4 file. It is playable once closed."""

    def __init__(self, path: Path, rate_hz: int, size_px: tuple[int, int]) -> None:
        suffix, codec = path.suffix.lower(), codec_of(path)
        try:
            path.write_bytes(b"\0")  # OpenCV gives no reason when it cannot write
        except OSError as error:
            raise EhaError(f"cannot write {path}: {error.strerror}; free some space or check its folder") from error
        self._path, self._rate_hz, self._written = path, rate_hz, 0
        with quiet():  # it complains that WebM has no four-letter codes
            writer = _open(path, suffix, codec, rate_hz, size_px, packets=suffix == ".webm")
        self._writer = _QuickVp8(writer, size_px) if suffix == ".webm" else writer

    def write(self, picture: NDArray[np.uint8]) -> None:
        """Add a BGR picture of the file's size."""
        if self._written and shutil.disk_usage(self._path).free < _SPARE_BYTES:
            raise EhaError(f"the disk is full, so {self._path} stops at {self._length}; free some space")
        self._writer.write(picture)
        self._written += 1

    def close(self) -> None:
        """Finish the file."""
        self._writer.release()

    def check(self) -> None:
        """After `close`. OpenCV ignores a write that fails, but then the file's header never gets its length."""
        try:
            stated = Video(self._path).stated_frames
        except InputError:
            stated = 0
        if stated < self._written - 1:
            raise EhaError(f"{self._path} could not be written to its end at {self._length}; free some space")

    @property
    def _length(self) -> str:
        return f"{self._written / self._rate_hz:.1f} s"


class _QuickVp8:
    """Encodes VP8 in its real-time mode, which takes a third of the time and looks the same.

    OpenCV has no setting for that mode, but libvpx chooses it when a picture lasts a second. So a few seconds at a time
    go to a nameless draft at that rate, and its packets are copied to `out` at the true one.
    """

    def __init__(self, out: cv2.VideoWriter, size_px: tuple[int, int]) -> None:
        self._out, self._size_px, self._drafted = out, size_px, 0

    def write(self, picture: NDArray[np.uint8]) -> None:
        if not self._drafted:
            self._draft = tempfile.TemporaryFile()  # noqa: SIM115 - closed by _copy
            self._encoder = _open(Path(f"/dev/fd/{self._draft.fileno()}"), ".mkv", "VP80", 1, self._size_px)
        self._encoder.write(picture)
        self._drafted += 1
        if self._drafted == _DRAFT_PICTURES:
            self._copy()

    def release(self) -> None:
        if self._drafted:
            self._copy()
        self._out.release()

    def _copy(self) -> None:
        self._encoder.release()
        self._drafted = 0
        with self._draft as draft:
            draft.seek(0)
            packets = cv2.VideoCapture(f"/dev/fd/{draft.fileno()}", cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
            while packets.grab():
                self._out.set(cv2.VIDEOWRITER_PROP_KEY_FLAG, packets.get(cv2.CAP_PROP_LRF_HAS_KEY_FRAME))
                self._out.write(packets.retrieve()[1])
            packets.release()


def _open(
    path: Path, suffix: str, codec: str, rate_hz: int, size_px: tuple[int, int], *, packets: bool = False
) -> cv2.VideoWriter:
    """Through a link whose name OpenCV and FFmpeg cannot take for an address, a pattern or bad text."""
    with tempfile.TemporaryDirectory() as folder:
        link = Path(folder) / f"video{suffix}"
        link.symlink_to(path.absolute())
        options = _AS_PACKETS if packets else []
        writer = cv2.VideoWriter(str(link), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), rate_hz, size_px, options)
    if not writer.isOpened():
        raise EhaError(f"this OpenCV cannot write {codec} video; install opencv-python-headless")
    return writer
