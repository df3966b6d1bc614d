import http.client
import os
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from browsing import PASSWORDS, Site
from command import assert_one_line, eha
from eha.errors import InputError
from eha.store import setup_code
from eha.web.accounts import FREE_TRIES, MOST_BROWSERS, Accounts, TooManyTries

OPEN = {"/alive", "/sign-in", "/sign-out", "/code", "/head.json", "/static/x"}
ARGUMENTS = {"kind": "state", "role": "child", "form": "csv", "event_id": 1, "emotion": "happy"}


def every_request(app):
    for rule in app.url_map.iter_rules():
        path = rule.build({name: ARGUMENTS.get(name, "x") for name in rule.arguments})[1]
        if path not in OPEN:
            yield from ((method, path) for method in rule.methods & {"GET", "POST"})


def admitted(app, visitor):
    answers = {each: visitor.open(each[1], method=each[0]).status_code for each in every_request(app)}
    return {each for each, status in answers.items() if status not in (401, 403)}


def test_nothing_is_served_without_a_sign_in(app, client):
    assert admitted(app, client()) == set()
    assert app.test_client().get("/look-back").location == "/sign-in"


def test_a_teacher_can_only_switch_place_and_mute(app, client):
    assert admitted(app, client("teacher")) == {("GET", "/"), ("GET", "/place"), ("POST", "/place"), ("POST", "/mute")}


def test_the_child_changes_only_mute_and_their_own_sounds_and_practice(app, client):
    allowed = {(method, path) for method, path in admitted(app, client("child")) if not path.startswith("/practise")}
    changes = {path for method, path in allowed if method == "POST"}
    assert changes == {"/mute", "/sounds", "/sounds/try", "/sounds/play"}
    assert not [path for _, path in allowed if path.startswith(("/set-up", "/place", "/now/preview"))]


def test_an_empty_request_never_crashes_a_view(app, client):
    carer = client("carer")
    assert not [each for each in every_request(app) if carer.open(each[1], method=each[0]).status_code == 500]


@pytest.mark.parametrize("origin", ["http://evil.example", "http://localhost:81", "https://localhost", "null", None])
def test_a_form_from_another_site_changes_nothing(client, origin):
    carer = client("carer")
    del carer.environ_base["HTTP_ORIGIN"]
    assert carer.post("/mute", data={"muted": "yes"}, headers={"Origin": origin} if origin else {}).status_code == 403
    assert carer.get("/now.json").json["muted"] is False


@pytest.mark.parametrize(
    ("host", "status"),
    [("evil.example", 421), ("127.0.0.1.evil.example", 421), ("localhost.evil.example:80", 421), ("[", 421)]
    + [(host, 204) for host in ("localhost:8340", "10.42.0.1", "[::1]:8340", "LOCALHOST.")],
)
def test_only_our_own_names_and_plain_addresses_are_answered(app, host, status):
    assert app.test_client().get("/alive", environ_overrides={"HTTP_HOST": host}).status_code == status


def test_answers_forbid_foreign_scripts_frames_and_caching(client):
    headers = client("carer").get("/now").headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store"


def test_guessing_waits_longer_each_time_even_after_a_restart(app):
    now = [0.0]
    accounts = Accounts(lambda: now[0])
    accounts.set_password("carer", "three plain words")

    def guess(password):
        with pytest.raises(InputError) as refused:
            accounts.sign_in("carer", password)
        return str(refused.value)

    assert all("not right" in guess("wrong") for _ in range(FREE_TRIES))
    assert "Wait 30 seconds" in guess("three plain words")
    now[0] += 30
    assert "not right" in guess("wrong")
    accounts = Accounts(lambda: now[0])
    assert "Wait 60 seconds" in guess("three plain words")
    now[0] += 60
    assert accounts.role_of(accounts.sign_in("carer", "three plain words")) == "carer"


def test_the_code_recovers_a_password_signs_others_out_and_cannot_be_guessed_at(app, client):
    old, child = client("carer"), client("child")
    setup_code.store_code_hash(setup_code.hash_code("01AB-CDEF-GHJK"))
    new = client()
    assert new.post("/code", data={"code": "ol ab cdef ghjk", "password": "a new password"}).status_code == 200
    assert [each.get("/now").status_code for each in (old, new, child)] == [401, 200, 200]
    tries = [new.post("/code", data={"code": "0", "password": "a third one"}) for _ in range(FREE_TRIES + 1)]
    assert [each.status_code for each in tries] == [400] * FREE_TRIES + [429]


def test_a_wrong_try_at_one_role_does_not_lock_out_another(app):
    accounts = Accounts()
    for role, password in PASSWORDS.items():
        accounts.set_password(role, password)
    for refusal in [InputError] * FREE_TRIES + [TooManyTries]:
        with pytest.raises(refusal):
            accounts.sign_in("child", "wrong")
    assert accounts.sign_in("carer", PASSWORDS["carer"])


