"""What every request must pass: a known host, its own origin, a role that may do this, and a size."""

import ipaddress
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from eha.web.accounts import Accounts, Role

View = TypeVar("View", bound=Callable[..., Any])

COOKIE = "eha"
NOT_KEPT = "EHA_NOT_KEPT"  # the header by which the server says that it threw a body away, and why
MB = 1_000_000
FORM_BYTES = 100_000  # the longest form, a note in emoji, is a quarter of this

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; media-src 'self' blob:; "
        "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # no-referrer would blank the Origin of our own forms
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, slots=True)
class Permit:
    """Who may use a view, and how much they may send. None among the roles is someone who is not signed in."""

    roles: tuple[Role | None, ...] = ()
    most_bytes: int = FORM_BYTES


_ANYONE = Permit((None, "carer", "child", "teacher"))


def allow(*roles: Role | None, upload_mb: int = 0) -> Callable[[View], View]:
    """Open a view to these roles. A view that does not say is closed to everyone."""

    def mark(view: View) -> View:
        view.permit = Permit(roles, upload_mb * MB + FORM_BYTES)  # type: ignore[attr-defined]
        return view

    return mark


def public(view: View) -> View:
    """Open a view to everyone. Only for signing in, and for asking whether the server is alive."""
    return allow(*_ANYONE.roles)(view)


def permit_of(app: Flask, endpoint: str | None) -> Permit:
    """What a view allows."""
    if endpoint in ("static", "head.rig"):  # the same on every device
        return _ANYONE
    return getattr(app.view_functions.get(endpoint or ""), "permit", Permit())


def may(endpoint: str) -> bool:
    """Whether the person who is signed in may use a view."""
    return g.get("role") in permit_of(current_app, endpoint).roles


def accounts(app: Flask = current_app) -> Accounts:
    """The app's sign-ins."""
    found: Accounts = app.extensions["accounts"]
    return found


def wants_json() -> bool:
    """Whether one of our scripts is asking, rather than the browser itself."""
    return request.headers.get("Accept") == "application/json"


def check_request() -> ResponseReturnValue | None:
    """Refuse a request, or note its role as `g.role`."""
    if not _is_ours(request.host):
        abort(421, "These pages are not served under that name. Use the address on the card, or `eha web --name`.")
    if request.method not in ("GET", "HEAD") and request.origin != f"{request.scheme}://{request.host}":
        abort(403, "That request did not come from these pages, so nothing was changed.")
    g.role = accounts().role_of(request.cookies.get(COOKIE))
    if request.routing_exception:
        return None
    permit = permit_of(current_app, request.endpoint)
    if g.role not in permit.roles:
        if g.role:
            abort(403, "This sign-in cannot do that. A carer can.")
        if request.method != "GET" or wants_json():
            abort(401, "You have been signed out. Sign in again.")
        return redirect(url_for("access.sign_in"))
    if (request.content_length or 0) > permit.most_bytes:
        limit = f"{permit.most_bytes // MB} MB" if permit.most_bytes > MB else f"{permit.most_bytes // 1000} kB"
        abort(413, f"That is too large. The most that can be sent here is {limit}.")
    if why := request.environ.get(f"HTTP_{NOT_KEPT}"):
        abort(413, "The device has no room for that file." if why == "large" else "Send that again, with its length.")
    request.max_content_length = permit.most_bytes
    return None


def add_headers(response: Response) -> Response:
    """Keep other sites from using an answer, and the browser from keeping one unless its view says so."""
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _is_ours(host: str) -> bool:
    """DNS rebinding needs a name that someone else controls, so any plain address is safe."""
    try:
        name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
        return name in current_app.config["NAMES"] or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
