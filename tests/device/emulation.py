"""All that the emulated board is given: a video for its camera, mock pins, more patience, and a child's history."""

import pytest
from msgspec.structs import replace
from root import run

from archive import REST, made, record, store
from eha import index
from eha.index.queries import packed_replay
from eha.profile import select_profile
from videos import write_video

VIDEO = "/srv/scene.mp4"
HEARD = "/run/eha/heard.raw"
# The carer's own, which speaks often enough that no scenario waits long for advice.
PROFILE = 'version = 1\nbased_on = "home"\ncooldown_s = 3\nmost_in_ten_minutes = 100\nrespeak_after_s = 0\n'
_PATIENT = "[Service]\nTimeoutStartSec=20min\nTimeoutStopSec=3min\nWatchdogSec=120\n"
FILES = {
    "/etc/eha/device.env": f"EHA_SOURCE=loop:{VIDEO}\nEHA_SLOWDOWN=20\nGPIOZERO_PIN_FACTORY=mock\n",
    # ALSA keeps a copy of all that it passes to a sound card, which this slow board plays with gaps.
    "/etc/asound.conf": f"""pcm.!plughw {{
        @args [ CARD ]
        @args.CARD.type string
        type file
        file "|cat >> {HEARD}"
        slave.pcm {{ type plug slave.pcm {{ type hw card $CARD }} }}
    }}\n""",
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
        select_profile("club")
    replacing = "systemctl stop eha eha-web; cd /var/lib/eha; rm -rf index; sudo -u eha tar -x"
    guest.sh(replacing, run("tar", "-c", "-C", folder, "."))
