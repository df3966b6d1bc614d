"""The keys of a profile. Each key's type carries its limits, and a description that is the fix for a wrong value."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple, get_args

from msgspec import Meta, Struct

from eha.records import Function, Intensity, Kind, Output, Tone, Valence
from eha.store.switches import VoiceName, Volume, WordsPerMinute

VERSION = 1

Label = tuple[Kind, str]  # the kind is needed, because `interested` is both a state and an emotion

_ONE_LINE = r"\A[^\x00-\x1f\x7f]*\Z"
_WORDS = r"\A(?=.*[^\W_])[^\x00-\x1f\x7f]*\Z"  # one line, with something in it to say
_WORDS_OR_NONE = rf"{_WORDS}|\A\Z"

Seconds = Annotated[float, Meta(ge=0, le=86_400, description="a number of seconds, from 0 to 86400, such as 10")]
Moment = Annotated[float, Meta(ge=0, le=60, description="a number of seconds, from 0 to 60, such as 1.5")]
Share = Annotated[float, Meta(ge=0, le=1, description="a number from 0 to 1, such as 0.5")]
Confidence = Annotated[float, Meta(ge=0.5, le=1, description="a probability from 0.5 to 1, such as 0.8")]
Prior = Annotated[float, Meta(ge=0.001, le=0.4, description="a share of the time, from 0.001 to 0.4, such as 0.05")]
Switch = Annotated[bool, Meta(description="true or false, without quotes")]
Seen = Annotated[
    str, Meta(max_length=40, pattern=_WORDS, description='one line of up to 40 characters, such as "Nodding."')
]
Suggestion = Annotated[
    str,
    Meta(
        max_length=80,
        pattern=_WORDS_OR_NONE,
        description='one line of up to 80 characters, such as "They may be thinking.", or "" to add nothing',
    ),
]


class Voice(Struct, frozen=True, kw_only=True):
    """How advice sounds."""

    name: VoiceName
    words_per_minute: WordsPerMinute
    volume: Volume


class Rule(Struct, frozen=True, kw_only=True):
    """When one state, emotion or display is advised, and in what words."""

    active: Switch = True
    confidence: Confidence = 0.85
    persistence_s: Moment = 2.0
    rest_s: Seconds = 0.0  # from one piece of advice about it to the next
    valence: Valence = "neutral"
    function: Function = "feedback"
    tone: Tone = "long"
    mild: Suggestion = ""
    strong: Suggestion | None = None  # `mild`, unless given
    mild_reserved: Suggestion | None = None  # where people are not approachable; as above, unless given
    strong_reserved: Suggestion | None = None

    def suggestion(self, intensity: Intensity, approachable: bool) -> str:
        """What follows the words for what was seen."""
        mild = self.mild if approachable or self.mild_reserved is None else self.mild_reserved
        strong = self.strong if approachable or self.strong_reserved is None else self.strong_reserved
        return mild if intensity == "mild" or strong is None else strong


class DisplayRule(Rule, frozen=True, kw_only=True):
    """A display also has the words that name it, whichever advice it leads."""

    seen: Seen
    seen_strong: Seen | None = None

    def naming(self, intensity: Intensity) -> str:
        """The words for what was seen."""
        return self.seen_strong if intensity == "strong" and self.seen_strong else self.seen


class InferenceRule(Rule, frozen=True, kw_only=True):
    """What is inferred also has the displays that its advice may rest on."""

    cues: Annotated[tuple[str, ...], Meta(min_length=1, description='a list of displays, such as ["tilt", "pucker"]')]


class StateRule(InferenceRule, frozen=True, kw_only=True):
    """A state also has its prior in this place."""

    prior: Prior = 0.05


class EmotionRule(InferenceRule, frozen=True, kw_only=True):
    """An emotion's advice is empathy."""

    persistence_s: Moment = 1.0
    function: Function = "empathy"


class Settings(Struct, frozen=True, kw_only=True):
    """The keys of a profile's file."""

    version: Annotated[int, Meta(ge=1, description=f"{VERSION}, without quotes")]
    based_on: Annotated[str, Meta(description='the name of a shipped profile, such as "home"')] = ""
    description: Annotated[str, Meta(max_length=200, pattern=_ONE_LINE, description="one line of text")] = ""
    output: Output
    describe_only: Switch
    approachable: Switch
    cooldown_s: Seconds
    trouble_cooldown_s: Seconds
    most_in_ten_minutes: Annotated[int, Meta(ge=1, le=600, description="a whole number from 1 to 600, such as 6")]
    kept_for_trouble: Share
    respeak_after_s: Seconds
    stale_after_s: Moment
    shake_wait_s: Moment
    strong_from: Share
    voice: Voice
    states: dict[str, StateRule]
    emotions: dict[str, EmotionRule]
    displays: dict[str, DisplayRule]


class Phrase(NamedTuple):
    """One thing that a profile can say."""

    kind: Kind
    label: str
    cue: str
    intensity: Intensity
    text: str


class Profile(Settings, frozen=True, kw_only=True):
    """A place's settings, complete and checked."""

    name: str
    path: Path

    @property
    def rules(self) -> Mapping[Label, Rule]:
        """The rule for each label that is advised here."""
        rules: dict[Label, Rule] = {("state", name): self.states[name] for name in self.state_priors}
        if not self.describe_only:
            rules |= {("emotion", name): rule for name, rule in self.emotions.items() if rule.active}
        return rules | {("display", name): rule for name, rule in self.displays.items() if rule.active}

    @property
    def state_priors(self) -> Mapping[str, float]:
        """The share of the time that each active state is expected to hold here."""
        return {name: rule.prior for name, rule in self.states.items() if rule.active and not self.describe_only}

    def cues(self, label: Label) -> tuple[str, ...]:
        """The displays that advice about `label` may name."""
        kind, name = label
        return (name,) if kind == "display" else (self.states if kind == "state" else self.emotions)[name].cues

    def text(self, label: Label, cue: str, intensity: Intensity) -> str:
        """The advice's words: what was seen, then the suggestion."""
        suggestion = "" if self.describe_only else self.rules[label].suggestion(intensity, self.approachable)
        return f"{self.displays[cue].naming(intensity)} {suggestion}".strip()

    def phrases(self) -> list[Phrase]:
        """Everything that can be said here."""
        return [
            Phrase(*label, cue, intensity, self.text(label, cue, intensity))
            for label in self.rules
            for cue in self.cues(label)
            for intensity in get_args(Intensity)
        ]
