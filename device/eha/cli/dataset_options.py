"""The options that `eha train` and `eha evaluate` share."""

from typing import Annotated, Literal

import typer

Labels = Annotated[
    Literal["displays", "states", "emotions"] | None,
    typer.Option(case_sensitive=False, help="What the labels are. Needed only where a dataset has more than one kind."),
]
Maps = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="THEIRS=OURS", help="Rename a label, as in baffled=unsure. May be repeated."),
]
NewStates = Annotated[
    list[str] | None, typer.Option("--new-state", metavar="NAME", help="Make this label a state. May be repeated.")
]
NewEmotions = Annotated[
    list[str] | None,
    typer.Option("--new-emotion", metavar="NAME|all", help="Make this label an emotion. May be repeated."),
]
