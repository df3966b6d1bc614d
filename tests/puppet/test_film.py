import base64
import shutil
from dataclasses import replace
from importlib import resources

import cv2
import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from eha.puppet import Look, Scene
from eha.puppet.acts import ACTS
from eha.puppet.figure import PORTRAIT_CENTRE, PORTRAIT_PX
from eha.puppet.film import film, rig_json
from eha.puppet.paint import draw
from eha.puppet.skull import FACE_WIDTH_MM
from eha.records import Face

SIDE = 2 * PORTRAIT_PX
SHOW = """async ([film, time, skin]) => {
  const canvas = document.querySelector("canvas");
  (await (await import("/head.js")).Head.on(canvas, skin)).show(film, time);
  return canvas.toDataURL();
}"""


@pytest.fixture(scope="module")
def shown():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**/", lambda r: r.fulfill(content_type="text/html", body=f'<canvas style="width:{SIDE}px">'))
        page.route("**/head.json", lambda r: r.fulfill(body=rig_json()))
        page.route("**/head.js", lambda r: r.fulfill(path=resources.files("eha") / "web/static/head.js"))
        page.goto("http://localhost/")

        def show(faces, time_s=0, skin="tan"):
            png = base64.b64decode(page.evaluate(SHOW, [film(faces), time_s, skin]).partition(",")[2])
            picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
            return (picture[..., :3] * (picture[..., 3:] / 255)).astype(np.uint8)

        yield show


def painted(face, skin="tan"):
    black, centre = np.zeros((SIDE, SIDE, 3), np.uint8), tuple(2 * value - 0.5 for value in PORTRAIT_CENTRE)
    return draw(face, Look(skin), background=black, centre=centre, width_px=2 * FACE_WIDTH_MM)


def unlike(one, other):
    """Pixels that differ by more than the painters' edges do."""
    return np.count_nonzero(cv2.erode(cv2.absdiff(one, other).max(axis=2), np.ones((3, 3))) > 20)


@pytest.mark.parametrize(("emotion", "skin"), [("joking", "dark"), ("hurt", "pale"), ("ashamed", "tan")])
def test_the_browser_paints_what_opencv_paints(shown, emotion, skin):
    face = ACTS[emotion].peak()
    picture = shown([face], skin=skin)
    assert unlike(picture, painted(face, skin)) < 100
    assert unlike(picture, painted(replace(face, units={}), skin)) > 500


def test_the_browser_blends_between_frames_and_draws_nothing_where_no_face_was(shown):
    faces = [Face(7.0, True), Face(7.2, True, units={"AU26": 3}), Face(7.4)]
    assert unlike(shown(faces, 0.1), painted(Face(0, True, units={"AU26": 1.5}))) < 100
    assert not shown(faces, 0.4).any()


def test_a_film_is_light():
    assert len(str(film(Scene().speak(10).during(Scene().nod(10)).faces(15)))) < 30_000
