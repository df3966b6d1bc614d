"""Google's face networks: fetched once, checked by hash, and run on one thread."""

import os
import struct
import sys
import zlib
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from eha.errors import EhaError, InputError
from eha.quiet import quiet
from eha.store import files, paths

Name = Literal["face_detection_full_range_sparse", "face_detection_short_range", "face_landmark", "iris_landmark"]
Shape = tuple[int, int]

SHA256: dict[Name, str] = {
    "face_detection_full_range_sparse": "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
    "face_detection_short_range": "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
    "face_landmark": "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
    "iris_landmark": "d1744d2a09c25f501d39eba4faff47e53ecca8852c5ce19bce8eeac39357521f",
}
# A download must match its hash. A copy is checked for damage at every start, which need not load 4 MB of OpenSSL.
_CRC32: dict[Name, int] = {
    "face_detection_full_range_sparse": 0xBCA48844,
    "face_detection_short_range": 0x17E6BD28,
    "face_landmark": 0xFE66FBA3,
    "iris_landmark": 0x6EDC57BB,
}
WHEEL = "mediapipe==0.10.18"
# The wheel is only unzipped, so one build of it serves every machine.
_DOWNLOAD = "download --no-deps --only-binary=:all: --platform manylinux2014_aarch64 --python-version 3.11 --retries 1"
_OWN_COPY = "set EHA_FACE_MODELS to a folder that holds the .tflite files"


class Network:
    """One network: an RGB picture of `size` pixels square goes in, and flat arrays come out.

    The full-range detector can take another `shape`: rows and columns, in multiples of 32.
    """

    def __init__(self, path: Path, shape: Shape | None = None) -> None:
        from ai_edge_litert.interpreter import Interpreter

        with quiet():  # LiteRT announces its CPU delegate on standard error, and has no setting to stop that
            model = {"model_content": _reshaped(path.read_bytes(), shape)} if shape else {"model_path": str(path)}
            self._interpreter = Interpreter(**model, num_threads=1)
            (source,) = self._interpreter.get_input_details()
            self.size = int(source["shape"][1])
            if shape:
                self._interpreter.resize_tensor_input(source["index"], (1, *shape, 3))
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.tensor(source["index"])
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def run(self, rgb: NDArray[np.uint8], black: float = 0.0) -> list[NDArray[np.float32]]:
        """The outputs for a picture, whose levels are scaled to run from `black` to 1."""
        levels = self._input()[0]
        np.multiply(rgb, np.float32((1 - black) / 255), out=levels)
        if black:
            levels += black
        del levels  # LiteRT refuses to run while anything points into its memory
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index).ravel() for index in self._outputs]


def _reshaped(detector: bytes, shape: Shape) -> bytes:
    """The full-range detector is all convolutions, but for three enlargements whose sizes are written in its file.

    The checksum has fixed every byte, so each is known to occur once, as a length of 8 and two numbers.
    """
    for stride in (4, 8, 16):
        square, fitted = (struct.pack("<3i", 8, *(side // stride for side in sides)) for sides in ((192, 192), shape))
        detector = detector.replace(square, fitted)
    return detector


@cache
def load(name: Name, shape: Shape | None = None) -> Network:
    """The network, ready to run. A process shares one of each, so use it from one thread at a time."""
    return Network(locate(name), shape)


def locate(name: Name) -> Path:
    """The network's file, checked, and fetched first if the cache lacks a sound copy."""
    if folder := os.environ.get("EHA_FACE_MODELS"):
        path = Path(folder) / f"{name}.tflite"
        if not _is_sound(path, name):
            fault = "damaged" if path.exists() else "missing"
            raise InputError(f"{path} is {fault}; copy it from the {WHEEL} wheel, or unset EHA_FACE_MODELS to fetch it")
        return path
    path = paths.cache_dir() / "face-models" / f"{name}.tflite"
    if not _is_sound(path, name):
        _fetch(path, name)
    return path


def _is_sound(path: Path, name: Name) -> bool:
    try:
        return zlib.crc32(path.read_bytes()) == _CRC32[name]
    except OSError:
        return False


def _fetch(path: Path, name: Name) -> None:
    """Put all the networks beside `path`. Of several processes that start together, one downloads."""
    import fcntl
    import hashlib
    import subprocess
    import tempfile
    import zipfile

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with (path.parent / ".lock").open("w") as lock, tempfile.TemporaryDirectory() as scratch:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if _is_sound(path, name):
                return
            print(f"Fetching the face models, once, from the {WHEEL} wheel (33 MB).", file=sys.stderr)
            command = [sys.executable, "-m", "pip", *_DOWNLOAD.split(), "--dest", scratch, WHEEL]
            if subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).returncode:
                need = f"replace the damaged {path}" if path.exists() else "fetch the face models"
                raise EhaError(f"cannot {need}: pip could not download {WHEEL}; go online, or {_OWN_COPY}")
            with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
                members = {Path(member).name: member for member in wheel.namelist()}
                for each, digest in SHA256.items():
                    member = members.get(f"{each}.tflite")
                    content = wheel.read(member) if member else b""
                    if hashlib.sha256(content).hexdigest() != digest:
                        raise EhaError(f"your package index's {WHEEL} has the wrong {each}.tflite; {_OWN_COPY}")
                    files.write_atomically(path.with_stem(each), content)
    except OSError as error:
        raise EhaError(f"cannot keep the face models in {path.parent}: {error.strerror}; {_OWN_COPY}") from error
