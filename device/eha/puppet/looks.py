"""Who the head is: its colours, and whether it wears glasses."""

from dataclasses import dataclass
from functools import cache

Colour = tuple[int, int, int]  # red, green, blue

_PEOPLE: dict[str, dict[str, Colour]] = {
    "pale": {"skin": (245, 212, 192), "hair": (134, 88, 52), "iris": (72, 108, 132), "shirt": (96, 140, 120)},
    "light": {"skin": (234, 190, 160), "hair": (84, 56, 40), "iris": (92, 68, 44), "shirt": (84, 128, 164)},
    "tan": {"skin": (208, 158, 118), "hair": (48, 36, 32), "iris": (84, 54, 34), "shirt": (72, 132, 140)},
    "brown": {"skin": (164, 112, 78), "hair": (34, 26, 24), "iris": (70, 44, 28), "shirt": (132, 116, 168)},
    "dark": {"skin": (120, 80, 58), "hair": (22, 18, 18), "iris": (58, 36, 24), "shirt": (208, 168, 88)},
}
SKINS = tuple(_PEOPLE)


@dataclass(frozen=True, slots=True)
class Look:
    """One of `SKINS`, with or without glasses."""

    skin: str = "tan"
    glasses: bool = False


def _times(colour: Colour, red: float, green: float, blue: float, plus: float = 0) -> Colour:
    r, g, b = (
        min(max(round(value * gain + plus), 0), 255) for value, gain in zip(colour, (red, green, blue), strict=True)
    )
    return r, g, b


@cache
def palette(skin: str) -> dict[str, Colour]:
    """Every colour of one person, by name. Shadows keep more red than blue, as skin does."""
    person = _PEOPLE[skin]
    tone = person["skin"]
    return person | {
        "light": _times(tone, 1.0, 1.0, 1.0, 34),
        "side": _times(tone, 0.86, 0.81, 0.78),
        "shade": _times(tone, 0.66, 0.56, 0.52),
        "crease": _times(tone, 0.56, 0.44, 0.42, -20),
        "blush": _times(tone, 1.02, 0.76, 0.80),
        "upper_lip": _times(tone, 0.74, 0.52, 0.56, 12),
        "lower_lip": _times(tone, 0.76, 0.50, 0.54, 32),
        "brow": _times(person["hair"], 0.85, 0.85, 0.85),
        "sheen": _times(person["hair"], 1.2, 1.2, 1.2, 20),
        "collar": _times(person["shirt"], 0.8, 0.8, 0.8),
        "lash": (30, 20, 18),
        "pupil": (14, 10, 10),
        "white": (232, 224, 217),
        "glint": (255, 255, 255),
        "teeth": (242, 238, 228),
        "throat": (46, 16, 20),
        "tongue": (140, 62, 68),
        "frames": (52, 60, 84),
    }
