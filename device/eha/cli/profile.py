"""`eha profile`."""

from typing import TYPE_CHECKING, Annotated

import typer

from eha.cli.terminal import note
from eha.errors import InputError

if TYPE_CHECKING:
    from eha.profile import Profile


def profile(
    name: Annotated[str | None, typer.Argument(metavar="[NAME|FILE]", help="The profile to select.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Show its rules and phrases, and select nothing.")] = False,
) -> None:
    """List, show or select profiles.

    A running `eha run` follows a new selection within a second.
    """
    from eha.profile import list_profiles, load_profile, select_profile, selected_profile

    if show:
        chosen = load_profile(name)
        print(_summary(chosen), _rules(chosen), sep="\n\n")
    elif name is not None:
        print(f"Selected {_summary(select_profile(name))}")
    else:
        for each in list_profiles():
            try:
                description = load_profile(each).description
            except InputError as error:
                note(f"eha: {error}")
                description = "(cannot be loaded)"
            print(f"{'*' if each == selected_profile() else ' '} {each:<12} {description}")
        print(f"\nSelected: {_summary(load_profile())}")
        _note_timetable()


def _note_timetable() -> None:
    from eha.profile.timetable import place_at
    from eha.store import clock

    place = place_at(clock.now())
    if place.why != "selected":
        print(f"\nA camera would use {place.profile.name} now. {place.trouble or 'The timetable says so.'}")


def _summary(profile: "Profile") -> str:
    advised = ", ".join(label for _, label in profile.rules) or "nothing"
    return (
        f"{profile.name}. {profile.description}\n"
        f"  file     {profile.path}\n"
        f"  output   {profile.output}, {'describing displays only' if profile.describe_only else 'with suggestions'}\n"
        f"  pace     {profile.cooldown_s:g} s apart, at most {profile.most_in_ten_minutes} in ten minutes\n"
        f"  advises  {advised}"
    )


def _rules(profile: "Profile") -> str:
    lines = []
    for (kind, label), rule in profile.rules.items():
        lines.append(f"{label} ({kind}): {rule.confidence:.0%} sure for {rule.persistence_s:g} s")
        texts = [phrase.text for phrase in profile.phrases() if (phrase.kind, phrase.label) == (kind, label)]
        lines.extend(f"  {text}" for text in dict.fromkeys(texts))
    return "\n".join(lines)
