"""The one loop that joins the stages: Frame → Face → Reading → Advice."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eha.advice import Advisor, Decision
from eha.mind import Mind
from eha.profile import Profile
from eha.records import Advice, Face, Frame, Reading
from eha.sources import Measurer
from eha.store.models import load_models
from eha.tables import Models


@dataclass(frozen=True, slots=True)
class Moment:
    """What the stages made of one frame. Most frames end no step; one that follows a gap may end several."""

    frame: Frame | None  # a trace has none
    face: Face
    readings: list[Reading]
    decisions: list[Decision]  # one for each reading

    @property
    def advice(self) -> list[Advice]:
        """What to tell the wearer now: usually nothing."""
        return [decision.advice for decision in self.decisions if decision.advice]

    def records(self) -> Iterator[Reading | Advice]:
        """Each reading, followed by any advice that it led to."""
        for reading, decision in zip(self.readings, self.decisions, strict=True):
            yield reading
            if decision.advice:
                yield decision.advice


class Pipeline:
    """The stages, for one source. Without `models` it uses the shipped ones, overlaid with the user's."""

    def __init__(self, profile: Profile, models: Models | None = None) -> None:
        self.profile = profile
        self._measurer = Measurer()
        self._mind = Mind(models or load_models(), profile.state_priors, emotions=not profile.describe_only)
        self._advisor = Advisor(profile)

    def follow(self, profile: Profile, models: Models | None = None) -> None:
        """Carry on under another profile, and perhaps with other models. What the wearer has heard still counts."""
        if models:
            self._mind = Mind(models, profile.state_priors)
        self._mind.set_priors(profile.state_priors)
        self._mind.infer_emotions(not profile.describe_only)
        self.profile = self._advisor.profile = profile

    def step(self, item: Frame | Face, heard: bool = True) -> Moment:
        """Take the next frame, or a face that is already measured. `heard` is whether advice reaches the wearer."""
        face = self._measurer.step(item)
        readings = self._mind.step(face)
        decisions = [self._advisor.step(reading, heard) for reading in readings]
        return Moment(item if isinstance(item, Frame) else None, face, readings, decisions)

    def run(self, items: Iterable[Frame | Face]) -> Iterator[Moment]:
        """A Moment for each item, as it comes."""
        return map(self.step, items)
