"""All that the emulated board is given: a video for its camera, mock pins, more patience, and a child's history."""

import pytest
from msgspec.structs import replace
from root import run

from archive import REST, made, record, store
from eha import index
from eha.index.queries import packed_replay
from videos import write_video

VIDEO = "/srv/scene.mp4"
PROFILE = 'version = 1\nbased_on = "home"\n'
_PATIENT = "[Service]\nTimeoutStartSec=20min\nTimeoutStopSec=3min\nWatchdogSec=120\n"
FILES = {
    "/etc/eha/device.env": f"EHA_SOURCE=loop:{VIDEO}\nEHA_SLOWDOWN=20\nGPIOZERO_PIN_FACTORY=mock\n",
    # The video would take all of the one processor, where a board has four.
    "/etc/systemd/system/eha.service.d/slow.conf": _PATIENT + "CPUWeight=25\n",
    "/etc/systemd/system/eha-web.service.d/slow.conf": _PATIENT,
}


def prepare(guest):
    scene = REST.nod(3).still(1).shake(2).still(1)
    video = write_video(guest.folder / "scene.mp4", scene.frames(15, size=(320, 240)), 15)
    for path, content in {**FILES, VIDEO: video.read_bytes()}.items():
        guest.put(path, content)


def give_a_history(guest, folder):
    """A profile of the carer's own, and enough corrections to learn from: raised brows that meant nothing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EHA_DATA_DIR", str(folder))
        event = next(event for event in record(REST.raise_brows(5).still(3).faces(15)) if event.kind == "state")
        for minute in range(24):
            again = store(replace(event, id=made(minute).id), replay=packed_replay(event.id))
            index.relabel(again.id, "moment", index.NOTHING)
    (folder / "profiles").mkdir()
    (folder / "profiles/club.toml").write_text(PROFILE)
    replacing = "systemctl stop eha eha-web; cd /var/lib/eha; rm -rf index; sudo -u eha tar -x"
    guest.sh(replacing, run("tar", "-c", "-C", folder, "."))
