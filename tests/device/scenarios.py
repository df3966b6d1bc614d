"""What happens to a device, on an emulated arm64 board. Any one can be run alone: make test-device ONLY=full_disk."""

import json
import threading

import pytest
from emulation import PROFILE, VIDEO
from guest import until
from headset import Headset

from eha.deploy import cards

pytestmark = pytest.mark.timeout(0)  # each wait has its own limit


def test_after_a_cold_boot_advice_reaches_the_earpiece_and_the_pages_are_up(device):
    device.until_advice_is_heard(since_boot=True)
    assert "home" in device.page("/place").lower()
    assert not device.deploy("status", "board").returncode
    assert device.sh("ps -o user= -p $(systemctl show --value -p MainPID eha eha-web)").split() == ["eha", "eha"]
    assert "passwordauthentication no" in device.sh("sshd -T")
    print(device.sh("systemd-analyze security eha.service eha-web.service | grep Overall"))
    print(device.sh("free -m; ps -o rss,args -C python3"))


def test_a_retraining_fits_in_memory(device):
    run = device.until_working(), device.service("eha-web")["InvocationID"]
    assert device.post("/set-up/learning", device.carer())[0].status == 303
    until(lambda: not json.loads(device.page("/set-up/learning/progress.json"))["working"], "the retraining", 20)
    assert json.loads(device.sh("cat /var/lib/eha/feedback/status.json"))["state"] == "adopted"
    assert device.sh("grep oom_kill /proc/vmstat") == "oom_kill 0"
    assert (device.until_working(), device.service("eha-web")["InvocationID"]) == run
    print(device.sh("systemctl show -p MemoryPeak,MemorySwapPeak eha eha-web"))


@pytest.mark.parametrize("signal", ["KILL", "STOP"], ids=["killed", "hung"])
def test_both_processes_come_back(device, signal):
    start = len(device.logged())
    device.sh(f"systemctl kill --kill-whom=main --signal={signal} eha eha-web")
    for name in ("eha", "eha-web"):
        device.until_logged(f"Started {name}.service", start)
    assert device.logged(start).count("Watchdog timeout") == (2 if signal == "STOP" else 0)
    device.until_working()
    device.until_advice_is_heard()


def test_a_stalled_source_is_noticed_and_taken_up_again(device):
    """Whoever opens a file on which another holds a lease waits, with no error, until it is let go."""
    device.put(
        "/run/hold.py",
        "import fcntl, os, shutil, signal\n"
        "signal.signal(signal.SIGIO, signal.SIG_IGN)\n"
        f"fcntl.fcntl(os.open(shutil.copy('{VIDEO}', '/srv/held'), os.O_WRONLY), fcntl.F_SETLEASE, fcntl.F_WRLCK)\n"
        f"os.replace('/srv/held', '{VIDEO}')\n"
        "signal.pause()\n",
    )
    start = len(device.logged())
    device.sh("echo 3600 > /proc/sys/fs/lease-break-time; systemd-run --unit=hold python3 -S /run/hold.py")
    try:
        device.until_logged("the camera has stopped sending pictures", start)
        device.until_status("no camera")
    finally:
        device.sh("systemctl stop hold")
    device.until_working()
    device.until_advice_is_heard()


def test_a_vanished_sound_card_is_found_again_without_a_restart(device):
    run = device.until_working()
    device.control("device_del", id="earpiece")
    device.until_status("reading, no earpiece")
    device.control("device_add", driver="usb-audio", audiodev="ear", id="earpiece")
    assert device.until_working() == run
    device.until_advice_is_heard()


def test_a_bluetooth_earpiece_is_paired_on_the_pages_and_heard_and_found_again(device):
    run = device.until_working()
    with Headset(device) as headset:
        assert headset.address in device.post("/set-up/earpiece/scan", device.carer())[1]
        assert device.post("/set-up/earpiece/pair", device.carer(), address=headset.address)[0].status == 303
        headset.trust()
        device.until_advice_arrives_whole(headset.listen())
        headset.set("Powered", "b false")
        device.until_status("reading, no earpiece")  # although the USB one is still plugged in
        headset.set("Powered", "b true")
        device.until_advice_arrives_whole(headset.listen())
        assert "PCM" not in device.sh("journalctl -u bluealsa")
        assert device.post("/set-up/earpiece/forget", device.carer())[0].status == 303
    device.until_advice_is_heard()
    assert device.until_working() == run


