"""What is assumed about emotions before any clip is seen: a prototype of each, and the paper's foils."""

from collections.abc import Mapping
from itertools import pairwise
from math import erf, sqrt
from statistics import fmean

from eha.records import FULL_INTENSITY
from eha.tables import (
    EMOTION_UNITS,
    INTENSITY_BUCKETS,
    PAPER_UNITS,
    SPEED_BUCKETS,
    Centre,
    Emotion,
    EmotionModel,
    Spread,
)

VARIANCE = 0.5  # of each intensity and each logarithm of a speed, between clips of one emotion
# The share of these units' full size that the tracker reads on real faces. A prototype that asked for more could not
# be reached.
REACH = {"AU07": 0.4, "AU17": 0.45, "AU23": 0.25}

# From Adams and Robinson (2015). Jealous, kind and unfriendly are only foils, and have no centroid.
FOILS = {
    name: tuple(foils.split())
    for name, foils in {
        "afraid": "ashamed unfriendly disappointed kind",
        "angry": "jealous disgusted surprised happy",
        "ashamed": "disappointed worried unfriendly proud",
        "bored": "frustrated sad hurt excited",
        "disappointed": "worried bored afraid joking",
        "disgusted": "afraid frustrated sad interested",
        "excited": "interested joking hurt bored",
        "frustrated": "sad jealous sneaky kind",
        "happy": "interested surprised bored angry",
        "hurt": "worried unfriendly surprised happy",
        "interested": "excited proud joking disappointed",
        "joking": "kind interested proud angry",
        "neutral": "bored kind surprised frustrated",
        "proud": "excited interested kind afraid",
        "sad": "afraid jealous disgusted proud",
        "sneaky": "angry disappointed ashamed kind",
        "surprised": "happy joking worried bored",
        "worried": "angry disappointed disgusted happy",
    }.items()
}

_KELTNER = "Cordaro et al. 2018 and Keltner et al. 2019"
# Each has its source, and its units. The sources name units and give no intensities: 3 is a clear, posed action.
# Where none covers an emotion, its prototype is adapted from its nearest relatives, and says so.
PROTOTYPES: Mapping[str, tuple[str, Mapping[str, float]]] = {
    "afraid": (
        "fear, 1+2+4+5+7+20+26, in EMFACS",
        {"AU01": 3, "AU02": 2, "AU04": 2, "AU05": 3, "AU07": 1, "AU20": 3, "AU25": 2, "AU26": 1.5},
    ),
    "angry": ("anger, 4+5+7+23, in EMFACS", {"AU04": 3, "AU05": 1.5, "AU07": 2.5, "AU23": 2.5}),
    "disgusted": (
        "disgust, 9+15+16, in EMFACS, with what a wrinkled nose pulls along",
        {"AU04": 2, "AU07": 1.5, "AU09": 3, "AU10": 2.5, "AU15": 2, "AU25": 1},
    ),
    "happy": ("happiness, 6+12, in EMFACS", {"AU06": 2.5, "AU12": 3, "AU25": 1.5}),
    "neutral": ("the average resting face", {}),
    "sad": ("sadness, 1+4+15, in EMFACS", {"AU01": 3, "AU04": 2.5, "AU15": 3, "AU17": 1}),
    "surprised": ("surprise, 1+2+5+26, in EMFACS", {"AU01": 3, "AU02": 3, "AU05": 3, "AU25": 2.5, "AU26": 3}),
    "ashamed": (f"shame, 4+17+54, in {_KELTNER}", {"AU04": 2, "AU17": 1.5, "AU45": 1, "AU54": 3.5, "AU61": 1.5}),
    "bored": (f"boredom, 43+55, in {_KELTNER}", {"AU45": 2.5, "AU55": 3.5, "AU61": 3}),
    "disappointed": (
        "adapted from sadness, 1+4+15, in EMFACS: no frown, and the chin raised",
        {"AU01": 2, "AU15": 2.5, "AU17": 2.5, "AU23": 1, "AU54": 1.5},
    ),
    "excited": (
        "adapted from happiness, 6+12, and surprise, 1+2+5+26, in EMFACS",
        {"AU01": 2.5, "AU02": 2.5, "AU05": 2, "AU06": 2, "AU12": 3.5, "AU25": 2.5, "AU26": 2},
    ),
    "frustrated": (
        "adapted from anger, 4+5+7+23, in EMFACS: gritted teeth, and the head back",
        {"AU04": 3, "AU07": 2.5, "AU10": 2, "AU20": 2.5, "AU25": 1.5, "AU54": -2},
    ),
    "hurt": (
        "adapted from sadness, 1+4+15, in EMFACS: a wince, turning away",
        {"AU01": 2, "AU04": 2.5, "AU06": 1.5, "AU07": 2.5, "AU15": 2, "AU17": 1.5, "AU20": 1.5, "AU51": 3, "AU61": 2.5},
    ),
    "interested": (f"interest, 1+2+12, in {_KELTNER}", {"AU01": 2.5, "AU02": 2.5, "AU05": 1, "AU12": 1.5, "AU55": 1.5}),
    "joking": (
        f"amusement, 6+7+12+25+26+53, in {_KELTNER}",
        {"AU06": 3, "AU07": 2, "AU12": 3.5, "AU25": 2.5, "AU26": 2, "AU54": -2, "AU55": 2.5},
    ),
    "proud": (f"pride, 7+12+53, in {_KELTNER}", {"AU06": 1, "AU07": 1.5, "AU12": 2, "AU17": 1, "AU54": -3}),
    "sneaky": (
        "adapted from happiness, 6+12, in EMFACS: closed lips, narrowed eyes and a sideways look",
        {"AU04": 1.5, "AU07": 2, "AU12": 2, "AU51": 2, "AU54": 1.5, "AU61": 3.5},
    ),
    "worried": (
        "adapted from fear, 1+2+4+5+7+20+26, in EMFACS: the brows and lips alone, and a glance aside",
        {"AU01": 3, "AU04": 2, "AU20": 2, "AU23": 1, "AU61": 2},
    ),
}


