"""The options that `eha train` and `eha evaluate` share."""

from typing import Annotated, Literal

import typer

Labels = Annotated[
    Literal["displays", "states"] | None,
    typer.Option(case_sensitive=False, help="What the labels are. Needed only where a dataset has both."),
]
Maps = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="THEIRS=OURS", help="Rename a label, as in baffled=unsure. May be repeated."),
]
NewStates = Annotated[
    list[str] | None, typer.Option("--new-state", metavar="NAME", help="Make this label a state. May be repeated.")
]
