"""The serving end of `eha.link`."""

import fcntl
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

import msgspec

from eha import link
from eha.errors import EhaError
from eha.store.paths import socket_path

MAX_REQUEST_BYTES = 10_000
_WAIT_S = 5.0

# Gives a request's answer. What it enters on the stack lasts until the asker hangs up.
Answer = Callable[[link.Request, Callable[[AbstractContextManager[None]], None]], object]

_requests = msgspec.json.Decoder(link.Request)
_replies = msgspec.json.Encoder(enc_hook=lambda number: number.item())


@contextmanager
def claimed() -> Iterator[socket.socket]:
    """The run's socket, listening. Only one live run can have it, and so only one talks in the wearer's ear."""
    path = socket_path()
    with ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            fcntl.flock(
                stack.enter_context(path.with_name(f"{path.name}.lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB
            )
            if path.is_socket():
                path.unlink()  # a run that was killed left it
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            with link.address(path) as name:
                listener.bind(name)
            stack.callback(path.unlink, missing_ok=True)
            path.chmod(0o600)
        except BlockingIOError:
            raise EhaError("another live `eha run` is using this data folder; stop it first") from None
        except OSError as error:
            raise EhaError(f"cannot listen at {path}: {error.strerror}; set EHA_SOCKET to another place") from error
        yield listener


def serve(listener: socket.socket, answer: Answer) -> None:
    """Start answering, each request on a thread of its own, until the listener is closed."""

    def accept() -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=_converse, args=(listener.accept()[0], answer), daemon=True).start()

    listener.listen()
    threading.Thread(target=accept, name="link", daemon=True).start()


def _converse(connection: socket.socket, answer: Answer) -> None:
    with suppress(OSError), connection, connection.makefile("rb") as lines, ExitStack() as held:
        connection.settimeout(_WAIT_S)
        request = None
        try:
            request = _requests.decode(lines.readline(MAX_REQUEST_BYTES))
            reply = link.Reply(answer(request, held.enter_context))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            reply = link.Reply(refusal=f"That cannot be used ({error}). Choose another.")
        except EhaError as error:
            reply = link.Reply(refusal=str(error))
        connection.sendall(_replies.encode(reply) + b"\n")
        if isinstance(request, link.HeavyWork):
            connection.settimeout(None)
            connection.recv(1)
