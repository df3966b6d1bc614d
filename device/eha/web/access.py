"""Signing in and out, and passwords."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response

from eha.errors import InputError
from eha.web.accounts import ROLES, SHORTEST_PASSWORD, Role
from eha.web.guards import COOKIE, accounts, allow, may, public
from eha.web.replies import done

pages = Blueprint("access", __name__)

STAY_SIGNED_IN_S = 30 * 86_400  # by the browser's clock


@pages.get("/")
@allow(*ROLES)
def home() -> ResponseReturnValue:
    return redirect(url_for("now.home" if may("now.home") else "place.home"))


@pages.get("/alive")
@public
def alive() -> ResponseReturnValue:
    return "", 204


@pages.get("/sign-in")
@public
def sign_in() -> ResponseReturnValue:
    if not accounts().has_password("carer"):
        return redirect(url_for(".first_password"))
    return render_template("sign_in.html", roles=[role for role in ROLES if accounts().has_password(role)])


@pages.post("/sign-in")
@public
def admit() -> ResponseReturnValue:
    return _enter(accounts().sign_in(_role(request.form.get("role")), request.form.get("password", "")))


@pages.post("/sign-out")
@public
def sign_out() -> ResponseReturnValue:
    accounts().sign_out(request.cookies.get(COOKIE))
    response = done(url_for(".sign_in"))
    response.delete_cookie(COOKIE)
    return response


@pages.get("/code")
@public
def first_password() -> ResponseReturnValue:
    return render_template("code.html", first=not accounts().has_password("carer"), shortest=SHORTEST_PASSWORD)


@pages.post("/code")
@public
def recover() -> ResponseReturnValue:
    return _enter(accounts().recover(request.form.get("code", ""), request.form.get("password", "")))


@pages.get("/set-up/sign-ins")
@allow("carer")
def passwords() -> ResponseReturnValue:
    return render_template("passwords.html", has=accounts().has_password, shortest=SHORTEST_PASSWORD)


@pages.post("/set-up/sign-ins/<any(child, teacher):role>")
@allow("carer")
def set_password(role: Role) -> ResponseReturnValue:
    if "remove" in request.form:
        accounts().set_password(role, None)
        return done(url_for(".passwords"), f"The {role}’s sign-in is turned off.")
    accounts().set_password(role, request.form.get("password", ""))
    return done(url_for(".passwords"), f"The {role}’s password is saved.")


@pages.post("/set-up/sign-ins/carer")
@allow("carer")
def change_password() -> ResponseReturnValue:
    password = request.form.get("password", "")
    accounts().confirm(g.role, request.form.get("current", ""))
    accounts().set_password(g.role, password)
    return _enter(accounts().sign_in(g.role, password), ".passwords", "Your password is changed.")


def _role(name: str | None) -> Role:
    if name not in ROLES:
        raise InputError("Choose who you are.")
    return name


def _enter(token: str, endpoint: str = ".home", message: str = "") -> Response:
    accounts().sign_out(request.cookies.get(COOKIE))  # a phone that is handed to the child keeps no carer's token
    response = done(url_for(endpoint), message)
    response.set_cookie(COOKIE, token, max_age=STAY_SIGNED_IN_S, httponly=True, samesite="Lax")
    return response
