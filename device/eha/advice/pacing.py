"""How much the wearer has heard lately: the cooldown, the budget, and which good news they already know."""

from collections import deque
from math import inf

from eha.advice.holds import Hold
from eha.profile import Label, Profile, Rule, Voice
from eha.records import Advice, Output

BUDGET_WINDOW_S = 600.0
TONE_S = 1.0  # longer than any tone
# eSpeak's pace, taken generously: a word is this many characters, and a phrase's pauses are worth this many words.
_WORD_CHARACTERS = 5.5
_PAUSE_WORDS = 2.0


def sounds_for_s(text: str, output: Output, voice: Voice) -> float:
    """A time by which a piece of advice will have finished sounding."""
    if output == "speech":
        return (len(text) / _WORD_CHARACTERS + _PAUSE_WORDS) * 60 / voice.words_per_minute
    return TONE_S if output == "tone" else 0.0


def is_trouble(rule: Rule) -> bool:
    """News of trouble goes before other news."""
    return rule.valence == "negative"


class Pacing:
    """Belongs to the wearer, so it carries across partners and profiles."""

    def __init__(self) -> None:
        self._recent: deque[float] = deque()  # the times of the advice in the budget's window
        self._last_s = -inf
        self._trouble_s = -inf
        self._sounding_until_s = -inf
        self._spoken_s: dict[Label, float] = {}
        self._advised_s: dict[Label, float] = {}

    def resting(self, label: Label, rule: Rule, now_s: float) -> bool:
        """Whether it is too soon to bring this label up again."""
        return now_s - self._advised_s.get(label, -inf) < rule.rest_s

    def hold(self, rule: Rule, now_s: float, profile: Profile) -> Hold | None:
        """The rule, if any, that forbids such advice now."""
        while self._recent and now_s - self._recent[0] > BUDGET_WINDOW_S:
            self._recent.popleft()
        if len(self._recent) >= profile.most_in_ten_minutes:
            return Hold.BUDGET
        if is_trouble(rule):
            cooling = now_s - self._trouble_s < profile.cooldown_s
            cooling |= now_s - self._last_s < min(profile.trouble_cooldown_s, profile.cooldown_s)
        else:
            kept = round(profile.most_in_ten_minutes * profile.kept_for_trouble)
            # The last places are kept, whatever filled the others: trouble tends to come in runs.
            if len(self._recent) >= max(1, profile.most_in_ten_minutes - kept):
                return Hold.BUDGET
            cooling = now_s - self._last_s < profile.cooldown_s
        return Hold.COOLDOWN if cooling or now_s < self._sounding_until_s else None

    def output(self, label: Label, rule: Rule, now_s: float, profile: Profile) -> Output:
        """Good news comes while the wearer is talking, so once it has been spoken it shrinks to its tone."""
        known = rule.valence == "positive" and now_s - self._spoken_s.get(label, -inf) < profile.respeak_after_s
        return "tone" if known and profile.output == "speech" else profile.output

    def record(self, advice: Advice, rule: Rule, profile: Profile) -> None:
        """Count advice that has been given."""
        self._recent.append(advice.time_s)
        self._last_s = self._advised_s[advice.kind, advice.label] = advice.time_s
        self._sounding_until_s = advice.time_s + sounds_for_s(advice.text, advice.output, profile.voice)
        if is_trouble(rule):
            self._trouble_s = advice.time_s
        if advice.output == "speech":
            self._spoken_s[advice.kind, advice.label] = advice.time_s
