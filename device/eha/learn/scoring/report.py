"""An evaluation as one HTML page that needs no other file, and as JSON."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import msgspec

from eha.learn.scoring import plots
from eha.learn.scoring.evaluation import DatasetScores, Evaluation
from eha.learn.scoring.replay import Outcome
from eha.learn.scoring.summary import KEY, Section, heading, sections
from eha.records import DISPLAYS

_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Emotional Hearing Aid: evaluation</title><style>
:root { color-scheme: light dark; --ink: #1d2329; --grid: #d5dae0; --s0: #1f66b0; --s1: #c45a00; --s2: #1d7f5c }
@media (prefers-color-scheme: dark) {
 :root { --ink: #e6e9ec; --grid: #3d454d; --s0: #6aa9ea; --s1: #f0a050; --s2: #5cc9a0 } }
body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2.5rem 0 0; border-top: 2px solid var(--grid); padding-top: 1rem; overflow-wrap: anywhere }
p { margin: .4rem 0 } summary { cursor: pointer; font-weight: 600; margin-top: 1rem } .wide { overflow-x: auto }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; margin-bottom: .8rem }
th, td { text-align: left; padding: .25rem 1rem .25rem 0; border-bottom: 1px solid var(--grid); white-space: nowrap }
svg { display: block; max-width: 100%; margin: .8rem 0; font-size: 12px } td svg { margin: 0; max-width: none }
text, .ink { fill: var(--ink) } line { stroke: currentColor; stroke-width: 2 } rect, path { fill: currentColor }
.s0 { color: var(--s0) } .s1 { color: var(--s1) } .s2 { color: var(--s2) } .grid { color: var(--grid); stroke-width: 1 }
</style></head><body><main><h1>Evaluation</h1>
"""


def to_json(evaluation: Evaluation) -> bytes:
    """Every score, and each clip's prediction."""
    return msgspec.json.encode(evaluation, enc_hook=lambda path: os.fsencode(path).decode(errors="replace"))


def to_html(evaluation: Evaluation) -> bytes:
    """The report. It names files and people as the dataset does, and holds no picture of anyone."""
    method = [*evaluation.method, f"Advice follows the profile {evaluation.profile}. {KEY}"]
    parts = [_HEAD, *map(_paragraph, method), *(part for each in evaluation.datasets for part in _dataset(each))]
    return "\n".join([*parts, "</main></body></html>\n"]).encode(errors="replace")


def _dataset(scores: DatasetScores) -> Iterator[str]:
    yield f"<h2>{escape(scores.folder.resolve().name)}</h2>{_paragraph(heading(scores))}"
    for section in sections(scores):
        yield from _section(section)
    if delays := [e.delay_s for clip in scores.clips for e in clip.events if e.delay_s is not None]:
        yield plots.delays(delays)
    shown = list(scores.displays.by_label) if scores.displays else DISPLAYS
    yield "<details><summary>Each clip</summary>"
    yield _paragraph("A timeline has the labels above, the detected displays below, and a bar at each piece of advice.")
    header = ["File", "Person", "Label", "Prediction", "Timeline", "Advice"]
    yield _table(header, (_clip(clip, scores, shown) for clip in scores.clips)) + "</details>"


def _section(section: Section) -> Iterator[str]:
    yield f"<h3>{escape(section.title)}</h3>"
    if section.rows:
        yield _table(section.header, (map(escape, row) for row in section.rows))
    yield from map(_paragraph, section.lines)
    if section.confusion:
        yield plots.confusion(section.confusion)
    if section.figures:
        yield plots.intervals(section.figures)


def _clip(clip: Outcome, scores: DatasetScores, displays: Sequence[str]) -> list[str]:
    names = [os.path.relpath(clip.file, scores.folder), clip.person, clip.label or "", clip.prediction]
    advice = (f"{s.advice.time_s:.1f} s: {s.advice.text}{' (does not fit)' * (s.fits is False)}" for s in clip.said)
    return [*map(escape, names), plots.timeline(clip, displays), "<br>".join(map(escape, advice))]


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells of `rows` are HTML already."""
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in header)
    body = "\n".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<div class="wide" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
