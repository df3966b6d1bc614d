"""Where a run stands, and the words that every view uses for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from eha.records import PRESENT, Advice, Reading, Unreadable

if TYPE_CHECKING:  # the words alone must not load the pipeline
    from eha.pipeline import Moment

_FRESH_S = 4.0  # how long advice stays prominent: about as long as it takes to say

_UNREADABLE = {
    Unreadable.SMALL: "face too small to read",
    Unreadable.DARK: "face too dark to read",
    Unreadable.BLURRED: "face too blurred to read",
    Unreadable.COVERED: "face covered",
    Unreadable.SIDE_ON: "face side-on",
}


@dataclass(frozen=True, slots=True)
class Status:
    """The newest of everything, which a view needs between steps too. Immutable, so another thread may draw it."""

    frame_number: int = 0
    time_s: float = 0.0
    reading: Reading = Reading(0.0)  # noqa: RUF009 - frozen
    advice: Advice | None = None
    holding: str = ""  # what is present but not advised, and why

    def after(self, moment: "Moment") -> "Status":
        """The status one frame later."""
        reading, advice, holding = self.reading, self.advice, self.holding
        if moment.readings:
            reading, advice, held = moment.readings[-1], [advice, *moment.advice][-1], moment.decisions[-1].held
            holding = "; ".join(f"{words(name)}: {hold.reason}" for (_, name), hold in held.items())
        return Status(self.frame_number + 1, moment.face.time_s, reading, advice, holding)

    @property
    def advice_is_fresh(self) -> bool:
        """Whether the wearer is hearing the last advice about now."""
        return self.advice is not None and self.time_s - self.advice.time_s < _FRESH_S


def words(label: str) -> str:
    """A display's or state's name, for reading."""
    return label.replace("_", " ")


def printable(text: str) -> str:
    """Control characters, which a file's name may hold, are shown escaped."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def clock(time_s: float) -> str:
    """Minutes and seconds, such as 1:02.5."""
    minutes, seconds = divmod(round(abs(time_s), 1), 60)
    return f"{'-' if time_s < 0 else ''}{minutes:.0f}:{seconds:04.1f}"


def present(probabilities: Mapping[str, float]) -> list[str]:
    """The labels that are present, the likeliest first."""
    labels = [label for label, probability in probabilities.items() if probability >= PRESENT]
    return sorted(labels, key=lambda label: -probabilities[label])


def view_of(reading: Reading) -> str:
    """Whether there is a face to read, and if not, why."""
    if reading.unreadable:
        return _UNREADABLE[reading.unreadable]
    if not reading.face:
        return "no face"
    return "face in view, speaking" if reading.speaking else "face in view"


def delivery(advice: Advice) -> str:
    """How the advice reaches the wearer."""
    return {"speech": "spoken", "tone": "as a tone", "none": "silent"}[advice.output]
