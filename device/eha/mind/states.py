"""Cues become mental states, through one DBN each."""

from collections.abc import Mapping
from math import prod

from eha.tables import Grade, StateModel


class Dbn:
    """The forward filter on one state's tables. `prior` is the share of the time that the state holds here."""

    def __init__(self, model: StateModel, prior: float) -> None:
        self._model = model
        self._ratios = {name: [sign.ratio(grade) for grade in Grade] for name, sign in model.signs.items()}
        self._onset = model.onset(prior)
        self.belief = 0.0

    def step(self, grades: Mapping[str, Grade]) -> float:
        """P(state | every step so far). A display that is not in `grades` is absent."""
        expected = self.belief * self._model.stay + (1 - self.belief) * self._onset
        weight = expected * prod(ratios[grades.get(name, Grade.ABSENT)] for name, ratios in self._ratios.items())
        self.belief = weight / (weight + 1 - expected)
        return self.belief

    def evidence(self, grades: Mapping[str, Grade]) -> tuple[str, ...]:
        """The displays in `grades` that speak for the state, the most telling first."""
        telling = [name for name in grades if name in self._ratios and self._ratios[name][grades[name]] > 1]
        return tuple(sorted(telling, key=lambda name: -self._model.signs[name].power))
