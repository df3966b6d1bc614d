import csv
import json

import pytest

from archive import everything, made, store
from command import assert_one_line, eha, records
from eha import index


@pytest.fixture
def events():
    store(made(0, advice="Nodding.", note="hi\x1b[2J"), made(1440, "brow_raise", "display", held="cooldown"))
    return everything()


def test_an_empty_index_says_so_and_makes_no_file(data_dir):
    result = eha("events")
    assert (result.returncode, result.stdout) == (0, "") and "no events yet" in result.stderr
    assert not data_dir.exists()


def test_the_list_has_a_plain_line_for_each_event(events):
    first, second = eha("events").stdout.splitlines()
    assert "2026-03-14 12:00:00" in first and '"Nodding."' in first and "\x1b" not in first
    assert "too soon after the last advice" in second


def test_filters_take_words_as_people_type_them(events):
    result = eha("events", "--json", "--label", "Brow Raise", "--date", "2026/3/15", "--place", "HOME")
    assert [line["id"] for line in records(result.stdout, "event")] == [events[1].id]
    assert eha("events", "--week", "--until", "2026-03-15").stdout.splitlines()[1].split()[-2:] == ["1", "0"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--label", "agreing"], "did you mean agreeing"),
        (["--date", "03/04/2026"], "year first"),
        (["--export", "out.xlsx"], ".csv or .json"),
        (["--erase"], "--yes"),
        (["--erase", "--yes", "--label", "agreeing"], "takes no filter"),
        (["--delete", "5"], "no event 5"),
    ],
    ids=str,
)
def test_a_mistake_is_named_and_loses_nothing(events, arguments, words):
    assert_one_line(eha("events", *arguments, input=""), 2, words)
    assert everything() == events


def test_exports_are_private_files_of_the_matching_events(events, tmp_path):
    eha("events", "--advised", "--export", tmp_path / "a.CSV")
    eha("events", "--export", tmp_path / "a.json")
    with (tmp_path / "a.CSV").open(encoding="utf-8-sig") as file:
        assert [row["label"] for row in csv.DictReader(file)] == ["agreeing"]
    assert len(json.loads((tmp_path / "a.json").read_text())["events"]) == 2
    assert (tmp_path / "a.json").stat().st_mode & 0o077 == 0


def test_backup_erase_and_restore_come_full_circle(events, tmp_path):
    assert eha("events", "--backup", tmp_path / "b.zip").returncode == 0
    assert eha("events", "--erase", "--yes").returncode == 0 and index.count() == 0
    assert eha("events", "--restore", tmp_path / "b.zip").stdout == "Restored 2 events.\n"
    assert everything() == events
