"""The errors that a user can act on. Each message is one line: what was wrong, where, and what to do."""


class EhaError(Exception):
    """Something outside the program failed: a camera, a disk, a speech engine."""

    status = 1


class InputError(EhaError):
    """A file, setting or argument that the user gave cannot be used."""

    status = 2
