"""The `eha` command: arguments in, text out. Each command imports what it needs when it runs, so help is quick."""

import os
import signal
import sys
from importlib import import_module
from types import FrameType
from typing import Annotated, NoReturn

import typer

from eha.cli.terminal import note
from eha.errors import EhaError

_TIDY_UP_S = 10
_COMMANDS = ("demo", "run", "web", "profile", "events", "measure", "classify", "train", "evaluate", "doctor")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"eha {version('emotional-hearing-aid')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The Emotional Hearing Aid reads a partner's face, and says rarely and briefly what it saw."""


def _app(arguments: list[str]) -> typer.Typer:
    """With only the command that is asked for, if one is. Each is a function with its module's name."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_options)
    for name in [name for name in _COMMANDS if [name] == arguments[:1]] or _COMMANDS:
        app.command()(getattr(import_module(f"{__name__}.{name}"), name))
    return app


def main() -> None:
    """Run a command. Whatever stops it, output files are closed properly and a failure is one line."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are tiny, and idle BLAS threads spin
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        try:
            _app(sys.argv[1:])(prog_name="eha")
        finally:
            sys.stdout.flush()
    except EhaError as error:
        note(f"eha: {error}")
        sys.exit(error.status)
    except BrokenPipeError:
        _abandon_output(128 + signal.SIGPIPE)
    except OSError as error:
        place = error.filename or "the output"
        note(f"eha: cannot use {place}: {error.strerror}; free some space or check its folder")
        _abandon_output(1)
    except SystemExit as leaving:
        if isinstance(leaving.__context__, BrokenPipeError):  # typer reports a closed pipe as a failure
            _abandon_output(128 + signal.SIGPIPE)
        raise


def _stop(number: int, _: FrameType | None) -> None:
    """Unwind once. A second signal must not cut short the closing of files, though a stuck close is still ended."""
    if not signal.alarm(_TIDY_UP_S):
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)


def _abandon_output(status: int) -> NoReturn:
    """Leave without Python trying, and failing aloud, to write what is still buffered."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(status)
