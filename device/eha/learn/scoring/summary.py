"""An evaluation as tables of text, for the terminal and the report alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from eha.learn.scoring.emotions import OURS, PAPER, EmotionScores
from eha.learn.scoring.evaluation import DatasetScores
from eha.learn.scoring.intervals import Figure
from eha.learn.scoring.replay import LAG_S
from eha.learn.scoring.scores import LENIENT_FROM, AdviceScores, Classification, DisplayScores, StateScores

KEY = "Each figure has its count and, in brackets, a 95% interval."
MOST_CLASSES_SHOWN = 24  # in a confusion matrix; the JSON has them all


@dataclass(frozen=True, slots=True)
class Section:
    """A table, which may have no rows, and lines to go under it. `figures` are what a plot of it shows."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    lines: Sequence[str] = ()
    figures: Mapping[str, Mapping[str, Figure]] | None = None  # row → series → proportion
    confusion: Mapping[str, Mapping[str, int]] | None = None


def heading(scores: DatasetScores) -> str:
    """A dataset's size."""
    people = {0: "no person named", 1: "1 person"}.get(scores.people, f"{scores.people} people")
    labels = f"labelled with {scores.kind}" if scores.kind else "no labels"
    return f"{len(scores.clips)} clip{'s' * (len(scores.clips) != 1)}, {people}, {scores.duration_s:.0f} s, {labels}"


def sections(scores: DatasetScores) -> Iterator[Section]:
    """A dataset's tables."""
    if scores.displays:
        yield _displays(scores.displays)
    if scores.states:
        yield from _states(scores.states)
    if scores.emotions:
        yield from _emotions(scores.emotions)
        yield _emotion_advice(scores.advice)
    else:
        yield _advice(scores.advice, labelled=scores.kind is not None)


def percent(figure: Figure) -> str:
    """`90% 45/50 (79–96)`."""
    return _figure(figure, 100, 0, "%", f" {figure.count}/{figure.of:.0f}")


def _figure(figure: Figure, scale: float, digits: int, unit: str = "", count: str = "") -> str:
    if figure.value is None:
        return "–"
    text = f"{figure.value * scale:.{digits}f}{unit}{count}"
    if figure.low is None or figure.high is None:
        return text
    return f"{text} ({figure.low * scale:z.{digits}f}–{figure.high * scale:.{digits}f})"


def _counts(counts: Mapping[str, int]) -> str:
    return ": " + ", ".join(f"{name} {count}" for name, count in counts.items()) if counts else ""


def _displays(scores: DisplayScores) -> Section:
    lines = [f"Clips in which the label was found: {percent(scores.clips_found)}"]
    if scores.none_clips_with_any.of:
        lines.append(f"Clips labelled none with any display: {percent(scores.none_clips_with_any)}")
        lines[-1] += _counts(scores.seen_in_none_clips)
    by_label = scores.by_label.items()
    return Section(
        f"Displays: events matched one to one, up to {LAG_S:g} s late",
        ["Display", "Precision", "Recall", "F1", "Clips found"],
        [
            [n, percent(s.precision), percent(s.recall), _figure(s.f1, 1, 2), percent(s.clips_found)]
            for n, s in by_label
        ],
        lines,
        figures={name: {"Precision": s.precision, "Recall": s.recall, "F1": s.f1} for name, s in by_label},
    )


def _states(scores: StateScores) -> Iterator[Section]:
    blank = scores.none_clips_with_any
    yield _classes(f"States, by the paper's lenient rule: likeliest, or over {LENIENT_FROM}", scores.lenient, [])
    lines = [f"Clips labelled none with any state: {percent(blank)}"] if blank.of else []
    yield _classes("States, by strict top-1", scores.strict, lines)


def _emotions(scores: EmotionScores) -> Iterator[Section]:
    def decimal(value: float | None, digits: int = 2) -> str:
        return "–" if value is None else f"{value:.{digits}f}"

    rows = [
        [
            m.classifier,
            m.part,
            *map(decimal, (m.aroc, m.two_afc, m.f1)),
            percent(m.accuracy),
            _figure(m.mean_recall, 100, 1, "%"),
        ]
        for m in scores.methods
    ]
    whole = [method for method in scores.methods if method.part == scores.methods[0].part]
    lines = ["A clip with no face that can be read counts as wrong."]
    if len(scores.classes) > MOST_CLASSES_SHOWN:
        lines.append("There are too many classes to show each; --json has them all.")
    if len(whole) > 2:
        lines.append("A person's baseline is their mean over all their clips, with the labels hidden.")
    yield Section(
        f"Emotions: choosing among the dataset's {len(scores.classes)}",
        ["Classifier", "Units", "AROC", "2AFC", "F1", "Accuracy", "Mean recall"],
        rows,
        lines,
    )
    yield Section(
        "Emotions: other choices",
        ["Classifier", "Among all the model's", "Six-choice", "Choices, mean"],
        [[m.classifier, percent(m.among_all), percent(m.six_choice), decimal(m.mean_choices, 1)] for m in whole],
        ["The six-choice test offers the emotion, those of its foils that the dataset has, and none of the above."],
    )
    if len(scores.classes) <= MOST_CLASSES_SHOWN:
        for name in (OURS, PAPER):
            yield _classes(f"Emotions, by class: {name}", scores.by_class[name], [])


def _emotion_advice(scores: AdviceScores) -> Section:
    return Section(
        "Advice, with every emotion turned on and nothing else",
        ["Advice about", "Right", "Its clips that got it"],
        [
            [name, percent(right), percent(scores.by_label[name].fitting) if name in scores.by_label else "–"]
            for name, right in scores.precision_by_label.items()
        ],
        [f"Precision, all the advice that fits the label: {percent(scores.precision)}"],
    )


def _classes(title: str, scores: Classification, lines: Sequence[str]) -> Section:
    true, false = scores.true_positive_rate, scores.false_positive_rate
    columns = list(next(iter(scores.confusion.values()), {}))
    rows = [
        [label, *map(str, row.values()), *(percent(rate[label]) if label in rate else "" for rate in (true, false))]
        for label, row in scores.confusion.items()
    ]
    means = (_figure(mean, 100, 1, "%") for mean in (scores.mean_true_positive_rate, scores.mean_false_positive_rate))
    return Section(
        title,
        ["Label \\ read as", *columns, "True positives", "False positives"],
        [*rows, ["mean", *[""] * len(columns), *means]] if rows else [],
        lines,
        figures={label: {"True positives": true[label], "False positives": false[label]} for label in true},
        confusion=scores.confusion,
    )


def _advice(scores: AdviceScores, *, labelled: bool) -> Section:
    rate = scores.per_hour
    lines = [f"Advice an hour: {_figure(rate, 1, 0)}, from {rate.count} in {rate.of * 60:.1f} min"]
    lines[0] += _counts(scores.given)
    if not labelled:
        return Section("Advice", [], [], lines)
    lines.insert(0, f"Precision, the advice on whole clips that fits the label: {percent(scores.precision)}")
    if scores.unfitting:
        lines.insert(1, f"Advice that does not fit, by the clip's label{_counts(scores.unfitting)}")
    events = {**scores.by_label, "all events": scores.events} if len(scores.by_label) > 1 else scores.by_label
    return Section(
        "Advice: each event taken alone",
        ["Label", "Got any", "Got fitting advice", "Median delay, s"],
        [[name, percent(e.any), percent(e.fitting), _figure(e.delay_s, 1, 2)] for name, e in events.items()],
        lines,
        figures={name: {"Got any": e.any, "Got fitting advice": e.fitting} for name, e in scores.by_label.items()},
    )
