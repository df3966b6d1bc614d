"""Profiles for tests, written as a user would write them."""

from eha.store.paths import data_path


def write_profile(lines="", name="mine"):
    """The path of a new profile in the data folder."""
    path = data_path("profiles", f"{name}.toml")
    path.write_text(f"version = 1\n{lines}\n", encoding="utf-8")
    return path
