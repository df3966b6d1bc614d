"""Turn measured faces into lessons: what each unit should read on a face, or how far it should move between two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from eha.face import units
from eha.face.view import Array
from eha.learn.shipped.units.changes import CHANGES
from eha.learn.shipped.units.priors import MEANINGS, POSED, Meaning
from eha.learn.shipped.units.samples import TRAITS, Sample, Samples

# Each kind of lesson: how many of its rows a step of training draws, and how much they count together.
KINDS = {
    "teacher": (96, 0.5),  # FairFace reads as its blendshapes say
    "calm": (32, 0.2),  # and 0, where they find the mouth at rest
    "emotions": (96, 1.0),  # FER+ reads as each emotion's prototype
    "portraits": (32, 0.5),  # London reads 0, or a smile
    "grafts": (32, 0.7),  # part of a FER+ expression, laid on somebody else's resting face, reads as that part
    "acted": (64, 2.0),  # a portrait warped into one action moves that unit alone
    "posed": (12, 0.1),  # the webcam's poses move their own units
    "smiles": (8, 0.1),  # and so does a London smile
    "changes": (48, 2.0),  # light, blur, distance, pitch, glasses and a fringe move nothing
    "averages": (24, 6.0),  # and on average nothing at all; nor do race, age, gender, or a poor camera
    "views": (8, 0.2),  # nor does turning
    "nodding": (8, 0.1),  # nor a nod or a shake
    "talking": (16, 0.3),  # speech moves only the mouth
    "opening": (10, 0.4),  # even when it opens wide
    "blinks": (6, 0.2),  # a blink moves only AU45
}
OPENING_FRAMES = 3  # of a posed clip, in which the face is still at rest
_HELD_FRAMES = 10
_NEARBY_FRAMES = 3
_GRAFTS = 8000
_LEAST_GROUP = 30
_LEAST = -1.0  # no unit reads much below this
_POWER = 0.6  # blendshapes stay near 0 until an action is large; this root of them follows it from the start
LIDS, LIPS = (159, 145), (13, 14)
SHUT_SHARE, _OPEN_SHARE = 0.68, 0.85  # of a person's usual gap between the lids; the mesh never closes them
_WIDE = 0.08  # a change in the gap between the lips, in eye spans, that is more than a syllable's

Pair = tuple[str, Array, Array, str]  # the kind, the face before, the face after, and what it then shows


@dataclass(frozen=True)
class Lesson:
    """Each unit of each face should lie within its bounds, or differ by that much from the face `before`."""

    kind: str
    terms: Array  # (faces, terms)
    bounds: Array  # (faces, units in the order of MEANINGS, least and most)
    before: Array | None = None
    chance: Array | None = None  # of each row being drawn, where they are not alike


def lessons(samples: Samples, seed: int) -> Iterator[Lesson]:
    """All that the samples teach."""
    random = np.random.default_rng(seed)
    yield from _taught([sample for sample in samples.fairface if sample.frames and sample.teacher])
    yield _labelled("portraits", samples.london)
    yield (emotions := _labelled("emotions", samples.ferplus))

    neutral = [sample for sample in samples.london if sample.label == "none"]
    resting = _stills([*(sample for sample in samples.fairface if sample.calm), *4 * neutral])

    def grafted(lesson: Lesson) -> Lesson:
        """The same changes, on other people's faces."""
        hosts = random.choice(resting, len(lesson.terms))
        return replace(lesson, terms=hosts + lesson.terms - lesson.before, before=hosts)

    def softened(lesson: Lesson, most: float) -> Lesson:
        """Part of each change, so that a mild action reads as mild and not as none."""
        share = np.minimum(random.uniform(0.25, most, (len(lesson.terms), 1)), 1).astype(np.float32)
        terms = lesson.before + share * (lesson.terms - lesson.before)
        return replace(lesson, terms=terms, bounds=share[..., None] * lesson.bounds)

    drawn = random.choice(len(emotions.terms), _GRAFTS, p=emotions.chance)
    usual = _stills([sample for sample in samples.ferplus if sample.label == "neutral"]).mean(axis=0)
    bounds = np.where(emotions.bounds == _LEAST, -np.inf, emotions.bounds)
    yield softened(grafted(Lesson("grafts", emotions.terms[drawn], bounds[drawn], usual)), 0.9)

    shifts, labels = zip(*_average_shifts(samples), strict=True)
    rows = np.arange(_GRAFTS // 4) % len(shifts)
    yield grafted(Lesson("averages", np.array(shifts)[rows], _implied(labels, -np.inf)[rows], np.zeros_like(usual)))

    kinds = defaultdict(list)
    for kind, *pair in (*_still_pairs(samples), *_speech_pairs(samples.javanese), *_posed_pairs(samples.webcam)):
        kinds[kind].append(pair)
    for kind, pairs in kinds.items():
        before, after, labels = zip(*pairs, strict=True)
        lesson = Lesson(kind, np.array(after), _implied(labels, -np.inf), np.array(before))
        if kind in ("acted", "posed", "smiles"):
            lesson = softened(lesson, 1.4)
        yield lesson
        if kind in ("posed", "blinks", "opening"):  # these come from few people
            yield grafted(lesson)


def held(frames: Sequence[Array]) -> Array:
    """Which frames are least like a clip's opening. The labels say what was shown, and not when."""
    skin = np.array(frames)[:, units.SHAPE_TERMS :]
    return np.argsort(np.abs(skin - skin[:OPENING_FRAMES].mean(axis=0)).sum(axis=1))[-_HELD_FRAMES:]


def gap(terms: Array, points: tuple[int, int]) -> Array:
    """How far the second mesh point lies below the first, in eye spans."""
    upper, lower = (len(units.PAIRS) + [left for left, _ in units.PAIRS].index(point) for point in points)
    return np.asarray(terms[:, lower] - terms[:, upper])


def _stills(samples: Sequence[Sample]) -> Array:
    return np.array([sample.frames[0] for sample in samples if sample.frames])


def _still_pairs(samples: Samples) -> Iterator[Pair]:
    london = {(s.person, s.label, s.traits["view"]): s.frames[0] for s in samples.london if s.frames}
    for (person, label, view), face in london.items():
        if label == "smile" and (person, "none", view) in london:
            yield "smiles", london[person, "none", view], face, label
        if label == "none" and view != "front" and (person, label, "front") in london:
            yield "views", london[person, label, "front"], face, "same"
    for sample in samples.london + samples.fairface + samples.ferplus:
        yield from (("changes", sample.frames[0], face, "same") for face in sample.changes.values())
        yield from (("acted", sample.frames[0], face, unit) for unit, face in sample.acted.items())


def _average_shifts(samples: Samples) -> Iterator[tuple[Array, str]]:
    """How each change moves the terms of the average face, and how each group of resting faces differs from all."""
    calm = [sample for sample in samples.fairface if sample.calm]
    portraits = [sample for sample in samples.london if sample.label == "none"]
    groups = defaultdict(list, london=portraits, ferplus=[s for s in samples.ferplus if s.label == "neutral"])
    for sample, trait in product(calm, TRAITS):
        groups[sample.traits[trait]].append(sample)
    usual = _stills(calm).mean(axis=0)
    yield from (
        (_stills(group).mean(axis=0) - usual, "group") for group in groups.values() if len(group) >= _LEAST_GROUP
    )
    for group in (calm, portraits):
        shifts = defaultdict(list)
        for sample in group:
            for name, face in (*sample.changes.items(), *sample.acted.items()):
                shifts[name].append(face - sample.frames[0])
        for name, label in (*product(CHANGES, ["same"]), *2 * [("AU26", "jaw")]):
            if name in shifts:
                yield np.mean(shifts[name], axis=0), label


def _speech_pairs(clips: Sequence[Sample]) -> Iterator[Pair]:
    """Nearby frames of one sentence. The emotion that the actor was asked for is not used."""
    for frames in (clip.frames for clip in clips if clip.frames):
        lids, lips = gap(np.array(frames), LIDS), gap(np.array(frames), LIPS)
        lids /= np.median(lids)
        for one in np.flatnonzero(lids > _OPEN_SHARE):
            for other in range(max(one - _NEARBY_FRAMES, 0), min(one + _NEARBY_FRAMES + 1, len(frames))):
                if lids[other] < SHUT_SHARE:
                    yield "blinks", frames[one], frames[other], "blink"
                elif lips[other] - lips[one] > _WIDE:
                    yield "opening", frames[one], frames[other], "same"
                elif other == one + 2:
                    yield "talking", frames[one], frames[other], "same"


def _posed_pairs(clips: Sequence[Sample]) -> Iterator[Pair]:
    for clip in (clip for clip in clips if clip.frames):
        opening = clip.frames[:OPENING_FRAMES]
        if clip.label in ("nod", "shake", "none"):
            yield from (("nodding", before, after, "same") for before, after in product(opening, clip.frames))
        else:
            peak = [clip.frames[index] for index in held(clip.frames)]
            yield from (("posed", before, after, clip.label) for before, after in product(opening, peak))


def _implied(labels: Sequence[str], least: float) -> Array:
    """The least and most of each unit that each label implies."""

    def implied(label: str, name: str, meaning: Meaning) -> tuple[float, float]:
        if shown := POSED if label == name else meaning.shown.get(label):
            return shown, shown + 1
        return (least, np.inf) if label in meaning.unknown.split() else (0, 0)

    table = {label: [implied(label, *unit) for unit in MEANINGS.items()] for label in set(labels)}
    return np.array([table[label] for label in labels], np.float32)


def _copies(samples: Sequence[Sample]) -> tuple[Array, Array]:
    """The terms of each still and of its changed copies, and which sample each came from."""
    rows = [(face, index) for index, s in enumerate(samples) for face in (*s.frames, *s.changes.values())]
    faces, owners = zip(*rows, strict=True)
    return np.array(faces), np.array(owners)


def _labelled(kind: str, samples: Sequence[Sample]) -> Lesson:
    """Stills by their labels. Each picture is as likely as another, but a rare label's are likelier."""
    terms, owners = _copies(samples)
    labels = [samples[owner].label for owner in owners]
    _, index, counts = np.unique(labels, return_inverse=True, return_counts=True)
    chance = 1 / np.sqrt(counts[index]) / np.bincount(owners)[owners]
    return Lesson(kind, terms, _implied(labels, _LEAST), chance=chance / chance.sum())


def _taught(samples: Sequence[Sample]) -> Iterator[Lesson]:
    """What the teacher says, less what it says of calm faces of the same race, age, gender and pose."""
    stills, calm = _stills(samples), np.array([sample.calm for sample in samples])
    shapes = {name: np.array([sample.teacher[name] for sample in samples]) for name in samples[0].teacher}
    signs = {name: values**_POWER for name, values in shapes.items()}
    lids = gap(stills, LIDS)
    signs["lids apart"] = np.maximum((lids - np.median(lids)) / 0.015, -0.5)
    traits = [np.array([sample.traits[trait] for sample in samples]) for trait in TRAITS]
    causes = np.column_stack(
        [*(trait == each for trait in traits for each in np.unique(trait)), stills[:, units.POSE]]
    ).astype(float)
    for values in signs.values():
        values -= causes @ np.linalg.lstsq(causes[calm], values[calm], rcond=None)[0]
        values -= np.median(values[calm])
    signs["lids shut"] = np.clip(11 * (shapes["eyeBlink"] - 0.25), 0, 5)
    signs["lips apart"] = 5 * (1 - np.exp(-np.maximum(gap(stills, LIPS) - 0.03, 0) / 0.1))

    bounds = np.full((len(samples), len(MEANINGS), 2), (_LEAST, np.inf), np.float32)
    for column, meaning in enumerate(MEANINGS.values()):
        if meaning.teacher:
            bounds[:, column] = np.sum([signs[name] * by for name, by in meaning.teacher.items()], axis=0)[:, None]
    terms, owners = _copies(samples)
    yield Lesson("teacher", terms, bounds[owners])
    yield Lesson("calm", terms[calm[owners]], _implied(["none"] * calm[owners].sum(), _LEAST))
