"""The pages that only the wearable has, with stand-ins for its Bluetooth and its installer."""

from datetime import time

import pytest
from playwright.sync_api import expect

from browsing import Site, check_page
from eha.profile.timetable import Slot, save_timetable
from eha.puppet import Scene
from eha.store import clock, system
from eha.store.files import write_json
from eha.store.paths import data_path
from eha.store.switches import read_switches
from stand_in_bluez import BUD, Air


@pytest.fixture
def air(monkeypatch):
    with Air(monkeypatch) as air:
        yield air


@pytest.fixture
def wearable(tmp_path, monkeypatch):
    for name in ("EHA_REQUESTS", "EHA_INBOX"):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("EHA_UPDATE_RESULT", str(tmp_path / "result.json"))
    return tmp_path


def test_a_carer_pairs_an_earpiece_and_caps_its_volume(air, site):
    air.change(BUD, Alias="<b>Sam’s</b> buds")
    page = site.visit("carer", "/set-up/earpiece")
    page.get_by_role("button", name="Look for earpieces").click()
    expect(page.get_by_text("Tap yours.")).to_be_visible()
    check_page(page, "earpiece")
    page.get_by_role("button", name="<b>Sam’s</b> buds").click()
    expect(page.get_by_text("<b>Sam’s</b> buds is now the earpiece.")).to_be_visible()
    page.get_by_label("The loudest it may be").fill("45")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("The loudest volume is saved.")).to_be_visible()
    assert (read_switches().earpiece, read_switches().volume_cap, air[BUD]["Connected"]) == (BUD, 0.45, True)
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Forget it").click()
    expect(page.get_by_text("That earpiece is forgotten.")).to_be_visible()
    assert not air[BUD]["Paired"]


def test_an_earpiece_that_was_reset_is_not_said_to_work(air, site):
    air.change(BUD, known=True, Paired=True, keyed=False)
    page = site.visit("carer", "/set-up/earpiece")
    page.request.post("/set-up/earpiece/pair", form={"address": BUD}, headers={"Origin": site.url}, max_redirects=0)
    page.reload()
    expect(page.get_by_text("is paired, but did not connect")).to_be_visible()
    expect(page.get_by_role("button", name="Forget it")).to_be_visible()


def test_a_carers_visit_sets_the_clock_and_an_update_is_followed_to_its_end(wearable, browser):
    save_timetable([Slot("school", (0,), time(0), time(0, 1))])
    with Site(browser) as site:
        teacher = site.visit("teacher")
        if not clock.now().trusted:  # as it is, unless this machine has a clock module or a time server
            expect(teacher.get_by_text("The time is not known")).to_be_visible()
        page = site.visit("carer", "/place")
        expect(page.get_by_text("The device’s clock says")).to_be_visible()
        expect(page.get_by_text("The time is not known")).to_have_count(0)

        page.goto("/set-up/device")
        bundle = {"name": "../new.eha", "mimeType": "application/octet-stream", "buffer": b"signed" * 200_000}
        page.get_by_label("The file from your technician").set_input_files(bundle)
        page.get_by_role("button", name="Update").click()
        expect(page.get_by_text("waiting to be checked")).to_be_visible()
        assert (wearable / "EHA_INBOX" / "update.eha").read_bytes() == bundle["buffer"]
        page.context.set_offline(True)  # the pages restart
        write_json(wearable / "result.json", system.Update(1, "refused", "That file is not signed."))
        (wearable / "EHA_INBOX" / "update.eha").unlink()
        page.wait_for_event("requestfailed")
        page.context.set_offline(False)
        expect(page.locator(".warn", has_text="That file is not signed.")).to_be_visible()
        check_page(page, "update")


def test_a_trouble_is_told_to_the_carer_and_not_the_child_and_a_lost_device_is_not_shown_as_live(live):
    data_path("profiles", "home.toml").write_text("version = 1\ncooldown_s = 'ten'")
    with live(Scene().still(5)) as site:
        carer, child = site.visit("carer", "/now"), site.visit("child", "/now")
        expect(carer.locator("#troubles")).to_contain_text("cooldown_s")
        check_page(carer, "trouble")
        expect(child.get_by_text("A face is in view")).to_be_visible()
        expect(child.locator("#troubles")).to_be_empty()
        child.context.set_offline(True)
        expect(child.locator("#face")).to_have_text("Not connected")
