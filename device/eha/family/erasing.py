"""Erasing all that the device has seen and learnt, and every copy of it that the product has made."""

from contextlib import suppress

from eha.errors import EhaError, InputError
from eha.family.restoring import REPLACED, STAGE
from eha.index import database
from eha.index.shredding import destroy, empty
from eha.learn.feedback import idle
from eha.learn.feedback.state import FOLDER as FEEDBACK
from eha.learn.history import locked_history
from eha.profile import load_profile, select_profile, selected_profile
from eha.profile.editing import is_shipped, remove_state
from eha.profile.library import DEFAULT_PROFILE
from eha.profile.timetable import CAUTIOUS_PROFILE
from eha.profile.timetable import FILE as TIMETABLE
from eha.store.files import sync_folder
from eha.store.models import load_models
from eha.store.paths import UPDATE_COPIES, cache_dir, data_dir, shipped


def erase(*, profiles: bool = False) -> None:
    """Erase the events and their pictures, what was learnt and its examples, and the trainer's clips.

    With `profiles`, the family's places, phrases and timetable go too. Passwords stay, and so do the switches: erasing
    must not turn on a camera or lift a volume's cap.
    """
    root = data_dir()
    with idle(), locked_history() as history:
        with database.locked(alone=True):
            empty(database.folder(), but=() if profiles else ("settings.json",))
        for state in history.states() - load_models(shipped("models")).states.keys():
            with suppress(EhaError):  # a profile that cannot be changed must not keep the rest from being erased
                remove_state(state)
        for name in ("models", "trainer", "reports", UPDATE_COPIES, STAGE, REPLACED):
            destroy(root / name)
        for name in ("trainings", FEEDBACK):
            empty(root / name, but=("lock",))
    if profiles:
        place = _shipped_place()
        for path in (root / TIMETABLE, root / "profiles", *cache_dir().glob("speech-*")):
            destroy(path)
        select_profile(place)
    sync_folder(root)


def _shipped_place() -> str:
    """The profile to stand in for the selected one. It infers nothing, if that did not."""
    with suppress(InputError):
        if not load_profile().describe_only:
            return selected_profile() if is_shipped(selected_profile()) else DEFAULT_PROFILE
    return CAUTIOUS_PROFILE
