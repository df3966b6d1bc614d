"""The options that `eha run` and `eha demo` share."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print each reading and piece of advice as a line of JSON.")]
AudioOut = Annotated[
    Path | None, typer.Option(metavar="F.wav", help="Write what the wearer would hear, at the times they would.")
]
Annotate = Annotated[
    Path | None, typer.Option(metavar="F.webm", help="Write a video with the points, displays, states and advice.")
]
