"""The set-up code, with which a carer sets or recovers their password, and the slow hash that stores both."""

import secrets
import unicodedata
from pathlib import Path

import msgspec

from eha.store.files import read_json, refuse_newer, write_json
from eha.store.paths import data_dir, data_path

_FILE = "access", "setup-code.json"
_VERSION = 1
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no I, L, O or U, which are misread on a card
_MISREAD = str.maketrans("OIL", "011")
_METHOD = "scrypt:16384:8:5"  # of OWASP's equally strong settings, one that needs 16 MB, for a board that has 512


class _Stored(msgspec.Struct):
    version: int
    hash: str


def slow_hash(secret: str) -> str:
    """What is stored in place of a password: one line of ASCII, with its method and salt."""
    from werkzeug.security import generate_password_hash

    return generate_password_hash(unicodedata.normalize("NFKC", secret), _METHOD)


def matches(secret: str, hashed: str) -> bool:
    """Whether `hashed` was made from `secret`, however a keyboard composes its accents."""
    from werkzeug.security import check_password_hash

    return check_password_hash(hashed, unicodedata.normalize("NFKC", secret))


def new_code() -> str:
    """Sixty random bits, such as 7KQ2-M9XD-40TB."""
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(3))


def hash_code(code: str) -> str:
    """What is stored in place of a code."""
    return slow_hash(_plain(code))


def store_code_hash(hashed: str) -> None:
    """Make the code with this hash the install's own."""
    refuse_newer(_path(), _VERSION)
    write_json(data_path(*_FILE), _Stored(_VERSION, hashed))


def has_code() -> bool:
    """Whether this install has been given a code."""
    return _path().exists()


def is_code(typed: str) -> bool:
    """Whether this is the install's code, in any letter case and spacing."""
    stored = read_json(_path(), _Stored, _VERSION, "make a new code with `eha web --new-code`")
    return matches(_plain(typed), stored.hash)


def _path() -> Path:
    return data_dir().joinpath(*_FILE)


def _plain(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper().translate(_MISREAD)