def test_on_a_full_disk_it_starts_and_advises_and_afterwards_it_records_again(device):
    before = device.data()
    device.carer()
    device.sh("systemctl stop eha eha-web")
    most = "$(($(df --output=avail -B1 / | tail -1) - 1000000))"
    fill = f"fallocate -l {most} /var/tmp/filler; cat /dev/zero >> /var/tmp/filler"
    device.sh(f"sudo -u eha sh -c '{fill}'", check=False)
    try:
        assert device.sh("df --output=avail / | tail -1") == "0"
        device.sh("systemctl start --no-block eha eha-web")
        run = device.until_working()
        device.until_advice_is_heard()
        device.page("/place")
    finally:
        device.sh("rm /var/tmp/filler")
    count = len(device.index()["events"])
    until(lambda: len(device.index()["events"]) > count, "a new event", 15)
    assert before <= device.data()
    assert device.until_working() == run


def test_a_broken_profile_falls_back_and_the_carer_is_told(device):
    device.sh("echo 'cooldown_s = ten' >> /var/lib/eha/profiles/club.toml; systemctl restart eha")
    try:
        run = device.until_status("reading, fallback profile")
        assert "club.toml" in device.page("/set-up/device")
    finally:
        device.put("/var/lib/eha/profiles/club.toml", PROFILE)
    assert device.until_working() == run


