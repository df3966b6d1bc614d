"""What the child and the carer have switched, which must survive a restart."""

import os
from typing import Annotated

import msgspec
from msgspec import Meta

from eha.errors import InputError
from eha.store.files import locked, read_json, refuse_newer, write_json
from eha.store.paths import data_dir

VERSION = 1
FILE = "switches.json"

VoiceName = Annotated[
    str, Meta(pattern=r"\A[A-Za-z][\w+-]{0,39}\Z", description='an eSpeak NG voice, such as "en" or "en-us+f3"')
]
WordsPerMinute = Annotated[int, Meta(ge=80, le=260, description="a whole number from 80 to 260, such as 150")]
Volume = Annotated[float, Meta(ge=0.05, le=1, description="a number from 0.05 to 1, such as 0.7")]
Address = Annotated[str, Meta(pattern=r"\A[0-9A-F]{2}(:[0-9A-F]{2}){5}\Z")]

# A choice for the pages. Any other eSpeak NG voice works too.
VOICES = {
    "en": "British, lower",
    "en+f3": "British, higher",
    "en-us": "American, lower",
    "en-us+f3": "American, higher",
    "en-gb-scotland": "Scottish",
    "en-029": "Caribbean",
}


class Switches(msgspec.Struct, frozen=True, kw_only=True):
    """The child's voice, speed and volume hold in every place. Where one is None, the profile's is used."""

    version: int = VERSION
    muted: bool = False
    camera_off: bool = False
    voice: VoiceName | None = None
    words_per_minute: WordsPerMinute | None = None
    volume: Volume | None = None
    volume_cap: Volume = 0.7  # the carer's; neither the child nor a profile can pass it
    earpiece: Address | None = None  # the Bluetooth earpiece, if one is paired

    def changed(self, **changes: object) -> "Switches":
        """A copy with those changes, which are checked."""
        fields = msgspec.structs.asdict(self)
        if unknown := changes.keys() - (fields.keys() - {"version"}):
            raise InputError(f"there is no switch called {min(unknown)}")
        try:
            return msgspec.convert(fields | changes, Switches)
        except msgspec.ValidationError as error:
            raise InputError(f"that setting cannot be used ({error}); choose another") from None


# When the file cannot be read, nobody knows what was asked for.
CAUTIOUS = Switches(muted=True, camera_off=True, volume_cap=0.3)


def stored_switches() -> Switches:
    """What is stored. Raises InputError if that cannot be read."""
    path = data_dir() / FILE
    if not os.path.lexists(path):
        return Switches()
    return read_json(path, Switches, VERSION, "turn the camera and the sound on again, and check the volume")


def read_switches() -> Switches:
    """What is stored, or CAUTIOUS if that cannot be read."""
    try:
        return stored_switches()
    except InputError:
        return CAUTIOUS


def set_switches(**changes: object) -> Switches:
    """Store the changes, and keep whatever else another process has stored."""
    with locked(FILE) as path:
        refuse_newer(path, VERSION)
        after = read_switches().changed(**changes)
        write_json(path, after)
    return after
