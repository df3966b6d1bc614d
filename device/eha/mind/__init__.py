"""Face → Reading: actions, displays, states and emotions. Pure: time arrives with each Face."""

from collections.abc import Mapping

from eha.errors import InputError
from eha.mind.cues import find_cues
from eha.mind.displays import Displays
from eha.mind.emotions import Classifier, PartnerEmotions
from eha.mind.states import Dbn
from eha.mind.steps import Step, Steps
from eha.records import Face, Reading
from eha.tables import Models


class Mind:
    """Reads the partner. `state_priors` names the states to infer, with the share of the time that each holds."""

    def __init__(self, models: Models, state_priors: Mapping[str, float], *, emotions: bool = False) -> None:
        self._models = models
        self._steps = Steps()
        self._displays = Displays(models.displays)
        self._states: dict[str, Dbn] = {}
        self._emotions: PartnerEmotions | None = None
        self.set_priors(state_priors)
        self.infer_emotions(emotions)

    def infer_emotions(self, infer: bool) -> None:
        """Start or stop inferring emotions. While stopped, nothing is gathered for them."""
        if not (infer and self._models.emotions):
            self._emotions = None
        elif not self._emotions:
            self._emotions = PartnerEmotions(Classifier(self._models.emotions))

    def set_priors(self, state_priors: Mapping[str, float]) -> None:
        """Move to another place. What was believed about a state that stays active is kept."""
        if unknown := state_priors.keys() - self._models.states.keys():
            raise InputError(f"there is no model for the state {min(unknown)!r}; train one, or turn the state off")
        before = self._states
        self._states = {name: Dbn(self._models.states[name], prior) for name, prior in state_priors.items()}
        for name in before.keys() & self._states.keys():
            self._states[name].belief = before[name].belief

    def step(self, face: Face) -> list[Reading]:
        """Take one frame, and give a reading for each step that it ends: usually none or one."""
        if self._emotions:
            self._emotions.add(face)
        return [self._read(step) for step in self._steps.step(face)]

    def _read(self, step: Step) -> Reading:
        if step.fresh:
            for dbn in self._states.values():
                dbn.belief = 0.0
        displays = self._displays.step(step)
        cues = find_cues(step, displays)
        grades = {name: cue.grade for name, cue in cues.items()}
        verdict = self._emotions.step(step) if self._emotions else None
        return Reading(
            time_s=step.time_s,
            face=step.face,
            partner=step.partner,
            unreadable=step.unreadable,
            speaking=step.speaking,
            displays={name: display.probability for name, display in displays.items()},
            states={name: dbn.step(grades) for name, dbn in self._states.items()},
            cues={name: cue.size for name, cue in cues.items() if not cue.habitual},
            evidence={name: dbn.evidence(grades) for name, dbn in self._states.items()},
            emotions=verdict.scores if verdict else {},
            emotion_size=verdict.size if verdict else 0.0,
            prototype=verdict is not None and not verdict.learnt,
        )
