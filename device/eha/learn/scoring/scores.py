"""Scores for displays, states and advice, from the outcomes of clips."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from eha.learn.clips import NONE, OTHER, Span
from eha.learn.scoring.intervals import Figure, f1, mean_share, median, per_hour, share
from eha.learn.scoring.replay import LAG_S, Event, Outcome, likeliest
from eha.records import PRESENT

LENIENT_FROM = 0.6  # the paper also counts a video as right when its own state is likelier than this


@dataclass(frozen=True, slots=True)
class DisplayScore:
    """One display's events."""

    precision: Figure
    recall: Figure
    f1: Figure
    clips_found: Figure  # of the clips labelled with it, those in which any of its spans was matched


@dataclass(frozen=True, slots=True)
class DisplayScores:
    """The displays that a dataset labels. It says nothing about the rest, so they are only counted in `none` clips."""

    by_label: Mapping[str, DisplayScore]
    clips_found: Figure
    none_clips_with_any: Figure
    seen_in_none_clips: Mapping[str, int]  # clips, by display


@dataclass(frozen=True, slots=True)
class Classification:
    """States or emotions, by one rule for choosing among them."""

    confusion: Mapping[str, Mapping[str, int]]  # label → prediction → examples
    true_positive_rate: Mapping[str, Figure]
    false_positive_rate: Mapping[str, Figure]
    mean_true_positive_rate: Figure
    mean_false_positive_rate: Figure


@dataclass(frozen=True, slots=True)
class StateScores:
    """Each span of a state is one example."""

    lenient: Classification
    strict: Classification
    none_clips_with_any: Figure


@dataclass(frozen=True, slots=True)
class EventAdvice:
    """Some events, each taken alone."""

    any: Figure
    fitting: Figure
    delay_s: Figure  # the median, from onset to fitting advice


@dataclass(frozen=True, slots=True)
class AdviceScores:
    """The advice of whole clips, as the wearer would hear it, and that of their events."""

    precision: Figure
    per_hour: Figure
    given: Mapping[str, int]  # by the advice's label
    precision_by_label: Mapping[str, Figure]  # likewise
    unfitting: Mapping[str, int]  # by the clip's label
    events: EventAdvice
    by_label: Mapping[str, EventAdvice]


def count_matches(spans: Iterable[Span], detections: Iterable[Span], lag_s: float = LAG_S) -> int:
    """The most pairs that overlap, using each span and each detection once. Detections must not overlap each other."""
    free = sorted(detections, key=attrgetter("start_s"))
    matches = 0
    for span in sorted(spans, key=attrgetter("end_s")):  # earliest deadline first, which is optimal for intervals
        first = bisect_left(free, span.start_s, key=attrgetter("end_s"))
        if first < len(free) and free[first].start_s <= span.end_s + lag_s:
            del free[first]
            matches += 1
    return matches


def score_displays(outcomes: Sequence[Outcome], lag_s: float = LAG_S) -> DisplayScores:
    """Score one dataset. A detection that no span of its display accounts for is false, whatever its clip shows."""
    by_label = {name: _score_display(name, outcomes, lag_s) for name in _labels(_events(outcomes))}
    found = [score.clips_found for score in by_label.values()]
    seen = [{found.label for found in outcome.detections} for outcome in outcomes if not outcome.events]
    return DisplayScores(
        by_label,
        clips_found=share(sum(figure.count for figure in found), sum(int(figure.of) for figure in found)),
        none_clips_with_any=share(sum(map(bool, seen)), len(seen)),
        seen_in_none_clips=_tally(name for names in seen for name in names),
    )


def _score_display(name: str, outcomes: Sequence[Outcome], lag_s: float) -> DisplayScore:
    matched = labelled = detected = clips = clips_found = 0
    for outcome in outcomes:
        spans = [span for span in outcome.spans if span.label == name]
        detections = [found for found in outcome.detections if found.label == name]
        matches = count_matches(spans, detections, lag_s)
        matched, labelled, detected = matched + matches, labelled + len(spans), detected + len(detections)
        clips, clips_found = clips + bool(spans), clips_found + bool(matches)
    return DisplayScore(
        precision=share(matched, detected),
        recall=share(matched, labelled),
        f1=f1(matched, detected - matched, labelled - matched),
        clips_found=share(clips_found, clips),
    )


def score_states(outcomes: Sequence[Outcome]) -> StateScores:
    """Score one dataset. The choice is among every state that has a model, labelled in it or not."""
    events = [event for outcome in outcomes for event in outcome.events]
    blank = [outcome.states for outcome in outcomes if not outcome.events]
    return StateScores(
        lenient=classification([(event.span.label, _leniently(event)) for event in events]),
        strict=classification([(event.span.label, likeliest(event.states)) for event in events]),
        none_clips_with_any=share(sum(any(p >= PRESENT for p in states.values()) for states in blank), len(blank)),
    )


def _leniently(event: Event) -> str:
    label = event.span.label
    return label if event.states.get(label, 0.0) > LENIENT_FROM else likeliest(event.states)


def classification(examples: Sequence[tuple[str, str]]) -> Classification:
    """From each example's label, and what it was read as."""
    pairs = Counter(examples)
    rows = sorted({label for label, _ in examples})
    labels = [label for label in rows if label != OTHER]  # which can only add to the false positives
    columns = [*labels, *sorted({chosen for _, chosen in pairs}.difference(labels), key=lambda c: (c == NONE, c))]
    confusion = {label: {chosen: pairs[label, chosen] for chosen in columns} for label in rows}
    totals = {label: sum(row.values()) for label, row in confusion.items()}
    true = {label: share(pairs[label, label], totals[label]) for label in labels}
    false = {
        label: share(sum(pairs[other, label] for other in rows if other != label), len(examples) - totals[label])
        for label in labels
    }
    return Classification(confusion, true, false, mean_share([*true.values()]), mean_share([*false.values()]))


def score_advice(outcomes: Sequence[Outcome]) -> AdviceScores:
    """Score any clips, of one dataset or of several. Those without labels count only towards the rate."""
    said = [(outcome, said) for outcome in outcomes for said in outcome.said]
    given = Counter(each.advice.label for _, each in said if each.fits is not None)
    fitting = Counter(each.advice.label for _, each in said if each.fits)
    events = _events(outcomes)
    return AdviceScores(
        precision=share(fitting.total(), given.total()),
        per_hour=per_hour(len(said), sum(outcome.end_s - outcome.start_s for outcome in outcomes)),
        given=_tally(each.advice.label for _, each in said),
        precision_by_label={name: share(fitting[name], count) for name, count in sorted(given.items())},
        unfitting=_tally(outcome.label or NONE for outcome, each in said if each.fits is False),
        events=_score_events(events),
        by_label={name: _score_events([e for e in events if e.span.label == name]) for name in _labels(events)},
    )


def _score_events(events: Sequence[Event]) -> EventAdvice:
    """How many of these events got advice, and how soon."""
    delays = [event.delay_s for event in events if event.delay_s is not None]
    count = len(events)
    return EventAdvice(share(sum(e.advised for e in events), count), share(len(delays), count), median(delays, count))


def _events(outcomes: Iterable[Outcome]) -> list[Event]:
    return [event for outcome in outcomes for event in outcome.events if event.span.label != OTHER]


def _labels(events: Iterable[Event]) -> list[str]:
    return sorted({event.span.label for event in events})


def _tally(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(sorted(names)).most_common())
