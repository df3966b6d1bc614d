"""Serves the drawn head's rig to `static/head.js`."""

import gzip
from functools import cache

from flask import Blueprint, Response, request

pages = Blueprint("head", __name__)


@cache
def _packed() -> bytes:
    from eha.puppet.film import rig_json

    return gzip.compress(rig_json(), mtime=0)


@pages.get("/head.json")
def rig() -> Response:
    """The same for everybody, so a browser fetches it once."""
    response = Response(_packed(), mimetype="application/json")
    response.content_encoding = "gzip"
    response.cache_control.no_cache = True
    response.add_etag()
    response.make_conditional(request)
    return response
