"""Learn `units.json`: for each unit, one least-squares fit to a teacher, to labels, and to what must not move it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from scipy.optimize import linear_sum_assignment

from eha.capture.pictures import read_picture
from eha.face import mesh, texture, units
from eha.face.view import Array
from eha.learn.units_priors import MEANINGS, POSED, Meaning
from eha.learn.units_samples import Sample, Samples, measure_all
from eha.store.files import write_atomically

# How much each kind of evidence counts, however many rows it has.
WEIGHTS = {
    "teacher": 0.5,
    "emotions": 1.0,
    "resting": 1.0,
    "smiles": 0.5,
    "posed": 0.3,
    "changes": 2.0,
    "views": 1.0,
    "nodding": 0.1,
    "talking": 1.0,
}
RIDGE = {"shape": 0.003, "texture": 0.1}  # on standardised terms; the texture has more of them, and noisier
_TOO_SMALL = "30 px"  # the texture has faded out by then
_HELD_FRAMES = 10


@dataclass(frozen=True)
class _Rows:
    """Faces, or differences between two pictures of one face, that share a label."""

    kind: str
    label: str
    terms: Array  # ending in the constant, which is 0 in a difference
    share: float = 1.0


def rebuild(data: Path, out: Path) -> None:
    """Write `out/units.json` from the data folder. Nothing in it is random."""
    template = mean_face(data / "faces-london")
    model = fit(measure_all(data, units.Measurer(template.astype(np.float32)).measure), template)
    write_atomically(out / "units.json", msgspec.json.encode(model) + b"\n")


def mean_face(portraits: Path) -> Array:
    """The average of London's front views at rest, made symmetrical, with the eyes level and at the origin."""
    found = [mesh.in_still(read_picture(path)) for path in sorted(portraits.glob("*_neutral_front.jpg"))]
    faces = np.array([each.points - each.points.mean(axis=0) for each in found if each], float)
    face = (faces / faces.std(axis=(1, 2), keepdims=True)).mean(axis=0)
    reflection = face * (-1, 1, 1)
    face = (face + reflection[linear_sum_assignment(((face[:, None] - reflection) ** 2).sum(axis=2))[1]]) / 2
    left, right = face[list(mesh.EYE_CORNERS)]
    return np.asarray(((face - (left + right) / 2) / (right - left)[0]).round(4))


def fit(samples: Samples, template: Array) -> units.UnitModel:
    """The map that these samples teach."""
    taught = [sample for sample in samples.fairface + samples.london if sample.frames and sample.teacher]
    pupils = _stills(taught)
    spread = pupils.std(axis=0)
    pupils -= pupils.mean(axis=0)  # the teacher says who shows more of a unit, and the resting faces say where 0 is
    maps: list[dict[str, list[float]]] = []
    for near in (True, False):
        evidence = list(_evidence(samples, near, spread))
        squares = [rows.terms.T @ rows.terms / len(rows.terms) for rows in evidence]
        maps.append({})
        for name, meaning in MEANINGS.items():
            normal = np.diag(_ridge() * spread**2)
            moment = np.zeros(len(spread))
            if (lesson := _lesson(meaning, taught, pupils)) is not None:
                normal += WEIGHTS["teacher"] * pupils.T @ pupils / len(pupils)
                moment += WEIGHTS["teacher"] * lesson @ pupils / len(pupils)
            for rows, square in zip(evidence, squares, strict=True):
                if rows.label not in meaning.unknown.split() and not (rows.kind == "talking" and meaning.in_speech):
                    weight = WEIGHTS[rows.kind] * rows.share
                    normal += weight * square
                    moment += weight * meaning.shown.get(rows.label, 0) * rows.terms.mean(axis=0)
            seen = _seen(meaning, near)
            weights = np.zeros(len(spread))
            weights[seen] = np.linalg.solve(normal[np.ix_(seen, seen)], moment[seen])
            weights = _calibrated(weights, meaning, evidence, pupils)
            kept = weights if near else np.r_[weights[: units.SHAPE_TERMS], weights[-1]]
            maps[-1][name] = [float(f"{weight:.4g}") for weight in kept]
    return units.UnitModel(units.VERSION, template.tolist(), *maps)


def _terms(frames: Sequence[units.Measures]) -> Array:
    return np.array([np.append(frame.terms, 1.0) for frame in frames], float)


def _stills(samples: Sequence[Sample], label: str | None = None) -> Array:
    return _terms([sample.frames[0] for sample in samples if sample.frames and label in (None, sample.label)])


