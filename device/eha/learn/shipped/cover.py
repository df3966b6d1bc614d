"""Learn what a covered face looks like, by drawing hands, masks and things over photographs of bare ones."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import msgspec
import numpy as np
from numpy.random import Generator

from eha.capture.pictures import read_picture
from eha.errors import InputError
from eha.face import cover, mesh
from eha.face.track import Track
from eha.face.view import Array, Image, View
from eha.learn.progress import counted
from eha.learn.workers import Progress, Show, no_progress
from eha.records import Frame
from eha.sources import is_picture
from eha.store.files import write_atomically

SIDE = 192  # each face is first cut out at this size, so that what is drawn has one scale
HIDDEN = 12
_MOUTH, _EYES, _CHEEKS = 13, 168, [50, 280, 5]  # vertices of the mesh
CARD = """\
# Cover: is the face hidden?

A network with 12 hidden units that reads the shading and edges of a face, and gives the log odds that its mouth or eyes
are covered. Such a face is marked `covered`, and nothing is read from it.

**Learnt:** every weight, from about 3,500 bare and 1,700 covered views of 1,500 pictures of FairFace (Kärkkäinen
and Joo, 2021; CC BY 4.0) and an eighth of the FER2013 sample (Goodfellow et al. 2013). **The coverings are
drawn**: hands in the person's own skin colour, and ovals and oblongs of flat colour or cloth. Pictures are taken to be
bare as they come, though a few are not.

**Chosen, not learnt:** the log odds at which a face becomes covered (−1) and stops being so (−2).

We have no labelled video of covered faces, so how often a real hand or mask is caught is not known. A hand at the chin
or cheek is not meant to be. A beard that hides the lips can be taken for a covering.

It must be learnt again when the spots of `eha/face/flow.py` change.
"""


def rebuild(data: Path, out: Path, progress: Progress = no_progress) -> None:
    """Write `cover.json` and its card in `out`. FER+ is there for its expressions, which FairFace lacks."""
    fairface = sorted((data / "faces-fairface").glob("*.jpg"), key=lambda path: int(path.stem))
    ferplus = sorted(filter(is_picture, (data / "emotions-ferplus").rglob("*")))
    if not (fairface and ferplus):
        raise InputError(f"{data} lacks faces-fairface or emotions-ferplus; give the folder that holds the sets")
    with progress("Learning what a covered face looks like") as show:
        model = learn_cover(fairface[:1500] + ferplus[::8], show)
    write_atomically(out / cover.FILE, msgspec.json.encode(model) + b"\n")
    write_atomically(out / "cover.md", CARD.encode())


def learn_cover(photographs: Sequence[Path], show: Show = lambda share: None) -> cover.Cover:
    """The network that tells these faces from the same ones covered."""
    return _fit(*map(np.array, zip(*_examples(photographs, show), strict=True)))


def _fit(looks: Array, hidden: Array) -> cover.Cover:
    """The network for (N, terms) looks, and whether each is covered."""
    from sklearn.neural_network import MLPClassifier

    mean = looks.mean(0)
    network = MLPClassifier((HIDDEN,), alpha=0.3, tol=1e-3, max_iter=1000, random_state=0).fit(looks - mean, hidden)
    (first, second), (biases, bias) = network.coefs_, network.intercepts_
    layers = np.c_[first.T, biases - mean @ first], np.r_[second[:, 0], bias]
    return cover.Cover(cover.VERSION, *(layer.astype(float).round(4).tolist() for layer in layers))


def _examples(photographs: Sequence[Path], show: Show) -> Iterator[tuple[Array, bool]]:
    """Each face's look and whether it is covered: twice bare and twice not, each at a random distance."""
    random, before = np.random.default_rng(0), None
    for path in counted(photographs, show):
        if not (found := mesh.in_still(picture := read_picture(path))):
            continue
        view = found.view().zoomed(1.2)
        face, points = np.ascontiguousarray(view.crop(picture, SIDE)[..., ::-1]), view.into_crop(found.points, SIDE)
        for hidden in (False, False, True, True):
            image = _covered(face, points, face if before is None else before, random) if hidden else face
            if (look := _look(image, random)) is not None:
                yield look, hidden
        before = face


