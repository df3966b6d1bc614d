"""What a file's own headers say, where OpenCV does not tell."""

import os
from typing import BinaryIO

_MP4_BOXES = (b"ftyp", b"moov", b"mdat", b"moof", b"free", b"wide", b"skip", b"sidx", b"styp", b"uuid", b"meta")
_MATROSKA = b"\x1a\x45\xdf\xa3"
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_JPEG_FRAMES = (0xC0, 0xC1, 0xC2)  # baseline, extended and progressive


def jpeg_side_px(content: bytes) -> int:
    """A JPEG's longer side, or 0 for anything else. Segments are stepped over, since one may hold a thumbnail."""
    at = 2 if content.startswith(b"\xff\xd8") else len(content)
    while at + 9 <= len(content) and content[at] == 0xFF:
        if content[at + 1] in _JPEG_FRAMES:
            return max(int.from_bytes(content[at + 5 : at + 7]), int.from_bytes(content[at + 7 : at + 9]))
        at += 2 + int.from_bytes(content[at + 2 : at + 4])
    return 0


def is_truncated(file: BinaryIO) -> bool:
    """True for an MP4, QuickTime, Matroska, WebM or AVI file that ends early. Other kinds state no length.

    FFmpeg reads a truncated file to the cut and reports a normal end. Counting frames cannot tell either: the count is
    a guess for a variable rate, and includes frames that a phone's trim has hidden.
    """
    descriptor = file.fileno()
    size = os.fstat(descriptor).st_size
    start = os.pread(descriptor, 256, 0)
    if start[4:8] in _MP4_BOXES:
        return _mp4_end(descriptor, size) > size
    if start.startswith(_MATROSKA):
        return _matroska_end(start) > size
    if start.startswith(b"RIFF") and start[4:8] != b"\xff" * 4:
        return int.from_bytes(start[4:8], "little") > size
    return False


def _mp4_end(descriptor: int, size: int) -> int:
    end = 0
    while end < size:
        box = os.pread(descriptor, 16, end)
        length = int.from_bytes(box[:4])
        if length == 1:
            length = int.from_bytes(box[8:])
        if length < 8 or box[4:8] not in _MP4_BOXES:  # runs to the end of the file, or is a maker's own trailer
            break
        end += length
    return end


def _matroska_end(start: bytes) -> int:
    header, _, rest = start.partition(_MATROSKA_SEGMENT)
    if not rest or not rest[0]:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1  # what a browser's recorder writes, since it cannot seek back
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(header) + len(_MATROSKA_SEGMENT) + width + length