def _evidence(samples: Samples, near: bool, spread: Array) -> Iterator[_Rows]:
    yield _Rows("resting", "none", _stills(samples.london, "none"))
    for label in sorted({sample.label for sample in samples.ferplus}):
        faces = _stills(samples.ferplus, label)
        yield _Rows("emotions", label, faces, (len(faces) / len(samples.ferplus)) ** 0.5 / 2)

    london = {(s.person, s.label, s.group): _terms(s.frames)[0] for s in samples.london if s.frames}
    smiles, views = [], []
    for (person, label, view), terms in london.items():
        if label == "smile" and (person, "none", view) in london:
            smiles.append(terms - london[person, "none", view])
        if label == "none" and view != "front" and (person, label, "front") in london:
            views.append(terms - london[person, label, "front"])
    yield _Rows("smiles", "smile", np.array(smiles))
    yield _Rows("views", "none", np.array(views))

    pairs = [
        (after.terms - sample.frames[0].terms)
        for sample in samples.london + samples.fairface
        for change, after in sample.changes.items()
        if not (near and change == _TOO_SMALL)
    ]
    yield _Rows("changes", "none", np.pad(np.array(pairs, float), ((0, 0), (0, 1))))

    # The emotions that these actors were asked for are not used: only that a face changes little within a sentence.
    clips = [_terms(sample.frames) for sample in samples.javanese if sample.frames]
    yield _Rows("talking", "none", np.concatenate([clip[2:] - clip[:-2] for clip in clips]))

    for label in sorted({sample.label for sample in samples.webcam}):
        clips = [_terms(sample.frames) for sample in samples.webcam if sample.label == label]
        if label in ("nod", "shake", "none"):
            yield _Rows("nodding", "none", np.concatenate([clip - np.median(clip, axis=0) for clip in clips]))
        else:
            yield _Rows("posed", label, np.concatenate([_held(clip, spread) for clip in clips]), 1 / 4)


def _held(clip: Array, spread: Array) -> Array:
    """The frames least like a clip's opening, less that opening. The labels say what was shown, and not when."""
    change = clip - clip[:3].mean(axis=0)
    return np.asarray(change[np.argsort(np.abs(change[:, :-1] / spread[:-1]).sum(axis=1))[-_HELD_FRAMES:]])


def _lesson(meaning: Meaning, taught: Sequence[Sample], pupils: Array) -> Array | None:
    """What the teacher says of each face, scaled so that one in thirty shows the unit clearly."""
    if meaning.opening:
        upper, lower = (len(units.PAIRS) + [left for left, _ in units.PAIRS].index(point) for point in meaning.opening)
        values = pupils[:, lower] - pupils[:, upper]
    elif meaning.blendshapes:
        values = np.array([sum(s.teacher[name] * by for name, by in meaning.blendshapes.items()) for s in taught])
    else:
        return None
    usual, clear = np.percentile(values, (50, 97))
    return np.asarray(np.minimum(POSED * (values - usual) / (clear - usual), 2 * POSED))


def _ridge() -> Array:
    cells = texture.CHANNELS * texture.CELLS**2 // 2
    return np.repeat([RIDGE["shape"], RIDGE["texture"], 0], [units.SHAPE_TERMS, cells, 1])


def _seen(meaning: Meaning, near: bool) -> Array:
    """Which terms a unit may use."""
    points = [pair in meaning.region.pairs for pair in units.PAIRS]
    cells = np.zeros((texture.CHANNELS, texture.CELLS, texture.CELLS // 2), bool)
    cells[:, meaning.region.rows] = near
    return np.flatnonzero(np.r_[points, points, np.ones(units.POSE_TERMS), cells.ravel(), True])


def _calibrated(weights: Array, meaning: Meaning, evidence: Sequence[_Rows], pupils: Array) -> Array:
    """Put the average resting face at 0, and a clear example at POSED, which least squares falls short of."""
    weights[-1] -= np.mean(
        [np.mean(r.terms @ weights) for r in evidence if r.kind == "resting" or r.label == "neutral"]
    )
    clear = [
        np.percentile(rows.terms @ weights, 75 if rows.kind == "emotions" else 50) / meaning.shown[rows.label]
        for rows in evidence
        if meaning.shown.get(rows.label, 0) >= 2
    ]
    return weights / np.mean(clear or np.percentile(pupils @ weights, 99) / POSED)
