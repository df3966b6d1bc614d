"""How a form is answered. static/forms.js sends forms itself, so that a refusal leaves what was typed in place."""

import re

from flask import Response, flash, jsonify, redirect, render_template
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound
from werkzeug.wrappers import Response as BaseResponse

from eha.errors import EhaError, InputError
from eha.index import UnknownEventError
from eha.store.paths import data_dir
from eha.web.accounts import TooManyTries
from eha.web.guards import wants_json

_STATUSES = {TooManyTries: 429, UnknownEventError: 404, InputError: 400, EhaError: 503}
_COMMAND = re.compile(r" \(or run `[^`]*`\)")
_GONE = "That moment is not here. It may have been deleted."


def done(url: str, message: str = "") -> BaseResponse:
    """Go to `url`, and say there what was done."""
    if message:
        flash(message)
    return jsonify(go=url) if wants_json() else redirect(url, 303)


def said(message: str, url: str) -> BaseResponse:
    """Say what was done beside the form, and stay. A browser with no scripts goes to `url`."""
    return jsonify(said=message) if wants_json() else done(url, message)


def refusal(error: Exception) -> ResponseReturnValue:
    """An error in words, beside the form or as a page."""
    if isinstance(error, EhaError):
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        message = _GONE if isinstance(error, UnknownEventError) else sentence(str(error))
    else:
        assert isinstance(error, HTTPException)
        status, message = error.code or 500, error.description or ""
        if message == NotFound.description:
            message = "There is nothing at this address."
        elif status == 500:
            message = "Something went wrong in the device. Try again, and tell a technician if it goes on."
    page = jsonify(error=message) if wants_json() else Response(render_template("refusal.html", message=message))
    return page, status


def sentence(text: str) -> str:
    """A one-line message, as a page shows it. A carer has no terminal, and no use for the data folder's path."""
    text = _COMMAND.sub("", text).replace(f"{data_dir()}/", "")
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "”")) else ".")
