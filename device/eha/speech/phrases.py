"""Spoken phrases: rendered once by a child process, checked, and kept in the cache."""

import json
import subprocess
import sys
import tempfile
import wave
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from eha.errors import EhaError, InputError
from eha.profile import Voice
from eha.speech import engine
from eha.speech.levels import FULL_SCALE, RATE, SAMPLE_BYTES, Samples
from eha.store.clock import slowdown
from eha.store.files import write_atomically
from eha.store.paths import cache_dir

CACHE_VERSION = 1
# Far above the 0.03 s a phrase that a laptop takes, so that a busy Pi is never mistaken for a hung engine.
START_LIMIT_S = 20.0
PHRASE_LIMIT_S = 2.0
MOST_PHRASES = 1000  # about 120 MB; each voice and speed that is tried adds a set


def render(texts: Iterable[str], voice: Voice) -> None:
    """Put each phrase in the cache, unless it is there."""
    wanted = {text: _cached(text, voice) for text in texts}
    missing = [text for text, path in wanted.items() if _read(path) is None]
    if missing:
        for text, content in synthesise(missing, voice):
            write_atomically(wanted[text], content)
        _prune(set(wanted.values()))


def synthesise(texts: Sequence[str], voice: Voice) -> Iterator[tuple[str, bytes]]:
    """Each phrase with its WAV file, fresh from the engine."""
    try:
        with tempfile.TemporaryDirectory(prefix="eha-speech-") as folder:
            drafts = {Path(folder, f"{number}.wav"): text for number, text in enumerate(texts)}
            _run_engine(drafts, voice)
            for draft, text in drafts.items():
                if _read(draft) is None:
                    raise EhaError(f'eSpeak NG made no sound for "{text}"; reword it, or check for a full disk')
                yield text, draft.read_bytes()
    except OSError as error:
        raise EhaError(f"cannot render speech: {error.strerror}; free some space for temporary files") from error


def spoken(text: str, voice: Voice) -> Samples:
    """A phrase's samples, before levelling. It is rendered again if it has gone from the cache."""
    if (samples := _read(_cached(text, voice))) is None:
        render([text], voice)
        samples = _read(_cached(text, voice))
    if samples is None:
        raise EhaError(f"cannot read the speech kept in {cache_dir()}; check that folder, or set EHA_CACHE_DIR")
    return samples / FULL_SCALE


def _prune(wanted: set[Path]) -> None:
    others = set(next(iter(wanted)).parent.glob("*.wav")) - wanted
    with suppress(FileNotFoundError):  # another process is pruning too
        for path in sorted(others, key=lambda path: -path.stat().st_mtime)[max(0, MOST_PHRASES - len(wanted)) :]:
            path.unlink()


def _cached(text: str, voice: Voice) -> Path:
    # Volume is applied on playing, so changing it renders nothing.
    # Seeding takes the text's SHA-512, without the 4 MB of OpenSSL that hashlib loads. A CRC could confuse two phrases.
    key = Random(json.dumps([text, voice.name, voice.words_per_minute])).getrandbits(128)
    return cache_dir() / f"speech-{CACHE_VERSION}" / f"{key:032x}.wav"


def _read(path: Path) -> NDArray[np.int16] | None:
    """The file's sound, unless it is absent, cut short or silent."""
    try:
        with wave.open(str(path)) as file:
            form = file.getparams()
            content = file.readframes(form.nframes)
    except (OSError, EOFError, wave.Error):
        return None
    if form[:3] != (1, SAMPLE_BYTES, RATE) or len(content) != form.nframes * SAMPLE_BYTES:
        return None
    samples = np.frombuffer(content, "<i2")
    return samples if samples.any() else None


def _run_engine(drafts: dict[Path, str], voice: Voice) -> None:
    phrases = {str(path): text for path, text in drafts.items()}
    job = {"voice": voice.name, "words_per_minute": voice.words_per_minute, "phrases": phrases}
    try:
        status = subprocess.run(
            [sys.executable, "-P", engine.__file__],
            input=json.dumps(job).encode(),
            capture_output=True,
            timeout=(START_LIMIT_S + PHRASE_LIMIT_S * len(drafts)) * slowdown(),
            check=False,
        ).returncode
    except subprocess.TimeoutExpired:
        raise EhaError("eSpeak NG did not finish; check for a full disk, and that `espeak-ng hello` works") from None
    if status == engine.NO_ENGINE:
        raise EhaError("speech needs eSpeak NG, which is not installed; run `sudo apt install espeak-ng`")
    if status == engine.NO_VOICE:
        raise InputError(f'voice.name is "{voice.name}", which eSpeak NG does not have; use "en" or "en-us"')
    if status:
        raise EhaError(f"eSpeak NG stopped with status {status}; check that `espeak-ng hello` works")
