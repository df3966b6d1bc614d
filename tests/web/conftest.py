import pytest

from browsing import PASSWORDS, Site, chromium
from eha.store import setup_code
from eha.web.app import create_app
from eha.web.guards import accounts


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
    monkeypatch.setattr(setup_code, "_METHOD", "scrypt:16:8:1")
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
