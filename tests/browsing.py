"""The real server in a process of its own, and a phone-sized Chromium to visit it with."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from command import start

PASSWORDS = {"carer": "three plain words", "child": "otter", "teacher": "chalk and talk"}
PHONE = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "locale": "en-GB", "timezone_id": "UTC"}
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
NARROWEST_PX = 320  # at which WCAG asks that a page still fits
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "the browser tests need Chromium on PATH; on Debian, apt install chromium"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


class Site:
    """`eha web` on a free port, with the data folder that the environment names."""

    def __init__(self, browser, *arguments):
        self.browser, self.contexts, self.errors = browser, [], []
        self.process = start("web", "--port", 0, "--new-code", *arguments, stderr=None)
        self.code = re.search(r"code: (\S+)", self.process.stdout.readline())[1]
        self.url = re.search(r"(http\S+)/", self.process.stdout.readline())[1]
        self._carer = None

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        for context in self.contexts:
            context.close()
        self.process.terminate()
        self.process.communicate()
        assert failure or not self.errors

    def visit(self, role=None, path="/", **options):
        """A new phone at `path`, signed in as `role`. A script's error, or a breach of the policy, fails the test."""
        context = self._phone(**options)
        if role:
            self._carer = self._carer or self._phone()
            if not self._carer.cookies():
                self._post(self._carer, "/code", code=self.code, password=PASSWORDS["carer"])
            if role == "carer":
                context.add_cookies([cookie for cookie in self._carer.cookies() if cookie["name"] == "eha"])
            else:
                self._post(self._carer, f"/set-up/sign-ins/{role}", password=PASSWORDS[role])
                self._post(context, "/sign-in", role=role, password=PASSWORDS[role])
        page = context.new_page()
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.errors.append(line.text))
        page.goto(path)
        return page

    def _phone(self, **options):
        context = self.browser.new_context(base_url=self.url, **PHONE | options)
        context.set_default_timeout(PATIENCE_MS)
        self.contexts.append(context)
        return context

    def _post(self, context, path, **form):
        answer = context.request.post(path, form=form, headers={"Origin": self.url, "Accept": "application/json"})
        assert answer.ok, answer.text()


def check_page(page, name):
    """No axe violation in light or dark, broken image or sideways scrolling. EHA_SCREENSHOTS=FOLDER keeps pictures."""
    for scheme, only in (("dark", ["color-contrast"]), ("light", WCAG)):
        page.emulate_media(color_scheme=scheme)
        if folder := os.environ.get("EHA_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{scheme}.png", full_page=True)
        if not page.evaluate("'axe' in window"):
            page.evaluate(Axe().axe_script)
        options = {"runOnly": only, "resultTypes": ["violations"]}
        found = page.evaluate("options => axe.run(options).then(results => results.violations)", options)
        assert not found, [(scheme, each["id"], [node["html"] for node in each["nodes"]]) for each in found]
    broken = "[...document.images].filter(image => image.src && image.complete && !image.naturalWidth)"
    assert not page.evaluate(f"{broken}.map(image => image.src)")
    size = page.viewport_size
    page.set_viewport_size(size | {"width": NARROWEST_PX})
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{name} scrolls sideways"
    page.set_viewport_size(size)