def _covered(face: Image, points: Array, other: Image, random: Generator) -> Image:
    """The face with something over its mouth or, less often, its eyes. `other` is a picture to cut cloth from."""
    span = float(np.linalg.norm(np.subtract(*points[mesh.EYE_CORNERS, :])))
    over_eyes, kind = random.random() < 0.2, random.integers(4)
    centre = points[_EYES if over_eyes else _MOUTH, :2] + random.normal(0, 0.07 * span, 2)
    shape, shade = np.zeros(face.shape[:2], np.uint8), np.ones(face.shape[:2], np.float32)
    if kind < 2:
        _draw_hand(shape, shade, centre, span, random.normal(0, 0.25) if over_eyes else random.uniform(0, 6.3), random)
        skin = np.array([cv2.getRectSubPix(face, (3, 3), (float(x), float(y))) for x, y, _ in points[_CHEEKS]], float)
        paint = skin.mean((0, 1, 2)) * random.uniform(0.7, 1.25)
    else:
        size = span * random.uniform((1.2, 0.35) if over_eyes else (0.8, 0.6), (2.2, 0.8) if over_eyes else (2.2, 1.4))
        centre[1] += 0 if over_eyes else random.uniform(0, size[1] / 2 - 0.3 * span)
        box = (tuple(centre), tuple(size), random.normal(0, 8))
        if random.random() < 0.5:
            cv2.ellipse(shape, box, (255,), -1)
        else:
            cv2.fillConvexPoly(shape, cv2.boxPoints(box).astype(np.int32), (255,))
        cloth = cv2.resize(cv2.rotate(other[SIDE // 2 :, : SIDE // 3], cv2.ROTATE_90_CLOCKWISE), face.shape[1::-1])
        paint = cloth if kind == 2 else random.uniform(0, 255) + random.normal(0, 25, 3)
    folds = cv2.resize(
        random.normal(1, random.uniform(0, 0.12), (12, 12)), face.shape[1::-1], interpolation=cv2.INTER_CUBIC
    )
    alpha = cv2.GaussianBlur(shape, (0, 0), 0.8)[..., None] / 255
    thing = paint * (cv2.GaussianBlur(shade, (0, 0), 1.0) * folds)[..., None]
    return np.asarray(np.clip(face * (1 - alpha) + thing * alpha, 0, 255), np.uint8)


def _draw_hand(shape: Image, shade: Array, centre: Array, span: float, angle: float, random: Generator) -> None:
    """Four fingers across the centre, with shadows between them, and the back of the hand."""
    along, across = span * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    knuckles = centre - random.uniform(0.1, 0.7) * along
    shadow, fan = random.uniform(0.45, 0.9), random.uniform(1, 1.25)
    lines = [(knuckles + at * across, knuckles + along + fan * at * across, 0.22) for at in (-0.3, -0.1, 0.1, 0.3)]
    for start, end, width in (*lines, (knuckles - 0.2 * along, knuckles - 2 * along, 0.85)):
        ends = start.astype(int).tolist(), end.astype(int).tolist()
        cv2.line(shape, *ends, (255,), round(width * span) + 1)
        if width < 0.5:
            cv2.line(shade, *ends, (shadow,), round(width * span) + 1)
        cv2.line(shade, *ends, (random.uniform(0.92, 1.08),), max(round(0.7 * width * span), 1))


def _look(face: Image, random: Generator) -> Array | None:
    """How the tracker would see the cut-out face from some way off, perhaps mirrored. None if it would be lost."""
    side = round(SIDE * random.uniform(0.55, 1) ** 2)
    image = np.asarray(
        cv2.resize(face[:, :: random.choice((1, -1))], (side, side), interpolation=cv2.INTER_AREA), np.uint8
    )
    x, y = side / 2 + random.normal(0, 0.015 * side, 2)
    track = Track(Frame(0.0, image), View(x, y, side / 1.2))
    return track.flow.look if track.mesh.presence > 0 else None
