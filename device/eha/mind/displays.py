"""The last six actions become displays, through one HMM each."""

from collections import deque
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from eha.mind.steps import Step
from eha.records import PRESENT
from eha.tables import WINDOW_STEPS, DisplayModel, Grade


class Display(NamedTuple):
    """One display at one step."""

    probability: float = 0.0
    grade: Grade = Grade.ABSENT
    size: float = 0.0
    habitual: bool = False


class Hmm:
    """The forward algorithm on one display's tables."""

    def __init__(self, model: DisplayModel) -> None:
        self.channel = model.channel
        self._start = np.array(model.start)
        emission = np.array(model.emission).T
        self._first = dict(zip(model.actions, emission, strict=True))
        self._next = {action: np.array(model.transition) * row for action, row in self._first.items()}
        self._grades = np.eye(len(Grade))[list(model.grades)]
        self.grades = lru_cache(maxsize=256)(self._forward)  # most windows are the same few

    def _forward(self, window: tuple[str, ...]) -> list[float]:
        """P(grade at the window's last step | the window), for each grade."""
        alpha = self._start * self._first[window[0]]
        for action in window[1:]:
            alpha = alpha @ self._next[action]
        return list(map(float, alpha @ self._grades / alpha.sum()))


class Displays:
    """Slides the window over each channel."""

    def __init__(self, models: Mapping[str, DisplayModel]) -> None:
        self._hmms = {name: Hmm(model) for name, model in models.items()}
        self._windows: dict[str, deque[str]] = {hmm.channel: deque(maxlen=WINDOW_STEPS) for hmm in self._hmms.values()}

    def step(self, step: Step) -> dict[str, Display]:
        """Every display. One whose channel was not observed is not present."""
        for channel, window in self._windows.items():
            if step.fresh or channel not in step.actions:
                window.clear()
            if channel in step.actions:
                window.append(step.actions[channel].name)
        return {name: self._display(hmm, step) for name, hmm in self._hmms.items()}

    def _display(self, hmm: Hmm, step: Step) -> Display:
        window = self._windows[hmm.channel]
        if not window:
            return Display()
        _, slight, clear = hmm.grades(tuple(window))
        grade = Grade.CLEAR if clear >= PRESENT else Grade.SLIGHT if slight + clear >= PRESENT else Grade.ABSENT
        action = step.actions[hmm.channel]
        return Display(slight + clear, grade, action.size, action.habitual)
