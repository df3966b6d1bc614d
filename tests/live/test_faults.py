"""What goes wrong in a day, and how the child, the carer and systemd hear of it."""

import json
import os
import shutil
import threading

import gpiozero
import pytest

from eha import link
from eha.errors import EhaError
from eha.live import server
from eha.live.cameras import Camera
from eha.live.earpiece import Routes
from eha.live.feed import Feed
from eha.mind.states import Dbn
from eha.profile import select_profile
from eha.profile.repertoire import ONLY_DESCRIBING, TOO_SLOW
from eha.puppet import Scene
from eha.records import Face
from eha.store import switches
from eha.store.paths import data_path, shipped
from profile_files import write_profile


def shake():
    return Scene().still(3).shake(2).still(1)


def test_an_unplugged_camera_is_told_once_and_reopened_on_the_same_timeline(wearable):
    wearable.start().show(Scene().still(1)).sound()
    before_s, wearable.unplugged = link.status().time_s, True
    wearable.wait_for(lambda: link.status().camera == "stalled")
    assert wearable.tick().tick(after_s=3).tick(after_s=30).heard() == ["stopped"]
    wearable.run.turn()
    assert "STATUS=no camera" in wearable.told_systemd()
    assert "camera" in link.status().troubles
    wearable.unplugged = False
    assert wearable.show(Scene().still(1)).tick(after_s=3).heard() == ["ready"]
    assert link.status().time_s > before_s + 33
    assert link.status().troubles == {}


def test_a_camera_that_hangs_is_noticed_within_three_seconds_and_in_the_end_stops_the_run(wearable, monkeypatch):
    def hanging():
        yield Face(0.0)
        freed.wait()

    monkeypatch.delenv("EHA_SLOWDOWN")
    freed, feed = threading.Event(), Feed(Camera(hanging), lambda on: None)
    feed.want(True)
    assert feed.take(30)
    wearable.skipped_s += 2.9
    assert feed.state == "stalled"
    wearable.skipped_s += 60
    with pytest.raises(EhaError, match="driver has hung"):
        feed.take(0)
    freed.set()
    feed.close()


def test_without_an_earpiece_advice_is_dropped_and_not_kept_for_its_return(wearable, monkeypatch):
    wearable.start().sound()
    there = os.environ["EHA_EARPIECE"]
    monkeypatch.delenv("EHA_EARPIECE")
    wearable.device.earpiece.connect()
    wearable.show(shake())
    assert link.status().advice
    assert "no earpiece" in link.status().troubles["earpiece"]
    monkeypatch.setenv("EHA_EARPIECE", there)
    wearable.device.earpiece.connect()
    assert wearable.show(Scene().still(1)).heard() == []
    assert (link.status().earpiece, link.status().troubles) == (True, {})


def test_sound_goes_to_usb_or_the_jack_and_never_moves_to_anything_else(wearable, monkeypatch):
    def plug(number, name, bus, kind="p"):
        wearable.kernel(f"class/sound/card{number}/id", name)
        wearable.kernel(f"class/sound/pcmC{number}D0{kind}/dev", "")
        (wearable.folder / f"sys/class/sound/card{number}/device").symlink_to(wearable.folder / "sys/devices" / bus)

    monkeypatch.delenv("EHA_EARPIECE")
    routes = Routes(worn=True)
    plug(0, "vc4hdmi0", "platform/hdmi")
    plug(1, "Microphone", "platform/usb1/1-1", kind="c")
    with pytest.raises(EhaError, match="no earpiece"):
        routes.find(None)
    plug(2, "Headphones", "platform/bcm2835-audio")
    assert routes.find(None).device == "plughw:CARD=Headphones"
    plug(3, "Bud", "platform/usb1/1-2")
    assert routes.find(None).device == "plughw:CARD=Bud"
    shutil.rmtree(wearable.folder / "sys/class/sound/card3")
    with pytest.raises(EhaError, match="no earpiece"):
        routes.find(None)


def test_too_slow_to_read_a_nod_it_says_so_and_stops_advising(wearable):
    wearable.start().sound()
    assert wearable.show(shake(), fps=10).tick(after_s=3).heard(TOO_SLOW) == [TOO_SLOW]
    assert link.status().advice is None
    assert "STATUS=too slow" in wearable.told_systemd()
    assert wearable.show(Scene().still(14)).tick(after_s=3).heard() == ["ready"]


def test_a_hot_board_reads_less_and_an_overheated_one_rests_until_it_has_cooled(wearable):
    def at(celsius):
        wearable.kernel("class/thermal/thermal_zone0/temp", celsius * 1000)
        wearable.tick(after_s=2).show(Scene().still(5)).tick(after_s=3)
        return link.status().camera, round(link.status().rate_hz), wearable.heard()

    wearable.start().sound()
    assert at(78) == at(72) == ("on", 15, [])
    assert at(86)[::2] == ("paused", ["stopped"])
    assert at(80)[::2] == ("paused", [])
    assert at(60) == ("on", 30, ["ready"])


@pytest.mark.parametrize(
    "files",
    [
        {"hwmon/hwmon1/name": "rpi_volt", "hwmon/hwmon1/in0_lcrit_alarm": 1},
        {"power_supply/battery/type": "Battery", "power_supply/battery/capacity": 9},
    ],
)
def test_low_power_is_told_once(wearable, files):
    wearable.start().sound()
    for name, text in files.items():
        wearable.kernel(f"class/{name}", text)
    assert wearable.tick(after_s=2).tick(after_s=2).tick(after_s=100).heard() == ["low_power"]
    assert "power" in link.status().troubles


