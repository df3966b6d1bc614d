"""A run as lines on standard output: a timeline to read, or JSON for programs."""

import sys
from dataclasses import fields

import msgspec

from eha.pipeline import Moment
from eha.records import NEUTRAL, Advice, Kind, Reading
from eha.show.status import clock, delivery, present, view_of, words

_KINDS: tuple[Kind, ...] = ("display", "state", "emotion")
_PROTOTYPE = ", only a prototype"
_FLICKER_S = 1.0  # something that comes back this soon is the same event


def print_json(moment: Moment) -> None:
    """Print the moment's readings and advice, each with all its fields. A number that is not finite is null."""
    for record in moment.records():
        line = {"type": "reading" if isinstance(record, Reading) else "advice"}
        line |= {field.name: getattr(record, field.name) for field in fields(record)}
        sys.stdout.write(msgspec.json.encode(line, enc_hook=lambda number: number.item()).decode() + "\n")
        sys.stdout.flush()


class Timeline:
    """Prints a line when something begins, and a summary at the end."""

    def __init__(self) -> None:
        self._view = ""
        self._partner: int | None = None
        self._seen_s: dict[tuple[str, str], float] = {}
        self._readings = self._readable = self._advised = 0
        self._time_s = 0.0

    def step(self, moment: Moment) -> None:
        """Print what is new in this moment."""
        self._time_s = moment.face.time_s
        for record in moment.records():
            if isinstance(record, Reading):
                self._read(record)
            else:
                self._advise(record)

    def summarise(self) -> None:
        """Print how much could be read, and how much was advised."""
        if not self._readings:
            print("Too short to read: give at least a second of video.")
            return
        advised = {0: "No advice", 1: "1 piece of advice"}.get(self._advised, f"{self._advised} pieces of advice")
        share = self._readable / self._readings
        print(f"{advised} in {clock(self._time_s)}. A face could be read {share:.0%} of the time.")

    def _read(self, reading: Reading) -> None:
        self._readings += 1
        self._readable += reading.face and not reading.unreadable
        if reading.face:
            if self._partner not in (None, reading.partner):
                self._print(reading.time_s, "view", "new partner")
            self._partner = reading.partner
        if (view := view_of(reading)) != self._view:
            self._view = view
            self._print(reading.time_s, "view", view)
        for kind, probabilities in ((kind, reading.probabilities(kind)) for kind in _KINDS):
            for label in present(probabilities):
                if kind == "emotion" and label == NEUTRAL:
                    continue
                seen_s = self._seen_s.get((kind, label))
                if seen_s is None or reading.time_s - seen_s > _FLICKER_S:
                    mark = _PROTOTYPE * (kind == "emotion" and reading.prototype)
                    self._print(reading.time_s, kind, f"{words(label)} ({probabilities[label]:.0%}{mark})")
                self._seen_s[kind, label] = reading.time_s

    def _advise(self, advice: Advice) -> None:
        self._advised += 1
        about = f"{words(advice.label)} {advice.confidence:.0%}, {advice.intensity}, {delivery(advice)}"
        self._print(advice.time_s, "ADVICE", f'"{advice.text}" ({about}{_PROTOTYPE * advice.prototype})')

    def _print(self, time_s: float, kind: str, text: str) -> None:
        print(f"{clock(time_s):>7}  {kind:<7}  {text}", flush=True)
