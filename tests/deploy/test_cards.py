import re
import stat

import cv2
import numpy as np
import pytest

from eha.deploy import batch, cards, keys
from eha.errors import InputError
from eha.store import setup_code
from folder_device import deploy_sh

CLEAN = "name,country,maintenance_network,maintenance_password\naid-01,GB,Café 2,007 pass#word\naid-02,de,,\n"


@pytest.fixture
def make(tmp_path, key):
    def make(content):
        (tmp_path / "devices.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        batch.make_cards(tmp_path / "devices.csv", tmp_path / "cards", key)
        return [cards.kept(tmp_path / "cards", path.parent.name) for path in sorted(tmp_path.glob("cards/*/card.svg"))]

    return make


def scanned(card):
    """The QR codes, drawn from the card's own strokes and read by OpenCV."""
    for side, path in re.findall(r'viewBox="0 0 (\d+) \1"><path [^>]*? d="([^"]+)"', card):
        picture, x, y = np.full((int(side), int(side)), 255, np.uint8), 0, 0.0
        for across, down, length in re.findall(r"[Mm](-?\d+) (-?[\d.]+)h(\d+)", path):
            x, y = x + int(across), y + float(down)
            picture[int(y), x : x + int(length)] = 0
            x += int(length)
        yield cv2.QRCodeDetectorAruco().detectAndDecode(picture.repeat(8, 0).repeat(8, 1))[0]


def test_each_device_gets_its_own_secrets_and_a_card_that_opens_it(tmp_path, key):
    (tmp_path / "devices.csv").write_text(CLEAN)
    done = deploy_sh("cards", "devices.csv", "--ssh-key", key, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "cards/cards.html\n"), done.stderr
    first, second = (cards.kept(tmp_path / "cards", name) for name in ("aid-01", "aid-02"))
    assert first.hotspot_password != second.hotspot_password
    card = (tmp_path / "cards/aid-01/card.svg").read_text()
    assert list(scanned(card)) == [f"WIFI:T:WPA;S:aid-01;P:{first.hotspot_password};;", "http://10.42.0.1/"]
    (code,) = re.findall(r">([0-9A-Z-]{14})<", card)
    assert code not in first.text()
    for settings in (second, first):
        setup_code.store_code_hash(settings.setup_code_hash)
        assert setup_code.is_code(code) == (settings is first)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "cards").rglob("*.*")} == {0o600}


def test_a_spreadsheets_ways_of_saving_make_no_difference_and_a_printed_card_stays_valid(make):
    clean = make(CLEAN)
    assert (clean[0].maintenance_network, clean[0].maintenance_password) == ("Café 2", "007 pass#word")
    untidy = CLEAN.replace("maintenance_network", "Maintenance Network").replace("aid-02", " AID-02 ")
    for text in ("\ufeff" + CLEAN.replace("\n", "\r\n"), f"Our devices,,,\n\n{untidy},,,\n", CLEAN.replace(",", ";")):
        assert make(text) == clean


def test_a_key_may_be_pasted_or_named(make, key, tmp_path):
    (tmp_path / "mine.pub").write_text(keys.public(key))
    devices = make(f"name,country,ssh key,child\na,GB,mine.pub,x\nb,GB,{keys.public(key)},y\n")
    assert [settings.ssh_key for settings in devices] == [keys.public(key)] * 2


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("name,country\na,GB\nA,GB\n", "line 3: there is already a device named a"),
        ("name,country\n../a,GB\n", "line 2: name is '../a'"),
        ("name,country\na,UK\n", "such as GB"),
        ("name,country\n", "must list from 1"),
        ("name\na\n", "no header row with name, country"),
        ("name,country\n" + "a,GB\n" * 2001, "from 1 to 2000"),
        ("name,country,maintenance_netwrok\na,GB,x\n", "name it maintenance_network"),
        ("name,country,maintenance_network\na,GB,x\n", "both maintenance_network and maintenance_password"),
        ("name,country,ssh_key\na,GB,ssh-ed25519 AAAAC3NzaC1lZDI1\n", "not a whole public key"),
        (CLEAN.replace("007 pass#word", "1.23457E+11"), "format that column as text"),
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "cp1252",
)
def test_a_wrong_row_is_named_and_nothing_is_written(make, tmp_path, content, words):
    with pytest.raises(InputError, match=re.escape(words)):
        make(content)
    assert not (tmp_path / "cards").exists()
