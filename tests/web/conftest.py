import pytest

from browsing import PASSWORDS, Site, chromium
from eha import index
from eha.face.trace_format import TraceWriter
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.store import setup_code
from eha.web.app import create_app
from eha.web.guards import accounts
from videos import write_video


@pytest.fixture(scope="session")
def browser():
    with chromium() as shared:
        yield shared


@pytest.fixture
def site(browser):
    """The real server. `site.visit("child", "/now")` gives a Playwright page."""
    with Site(browser) as served:
        yield served


@pytest.fixture
def app(monkeypatch):
    """The app in this process, with a hash that is quick, for tests that need no browser."""
    monkeypatch.setattr(setup_code, "_METHOD", "scrypt:512:8:1")
    return create_app()


@pytest.fixture
def client(app):
    """`client("child")` is a Flask test client, signed in, that sends forms as the pages' script does."""

    def signed_in(role=None):
        made = app.test_client()
        made.environ_base |= {"HTTP_ORIGIN": "http://localhost", "HTTP_ACCEPT": "application/json"}
        if role:
            if not accounts(app).has_password(role):
                accounts(app).set_password(role, PASSWORDS[role])
            assert made.post("/sign-in", data={"role": role, "password": PASSWORDS[role]}).status_code == 200
        return made

    return signed_in


@pytest.fixture
def record():
    """`record(scene, place)` plays a scene through the pipeline into the index, and gives its events, oldest first."""

    def play(scene, place="home"):
        profile, before = load_profile(place), index.count()
        with index.Recorder(pytest.fail) as recorder:
            for moment in Pipeline(profile).run(scene.faces(15)):
                recorder.step(moment, profile)
        return index.events(limit=index.count() - before)[::-1]

    return play


@pytest.fixture
def live(browser, tmp_path, monkeypatch):
    """`live(scene)` is the one command for a laptop, with a loop of the scene for its camera and no sound."""
    monkeypatch.setenv("EHA_EARPIECE", "null")

    def start(scene, pixels=False):
        clip = tmp_path / ("clip.mp4" if pixels else "clip.csv")
        if pixels:
            write_video(clip, scene.frames(15, size=(320, 240), width_px=110, centre=(160, 110)), 15)
        else:
            with clip.open("w") as file:
                writer = TraceWriter(file)
                for face in scene.faces(15):
                    writer.write(face)
        return Site(browser, "--camera", f"loop:{clip}")

    return start