def test_tampered_and_truncated_bundles_are_refused(device):
    before, path = (device.release(), device.until_working()), device.bundle("plain")
    content = path.read_bytes()
    for bad, words in ((content[:-9] + b"?" + content[-8:], "altered"), (content[: len(content) // 10], "cut short")):
        path.write_bytes(bad)
        done = device.deploy("update", "board", "--bundle", path)
        assert (done.returncode, words in done.stderr) == (2, True)
    assert (device.release(), device.until_working()) == before


def test_a_release_that_crashes_is_rolled_back(device):
    release, data = device.release(), device.data()
    done = device.deploy("update", "board", "--bundle", device.bundle("crashing"))
    assert (done.returncode, f"went back to {release}" in done.stderr) == (1, True)
    device.until_working()
    assert (device.release(), data - device.data()) == (release, set())


def test_a_good_update_migrates_the_data_and_a_rollback_brings_it_back(device):
    release, data, older = device.release(), device.data(), device.index()["format"]
    path = device.bundle("migrating")
    assert not device.deploy("update", "board", "--bundle", path).returncode
    assert (device.release(), device.index()["format"], data - device.data()) == (path.stem, older + 1, set())
    assert not device.deploy("rollback", "board").returncode
    assert (device.release(), device.index()["format"], data - device.data()) == (release, older, set())
    device.until_advice_is_heard()


@pytest.fixture(scope="module")
def waiting():
    """The name of a bundle that is on the card already, so that it is not sent for each cut."""
    return []


@pytest.mark.parametrize(
    "cuts",
    [
        ["receiving"],
        ["Checking the bundle"],
        ["Unpacking the application"],
        ["Stopping the services"],
        ["Copying the data"],
        ["Switching to"],
        ["Checking its health"],
        ["Started eha.service"],  # the new release has migrated the index
        ["Started eha.service", "Going back"],  # and again, while the next boot puts that right
        ["Tidying up"],
    ],
    ids=lambda cuts: "-".join(cuts).replace(" ", "_").lower(),
)
def test_a_power_cut_in_an_update_leaves_a_working_device_with_its_data(device, waiting, cuts):
    if not waiting:
        waiting.append(device.bundle("migrating"))
        device.put("/srv/next.eha", waiting[0].read_bytes())
    release, older, data = device.release(), device.index()["format"], device.data()
    start = len(device.logged())
    if cuts == ["receiving"]:
        sending = threading.Thread(target=device.deploy, args=("update", "board", "--bundle", waiting[0]))
        sending.start()
        until(lambda: device.sh("find /var/lib/eha-installer -name draft.eha -size +1M"), "the bundle")
        device.cut_power()
        sending.join()
    else:
        device.sh("ln /srv/next.eha /var/spool/eha/update.eha", check=False)
        for cut in cuts:
            if device.is_off():
                start = len(device.logged())
                device.switch_on()
            device.until_logged(cut, start)
            device.cut_power()
    device.boot()
    device.until_working()
    wanted = (waiting[0].stem, older + 1) if cuts == ["Tidying up"] else (release, older)
    assert (device.release(), device.index()["format"], data - device.data()) == (*wanted, set())
    assert not json.loads(device.page("/set-up/device/update.json"))["working"]
    device.until_advice_is_heard(since_boot=True)


def test_a_phone_joins_the_hotspot_with_the_cards_password_and_sets_the_clock(device):
    settings = cards.kept(device.cards, "aid-01")
    device.put("/run/phone.conf", f'network={{\nssid="aid-01"\npsk="{settings.hotspot_password}"\nproto=RSN\n}}\n')
    device.sh("""modprobe mac80211_hwsim radios=2; ip netns add phone
        iw phy $(cat /sys/class/net/wlan1/phy80211/name) set netns name phone
        systemctl stop eha-hotspot; sudo -u eha touch /run/eha-requests/hotspot""")
    try:
        until(lambda: "10.42.0.1/24" in device.sh("ip address show wlan0"), "the hotspot")
        device.sh("ip netns exec phone wpa_supplicant -B -P /run/phone.pid -i wlan1 -c /run/phone.conf")
        lease = device.sh("ip netns exec phone busybox udhcpc -i wlan1 -t 60 -n -q -s /bin/true 2>&1")
        address = lease.partition("lease of ")[2].split()[0]
        device.sh(f"ip -n phone address add {address}/24 dev wlan1")
        assert "<html" in device.sh("ip netns exec phone busybox wget -qO- http://10.42.0.1/")
        assert "country GB" in device.sh("iw reg get")
    finally:
        device.sh("kill $(cat /run/phone.pid); systemctl stop eha-hotspot; modprobe -r mac80211_hwsim", check=False)
    later_s = int(device.sh("date +%s")) + 7200
    assert device.post("/clock", device.carer(), unix_s=later_s, zone="Europe/London")[0].status == 200
    until(lambda: int(device.sh("cat /sys/class/rtc/rtc0/since_epoch")) >= later_s, "the clock module")


def test_the_logs_hold_nothing_about_faces_or_feelings(device):
    device.until_advice_is_heard()
    logs = device.sh("journalctl -u eha -u eha-web").lower()
    assert "started eha.service" in logs
    assert not [word for word in ("nod", "shake", "agreeing", "smil", "face in view") if word in logs]


def test_a_carer_uploads_a_bundle(device):
    path, data = device.bundle("migrating"), device.data()
    part = b'--edge\r\nContent-Disposition: form-data; name="bundle"; filename="update.eha"\r\n\r\n'
    headers = {"Content-Type": "multipart/form-data; boundary=edge", "Cookie": device.carer()}
    start = len(device.logged())
    response, page = device.request(
        "POST", "/set-up/device/update", part + path.read_bytes() + b"\r\n--edge--\r\n", headers
    )
    assert response.status == 303, page
    device.until_logged("Finished eha-installer@update", start)
    assert path.stem in device.page("/set-up/device/update.json")
    assert (device.release(), data - device.data()) == (path.stem, set())


def test_the_signing_key_and_a_lost_card_are_replaced(device):
    path, old_code, events = device.bundle("plain"), device.code, device.index()["events"]
    path.write_bytes(path.read_bytes()[:100_000])  # its signature is checked before its length
    assert not device.deploy("key", "--key", "new-key", "--no-passphrase").returncode
    for key, words in (("new-key", "not signed with a key"), (device.system / "signing-key", "cut short")):
        assert not device.deploy("trust", "board", "--key", key).returncode
        assert words in device.deploy("update", "board", "--bundle", path).stderr
    assert not device.deploy("card", "board").returncode
    statuses = [
        device.post("/code", code=code, password="another long password")[0].status for code in (old_code, device.code)
    ]
    device.sign_out()
    assert statuses == [400, 303]
    assert set(map(tuple, events)) <= set(map(tuple, device.index()["events"]))


def test_a_wipe_makes_it_the_next_childs(device):
    old_code, old_cookie, data = device.code, device.carer(), device.data()
    assert not device.deploy("wipe", "board", "--yes").returncode
    device.until_working()
    assert device.request("GET", "/place", headers={"Cookie": old_cookie})[0].status != 200
    assert device.post("/code", code=old_code, password="a long enough password")[0].status == 400
    assert device.post("/code", code=device.code, password="a long enough password")[0].status == 303
    until(lambda: device.sh("find /var/lib/eha -name events.db") and device.index()["events"], "a new event", 15)
    assert not data & set(map(tuple, device.index()["events"]))
    assert device.sh("find /var/lib/eha -name club.toml -o -name update-copies") == ""
    assert device.sh("journalctl -u eha").count("Started eha.service") == 1


def test_first_boot_settings_are_taken_from_the_boot_partition(device):
    (device.folder / "batch.csv").write_text("name,country,rotation\naid-02,DE,180\n")
    assert not device.deploy("cards", "batch.csv", "--ssh-key", device.system / "login").returncode
    device.put("/boot/firmware/eha-settings.txt", (device.cards / "aid-02/eha-settings.txt").read_bytes())
    device.sh("sync")
    device.cut_power()
    device.boot()
    device.until_working()
    assert device.sh("uname -n; cat /boot/firmware/eha-*") == "aid-02\nThis device is set up as aid-02."
