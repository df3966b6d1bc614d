"""Serving the app on waitress, and running the camera beside it."""

import http.client
import io
import ipaddress
import logging
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from math import isfinite
from typing import NamedTuple

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server
from werkzeug.exceptions import HTTPException
from werkzeug.http import parse_cookie

from eha import index
from eha.board.service import feed_every_s, notify
from eha.errors import EhaError, InputError
from eha.web.app import create_app, machine_name, warm_up
from eha.web.guards import COOKIE, FORM_BYTES, NOT_KEPT, accounts, permit_of

_TIDY_EVERY_S = 3600
_COPIES = 3  # of an upload at once: waitress's, the form parser's, and the one that is kept
_THREADS = 6  # pairing, recording and restoring each hold one, and mute must not wait
_MOST_CONNECTIONS = 50
_LONGEST_HEADER = 32_768


class Server(NamedTuple):
    """A bound server."""

    address: str
    phone_address: str  # empty on loopback
    run: Callable[[], None]


def listen(host: str, port: int, names: Iterable[str]) -> Server:
    """Take the port. `run` then serves until the process is told to stop."""
    try:
        bound = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"cannot listen on {host} port {port}: {error.strerror}; try another --port") from error
    app = create_app([host, *names])
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a page's files arrive together, and briefly queue
    server = create_server(
        app,
        sockets=[bound],
        ident="eha",
        threads=_THREADS,
        connection_limit=_MOST_CONNECTIONS,
        max_request_header_size=_LONGEST_HEADER,
        max_request_body_size=2 * max(permit_of(app, endpoint).most_bytes for endpoint in app.view_functions),
    )
    assert isinstance(server, BaseWSGIServer)
    server.channel_class = type("Channel", (HTTPChannel,), {"parser_class": _parser_for(app)})
    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    port = bound.getsockname()[1]

    def run() -> None:
        threading.Thread(target=warm_up, args=(app,), daemon=True).start()
        threading.Thread(target=_keep_tidy, daemon=True).start()
        if isfinite(every_s := feed_every_s()):
            threading.Thread(target=_feed_watchdog, args=(shown, port, every_s), daemon=True).start()
        server.run()

    private = ipaddress.ip_address(bound.getsockname()[0]).is_loopback
    return Server(f"http://{shown}:{port}/", "" if private else f"http://{machine_name()}.local:{port}/", run)


def _keep_tidy() -> None:
    """Pictures must expire even while the camera is off."""
    while True:
        with suppress(EhaError, OSError):  # the pages that need the index say what is wrong with it
            index.tidy()
        time.sleep(_TIDY_EVERY_S)


def _feed_watchdog(host: str, port: int, every_s: float) -> None:
    """Only an answered request counts, so that systemd restarts a server whose threads are all stuck."""
    while True:
        with suppress(OSError, http.client.HTTPException), closing(http.client.HTTPConnection(f"{host}:{port}")) as own:
            own.request("GET", "/alive")
            if own.getresponse().status == 204:
                notify("READY=1", "WATCHDOG=1")
        time.sleep(every_s)


class _Nowhere(io.BytesIO):
    """Takes the place of waitress's buffer, and keeps nothing."""

    def append(self, _: bytes) -> None:
        pass

    def getfile(self) -> io.BytesIO:
        return self

    def __len__(self) -> int:
        return 0


def _parser_for(app: Flask) -> type[HTTPRequestParser]:
    """Waitress stores a whole body before the app sees it. One that it will refuse must not fill the disk."""
    routes = app.url_map.bind("")

    class Parser(HTTPRequestParser):
        path: str

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv is not None and (self.chunked or self.content_length > self._most_bytes()):
                self.body_rcv.buf = _Nowhere()  # type: ignore[assignment]
                self.headers = {**self.headers, NOT_KEPT: "chunked" if self.chunked else "large"}

        def _most_bytes(self) -> int:
            if self.content_length <= FORM_BYTES:  # so that mute works when no folder can be written to
                return FORM_BYTES
            try:
                permit = permit_of(app, routes.match(self.path, str(self.command))[0])
            except HTTPException:
                return FORM_BYTES
            role = accounts(app).role_of(parse_cookie(self.headers.get("COOKIE")).get(COOKIE))
            room = shutil.disk_usage(tempfile.gettempdir()).free // _COPIES
            return max(min(permit.most_bytes, room), FORM_BYTES) if role in permit.roles else FORM_BYTES

    return Parser


@contextmanager
def running(source: str | None, note: Callable[[str], None]) -> Iterator[None]:
    """Keep `eha run SOURCE` going, in a process of its own, until the pages stop. They outlive its failure."""
    if source is None:
        yield
        return
    command = [sys.executable, "-m", "eha", "run", "--tethered", "--", source]
    camera = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    stopping = threading.Event()

    def watch() -> None:
        if camera.wait() in (1, 2) and not stopping.is_set():  # it has said why
            note("The camera has stopped. The pages still work.")

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        camera.terminate()
        camera.communicate()
