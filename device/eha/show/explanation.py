"""What `eha classify` says of a clip: the emotion, the units behind it, and the paper's picture of buckets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil, exp, log
from typing import Literal

from eha.show.status import clock, printable, words
from eha.tables import EMOTION_UNITS, INTENSITY_BUCKETS, PAPER_UNITS

_BARS = "·▁▂▃▄▅▆▇█"
_LEAST_EXCESS = 0.02  # of the frames; less is not drawn
_LEAST_REASON = 0.05
_MOST_ODDS = 999
_SHOWN = 4


@dataclass(frozen=True, slots=True)
class Stint:
    """A time for which the sliding window kept one label."""

    start_s: float
    end_s: float
    label: str


@dataclass(frozen=True, slots=True)
class Answer:
    """One line of `eha classify --json`."""

    file: str
    label: str
    scores: Mapping[str, float]  # the likeliest first: probabilities, or minus the paper's distances
    classifier: Literal["ours", "paper"]
    prototypes: Sequence[str]  # the emotions that were not learnt from real faces
    seconds: float  # for which the face could be read; 0 for a still
    speaking: bool
    units: Mapping[str, float]  # mean intensities
    reasons: Mapping[str, float]  # the log odds that each unit adds for the label against the runner-up
    above_average: Mapping[str, Sequence[float]]  # for each of the paper's units, 10 intensities and then 6 speeds
    timeline: Sequence[Stint]


def explain(answer: Answer) -> str:
    """The answer, for a person to read."""

    def name(label: str) -> str:
        return words(label) + "*" * (label in answer.prototypes)

    ours = answer.classifier == "ours"
    top = list(islice(answer.scores, _SHOWN))
    first, *rest = (f"{name(e)} {f'{answer.scores[e]:.0%}' if ours else f'at {-answer.scores[e]:.2f}'}" for e in top)
    seen = f"{answer.seconds:.1f} s, {'speaking' if answer.speaking else 'silent'}" if answer.seconds else "A still"
    lines = [f"{printable(answer.file)}: looks most like {first}", f"  {seen}. Next: {', '.join(rest)}."]
    if {*top, *(stint.label for stint in answer.timeline)} & {*answer.prototypes}:
        lines.append("  * A prototype from published descriptions, not learnt from real faces.")
    if reasons := list(_reasons(answer)):
        lines += ["", f"  Why {name(top[0])}, and not {name(top[1])}, by each unit's strength and speed:", *reasons]
    if picture := list(_picture(answer.above_average)):
        lines += ["", f"  {'Frames above the average, by':<30}{'intensity 0 to 5':<23}speed, still to fast", *picture]
    if answer.timeline:
        lines += ["", *(f"  {clock(s.start_s):>7} to {clock(s.end_s):>7}  {name(s.label)}" for s in answer.timeline)]
    return "\n".join(lines)


def _reasons(answer: Answer) -> Iterator[str]:
    for unit in sorted(answer.reasons, key=lambda unit: -answer.reasons[unit])[:_SHOWN]:
        if answer.reasons[unit] >= _LEAST_REASON:
            odds = f"odds × {exp(min(answer.reasons[unit], log(_MOST_ODDS))):.3g}"
            yield f"    {unit} {EMOTION_UNITS[unit]:<22} intensity {answer.units[unit]:z4.1f}   {odds}"


def _picture(excess: Mapping[str, Sequence[float]]) -> Iterator[str]:
    for unit, shares in excess.items():
        bars = [_BARS[ceil(share * (len(_BARS) - 1)) if share >= _LEAST_EXCESS else 0] for share in shares]
        levels, speeds = " ".join(bars[:INTENSITY_BUCKETS]), " ".join(bars[INTENSITY_BUCKETS:])
        yield f"    {unit} {PAPER_UNITS[unit]:<22} {levels}    {speeds}"
