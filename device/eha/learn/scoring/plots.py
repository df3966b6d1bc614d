"""The report's plots, as inline SVG. Their colours come from the page's style sheet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from eha.learn.scoring.intervals import Figure
from eha.learn.scoring.replay import Outcome
from eha.records import STEP_S

_WIDTH, _LEFT, _RIGHT = 640, 130, 20
_SPAN = _WIDTH - _LEFT - _RIGHT
_DELAY_BIN_S, _DELAY_BINS = 0.25, 20


def intervals(figures: Mapping[str, Mapping[str, Figure]]) -> str:
    """Proportions as dots on their intervals: a band for each row, and in it a line for each series."""
    series = list(next(iter(figures.values())))
    band = 12 * len(series) + 14
    bottom = 28 + band * len(figures)
    parts = [_axis(((tenth / 10, f"{tenth * 10}%") for tenth in range(0, 11, 2)), 28, bottom)]
    for number, name in enumerate(series):
        parts += [_dot(_LEFT + 150 * number, 10, number), _text(_LEFT + 150 * number + 10, 14, name)]
    for place, (label, row) in enumerate(figures.items()):
        top = 28 + band * place
        parts += [_text(_LEFT - 10, top + band / 2 + 4, label, "end"), _line(_LEFT, top, _x(1), top, "grid")]
        for number, figure in enumerate(row.values()):
            if figure.value is not None and figure.low is not None and figure.high is not None:
                y = top + 13 + 12 * number
                parts += [_line(_x(figure.low), y, _x(figure.high), y, f"s{number}"), _dot(_x(figure.value), y, number)]
    return _svg(f"{', '.join(series)}, with 95% intervals", bottom + 22, parts)


def confusion(counts: Mapping[str, Mapping[str, int]]) -> str:
    """A confusion matrix, each cell shaded by its share of its row."""
    columns = list(next(iter(counts.values())))
    width, height = min(84.0, _SPAN / len(columns)), 28
    parts = [_text(_LEFT + width * (n + 0.5), 14, name[: int(width / 6)], "middle") for n, name in enumerate(columns)]
    for place, (label, row) in enumerate(counts.items()):
        y = 22 + height * place
        parts.append(_text(_LEFT - 10, y + 18, label, "end"))
        for number, count in enumerate(row.values()):
            x, shade = _LEFT + width * number, 0.04 + 0.5 * count / sum(row.values())
            parts += [
                _box(x, y, width - 2, height - 2, "s0", shade),
                _text(x + width / 2, y + 18, str(count), "middle"),
            ]
    return _svg("Confusion matrix: labels down, predictions across", 26 + height * len(counts), parts)


def delays(values_s: Sequence[float]) -> str:
    """A histogram of the delays from onset to advice. Its last bar holds all the longest."""
    bins = Counter(min(int(value / _DELAY_BIN_S), _DELAY_BINS - 1) for value in values_s)
    ticks = ((number / _DELAY_BINS, f"{number * _DELAY_BIN_S:g} s") for number in range(0, _DELAY_BINS, 4))
    parts = [_axis(ticks, 14, 110), _text(_LEFT - 10, 66, "events, by delay", "end"), _text(_x(1), 126, "more", "end")]
    width = _SPAN / _DELAY_BINS
    for number, count in bins.items():
        x, height = _LEFT + width * number, 90 * count / max(bins.values())
        parts.append(_box(x + 1, 110 - height, width - 2, height, "s0"))
        parts.append(_text(x + width / 2, 106 - height, str(count), "middle"))
    return _svg("Delay from onset to fitting advice", 132, parts)


def timeline(outcome: Outcome, displays: Sequence[str]) -> str:
    """A clip's labels above its detections of `displays`, with a mark at each piece of advice."""
    scale = 300 / max(outcome.end_s - outcome.start_s, STEP_S)
    parts = [_line(0, 10, 300, 10, "grid")]
    detections = [found for found in outcome.detections if found.label in displays]
    for y, style, spans in ((2, "s0", outcome.spans), (11, "s1", detections)):
        for span in spans:
            x, width = (span.start_s - outcome.start_s) * scale, max(1.5, (span.end_s - span.start_s) * scale)
            parts.append(_box(x, y, width, 7, style, title=f"{span.label}, {span.start_s:.1f}–{span.end_s:.1f} s"))
    parts += [_box((s.advice.time_s - outcome.start_s) * scale, 0, 2, 20, "ink") for s in outcome.said]
    return _svg("Labels, detections and advice over time", 20, parts, 302)


def _x(share: float) -> float:
    return _LEFT + _SPAN * share


def _svg(title: str, height: float, parts: Iterable[str], width: int = _WIDTH) -> str:
    size = f'viewBox="0 0 {width} {height}" width="{width}"'
    return f'<svg role="img" aria-label="{escape(title)}" {size}>{"".join(parts)}</svg>'


def _axis(ticks: Iterable[tuple[float, str]], top: float, bottom: float) -> str:
    lines = (_line(_x(at), top, _x(at), bottom, "grid") + _text(_x(at), bottom + 16, n, "middle") for at, n in ticks)
    return _line(_LEFT, bottom, _x(1), bottom, "grid") + "".join(lines)


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" class="{style}"/>'


def _box(x: float, y: float, width: float, height: float, style: str, opacity: float = 1, title: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    tip = f"<title>{escape(title)}</title>" if title else ""
    return f'<rect {place} class="{style}" opacity="{opacity:.2f}">{tip}</rect>'


def _dot(x: float, y: float, series: int) -> str:
    """A circle, a square or a diamond, so that colour is not all that tells the series apart."""
    outline = ("m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-4-4h8v8h-8z", "m-5 0l5-5l5 5l-5 5z")[series]
    return f'<path d="M{x:.1f} {y:.1f}{outline}" class="s{series}"/>'
