"""Makes docs/phrases.md from the shipped profiles. Run it after changing a phrase."""

from itertools import groupby
from pathlib import Path

from msgspec.structs import replace

from eha.profile import load_profile
from eha.store.models import load_emotions
from eha.store.paths import shipped

PAGE = Path(__file__).parent.parent / "docs" / "phrases.md"

TONES = {
    "rise": "two notes, going up",
    "fall": "two slow notes, going down",
    "long": "one long note",
    "double": "the same note twice",
    "dip": "three slow notes: down, then up",
    "climb": "four quick notes, going up",
    "arch": "three quick notes: up, then down",
    "low": "one short, low note",
    "high": "one short, high note",
    "triple": "the same low note three times",
    "slide": "one note, sliding up",
}

INTRODUCTION = """\
# Every phrase

This is everything that the device can say with the profiles that come with it. Read it with the child before they
wear it, and [change any words](profiles.md) that don't suit them.

- A phrase first names what the face did. Anything after that is a guess ("may") or an offer ("could"), and can be
  wrong. The child is free to ignore it.
- No phrase is longer than ten words. None orders or blames, mentions eye contact, or suggests trusting, approaching or
  obeying anyone.
- A small movement or a faint expression gets the mild phrase, and a large one gets the strong phrase.
- Good news (marked ♪) tends to come while the child is talking. It is spoken the first time, and after that only its
  tone plays, until half an hour has passed.
- In a profile set to tones, each piece of advice is its tone alone.
"""

EMOTIONS = """\
## Emotions that a carer can turn on

These are off, because [their advice is not known to be right nine times in ten](emotions.md#in-the-earpiece). Those
marked * are prototypes from published descriptions, and were not learnt from real faces. None can be turned on at
school.
"""


def shipped_profiles():
    return [load_profile(path) for path in sorted(shipped("profiles").glob("*.toml"))]


def with_every_emotion(profile):
    return replace(profile, emotions={name: replace(rule, active=True) for name, rule in profile.emotions.items()})


def emotions_that_are_off():
    home = load_profile(shipped("profiles") / "home.toml")
    model = load_emotions(shipped("models"))
    lines = [
        EMOTIONS,
        "| Emotion | First, one of | Mild | Strong | Strong, in the playground | Tone |",
        "|---" * 6 + "|",
    ]
    for name, rule in home.emotions.items():
        if not rule.active:
            about = name + "*" * (not model.emotions[name].learnt) + " ♪" * (rule.valence == "positive")
            seen = (text for cue in rule.cues for text in (home.displays[cue].seen, home.displays[cue].seen_strong))
            cells = about, " / ".join(filter(None, seen)), rule.mild, rule.strong, rule.suggestion("strong", False)
            lines.append(f"| {' | '.join(cells)} | {TONES[rule.tone]} |")
    return [*lines, ""]


def page():
    lines = [INTRODUCTION]
    for profile in shipped_profiles():
        lines += [f"## {profile.name.capitalize()}\n", f"{profile.description}\n"]
        lines += ["| About | Mild | Strong | Tone |", "|---|---|---|---|"]
        for label, phrases in groupby(profile.phrases(), key=lambda phrase: (phrase.kind, phrase.label)):
            rule, texts = profile.rules[label], [phrase.text for phrase in phrases]
            about = label[1].replace("_", " ") + (" ♪" if rule.valence == "positive" else "")
            for mild, strong in zip(texts[::2], texts[1::2], strict=True):
                lines.append(f"| {about} | {mild} | {strong} | {TONES[rule.tone]} |")
        lines.append("")
    return "\n".join([*lines, *emotions_that_are_off()])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
