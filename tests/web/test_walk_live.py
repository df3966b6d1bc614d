"""The pages that need the running device, in a browser, with the real pipeline behind them."""

import pytest
from playwright.sync_api import expect

from browsing import check_page
from eha import index, link
from eha.learn import feedback
from eha.profile import load_profile
from eha.puppet import Scene
from eha.store.switches import read_switches


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_now_shows_a_head_shake_from_pixels_and_mute_is_one_tap(live):
    with live(Scene().still(3).shake(3).still(2), pixels=True) as site:
        page = site.visit("carer")
        expect(page.get_by_text("A face is in view")).to_be_visible()
        expect(page.locator("#now .lead")).to_contain_text("ead shake")
        page.get_by_label("Keep this page still").check()
        check_page(page, "now")
        page.get_by_label("Keep this page still").uncheck()
        page.get_by_text("Aim the camera").click()
        expect(page.get_by_alt_text("What the camera sees")).to_be_visible()

        page.get_by_role("link", name="Detailed").click()
        expect(page.get_by_role("meter", name="Head shake")).to_be_visible()
        expect(page.get_by_role("meter", name="Disagreeing")).to_be_visible()
        expect(page.locator("[data-text=last]")).to_contain_text("ago")
        check_page(page, "now-detailed")

        child = site.visit("child", "/look-back")
        tap(child, "Mute")
        expect(child.get_by_role("button", name="Unmute")).to_be_focused()
        assert link.status().switches.muted
        expect(page.get_by_role("button", name="Unmute")).to_be_visible()
        expect(page.locator("[data-text=silence]")).to_contain_text("muted", ignore_case=True)

        page.goto("/set-up/device")
        check_page(page, "device")
        tap(page, "Turn the camera off")
        expect(page.get_by_text("Nothing is seen or recorded.")).to_be_visible()
        page.goto("/now")
        expect(page.locator("#face")).to_have_text("The camera is off")
    with pytest.raises(link.NotRunning):
        link.status()
    assert index.count(index.Query(label="disagreeing"))


def test_a_teacher_switches_place_and_the_child_chooses_and_rehearses_sounds(live):
    with live(Scene().still(5)) as site:
        carer = site.visit("carer", "/now?detailed")
        teacher = site.visit("teacher")
        teacher.get_by_role("button", name="School").click()
        expect(teacher.get_by_role("button", name="School is on")).to_have_attribute("aria-pressed", "true")
        check_page(teacher, "place-teacher")
        expect(carer.locator("[data-text=place]")).to_have_text("School")

        child = site.visit("child", "/sounds")
        child.get_by_label("Scottish").check()
        child.get_by_label("Slow").check()
        child.get_by_label("Volume").fill("40")
        tap(child, "Try it")
        expect(child.get_by_role("alert")).to_have_text("Playing in the earpiece.")
        assert read_switches().voice is None
        tap(child, "Save")
        expect(child.get_by_text("Your voice is saved.")).to_be_visible()
        chosen = link.status().switches
        assert (chosen.voice, chosen.words_per_minute, chosen.volume) == ("en-gb-scotland", 120, 0.4)
        tap(child, "The battery is low.")
        expect(child.get_by_role("alert")).to_have_text("Playing in the earpiece.")
        check_page(child, "sounds")

        carer.goto("/set-up/places/home/state/thinking")
        carer.get_by_role("group", name="When it is mild").get_by_label("Then it says").fill("Give them <time>.")
        carer.get_by_role("button", name="Hear it").first.click()
        expect(carer.get_by_role("alert")).to_have_text("Playing in the earpiece.")
        check_page(carer, "phrases")
        carer.get_by_label("Then it says").first.press("Enter")
        expect(carer.get_by_text("Saved.")).to_be_visible()
        assert load_profile("home").states["thinking"].mild == "Give them <time>."


def test_a_carer_teaches_a_class_from_a_recording_and_starred_moments_and_goes_back(live, record):
    look = Scene().still(2).smile(5, 4, teeth=True)
    for _ in range(3):
        index.star(record(look.still(3))[0].id)
    with live(look) as site:
        page = site.visit("carer")
        expect(page.get_by_text("A face is in view")).to_be_visible()
        page.goto("/set-up/teach")
        page.get_by_label("Name").fill("Only teasing")
        tap(page, "Record an example")
        expect(page.get_by_label("Recorded at")).to_be_checked()
        check_page(page, "teach")
        tap(page, "Teach it")
        expect(page.get_by_role("alert")).to_contain_text("this has 1")
        for box in page.locator("[name=event]").all():
            box.check()
        tap(page, "Teach it")
        page.wait_for_url("**/learning")
        assert feedback.wait().state == "adopted", feedback.status().message
        expect(page.get_by_text("It has learnt only teasing")).to_be_visible()
        assert load_profile("home").states["only_teasing"].active
        check_page(page, "learning")
        page.goto("/set-up/teach")
        expect(page.get_by_role("button", name="Delete Only teasing")).to_be_visible()
        check_page(page, "taught")
        page.goto("/set-up/learning")
        tap(page, "Go back to how it was")
        expect(page.get_by_text("as it did before")).to_be_visible()
        assert "only_teasing" not in load_profile("home").states
