"""Reading one profile's file, and laying it over the shipped profile that it is based on."""

import tomllib
from functools import lru_cache
from pathlib import Path

import msgspec

from eha.errors import InputError
from eha.profile.checks import Mistake, Table, check_table, show, suggest
from eha.profile.schema import VERSION, Profile, Settings
from eha.records import DISPLAYS, NEUTRAL
from eha.store.files import Stamp, check_version, stamp
from eha.store.models import load_emotions
from eha.store.paths import data_dir, shipped

ROOT_PROFILE = "home"  # gives every key, and is based on nothing
MAX_BYTES = 100_000
MAX_LINE = 1_000  # also bounds the depth of a dotted key, for which the parser's time is quadratic

# Wording that stands in for another key's. A profile that rewrites a phrase expects to hear it, so it does not
# inherit that phrase's variants.
_VARIANTS = {"mild": "mild_reserved", "strong": "strong_reserved", "seen": "seen_strong"}


def profiles_in(folder: Path) -> dict[str, Path]:
    """The profile files of one folder, by name."""
    files = sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))
    return {path.stem.casefold(): path for path in files}


def read_profile(path: Path) -> Profile:
    """The profile in a file, complete and checked."""
    return msgspec.convert({**_settings(path), "name": path.stem, "path": path}, Profile)


def _settings(path: Path) -> Table:
    if path.parent == shipped("profiles"):  # each is the base of others, and the root is most of any profile's text
        return _shipped_settings(path, *map(stamp, profiles_in(path.parent).values()))
    return _checked(path)


@lru_cache(3)
def _shipped_settings(path: Path, *_: Stamp) -> Table:
    return _checked(path)


def _checked(path: Path) -> Table:
    try:
        table = _parse(path)
        base = _base(path, table)
        names = {"states": _known_states(base or table), "emotions": _known_emotions(base or table, table)}
        own = check_table(table, Settings, {**names, "displays": DISPLAYS})
        settings = _overlay(base, own)
        for section in names:
            _check_inferences(section, settings, own)
    except Mistake as mistake:
        raise InputError(f"{path}: {mistake}") from None
    return settings


def _parse(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise Mistake(f"it is over {MAX_BYTES // 1000} kB, which no profile needs; check that it is the right file")
        text = content.decode("utf-8-sig")
        if max(map(len, text.split("\n"))) > MAX_LINE:
            raise Mistake(f"it has a line of over {MAX_LINE} characters; shorten that line")
        table = tomllib.loads(text)
    except OSError as error:
        raise Mistake(f"{error.strerror}; give the path of a profile's file, or a name from `eha profile`") from None
    except UnicodeDecodeError:
        raise Mistake("it is not UTF-8 text; save it again, choosing UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise Mistake(f'{error}; write each key once, as key = 1.5 or key = "text in straight quotes"') from None
    except RecursionError:
        raise Mistake("its lists are nested too deeply; no setting needs a list inside a list") from None
    if "version" not in table:
        raise Mistake(f"version is missing; make its first line version = {VERSION}")
    if isinstance(table["version"], int):
        check_version(path, table["version"], VERSION)
    return table


def _base(path: Path, table: Table) -> Table:
    bases = profiles_in(shipped("profiles"))
    if path.samefile(bases[ROOT_PROFILE]):
        return {}
    name = str(table.get("based_on", ROOT_PROFILE))
    if name.casefold() not in bases:
        raise Mistake(f"based_on is {show(name)}, which is not a shipped profile; {suggest(name, bases)}")
    return {**_settings(bases[name.casefold()]), "description": ""}


def _known_states(base: Table) -> list[str]:
    folders = shipped("models") / "states", data_dir() / "models" / "states"
    return sorted({*base["states"], *(model.stem for folder in folders for model in folder.glob("*.json"))})


def _known_emotions(base: Table, table: Table) -> list[str]:
    known, named = set(base["emotions"]), table.get("emotions")
    if isinstance(named, dict) and named.keys() - known:  # so that a usual profile loads even if the model cannot
        known |= load_emotions().emotions.keys() - {NEUTRAL}
    return sorted(known)


def _overlay(base: Table, own: Table) -> Table:
    replaced = {_VARIANTS[key] for key in own if key in _VARIANTS and own[key] != base.get(key)}
    settings = {key: value for key, value in base.items() if key not in replaced}
    for key, value in own.items():
        settings[key] = _overlay(base.get(key, {}), value) if isinstance(value, dict) else value
    return settings


def _check_inferences(section: str, settings: Table, own: Table) -> None:
    for name, rule in own.get(section, {}).items():
        at = f"{section}.{name}"
        if "cues" not in settings[section][name]:
            raise Mistake(f'{at}.cues is missing; list the displays that show it, such as cues = ["tilt"]')
        for cue in rule.get("cues", ()):
            if cue not in DISPLAYS:
                raise Mistake(f"{at}.cues has {show(cue)}, which is not a display; {suggest(cue, DISPLAYS)}")
        # Its author expects advice that will never come. A file that itself says describe_only means it.
        if settings["describe_only"] and "describe_only" not in own and rule.get("active", True):
            raise Mistake(
                f"{at} is set, but {settings['based_on']} describes displays only;"
                f' remove it, or use based_on = "{ROOT_PROFILE}"'
            )
