"""Frame → Face: choose one partner among the faces in view, and stay with them."""

from dataclasses import replace
from math import hypot, inf, nan

import cv2

from eha.face import mesh, networks, search
from eha.face.expression import ExpressionReader
from eha.face.gaze import GazeReader
from eha.face.mesh import Mesh
from eha.face.partner import Partner
from eha.face.track import Track
from eha.face.view import Image, Lens, View
from eha.records import FORGET_S, STEP_S, Face, Frame

# With nobody in view, the search is made in the last frame of every third step. A face that appears just after one
# search is then in the reading half a second later.
SEARCH_S = 3 * STEP_S
BLACK = 6  # a frame with no level above this is not worth a search
PATIENCE_S = 0.3  # how long a partner who has vanished is waited for, before anybody else is considered
RIVAL_S = 2.5  # between looks for a likelier partner
RIVAL_AGAIN_S = 0.5
RIVAL_LEAD = 1.5  # how much likelier they must be, on two looks running


class Tracker:
    """Give it one video's frames in order with `step`, or unrelated photographs with `still`."""

    def __init__(self) -> None:
        cv2.setNumThreads(1)
        cv2.ipp.setUseIPP(False)  # it takes 3 MB, and the boards have none
        self._expressions = ExpressionReader()
        self._eyes = GazeReader(networks.load("iris_landmark"))
        self._partner: Partner | None = None
        self._count = 0
        self._shape: tuple[int, ...] = ()
        self._last = Face(-inf)
        self._searcher = search.Search()
        self._search_s = self._rival_s = -inf  # when each is next due
        self._challenged = False

    def step(self, frame: Frame) -> Face:
        """The partner's face in the next frame."""
        if frame.image.shape != self._shape or frame.time_s < self._last.time_s:  # another recording
            self._shape, self._partner = frame.image.shape, None
            self._searcher, self._search_s = search.Search(), -inf
            self._last = Face(-inf)
        elif frame.time_s == self._last.time_s:
            return self._last
        if self._partner and frame.time_s - self._partner.track.seen_s > FORGET_S:
            self._partner = None
        if self._partner and self._partner.track.step(frame):
            self._consider_rivals(frame, self._partner.track)
        else:
            self._search(frame)
        if self._partner and self._partner.track.seen_s == frame.time_s:
            self._last = self._partner.measure(frame)
        else:
            self._last = Face(frame.time_s, partner=self._count)
        return self._last

    def still(self, image: Image) -> Face:
        """The main face in a BGR photograph, of any size and however tightly cropped."""
        if not (found := mesh.in_still(image)):
            return Face(0.0)
        frame = Frame(0.0, image)
        partner = Partner(1, Track(frame, found.view()), self._expressions, self._eyes)
        return replace(partner.measure(frame), camera_dps=nan)

    def _search(self, frame: Frame) -> None:
        time_s, image = frame.time_s, frame.image
        next_s = time_s + min(0.9 * (time_s - self._last.time_s), STEP_S)  # a little before the next frame
        if next_s < self._search_s or (self._partner and time_s - self._partner.track.seen_s < PATIENCE_S):
            return
        if image[:: len(image) // 8 + 1, :: len(image) // 8 + 1].max() < BLACK:  # as clips and waking cameras begin
            return
        self._search_s = (next_s // SEARCH_S + 1) * SEARCH_S
        faces, lens = self._searcher.faces(time_s, image, lost=self._partner is not None), Lens.of(image)
        if self._partner and any(self._partner.track.step(frame, found.view(lens)) for found in faces):
            return
        if faces:
            self._adopt(frame, max(faces, key=lambda found: search.appeal(found, lens)))

    def _consider_rivals(self, frame: Frame, track: Track) -> None:
        if frame.time_s < self._rival_s:
            return
        image, lens = frame.image, Lens.of(frame.image)
        bar = RIVAL_LEAD * search.appeal(track.mesh, lens)
        others = (view for view in search.candidates(image) if _apart(view, track.view))
        views = (view for view in others if search.prominence(view, lens) > 0.8 * bar)
        rival = next((found for found in search.confirmed(image, views) if search.appeal(found, lens) > bar), None)
        if rival and self._challenged:
            self._adopt(frame, rival)
        else:
            self._challenged = rival is not None
            self._rival_s = frame.time_s + (RIVAL_AGAIN_S if rival else RIVAL_S)

    def _adopt(self, frame: Frame, found: Mesh) -> None:
        self._count += 1
        track = Track(frame, found.view(Lens.of(frame.image)))
        self._partner = Partner(self._count, track, self._expressions, self._eyes)
        self._rival_s, self._challenged = frame.time_s + RIVAL_S, False


def _apart(one: View, other: View) -> bool:
    return hypot(one.x - other.x, one.y - other.y) > other.side / 3
