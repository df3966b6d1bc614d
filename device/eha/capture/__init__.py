"""Frames from a video file or a webcam, and still pictures."""

import os

import cv2

# Failures are reported in our own words, so OpenCV and FFmpeg stay quiet unless their own variables say otherwise.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
if "OPENCV_LOG_LEVEL" not in os.environ:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
