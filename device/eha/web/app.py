"""The Flask app: every page, behind the guards."""

import secrets
import socket
from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules

from flask import Flask
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from eha import web
from eha.errors import EhaError
from eha.web import guards, portraits, words
from eha.web.accounts import Accounts
from eha.web.replies import refusal, sentence


def machine_name() -> str:
    """What this machine calls itself."""
    return socket.gethostname().removesuffix(".local")


def create_app(names: Iterable[str] = ()) -> Flask:
    """The pages. They answer to any plain address, to localhost, to this machine's own name, and to `names`."""
    app = Flask("eha.web")
    machine = machine_name()
    app.config.update(
        NAMES={name.casefold() for name in ("localhost", machine, f"{machine}.local", *names)},
        SECRET_KEY=secrets.token_bytes(32),  # signs only the message that a form leaves for the next page
        SESSION_COOKIE_NAME="eha-message",
        SESSION_COOKIE_SAMESITE="Lax",
    )
    app.extensions["accounts"] = Accounts()
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.add_template_global(guards.may)
    app.jinja_env.globals.update(KINDS=words.KINDS, VALENCES=words.VALENCES, INTENSITIES=words.INTENSITIES)
    for function in (sentence, zip, words.titled, words.named, words.counted, words.dated):
        app.add_template_filter(function)
    app.before_request(guards.check_request)
    app.after_request(guards.add_headers)
    app.register_error_handler(EhaError, refusal)
    app.register_error_handler(HTTPException, refusal)
    for module in iter_modules(web.__path__):  # a module brings its views as a Blueprint called `pages`
        if pages := getattr(import_module(f"{web.__name__}.{module.name}"), "pages", None):
            app.register_blueprint(pages)
    return app


def warm_up(app: Flask) -> None:
    """Do what a first visit would otherwise wait for: some seconds, on the board."""
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    portraits.drawn("moment", "none")
