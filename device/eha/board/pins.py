"""The buttons and the light, through gpiozero."""

import os
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import get_args

from eha.board.gestures import Button
from eha.errors import EhaError, InputError

# Broadcom numbers. They leave I²C free for a clock module, and I²S for a sound board.
DEFAULT_PINS = {"mute": 5, "again": 6, "pages": 13, "light": 26}
BOUNCE_S = 0.02  # lgpio reports a change only once it has lasted this long


def wiring() -> dict[str, int]:
    """Each part's pin: the default, unless EHA_PINS gives another."""
    told, pins = os.environ.get("EHA_PINS", ""), dict(DEFAULT_PINS)
    for pair in told.lower().replace(",", " ").split():
        name, _, number = pair.partition("=")
        if name not in pins or not number.isdecimal():
            usual = ",".join(f"{name}={number}" for name, number in DEFAULT_PINS.items())
            raise InputError(f'EHA_PINS is "{told}"; write it like {usual}')
        pins[name] = int(number)
    return pins


class Pins:
    """Each button joins its pin to ground. `on_change` is called from gpiozero's thread, with whether it is down."""

    def __init__(self, on_change: Callable[[Button, bool], None]) -> None:
        import gpiozero

        pins, self._buttons = wiring(), {}
        with ExitStack() as stack, warnings.catch_warnings(action="ignore"):  # it warns of each library that it lacks
            try:
                self._light = stack.enter_context(gpiozero.LED(pins["light"]))
                for name in get_args(Button):
                    button = self._buttons[name] = stack.enter_context(
                        gpiozero.Button(pins[name], bounce_time=BOUNCE_S)
                    )
                    button.when_pressed = partial(on_change, name, True)
                    button.when_released = partial(on_change, name, False)
            except Exception as error:  # each pin library has errors of its own
                fix = "check EHA_PINS, that python3-lgpio is installed, and that this user is in the gpio group"
                raise EhaError(f"cannot use the buttons and the light ({error}); {fix}") from error
            self._open = stack.pop_all()

    def light(self, on: bool) -> None:
        """Tell bystanders whether the camera is on."""
        self._light.value = on

    def held(self) -> list[Button]:
        """The buttons that are down now."""
        return [name for name, button in self._buttons.items() if button.is_pressed]

    def close(self) -> None:
        """Release the pins, which puts the light out."""
        self._open.close()
