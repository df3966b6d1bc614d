"""Video files for tests, made and inspected by FFmpeg, which is independent of the code under test."""

import json
import subprocess

import numpy as np


def ffmpeg(*arguments, stdin=None):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], input=stdin, check=True, stdout=-1)


def write_video(path, frames, fps=30):
    images = [frame.image for frame in frames]
    height, width = images[0].shape[:2]
    raw = ("-f", "rawvideo", "-pix_fmt", "bgr24", "-s", f"{width}x{height}", "-r", fps, "-i", "-")
    h264 = ("-preset", "ultrafast", "-crf", 18, "-pix_fmt", "yuv420p", "-movflags", "faststart")
    ffmpeg(*raw, *h264, path, stdin=np.stack(images).tobytes())
    return path


def turned(source, path, degrees):
    """Copy an MP4, with the matrix that a phone writes to have it shown turned clockwise."""
    cos, sin = {90: (0, 1), 180: (-1, 0), 270: (0, -1)}[degrees]
    content = bytearray(source.read_bytes())
    matrix = content.index(b"tkhd") + 44
    content[matrix : matrix + 20] = (np.array([cos, sin, 0, -sin, cos]) << 16).astype(">i4").tobytes()
    path.write_bytes(content)
    return path


def playable_length_s(path):
    """The length that the file states, having checked that all of it decodes."""
    ffmpeg("-xerror", "-i", path, "-f", "null", "-")
    report = subprocess.check_output(["ffprobe", "-v", "error", "-show_format", "-of", "json", path])
    return float(json.loads(report)["format"]["duration"])
