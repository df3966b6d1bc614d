"""Has an uploaded video measured in a child process, one at a time."""

import os
import subprocess
import sys
import threading
from typing import IO

import msgspec

from eha import link
from eha.errors import EhaError, InputError
from eha.trainer.clip import Clip

PATIENCE_S = 300.0  # a Pi Zero 2 W decodes 4K video at a few frames a second

_BUSY = "I am still looking at another video. Wait a little, and try again."
_FAILED = "I could not finish looking at that video. Make a shorter one, and try again."
_LINES = msgspec.json.Decoder(float | str | Clip)


class Uploads:
    """`share` is how much of the present video has been measured."""

    def __init__(self) -> None:
        self.share = 0.0
        self._turn = threading.Lock()

    def measure(self, video: IO[bytes]) -> Clip:
        """`video` is a temporary file. It needs no name, so nothing is left behind whatever happens."""
        if not self._turn.acquire(blocking=False):
            raise EhaError(_BUSY)
        try:
            with link.heavy_work():
                return self._measure(video)
        finally:
            self.share = 0.0
            self._turn.release()

    def _measure(self, video: IO[bytes]) -> Clip:
        video.fileno()  # moves a small upload from memory into its file
        video.flush()
        command = [sys.executable, "-P", "-m", "eha.trainer.measure"]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        with subprocess.Popen(command, stdin=video, stdout=subprocess.PIPE, env=environment) as child:
            limit = threading.Timer(PATIENCE_S, child.kill)
            limit.start()
            try:
                for line in child.stdout or ():
                    match _LINES.decode(line) if line.endswith(b"\n") else None:
                        case float(share):
                            self.share = share
                        case str(refusal):
                            raise InputError(refusal)
                        case Clip() as clip:
                            return clip
            finally:
                limit.cancel()
                child.kill()
        raise EhaError(_FAILED)
