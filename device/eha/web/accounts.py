"""Each role's password and signed-in browsers, and the limit on guessing."""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from math import ceil
from typing import Literal, get_args

import msgspec

from eha.errors import EhaError, InputError
from eha.store import setup_code
from eha.store.files import NewerFormatError, read_json, write_json
from eha.store.paths import data_path

Role = Literal["carer", "child", "teacher"]
ROLES: tuple[Role, ...] = get_args(Role)

SHORTEST_PASSWORD: dict[Role, int] = {"carer": 8, "child": 4, "teacher": 8}
LONGEST_PASSWORD = 200
FREE_TRIES = 5
FIRST_WAIT_S = 30  # doubles with each further wrong try
LONGEST_WAIT_S = 900
MOST_BROWSERS = 10  # for each role; one more signs out the oldest

_VERSION = 1
_CODE = "code"


class TooManyTries(InputError):
    """Guessing must wait."""


class _Stored(msgspec.Struct):
    version: int = _VERSION
    passwords: dict[Role, str] = {}
    browsers: dict[str, Role] = {}  # by the hash of each one's token, oldest first
    wrong_tries: dict[str, int] = {}  # in a row, for each role and for the set-up code


class Accounts:
    """Sign-ins carry no date, because the device's clock may be wrong or jump."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()  # also keeps to one slow hash, and its memory, at a time
        self._path = data_path("access", "accounts.json")
        self._stored = self._load()
        self._last_wrong_s = dict.fromkeys(self._stored.wrong_tries, clock())  # a restart does not end a wait

    def has_password(self, role: Role) -> bool:
        """Whether anyone can sign in as `role`."""
        return role in self._stored.passwords

    def role_of(self, token: str | None) -> Role | None:
        """Who is signed in on the browser that holds `token`."""
        return self._stored.browsers.get(_digest(token or ""))

    def sign_in(self, role: Role, password: str) -> str:
        """A new token for the browser to hold."""
        with self._lock:
            self._check_password(role, password)
            return self._admit(role)

    def sign_out(self, token: str | None) -> None:
        """Make a token worthless."""
        with self._lock:
            if self._stored.browsers.pop(_digest(token or ""), None):
                self._save_if_possible()

    def confirm(self, role: Role, password: str) -> None:
        """Refuse unless this is the role's password. For what an unattended phone must not be able to do."""
        with self._lock:
            self._check_password(role, password)

    def recover(self, code: str, password: str) -> str:
        """Set the carer's password with the set-up code, and sign them in."""
        _check_length("carer", password)
        with self._lock:
            self._attempt(_CODE, lambda: setup_code.is_code(code), "That is not the set-up code. Check each letter.")
            self._stored.wrong_tries.pop("carer", None)
            self._replace("carer", password)
            return self._admit("carer")

    def set_password(self, role: Role, password: str | None) -> None:
        """Give a role a new password, or none, and sign out all its browsers."""
        if password is not None:
            _check_length(role, password)
        with self._lock:
            self._stored.wrong_tries.pop(role, None)
            self._replace(role, password)

    def _check_password(self, role: Role, password: str) -> None:
        if (hashed := self._stored.passwords.get(role)) is None:
            raise InputError(f"There is no {role} sign-in yet. A carer can make one in Set up.")
        self._attempt(role, lambda: setup_code.matches(password, hashed), "That password is not right. Try again.")

    def _attempt(self, what: str, is_right: Callable[[], bool], if_wrong: str) -> None:
        wrong = self._stored.wrong_tries.get(what, 0)
        if wrong >= FREE_TRIES:
            wait_s = min(FIRST_WAIT_S * 2 ** (wrong - FREE_TRIES), LONGEST_WAIT_S)
            if (left_s := self._last_wrong_s[what] + wait_s - self._clock()) > 0:
                left = f"{ceil(left_s)} seconds" if left_s <= 90 else f"{ceil(left_s / 60)} minutes"
                raise TooManyTries(f"Too many tries. Wait {left}, then try again.")
        if not is_right():
            self._stored.wrong_tries[what], self._last_wrong_s[what] = wrong + 1, self._clock()
            self._save_if_possible()
            raise InputError(if_wrong)
        if self._stored.wrong_tries.pop(what, None):
            self._save_if_possible()

    def _admit(self, role: Role) -> str:
        token, browsers = secrets.token_urlsafe(32), self._stored.browsers
        browsers[_digest(token)] = role
        for oldest in [digest for digest in browsers if browsers[digest] == role][:-MOST_BROWSERS]:
            del browsers[oldest]
        self._save_if_possible()
        return token

    def _replace(self, role: Role, password: str | None) -> None:
        passwords = {other: hashed for other, hashed in self._stored.passwords.items() if other != role}
        if password is not None:
            passwords[role] = setup_code.slow_hash(password)
        browsers = {digest: other for digest, other in self._stored.browsers.items() if other != role}
        stored = msgspec.structs.replace(self._stored, passwords=passwords, browsers=browsers)
        write_json(self._path, stored)
        self._stored = stored

    def _save_if_possible(self) -> None:
        with suppress(EhaError):  # on a full disk the carer must still get in, to free some space
            write_json(self._path, self._stored)

    def _load(self) -> _Stored:
        if not self._path.exists():
            return _Stored()
        try:
            return read_json(self._path, _Stored, _VERSION, "")
        except NewerFormatError:
            raise
        except InputError:  # nobody is signed in, and the set-up code lets the carer start again
            self._path.replace(self._path.with_suffix(".damaged"))
            return _Stored()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _check_length(role: Role, password: str) -> None:
    if not SHORTEST_PASSWORD[role] <= len(password) <= LONGEST_PASSWORD:
        raise InputError(f"Choose a password of {SHORTEST_PASSWORD[role]} to {LONGEST_PASSWORD} characters.")