def prior_emotions() -> EmotionModel:
    """The 18, each only a prototype."""
    scaled = {name: {u: v * REACH.get(u, 1) for u, v in units.items()} for name, (_, units) in PROTOTYPES.items()}
    emotions = {
        name: Emotion(
            prototype=source,
            foils=FOILS[name],
            centres={
                "prototype": Centre(units={unit: round(scaled[name].get(unit, 0.0), 3) for unit in EMOTION_UNITS})
            },
            histogram=_histogram(scaled[name]),
        )
        for name, (source, _) in sorted(PROTOTYPES.items())
    }
    return EmotionModel(emotions=emotions, spreads={"silent": prior_spread()})


def prior_spread() -> Spread:
    """Every value varies alike, and by itself."""
    values = range(2 * len(EMOTION_UNITS))
    return Spread(overall=tuple(tuple(VARIANCE * (row == column) for column in values) for row in values))


def _histogram(units: Mapping[str, float]) -> tuple[float | None, ...]:
    """The paper's numbers for a prototype: intensities scattered about it, to either side, and no speeds."""
    either = {"AU52": "AU51", "AU56": "AU55", "AU62": "AU61"}
    rows: list[float | None] = []
    for unit in PAPER_UNITS:
        mean = -units.get("AU54", 0) if unit == "AU53" else units.get(either.get(unit, unit), 0)
        sides = (mean, -mean) if unit in (*either, *either.values()) else (mean,)
        edges = [FULL_INTENSITY * bucket / INTENSITY_BUCKETS for bucket in range(1, INTENSITY_BUCKETS)]
        below = [fmean(1 + erf((edge - side) / sqrt(2 * VARIANCE)) for side in sides) / 2 for edge in edges]
        rows += [*(round(high - low, 4) for low, high in pairwise([0, *below, 1])), *[None] * SPEED_BUCKETS]
    return tuple(rows)
