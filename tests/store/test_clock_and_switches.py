from concurrent.futures import ThreadPoolExecutor

import pytest

from eha.errors import InputError
from eha.store import clock
from eha.store.files import NewerFormatError
from eha.store.switches import CAUTIOUS, read_switches, set_switches

NOON_S = 1_814_443_200  # 1 July 2027, in UTC


@pytest.fixture
def board(tmp_path, monkeypatch):
    """Writes the kernel's files of a wearable that has just started."""

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(text))

    monkeypatch.setenv("EHA_REQUESTS", str(tmp_path))
    monkeypatch.setattr(clock, "ROOT", tmp_path)
    write("proc/sys/kernel/random/boot_id", "first")
    return write


def test_a_laptops_own_clock_is_trusted():
    assert clock.now().trusted


def test_a_carers_visit_gives_the_time_in_their_zone_until_the_next_start(board, monkeypatch):
    assert not clock.now().trusted
    monkeypatch.setattr(clock.time, "monotonic", lambda: 100)
    clock.set_clock(NOON_S, "Europe/London")
    monkeypatch.setattr(clock.time, "monotonic", lambda: 100 + 3600)
    monkeypatch.setattr(clock.time, "time", lambda: 0)  # the system's clock may jump as it likes
    assert (f"{clock.now().time:%H:%M}", clock.now().trusted) == ("14:00", True)
    board("proc/sys/kernel/random/boot_id", "second")
    assert (clock.now().time.timestamp(), clock.now().trusted) == (NOON_S, False)


@pytest.mark.parametrize(("module_s", "trusted"), [(NOON_S + 86_400, True), (NOON_S - 86_400, False), (40, False)])
def test_a_clock_module_is_trusted_unless_it_has_gone_back(board, module_s, trusted):
    clock.set_clock(NOON_S, "UTC")
    board("proc/sys/kernel/random/boot_id", "second")
    board("sys/class/rtc/rtc0/since_epoch", module_s)
    assert clock.now().trusted is trusted


@pytest.mark.parametrize(("unix_s", "zone"), [(0, "UTC"), (float("nan"), "UTC"), (NOON_S, "Mars"), (NOON_S, "../x")])
def test_a_phone_with_an_impossible_time_sets_nothing(board, unix_s, zone):
    with pytest.raises(InputError, match="this phone"):
        clock.set_clock(unix_s, zone)
    assert not clock.now().trusted


def test_switches_that_are_set_at_the_same_time_are_all_kept():
    changes = {"muted": True, "camera_off": True, "voice": "en-us", "volume": 0.3, "words_per_minute": 120}
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: set_switches(**{name: changes[name]}), changes))
    assert {name: getattr(read_switches(), name) for name in changes} == changes


@pytest.mark.parametrize(
    "change", [{"volume": 2}, {"voice": "../en"}, {"earpiece": "x,y"}, {"version": 2}, {"mute": 1}]
)
def test_a_wrong_switch_is_refused(change):
    with pytest.raises(InputError):
        set_switches(**change)


def test_switches_that_cannot_be_read_are_silent_and_blind_and_newer_ones_are_left_alone(data_dir):
    set_switches(volume=0.5)
    (data_dir / "switches.json").write_text("{")
    assert read_switches() == CAUTIOUS
    assert set_switches(muted=False).camera_off
    (data_dir / "switches.json").write_text('{"version": 2}')
    with pytest.raises(NewerFormatError):
        set_switches(muted=False)
    assert (data_dir / "switches.json").read_text() == '{"version": 2}'


@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o1777, 0o1777)])
def test_a_data_folder_that_the_user_made_becomes_private_unless_it_is_everybodys(data_dir, before, after):
    data_dir.mkdir(exist_ok=True)
    data_dir.chmod(before)
    set_switches(muted=True)
    assert data_dir.stat().st_mode & 0o7777 == after
