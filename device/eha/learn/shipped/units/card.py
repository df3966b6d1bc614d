"""The card beside `units.json`."""

from eha.learn.shipped.units.acting import ACTIONS
from eha.learn.shipped.units.priors import MEANINGS
from eha.learn.shipped.units.samples import Samples
from eha.records import UNITS

_CARD = """\
# Action units

Small networks that read {units} action units from the face mesh and the skin's texture. `make models` makes
them, from a seed. `docs/units.md` has the method and the scores.

**No face here was coded in FACS.** The units are estimates from indirect labels, on a scale of our own: 0 is the
average resting face, and 3 a clear posed action.

## Learnt

Every weight, and the mean face, from the faces found in these sets.

| Set | Files | What it teaches | Credit |
|---|---|---|---|
| `faces-london` | {london} | Rest, smiles, views, and the mean face | DeBruine and Jones, *Face Research Lab London \
Set*, 2017; CC BY 4.0 |
| `faces-fairface` | {fairface} | Blendshapes, and rest by race, age and gender | Kärkkäinen and Joo, *FairFace*, WACV \
2021; CC BY 4.0. The blendshapes are model-labelled, by MediaPipe 0.10.21's Face Landmarker (Apache-2.0) |
| `emotions-ferplus` | {ferplus} | The units of seven emotions | Images: FER2013, Goodfellow et al. 2013, no licence \
stated. Labels: FER+, Barsoum et al. 2016, ten crowd workers an image; MIT |
| `displays-webcam` | {webcam} | Eight poses, a nod and a shake, by two people | cerullosalvatore/Facial-Exercises and \
varun-affinsys/mediapipeDemos, with their authors' labels; no licence stated |
| `emotions-javanese` | {javanese} | Speech and blinks; its labels are not used | \
2black0/video-emotion-recognition-javanese; no licence stated |

The map has seen the labels of `emotions-ferplus`, `faces-london` and `displays-webcam`, so a score on those is fair
only if the map is refitted without the people scored.

## Priors

- Which units each label implies (EMFACS prototypes) and which blendshapes stand for each:
  `eha/learn/shipped/units/priors.py`.
- How each action moves the skin, for the portraits that are warped to act it: `eha/learn/shipped/units/acting.py`.
- AU27 is not learnt: it is the part of AU26 beyond a wide jaw drop. Lip gap, aperture, teeth and gaze are geometry and
  fixed thresholds, with the resting place of the iris taken from portraits.

| Unit | Teacher | Labels that show it | Warped portraits |
|---|---|---|---|
{rows}
"""


def card(samples: Samples) -> str:
    """A Markdown page that says what was learnt, from what, and what is a prior."""
    rows = [
        f"| {name} {UNITS[name]} | {', '.join(meaning.teacher) or 'none'} | "
        f"{', '.join(label for label in meaning.shown if label not in ACTIONS) or 'none'} | "
        f"{'yes' if name in ACTIONS else 'no'} |"
        for name, meaning in MEANINGS.items()
    ]
    counts = {name: f"{sum(bool(sample.frames) for sample in each):,}" for name, each in vars(samples).items()}
    return _CARD.format(units=len(MEANINGS), rows="\n".join(rows), **counts)
