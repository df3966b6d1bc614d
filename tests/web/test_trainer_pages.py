"""The trainer in a real browser, with a video of the drawn head as the device's camera."""

from playwright.sync_api import expect

from browsing import check_page
from eha import link
from eha.puppet import Scene
from eha.puppet.acts import ACTS
from videos import write_video

INK = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
RECORDED = "() => parseInt(document.getElementById('seconds').textContent.slice(10)) >= 2"
HAPPY = Scene(blinks=False).hold(2, 0, **ACTS["happy"].held)


def wait_until_drawn(page, selector):
    page.wait_for_function(f"() => [...document.querySelectorAll('{selector}')].every({INK})")


def test_a_child_picks_an_emotion_records_it_on_the_camera_and_gets_coaching(live, data_dir):
    with live(HAPPY, pixels=True) as site:
        page = site.visit("child", "/practise")
        expect(page.locator(".faces a")).to_have_count(18)
        expect(page.locator(".faces .tag")).to_have_count(11)
        wait_until_drawn(page, "canvas")
        check_page(page, "trainer-home")

        page.get_by_role("link", name="Surprised").click()
        page.get_by_role("button", name="The next sample").click()
        expect(page.locator("#sample-name")).to_have_text("2 of 5: Another drawing")
        page.get_by_role("button", name="See myself").click()
        expect(page.locator("#label")).to_have_text("The camera sees happy.")
        wait_until_drawn(page, "#preview")
        assert link.status().practising

        page.get_by_role("button", name="Record").click()
        page.wait_for_function(RECORDED)
        page.get_by_role("button", name="Stop").click()
        result = page.locator("#result[data-attempts='1']")
        expect(result.locator("#verdict")).to_contain_text("The camera saw happy.")
        expect(result.get_by_role("listitem").filter(has_text="Do less").first).to_contain_text("smile smaller")
        expect(result.get_by_role("listitem").filter(has_text="Do more").first).to_be_visible()
        wait_until_drawn(page, "#result canvas")
        assert result.locator("meter[data-unit=AU12]").evaluate("bar => bar.value") > 2
        check_page(page, "trainer-coaching")
        assert [path.name for path in (data_dir / "trainer").rglob("*")] == ["progress.json"]

        page.get_by_role("button", name="Save it").click()
        expect(page.get_by_text("Saved.")).to_be_visible()
        page.goto("/practise/mine")
        expect(page.get_by_role("link", name="Surprised I tried it 1 time.", exact=True)).to_be_visible()
        check_page(page, "trainer-mine")
        page.get_by_role("link", name="Surprised", exact=True).click()
        expect(page.locator("#verdict")).to_contain_text("The camera saw happy.")
        wait_until_drawn(page, "canvas")
        check_page(page, "trainer-saved")


def test_with_no_camera_a_phone_clip_is_coached_and_its_bars_move_with_the_replay(site, tmp_path):
    page = site.visit("child", "/practise/happy")
    chooser = page.get_by_label("Make a video")
    chooser.set_input_files({"name": "notes.mp4", "mimeType": "video/mp4", "buffer": b"not a video"})
    expect(page.get_by_role("alert")).to_contain_text("That is not a video")
    expect(page.get_by_role("button", name="See myself")).to_be_hidden()
    check_page(page, "trainer-refusal")

    chooser.set_input_files(write_video(tmp_path / "try.mp4", ACTS["happy"].scene().frames(15), 15))
    result = page.locator("#result[data-attempts='1']")
    expect(result.locator("#verdict")).to_have_text("The camera saw happy.")
    result.get_by_role("slider").fill("0")
    smile = result.locator("meter[data-unit=AU12]")
    at_rest = smile.evaluate("bar => bar.value")
    result.get_by_role("button", name="Play").click()
    page.wait_for_function(f"() => document.querySelector('meter[data-unit=AU12]').value > {at_rest + 1.5}")
    result.get_by_label("Show me as a drawing").check()
    check_page(page, "trainer-clip")


def test_a_carers_clip_becomes_a_sample(site, tmp_path):
    page = site.visit("carer", "/practise/happy")
    page.get_by_text("For carers: add a sample").click()
    page.get_by_label("Who is it?").fill("<b>Gran</b>")
    page.get_by_label("Video", exact=True).set_input_files(write_video(tmp_path / "gran.mp4", HAPPY.frames(8), 8))
    page.get_by_role("button", name="Add the sample").click()
    expect(page.locator("#sample-name")).to_have_text("1 of 6: A drawing")
    page.get_by_role("button", name="The next sample").click()
    expect(page.locator("#sample-name")).to_have_text("2 of 6: <b>Gran</b>")
    page.wait_for_function("() => document.querySelector('[data-screen]').width === 270")
    check_page(page, "trainer-samples")


def test_the_guessing_game_has_six_options_and_explains_a_miss(site):
    page = site.visit("child", "/practise/guess")
    emotion = page.locator("#guess").get_attribute("action").split("/")[2]
    expect(page.locator(".options button")).to_have_count(6)
    names = [name.lower() for name in page.locator(".options button").all_inner_texts()]
    other = next(name for name in names if name in ACTS and name != emotion)
    wait_until_drawn(page, "canvas")
    page.get_by_role("button", name=other).click()
    expect(page.locator("#answer .lead")).to_have_text(f"This face is {emotion}.")
    expect(page.locator("#answer figcaption")).to_have_text([emotion.title(), other.title()])
    wait_until_drawn(page, "canvas")
    check_page(page, "trainer-guess")


def test_on_the_wearable_the_child_is_sent_to_a_mirror_or_the_phone(live, tmp_path, monkeypatch):
    for name in ("EHA_REQUESTS", "EHA_INBOX"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("EHA_UPDATE_RESULT", str(tmp_path / "result.json"))
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    with live(Scene().away(3)) as site:
        page = site.visit("child", "/practise/proud")
        expect(page.get_by_text("Stand close to a mirror")).to_be_visible()
        expect(page.get_by_label("Make a video")).to_have_attribute("capture", "user")
        page.get_by_role("button", name="I am at a mirror").click()
        expect(page.locator("#label")).to_contain_text("I cannot see a face")
        page.get_by_role("button", name="Record").click()
        page.wait_for_function(RECORDED)
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_role("alert")).to_contain_text("Put your whole face in the picture")
        check_page(page, "trainer-mirror")
