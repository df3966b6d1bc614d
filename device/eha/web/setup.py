"""Set up: the way to each of the carer's settings."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from eha.web.device import status_if_running
from eha.web.guards import allow

pages = Blueprint("setup", __name__)


@pages.get("/set-up")
@allow("carer")
def home() -> ResponseReturnValue:
    return render_template("setup.html", status=status_if_running())
