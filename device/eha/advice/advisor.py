"""The advisor: which of the things that are present, if any, the wearer is told about now."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

from eha.advice.episodes import Episode, Episodes, Sighting, probability
from eha.advice.holds import Hold
from eha.advice.pacing import Pacing, is_trouble
from eha.profile import Label, Profile, Rule
from eha.records import PRESENT, Advice, Intensity, Reading

BLIND_S = 1.0  # between two readings; any longer, and nobody saw whether a state lasted
LOST_S = 10.0  # without a readable face; any longer, and even the same partner starts afresh
_SAYS = {"display": 0, "emotion": 1, "state": 2}  # how much; a family may have taught the state themselves
_ROUNDING_S = 1e-6  # three steps of 1/6 s must count as half a second


@dataclass(frozen=True, slots=True)
class Decision:
    """One step's advice, if any, and the rule that held back each other active label that is present or waiting."""

    advice: Advice | None
    held: Mapping[Label, Hold]


class Advisor:
    """Pure: the same readings and profiles always give the same decisions."""

    def __init__(self, profile: Profile) -> None:
        self.last: Advice | None = None
        self._pacing = Pacing()
        self._episodes = Episodes()
        self._partner = 0
        self._seen_s = -inf
        self.profile = profile

    @property
    def profile(self) -> Profile:
        """May be set between steps. What has been said is remembered; what was waiting must qualify again."""
        return self._profile

    @profile.setter
    def profile(self, profile: Profile) -> None:
        self._profile, self._rules = profile, profile.rules
        self._episodes.interrupt()

    def step(self, reading: Reading, heard: bool = True) -> Decision:
        """Decide on one reading. Readings come in order of time. Advice that is not `heard` uses up no budget."""
        present = [label for label in self._rules if probability(reading, label) >= PRESENT]
        if not reading.face or reading.unreadable:
            self._episodes.interrupt()
            return Decision(None, dict.fromkeys(present, Hold.NO_FACE))
        self._follow(reading)
        for label in present:
            if label not in self._episodes.open:
                self._episodes.open[label] = Episode()

        held: dict[Label, Hold] = {}
        waiting: dict[Label, Sighting] = {}
        for label, episode in self._episodes.open.items():
            if label in self._rules:
                verdict = self._weigh(label, episode, reading)
                if isinstance(verdict, Sighting):
                    waiting[label] = verdict
                elif label in present or verdict is Hold.STALE:
                    held[label] = verdict
        for label in [label for label in waiting if self._gives_way(label, waiting, held)]:
            del waiting[label]
            held[label] = Hold.OUTRANKED
        advice = self._choose(waiting, reading, held) if waiting else None
        if advice and heard:
            self._pacing.record(advice, self._rules[advice.kind, advice.label], self._profile)
        return Decision(advice, held)

    def _follow(self, reading: Reading) -> None:
        gap_s = reading.time_s - self._seen_s
        if reading.partner != self._partner or gap_s > LOST_S:
            self._episodes = Episodes()
        elif gap_s > BLIND_S:
            self._episodes.interrupt()
        else:
            self._episodes.age(reading, gap_s)
        self._partner, self._seen_s = reading.partner, reading.time_s

    def _weigh(self, label: Label, episode: Episode, reading: Reading) -> Sighting | Hold:
        """The grounds for advice about one label, fresh or still waiting, or why there are none."""
        if episode.settled:
            return episode.settled
        verdict = self._sight(label, episode, reading)
        if isinstance(verdict, Sighting):
            episode.sighting = verdict
        if episode.sighting and reading.time_s - episode.sighting.time_s > self._profile.stale_after_s:
            episode.sighting = None
            return Hold.STALE
        return episode.sighting or verdict

    def _sight(self, label: Label, episode: Episode, reading: Reading) -> Sighting | Hold:
        """The paper's rules of confidence, persistence and intensity, and ours that a cue must be in sight."""
        (kind, name), rule = label, self._rules[label]
        confidence = probability(reading, label)
        evidence = reading.evidence.get(name, ()) if kind == "state" else self._profile.cues(label)
        seen = [cue for cue in evidence if cue in reading.cues]
        cues = [cue for cue in seen if cue in self._profile.cues(label)]

        # A state or emotion outlives a gap in its cues. A display that speech accounts for has not been held at all.
        if not confidence >= rule.confidence or (kind == "display" and not cues):
            episode.sure_since_s = None
        elif episode.sure_since_s is None:
            episode.sure_since_s = reading.time_s

        if not cues:
            return Hold.NO_CUE
        lead = next((cue for cue in cues if cue not in self._episodes.told), None)
        if lead is None:
            return Hold.REPEAT
        if episode.sure_since_s is None:
            return Hold.CONFIDENCE
        if reading.time_s - episode.sure_since_s + _ROUNDING_S < rule.persistence_s:
            return Hold.PERSISTENCE
        if self._pacing.resting(label, rule, reading.time_s):
            return Hold.COOLDOWN
        size = reading.emotion_size if kind == "emotion" else reading.cues[lead]
        intensity: Intensity = "strong" if size >= self._profile.strong_from else "mild"
        displays = (lead, *(cue for cue in seen if cue != lead))
        prototype = kind == "emotion" and reading.prototype
        return Sighting(reading.time_s, episode.sure_since_s, confidence, intensity, displays, prototype)

    def _gives_way(self, label: Label, waiting: Mapping[Label, Sighting], held: Mapping[Label, Hold]) -> bool:
        """Good news can wait a moment for something that says more about the same cue."""
        if self._rules[label].valence != "positive":
            return False
        coming = (other for other in (*waiting, *held) if held.get(other, Hold.PERSISTENCE) is Hold.PERSISTENCE)
        cue = waiting[label].displays[0]
        return any(_SAYS[other[0]] > _SAYS[label[0]] and cue in self._profile.cues(other) for other in coming)

    def _choose(self, waiting: dict[Label, Sighting], reading: Reading, held: dict[Label, Hold]) -> Advice | None:
        """Advise on the foremost of the waiting labels, if the moment allows it. The others go into `held`."""
        newest_s = max(sighting.sure_since_s for sighting in waiting.values())

        def rank(label: Label) -> tuple[bool, bool, bool, int, float]:
            return (
                waiting[label].time_s >= newest_s,  # or else it ended before something new began
                is_trouble(self._rules[label]),
                self._has_turn(label, waiting[label], reading),
                _SAYS[label[0]],
                waiting[label].confidence,
            )

        first, *others = sorted(waiting, key=rank, reverse=True)
        sighting = waiting[first]
        held.update(dict.fromkeys(others, Hold.OUTRANKED))
        hold = self._pacing.hold(self._rules[first], reading.time_s, self._profile)
        if hold is None and not self._has_turn(first, sighting, reading):
            hold = Hold.SPEAKING
        if hold:
            held[first] = hold
            return None

        self._episodes.open[first].settle(Hold.REPEAT)
        for label in others:
            self._episodes.open[label].settle(Hold.OUTRANKED)
        self._episodes.told.update(dict.fromkeys(sighting.displays, 0.0))
        self.last = self._word(first, self._rules[first], sighting, reading.time_s)
        return self.last

    def _has_turn(self, label: Label, sighting: Sighting, reading: Reading) -> bool:
        """Advice waits for a pause, but for a shake: in speech that is a cue only when unmistakable ("no, no")."""
        if not reading.speaking:
            return True
        shaking = sighting.displays[0] == "shake" and sighting.time_s == reading.time_s
        wait_s = self._rules[label].persistence_s + self._profile.shake_wait_s
        return shaking and reading.time_s - sighting.sure_since_s + _ROUNDING_S >= wait_s

    def _word(self, label: Label, rule: Rule, sighting: Sighting, now_s: float) -> Advice:
        return Advice(
            time_s=now_s,
            kind=label[0],
            label=label[1],
            text=self._profile.text(label, sighting.displays[0], sighting.intensity),
            function=rule.function,
            intensity=sighting.intensity,
            # Where displays are only described, valence orders the news but is not a claim to pass on or store.
            valence="neutral" if self._profile.describe_only else rule.valence,
            confidence=sighting.confidence,
            output=self._pacing.output(label, rule, now_s, self._profile),
            displays=sighting.displays,
            tone=rule.tone,
            prototype=sighting.prototype,
        )
