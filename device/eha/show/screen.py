"""The paper's advisor screen, on a terminal."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from rich.console import Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from eha.pipeline import Moment
from eha.records import NEUTRAL, PRESENT
from eha.show.status import Status, clock, delivery, present, view_of, words

_BAR_CELLS = 14
_COLOURS = {"positive": "green", "neutral": "cyan", "negative": "yellow"}
_FACE = "  .-----.  \n{left}| {eyes} |{right}\n{left}|  {mouth}  |{right}\n  '-----'  "
_AT_REST = {"left": "  ", "right": "  ", "eyes": "o o", "mouth": "-"}
# The graphic shows what was seen, as the advice's first words do.
_LOOKS = {
    "nod": {"left": "↕ ", "right": " ↕"},
    "shake": {"left": "← ", "right": " →"},
    "tilt": {"left": "/ ", "right": " /"},
    "turn": {"right": " →", "eyes": " oo"},
    "smile": {"eyes": "^ ^", "mouth": "U"},
    "pucker": {"mouth": "*"},
    "mouth_open": {"mouth": "O"},
    "teeth": {"mouth": "#"},
    "brow_raise": {"eyes": "ô ô"},
    "brow_lower": {"eyes": "ò ó"},
    "look_away": {"eyes": "> >"},
}


@contextmanager
def advisor_screen(title: Callable[[], str]) -> Iterator[Callable[[Moment], None]]:
    """A function to call with each moment. The screen is drawn on another thread, so it cannot stall the camera."""
    status = Status()

    def step(moment: Moment) -> None:
        nonlocal status
        status = status.after(moment)

    with Live(get_renderable=lambda: render(status, title()), refresh_per_second=6):
        yield step


def render(status: Status, title: str) -> RenderableType:
    """The frame number, the last advice and its age, the current inference, and the action as text and a graphic."""
    reading, advice = status.reading, status.advice
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="dim")
    facts.add_column(no_wrap=True, max_width=58)
    advised = f"at {clock(advice.time_s)}, {status.time_s - advice.time_s:.0f} s ago" if advice else "not yet"
    emotions = [name for name in present(reading.emotions) if name != NEUTRAL]
    inferred = dict.fromkeys([*present(reading.states), *emotions] or present(reading.displays))
    for name, fact in (
        ("Frame", f"{status.frame_number}, at {clock(status.time_s)}: {view_of(reading)}"),
        ("Last advised", advised),
        ("Inference", ", ".join(map(words, inferred)) or "nothing"),
        ("Holding back", status.holding or "nothing"),
    ):
        facts.add_row(name, Text(fact))
    bars = Table.grid(padding=(0, 4))
    bars.add_row(_bars("Displays", reading.displays), _bars("States", reading.states))
    return Panel(Group(facts, bars, _action(status)), title=Text(title), subtitle="Ctrl-C stops", width=80)


def _bars(heading: str, probabilities: Mapping[str, float]) -> Table:
    table = Table.grid(padding=(0, 1))
    if probabilities:
        table.add_row(Text(heading, "underline"))
    for label, probability in probabilities.items():
        filled = round(probability * _BAR_CELLS)
        cells = (words(label), "█" * filled + "·" * (_BAR_CELLS - filled), f"{probability:4.0%}")
        table.add_row(*map(Text, cells), style="bold" if probability >= PRESENT else "dim")
    return table


def _action(status: Status) -> Table:
    table = Table.grid(padding=(0, 2))
    if advice := status.advice:
        look = _LOOKS.get(advice.displays[0], {})
        text = f"\n{advice.text}\n{advice.function}, {advice.intensity}, {delivery(advice)}"
        style = f"bold {_COLOURS[advice.valence]}" if status.advice_is_fresh else "dim"
    else:
        look, text, style = {}, "\nNothing to say yet.", "dim"
    table.add_row(Text(_FACE.format_map(_AT_REST | look)), Text(text), style=style)
    return table
