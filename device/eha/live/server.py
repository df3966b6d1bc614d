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
ATTENDANTS = 12  # more than the pages' threads and the heavy jobs together, so that a mute never waits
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


@contextmanager
def serving(listener: socket.socket, answer: Answer) -> Iterator[None]:
    """Answer meanwhile. The threads are kept, because starting one would cost more than most answers."""

    def attend() -> None:
        while not closed.is_set():
            try:
                connection, _ = listener.accept()
            except OSError:
                closed.wait(_WAIT_S)
            else:
                _converse(connection, answer)

    closed = threading.Event()
    listener.listen()
    for _ in range(ATTENDANTS):
        threading.Thread(target=attend, name="link", daemon=True).start()
    try:
        yield
    finally:
        closed.set()
        with suppress(OSError):
            listener.shutdown(socket.SHUT_RDWR)  # which wakes them


def _converse(connection: socket.socket, answer: Answer) -> None:
    with suppress(OSError), connection, ExitStack() as held:
        connection.settimeout(_WAIT_S)
        request, line = None, b""
        try:
            while not line.endswith(b"\n") and (more := connection.recv(MAX_REQUEST_BYTES - len(line))):
                line += more
            request = _requests.decode(line)
            reply = _replies.encode(link.Reply(answer(request, held.enter_context)))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            reply = _replies.encode(link.Reply(refusal=f"That cannot be used ({error}). Choose another."))
        except Exception as error:  # whatever it is, the thread is needed for the next request
            refusal = str(error) if isinstance(error, EhaError) else f"That failed ({type(error).__name__}). Try again."
            reply = _replies.encode(link.Reply(refusal=refusal))
        connection.sendall(reply + b"\n")
        if isinstance(request, link.HeavyWork):
            connection.settimeout(None)
            connection.recv(1)
