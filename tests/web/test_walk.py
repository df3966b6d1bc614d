"""The other pages in a browser, on events that the real pipeline recorded."""

import csv
import json
from datetime import time

from playwright.sync_api import expect

from browsing import PASSWORDS, check_page
from eha import index
from eha.profile import load_profile
from eha.profile.timetable import Slot, load_timetable
from eha.puppet import Scene
from eha.store import clock
from eha.store.models import load_emotions

TALK = Scene().still(3).nod(3).still(6).shake(3).still(14).think(6).still(4)
MARKUP = '=1+1 <img src=x onerror="alert(1)"> & {{ 7 * 7 }}'


def tap(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def test_a_carer_replays_and_corrects_a_moment_and_the_child_then_plays_with_it(record, site):
    shake = next(event for event in record(TALK) if event.label == "disagreeing")
    child = site.visit("child", "/look-back/game")
    expect(child.get_by_text("nothing to guess yet")).to_be_visible()

    page = site.visit("carer", "/look-back")
    check_page(page, "day")
    follow(page, "Disagreeing")
    expect(page.get_by_label("Drag to look")).to_be_enabled()
    at_rest = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    tap(page, "Play")
    expect(page.locator(".tracks .shown").first).to_contain_text("Head shake")
    tap(page, "Pause")
    assert page.locator("canvas").evaluate("canvas => canvas.toDataURL()") != at_rest
    for name in ("Yes, that was right", "No", "Star, to keep it"):
        page.get_by_role("button", name=name, exact=True).press("Enter")
        expect(page.get_by_role("button", name=name, pressed=True)).to_be_focused()
    page.get_by_label("Note").fill(MARKUP)
    tap(page, "Save the note")
    expect(page.get_by_role("alert")).to_have_text("The note is saved.")
    check_page(page, "moment")
    page.get_by_label("It was really").select_option(label="Unsure")
    tap(page, "Correct it")
    expect(page.get_by_role("heading", level=1)).to_have_text("Unsure")
    stored = index.event(shake.id)
    assert (stored.label, stored.helpful, stored.starred, stored.note) == ("unsure", False, True, MARKUP)

    child.reload()
    expect(child.get_by_role("button", name="Play")).to_be_enabled()
    expect(child.get_by_text("Head shake")).to_have_count(0)
    check_page(child, "game")
    tap(child, "Unsure")
    expect(child.get_by_text("You and your carer think the same.")).to_be_visible()
    expect(child.get_by_text(MARKUP)).to_be_visible()
    check_page(child, "answer")

    page.once("dialog", lambda question: question.accept())
    tap(page, "Delete this moment")
    expect(page.get_by_text("The moment is deleted.")).to_be_visible()
    assert shake.id not in [event.id for event in index.events()]


def test_a_carer_sees_the_week_finds_exports_backs_up_erases_and_restores(record, site, tmp_path):
    events = record(TALK)
    index.note(events[0].id, MARKUP)
    page = site.visit("carer", "/look-back/week")
    check_page(page, "week")
    follow(page, "Find")
    page.get_by_label("Feel").select_option("Positive")
    tap(page, "Find")
    expect(page.locator("#found")).to_have_text("1 moment")
    check_page(page, "find")

    def saved(name):
        with page.expect_download() as download:
            follow(page, name)
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    assert [event["label"] for event in json.loads(saved("JSON").read_text())["events"]] == ["agreeing"]
    page.goto("/set-up/data")
    with saved("Save as CSV").open(encoding="utf-8-sig") as table:
        assert next(csv.DictReader(table))["note"] == f"'{MARKUP}"
    backup = saved("Save a backup")
    page.get_by_text("Erase everything").first.click()
    page.get_by_label("Your password").fill("a guess")
    tap(page, "Erase everything")
    expect(page.get_by_role("alert")).to_contain_text("not right")
    check_page(page, "data")
    assert index.count() == len(events)
    page.get_by_label("Your password").fill(PASSWORDS["carer"])
    tap(page, "Erase everything")
    expect(page.get_by_text("0 moments and 0 pictures")).to_be_visible()
    page.get_by_label("Restore a backup").set_input_files(backup)
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page.get_by_text(f"Restored {len(events)} events.")).to_be_visible()
    assert index.event(events[0].id).note == MARKUP


def test_a_carer_makes_a_place_quietens_it_turns_on_an_emotion_and_times_it(site):
    page = site.visit("carer", "/set-up", timezone_id="Asia/Kolkata")
    check_page(page, "set-up")
    follow(page, "What it says")
    page.get_by_label("Name").fill("Swimming club")
    check_page(page, "places")
    tap(page, "Make it")
    page.get_by_label("Very quiet").check()
    tap(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    check_page(page, "place-settings")
    follow(page, "Emotions")
    worried = page.get_by_role("checkbox", name="Worried Prototype")
    expect(worried).to_have_accessible_description(load_emotions().emotions["worried"].reliability.text)
    worried.check()
    check_page(page, "emotions")
    tap(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    club, playground = load_profile("swimming club"), load_profile("playground")
    assert club.rules.keys() - playground.rules.keys() == {("emotion", "worried")}
    assert club.cooldown_s > playground.cooldown_s and club.most_in_ten_minutes < playground.most_in_ten_minutes

    page.goto("/place")
    page.get_by_text("Add a time").click()
    page.get_by_role("combobox", name="Place").select_option("Swimming club")
    page.get_by_label("Friday").uncheck()
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("button", name="Remove Monday to Thursday")).to_be_visible()
    page.get_by_text("Add a time").click()
    check_page(page, "place")
    assert load_timetable() == (Slot("swimming club", (0, 1, 2, 3), time(8, 30), time(15, 30)),)
    assert clock.now().time.strftime("%z") == "+0530"
    tap(page, "Remove")
    expect(page.get_by_text("The time is removed.")).to_be_visible()
    assert load_timetable() == ()


def test_the_pages_work_with_no_scripts(site):
    page = site.visit("teacher", java_script_enabled=False)
    tap(page, "Playground")
    tap(page, "Mute")
    expect(page.get_by_role("button", name="Playground is on")).to_be_visible()
    expect(page.get_by_role("button", name="Unmute")).to_be_visible()
