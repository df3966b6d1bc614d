"""The one sample format, and making every sound equally loud and never too loud."""

import numpy as np
from numpy.typing import NDArray

RATE = 22_050  # eSpeak's own; all sound is 16-bit mono at this rate
SAMPLE_BYTES = 2
FULL_SCALE = 32_767

Samples = NDArray[np.float64]  # from -1 to 1

# At full volume, in decibels below full scale. A steady tone seems louder than speech of the same power.
SPEECH_DB = -21.0
TONE_DB = -26.0
PEAK_DB = -3.0

_BLOCK = RATE // 50
_AUDIBLE = 0.02  # of the loudest block's amplitude; below it is a pause


def level(samples: Samples, target_db: float, volume: float) -> bytes:
    """The sound without the silence around it, at `target_db` over its audible parts, with its peak capped."""
    blocks = np.pad(samples, (0, -len(samples) % _BLOCK)).reshape(-1, _BLOCK)
    power = np.mean(blocks**2, axis=1)
    audible = np.flatnonzero(power > power.max() * _AUDIBLE**2)
    gain = min(10 ** (target_db / 20) / np.sqrt(power[audible].mean()), 10 ** (PEAK_DB / 20) / np.abs(samples).max())
    # A spare block at each end keeps the faint start of an "h" or an "f", and the end of a fade.
    kept = blocks[max(0, audible[0] - 1) : audible[-1] + 2]
    return bytes(np.rint(kept * gain * volume * FULL_SCALE).astype("<i2").tobytes())