def test_signing_out_or_turning_a_role_off_ends_a_copied_cookie(client):
    carer, teacher, copy = client("carer"), client("teacher"), client()
    cookie = carer.get_cookie("eha")
    assert cookie.http_only and cookie.same_site == "Lax"
    carer.post("/set-up/sign-ins/teacher", data={"remove": ""})
    carer.post("/sign-out")
    copy.set_cookie("eha", cookie.value)
    assert (teacher.get("/place").status_code, copy.get("/place").status_code) == (401, 401)


def test_changing_the_carers_password_needs_the_old_one(client):
    carer, form = client("carer"), {"password": "something else"}
    assert carer.post("/set-up/sign-ins/carer", data=form | {"current": "wrong"}).status_code == 400
    assert carer.post("/set-up/sign-ins/carer", data=form | {"current": PASSWORDS["carer"]}).status_code == 200
    assert carer.get("/set-up").status_code == 200
    assert client().post("/sign-in", data=form | {"role": "carer"}).status_code == 200


def test_sign_ins_survive_a_restart_and_the_oldest_make_way(app):
    accounts = Accounts()
    accounts.set_password("child", "otter")
    tokens = [accounts.sign_in("child", "otter") for _ in range(MOST_BROWSERS + 1)]
    assert [Accounts().role_of(token) for token in tokens] == [None] + ["child"] * MOST_BROWSERS


def test_a_damaged_accounts_file_is_set_aside_and_lets_nobody_in(app, data_dir):
    (data_dir / "access" / "accounts.json").write_text("{")
    assert not Accounts().has_password("carer")
    assert (data_dir / "access" / "accounts.damaged").read_text() == "{"


def test_secrets_are_stored_only_as_slow_hashes_in_a_private_folder(site, data_dir):
    token = site.visit("carer").context.cookies()[0]["value"]
    stored = "".join(path.read_text() for path in (data_dir / "access").iterdir())
    assert stored.count("scrypt:16384:8:5$") == 2
    assert not any(secret in stored for secret in (token, PASSWORDS["carer"], site.code, site.code.replace("-", "")))
    assert stat.S_IMODE(data_dir.stat().st_mode) == 0o700


def test_a_strangers_upload_is_refused_without_being_stored(site):
    connection = http.client.HTTPConnection(site.url.removeprefix("http://"))
    written = Path(f"/proc/{site.process.pid}/io")
    connection.request("POST", "/set-up/data/restore", bytes(20_000_000), {"Origin": site.url})
    assert connection.getresponse().status == 401
    assert int(written.read_text().split("wchar:")[1].split()[0]) < 5_000_000


def test_a_form_of_no_stated_length_is_refused_and_not_taken_as_empty(site):
    cookie = site.visit("carer").context.cookies()[0]["value"]
    connection = http.client.HTTPConnection(site.url.removeprefix("http://"))
    headers = {"Origin": site.url, "Cookie": f"eha={cookie}"}
    connection.request("POST", "/set-up/places/home/state", iter([b"on=agreeing"]), headers)
    assert connection.getresponse().status == 413


def test_a_form_that_is_too_large_is_refused_in_words(client):
    answer = client().post("/sign-in", data={"password": "x" * 200_000})
    assert (answer.status_code, "100 kB" in answer.json["error"]) == (413, True)


def test_the_server_listens_on_loopback_tells_systemd_and_names_a_taken_port(tmp_path, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0eha-test-{os.getpid()}")
        systemd.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@eha-test-{os.getpid()}")
        monkeypatch.setenv("WATCHDOG_USEC", "60000000")
        with Site(None) as site:
            assert site.url.startswith("http://127.0.0.1:")
            assert systemd.recv(100) == b"READY=1\nWATCHDOG=1"
            assert_one_line(eha("web", "--port", site.url.rpartition(":")[2]), 2, "cannot listen", "--port")


def test_no_page_loads_opencv_or_the_learning_libraries():
    visit = """
import sys
from eha.web.app import create_app
from eha.web.guards import accounts
app = create_app()
accounts(app).set_password("carer", "three plain words")
carer = app.test_client()
carer.set_cookie("eha", accounts(app).sign_in("carer", "three plain words"))
paths = [rule.rule for rule in app.url_map.iter_rules() if "GET" in rule.methods and not rule.arguments]
for path in [*paths, "/portrait/emotion/happy.svg"]:
    carer.get(path).data
print(sorted({"cv2", "hmmlearn", "pgmpy", "ai_edge_litert", "numpy"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", visit], text=True).strip() == "['numpy']"