@pytest.mark.parametrize("file", ["profiles/grannys.toml", "models/states/agreeing.json"])
@pytest.mark.parametrize("running", [False, True])
def test_a_broken_profile_or_model_falls_back_and_tells_the_carer_but_not_the_log(wearable, file, running):
    write_profile(name="grannys")
    shutil.copy(shipped("models") / "states/agreeing.json", data_path("models/states/agreeing.json"))
    select_profile("grannys")
    if running:
        wearable.start().sound()
    sound = data_path(file).read_bytes()
    data_path(file).write_text("{")
    (wearable if running else wearable.start()).show(Scene().still(1))
    assert wearable.heard(ONLY_DESCRIBING)[-1] == ONLY_DESCRIBING
    assert (link.status().profile, link.status().reading.states) == ("school", {})
    assert file in link.status().troubles["profile"]
    assert "STATUS=reading, fallback profile" in wearable.told_systemd()
    assert wearable.log == ["There is trouble with the profile; the pages say what."]
    data_path(file).write_bytes(sound)
    wearable.show(Scene().still(1))
    assert (link.status().profile, link.status().troubles) == ("grannys", {})


def test_a_retrained_model_is_taken_up_and_so_is_going_back(wearable, data_dir):
    def disagreeing():
        wearable.show(Scene().still(3).shake(2))
        return link.status().reading.states["disagreeing"] > 0.5

    blind = json.loads((shipped("models") / "states/thinking.json").read_text())
    data_path("trainings/1/states/disagreeing.json").write_text(json.dumps(blind))
    wearable.start()
    (data_dir / "models").symlink_to("trainings/1")
    assert not disagreeing()
    (data_dir / "models").unlink()
    assert disagreeing()


def test_on_a_full_disk_a_mute_is_obeyed_and_stored_when_there_is_room(wearable, monkeypatch):
    def full(path, value):
        raise EhaError("No space left on device")

    wearable.start().sound()
    with monkeypatch.context() as disk:
        disk.setattr(switches, "write_json", full)
        assert link.switch(muted=True).muted
        assert wearable.show(shake()).heard() == ["muted"]
        assert "No space" in link.status().troubles["switches"]
    wearable.tick(after_s=5)
    assert switches.read_switches().muted
    assert link.status().troubles == {}


@pytest.mark.parametrize(("free_mb", "meanwhile"), [(200, "paused"), (2000, "on")])
def test_heavy_work_rests_the_camera_only_where_memory_is_short(wearable, free_mb, meanwhile):
    (wearable.folder / "proc").mkdir()
    (wearable.folder / "proc/meminfo").write_text(f"MemTotal: 4000000 kB\nMemAvailable: {free_mb * 1024} kB\n")
    wearable.start()
    with link.heavy_work():
        assert (link.status().camera, wearable.pin("light").state) == (meanwhile, meanwhile == "on")
    wearable.wait_for(lambda: not wearable.device.controls.resting)
    wearable.show(Scene().still(0.2))
    assert link.status().camera == "on"


def test_a_camera_whose_light_cannot_be_lit_stays_off(wearable):
    with gpiozero.LED(26):
        wearable.start().tick(after_s=3)
    assert wearable.heard() == ["stopped"]
    assert "camera stays off" in link.status().troubles["buttons"]


def test_the_watchdog_is_fed_by_the_loop_alone_and_the_child_is_told_when_that_hangs(wearable):
    wearable.start().sound()
    assert wearable.told_systemd() == ["READY=1", "WATCHDOG=1", "STATUS=reading"]
    wearable.skipped_s += 201
    wearable.device.feed._heard_s += 201  # pictures are still coming
    assert wearable.tick().tick(after_s=3).heard() == ["stopped"]
    assert not link.status().healthy
    assert wearable.told_systemd() == []
    wearable.show(Scene().still(0.1))
    assert wearable.told_systemd() == ["WATCHDOG=1", "STATUS=reading"]


def test_only_one_run_can_be_live_however_deep_the_data_folder_is(wearable, monkeypatch):
    monkeypatch.setenv("EHA_DATA_DIR", str(wearable.folder / ("deep" * 30)))
    wearable.start()
    with pytest.raises(EhaError, match="another live"), server.claimed():
        pass
    assert link.status().healthy
    wearable.stop()
    with pytest.raises(link.NotRunning):
        link.status()


def test_a_model_that_loads_but_fails_in_use_falls_back_too_and_is_not_tried_again(wearable, monkeypatch):
    wearable.start()
    with monkeypatch.context() as fault:
        fault.setattr(Dbn, "step", lambda *_: 1 / 0)
        wearable.show(Scene().still(1))
    wearable.tick(after_s=60).show(shake())
    assert (link.status().why_profile, link.status().advice.label) == ("broken", "shake")


def test_a_device_that_can_speak_nothing_says_that_it_has_stopped(wearable, monkeypatch):
    monkeypatch.setenv("EHA_CACHE_DIR", "/dev/null/cache")
    assert wearable.start().tick(after_s=3).heard() == ["stopped"]
    assert "voice" in link.status().troubles
