"""Why something that is present was not advised."""

from enum import StrEnum


class Hold(StrEnum):
    """The rule that held advice back."""

    NO_FACE = "no_face"
    NO_CUE = "no_cue"
    CONFIDENCE = "confidence"
    PERSISTENCE = "persistence"
    REPEAT = "repeat"
    OUTRANKED = "outranked"
    SPEAKING = "speaking"
    STALE = "stale"
    COOLDOWN = "cooldown"
    BUDGET = "budget"

    @property
    def reason(self) -> str:
        """The same, for a person to read."""
        return _REASONS[self]


_REASONS = {
    Hold.NO_FACE: "the face cannot be read",
    Hold.NO_CUE: "nothing clear to point to",
    Hold.CONFIDENCE: "not sure enough",
    Hold.PERSISTENCE: "has not lasted long enough",
    Hold.REPEAT: "already said",
    Hold.OUTRANKED: "something else came first",
    Hold.SPEAKING: "waiting for a pause",
    Hold.STALE: "too late to say",
    Hold.COOLDOWN: "too soon after the last advice",
    Hold.BUDGET: "enough advice for now",
}
