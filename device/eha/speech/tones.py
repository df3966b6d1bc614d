"""Soft tones that differ in tune and rhythm, so that telling them apart needs no ear for absolute pitch."""

from typing import NamedTuple

import numpy as np

from eha.records import Tone
from eha.speech.levels import RATE, Samples

# A pentatonic scale, in the range that small earpieces play well and that is not shrill.
C5, D5, E5, G5, A5, G4 = 523.3, 587.3, 659.3, 784.0, 880.0, 392.0
_ATTACK_S = 0.03  # slow enough not to click or startle
_RELEASE_S = 0.06


class _Note(NamedTuple):
    pitch_hz: float
    length_s: float
    glide: float = 1.0  # the pitch at its end, as a multiple of that at its start


_TUNES: dict[Tone, tuple[_Note, ...]] = {
    "rise": (_Note(C5, 0.14), _Note(G5, 0.22)),
    "fall": (_Note(E5, 0.25), _Note(G4, 0.4)),
    "long": (_Note(C5, 0.7),),
    "double": (_Note(D5, 0.2), _Note(D5, 0.2)),
    "dip": (_Note(D5, 0.2), _Note(G4, 0.2), _Note(D5, 0.3)),
    "climb": (_Note(C5, 0.11), _Note(D5, 0.11), _Note(E5, 0.11), _Note(A5, 0.2)),
    "arch": (_Note(E5, 0.12), _Note(A5, 0.12), _Note(E5, 0.18)),
    "low": (_Note(G4, 0.25),),
    "high": (_Note(A5, 0.2),),
    "triple": (_Note(G4, 0.13), _Note(G4, 0.13), _Note(G4, 0.13)),
    "slide": (_Note(G4, 0.55, glide=2.0),),
}


def tune(tone: Tone) -> Samples:
    """The tone's samples, before levelling."""
    return np.concatenate([_sound(note) for note in _TUNES[tone]])


def _sound(note: _Note) -> Samples:
    time_s = np.arange(round(note.length_s * RATE)) / RATE
    phase = 2 * np.pi * np.cumsum(note.pitch_hz * note.glide ** (time_s / note.length_s)) / RATE
    ramp = np.minimum(1, np.minimum(time_s / _ATTACK_S, (note.length_s - time_s) / _RELEASE_S))
    return np.asarray(np.sin(ramp * np.pi / 2) ** 2 * (np.sin(phase) + 0.15 * np.sin(2 * phase)))
