"""Which displays mean something: those that speech does not account for."""

from collections.abc import Mapping

from eha.mind.displays import Display
from eha.mind.steps import Step
from eha.tables import Grade

# Speakers nod, raise their brows, purse their lips and look away to stress and plan their words. They do not smile
# by accident, nor go on shaking their heads widely.
_THROUGH_SPEECH = {"smile": Grade.SLIGHT, "shake": Grade.CLEAR}


def find_cues(step: Step, displays: Mapping[str, Display]) -> dict[str, Display]:
    """The displays that count as evidence at this step."""
    present = {name: display for name, display in displays.items() if display.grade}
    if step.may_speak:
        return {}
    if step.speaking:
        return {name: present[name] for name, least in _THROUGH_SPEECH.items() if displays[name].grade >= least}
    return present
