"""The device's own sounds. They ring and fade like a soft bell, so that none is taken for advice, whose tones hold."""

import numpy as np

from eha.link import Signal
from eha.speech.levels import RATE, Samples
from eha.speech.tones import A5, C5, D5, E5, G4, G5

C4, E4, A4, C6 = 261.6, 329.6, 440.0, 1046.5
_ATTACK_S = 0.035
_RING_S = 0.5

# The time and the pitch of each strike. No two have the same rhythm and direction.
_STRIKES: dict[Signal, tuple[tuple[float, float], ...]] = {
    "ready": ((0, C5), (0.16, E5), (0.32, G5)),
    "muted": ((0, G5), (0.14, C5)),
    "camera_off": ((0, A4), (0.5, A4)),
    "starred": ((0, G5), (0.09, C6)),
    "low_power": ((0, D5), (0.15, A4), (0.7, D5), (0.85, A4)),
    "stopped": ((0, G4), (0.45, E4), (0.9, C4)),
    "goodbye": ((0, A5), (0.13, G5), (0.26, E5), (0.39, D5), (0.52, C5)),
}


def chime(signal: Signal) -> Samples:
    """The signal's samples, before levelling."""
    strikes = _STRIKES[signal]
    time_s = np.arange(round((strikes[-1][0] + _RING_S) * RATE)) / RATE
    samples = np.zeros(len(time_s))
    for start_s, pitch_hz in strikes:
        age_s = np.clip(time_s - start_s, 0, _RING_S)
        phase = 2 * np.pi * pitch_hz * age_s
        envelope = np.sin(np.minimum(age_s / _ATTACK_S, 1) * np.pi / 2) ** 2 * (1 - age_s / _RING_S) ** 3
        samples += envelope * (np.sin(phase) + 0.25 * np.sin(3 * phase))
    return samples
