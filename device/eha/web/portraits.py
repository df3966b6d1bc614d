"""A picture of the drawn head for each label."""

import gzip
from functools import lru_cache

from flask import Blueprint, Response, url_for

from eha.records import Face
from eha.web.guards import allow

pages = Blueprint("portraits", __name__)

_KEEP_S = 86_400
_NOD = {"pitch_deg": 13.0}
_SHAKE = {"yaw_deg": 20.0}
_POSES: dict[tuple[str, str], dict[str, float]] = {
    ("display", "nod"): _NOD,
    ("display", "shake"): _SHAKE,
    ("display", "tilt"): {"roll_deg": 18},
    ("display", "turn"): {"yaw_deg": 35, "gaze_x_deg": -35},
    ("display", "smile"): {"AU12": 4, "AU06": 2.4},
    ("display", "pucker"): {"AU18": 4},
    ("display", "mouth_open"): {"AU25": 3, "AU26": 3.5},
    ("display", "teeth"): {"AU25": 3, "AU10": 2, "AU20": 2},
    ("display", "brow_raise"): {"AU01": 4.5, "AU02": 4.5},
    ("display", "brow_lower"): {"AU04": 4, "AU07": 1.5},
    ("display", "look_away"): {"gaze_x_deg": 32},
    ("state", "agreeing"): _NOD | {"AU12": 1.5},
    ("state", "disagreeing"): _SHAKE | {"AU04": 1},
    ("state", "unsure"): {"roll_deg": 14, "AU01": 2, "AU04": 2.5, "AU17": 2},
    ("state", "thinking"): {"gaze_x_deg": 30, "gaze_y_deg": -18, "yaw_deg": -10, "pitch_deg": -6, "roll_deg": 13},
    ("state", "concentrating"): {"AU04": 3, "AU07": 2.5, "AU23": 1.5, "pitch_deg": 5},
    ("state", "interested"): {"AU01": 3, "AU02": 3, "AU05": 1.5, "AU12": 1, "AU25": 1},
}
# A still cannot nod or shake, so it has a double arrow. In hundredths of the picture.
_ARROWS = {"pitch_deg": "M87 34v32m-5-27 5-5 5 5m-10 22 5 5 5-5", "yaw_deg": "M34 89h32m-27-5-5 5 5 5m22-10 5 5-5 5"}


@pages.app_template_global()
def portrait_url(kind: str = "moment", label: str = "none") -> str:
    """Where a label's picture is. A class that has none gets the resting face."""
    return url_for("portraits.portrait", kind=kind, label=label)


@pages.get("/portrait/<kind>/<path:label>.svg")
@allow("carer", "child")
def portrait(kind: str, label: str) -> Response:
    response = Response(drawn(kind, label), mimetype="image/svg+xml")
    response.content_encoding = "gzip"
    response.cache_control.private, response.cache_control.max_age = True, _KEEP_S
    return response


@lru_cache(64)
def drawn(kind: str, label: str) -> bytes:
    """A label's picture, as compressed SVG."""
    from eha.puppet import Scene, vector
    from eha.puppet.acts import ACTS

    pose = _POSES.get((kind, label), {})
    face: Face = next(Scene(blinks=False).hold(1, 0, **pose).faces(1))
    picture = vector.portrait(ACTS[label].peak() if kind == "emotion" and label in ACTS else face)
    arrows = "".join(_arrow(*movement) for movement in (_NOD, _SHAKE) if movement.items() <= pose.items())
    return gzip.compress(f"{picture.removesuffix('</svg>')}{arrows}</svg>".encode(), 6, mtime=0)


def _arrow(angle: str) -> str:
    strokes = (
        f'<path d="{_ARROWS[angle]}" stroke="{ink}" stroke-width="{width}"/>'
        for ink, width in (("#fff", 5.5), ("#1f2a2c", 2.5))
    )
    style = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
    return f'<svg viewBox="0 0 100 100" {style}>{"".join(strokes)}</svg>'
