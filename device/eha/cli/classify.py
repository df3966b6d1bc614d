"""`eha classify`."""

from pathlib import Path
from typing import Annotated

import typer

from eha.cli.terminal import note, progress_bar
from eha.errors import InputError


def classify(
    clips: Annotated[list[Path], typer.Argument(metavar="CLIP...", help="Videos, traces or stills.", readable=False)],
    as_json: Annotated[bool, typer.Option("--json", help="Print each clip's answer as a line of JSON.")] = False,
    paper: Annotated[bool, typer.Option("--paper", help="Use the paper's classifier, which is less accurate.")] = False,
    one_person: Annotated[
        bool, typer.Option("--one-person", help="The clips show one person in various emotions: allow for their face.")
    ] = False,
    window: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Also follow a sliding window of this length.")
    ] = None,
) -> None:
    """Say which emotion each clip looks most like, and why.

    A clip that cannot be read is named, the rest are still classified, and the status is 2.
    """
    import msgspec

    from eha.learn.classifying import Asked, classify_files
    from eha.show.explanation import explain
    from eha.store.models import load_emotions

    model, failed = load_emotions(), False
    for number, answer in enumerate(classify_files(clips, model, Asked(paper, one_person, window), progress_bar)):
        if isinstance(answer, InputError):
            note(f"eha: {answer}")
            failed = True
        elif as_json:
            print(msgspec.json.encode(answer).decode())
        else:
            print("\n" * (number > 0) + explain(answer))
    if failed:
        raise typer.Exit(InputError.status)
