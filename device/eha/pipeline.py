"""The one loop that joins the stages: Frame → Face → Reading → Advice."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eha.advice import Advisor, Decision
from eha.mind import Mind
from eha.profile import Profile
from eha.records import Advice, Face, Frame, Reading
from eha.sources import Measurer
from eha.store.models import Models, load_models


@dataclass(frozen=True, slots=True)
class Moment:
    """What the stages made of one frame. There is a reading, and a decision, only where the frame ends a step."""

    frame: Frame | None  # a trace has none
    face: Face
    reading: Reading | None
    decision: Decision | None

    @property
    def advice(self) -> Advice | None:
        """What to tell the wearer now, if anything."""
        return self.decision.advice if self.decision else None


class Pipeline:
    """The stages, for one source. Without `models` it uses the shipped ones, overlaid with the user's."""

    def __init__(self, profile: Profile, models: Models | None = None) -> None:
        self.profile = profile
        self._measurer = Measurer()
        self._mind = Mind(models or load_models(), profile.state_priors)
        self._advisor = Advisor(profile)

    def follow(self, profile: Profile) -> None:
        """Carry on under another profile."""
        self._mind.set_priors(profile.state_priors)
        self.profile = self._advisor.profile = profile

    def step(self, item: Frame | Face) -> Moment:
        """Take the next frame, or a face that is already measured."""
        face = self._measurer.step(item)
        reading = self._mind.step(face)
        decision = self._advisor.step(reading) if reading else None
        return Moment(item if isinstance(item, Frame) else None, face, reading, decision)

    def run(self, items: Iterable[Frame | Face]) -> Iterator[Moment]:
        """A Moment for each item, as it comes."""
        return map(self.step, items)
