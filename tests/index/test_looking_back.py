import csv
import io
import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import date
from random import Random

import pytest

from archive import everything, made, on_disk, store
from eha import InputError, index
from eha.index import Query
from eha.index.database import database_path

DAY = 1440
SATURDAY = date(2026, 3, 14)


@pytest.fixture
def week():
    store(
        made(0, advice="Nodding."),
        made(1, "disagreeing", valence="negative", intensity="strong"),
        made(DAY, "interested", profile="playground"),
        made(DAY + 61, "interested", "emotion", starred=True),
        made(3 * DAY, "nod", "display", profile="school", described=True, valence="neutral"),
    )
    return everything()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Query(label="interested"), [2, 3]),
        (Query(label="interested", kind="emotion"), [3]),
        (Query(intensity="strong"), [1]),
        (Query(valence="positive", profile="Home"), [0, 3]),
        (Query(since=date(2026, 3, 15)), [2, 3, 4]),
        (Query(since=SATURDAY, until=SATURDAY), [0, 1]),
        (Query(until=date(1970, 1, 1)), []),
        (Query(starred=True), [3]),
        (Query(advised=True), [0]),
        (Query(described=False), [0, 1, 2, 3]),
        (Query(label="x' OR 1=1 --"), []),
    ],
)
def test_queries_find_their_events(week, query, expected):
    assert everything(query) == [week[number] for number in expected] and index.count(query) == len(expected)


def test_pages_follow_on_without_gaps(week):
    first = index.events(limit=2)
    assert first + index.events(before=first[-1].id) == week[::-1]


def test_the_day_before_skips_no_day_though_the_clock_once_went_back(week):
    store(made(-5 * DAY, id=week[-1].id + 1))
    assert [index.day_before(date(2026, 3, day)) for day in (17, 14, 9)] == [date(2026, 3, 15), date(2026, 3, 9), None]


def test_a_day_is_the_familys_own_not_greenwichs():
    late = store(made(0, utc_offset_s=13 * 3600))
    assert everything(Query(since=date(2026, 3, 15))) == [late] and late.when.hour == 1
    assert [hour for hour, counts in enumerate(index.hours(date(2026, 3, 15))) if counts] == [1]


def test_a_week_counts_each_label_on_each_day(week):
    days = index.week(date(2026, 3, 17))
    assert [sum(count.events for count in counts) for counts in days.values()] == [0, 0, 0, 2, 2, 0, 1]
    assert index.Count("state", "agreeing", "positive", 1, 1) in days[SATURDAY]
    assert index.choices().profiles == ["home", "playground", "school"]


def test_relabelling_changes_what_queries_find_and_can_be_taken_back(week):
    event = index.relabel(week[0].id, "state", "unsure")
    assert event.relabelled and event.checked and everything(Query(label="unsure", valence="negative")) == [event]
    assert index.unlabel(event.id) == week[0]


def test_corrections_that_make_no_sense_are_refused(week):
    for attempt, words in (
        (lambda: index.relabel(week[4].id, "emotion", "happy"), "displays only"),
        (lambda: index.relabel(week[0].id, "state", "../x"), "no state"),
        (lambda: index.helpful(week[1].id, False), "no advice"),
        (lambda: index.note(week[0].id, "x" * 2001), "shorten"),
        (lambda: index.star(10**30), "no event"),
        (lambda: index.delete(week[0].id, 7), "no event"),
    ):
        with pytest.raises(InputError, match=words):
            attempt()
    assert everything() == week


def test_a_deleted_event_and_a_replaced_note_are_gone_from_the_disk(week):
    bystander = sqlite3.connect(database_path())  # keeps the log from being removed
    bystander.execute("SELECT count(*) FROM events").fetchall()
    index.note(week[0].id, "first secret " * 100)
    index.note(week[0].id, "second secret")
    assert on_disk(b"second secret") and not on_disk(b"first secret")
    index.delete(week[0].id)
    assert not on_disk(b"second secret") and everything() == week[1:]
    bystander.close()


def test_a_deleted_event_goes_from_an_updates_copy_too(week, data_dir):
    index.note(week[0].id, "a secret")
    copy = shutil.copytree(data_dir / "index", data_dir / "update-copies/older/index") / "events.db"
    index.delete(week[0].id)
    assert not on_disk(b"a secret")
    with closing(sqlite3.connect(copy)) as db:
        assert db.execute("SELECT count(*) FROM replays").fetchone() == (len(week) - 1,)


def test_the_game_asks_only_about_confirmed_events_and_each_label_equally(week):
    assert index.question(Random(0)) is None
    store(*(made(10 + number, checked=True) for number in range(30)))
    index.relabel(week[1].id, "state", "thinking")
    index.relabel(week[2].id, "moment", index.NOTHING)
    questions = [index.question(Random(seed)) for seed in range(40)]
    assert all(q.event.checked and q.event.label in q.choices and len(set(q.choices)) == 3 for q in questions)
    asked = Counter(q.event.label for q in questions)
    assert asked.keys() == {"agreeing", "thinking"} and asked["thinking"] > 10
    assert index.question(Random(1), avoid=[q.id for q in everything(Query(label="agreeing"))]).event.id == week[1].id


@pytest.mark.parametrize("text", ["=1+1", "+x", "-2", "@SUM(A1)", "a;=1", '"é",\n二'])
def test_notes_stay_text_in_csv_and_exact_in_json(week, text):
    index.note(week[0].id, text)
    rows = list(csv.DictReader(io.StringIO(b"".join(index.export_csv()).decode("utf-8-sig"), newline="")))
    assert len(rows) == 5 and rows[0]["note"].replace("'", "") == text
    assert not any(cell.startswith(tuple("=+-@")) for cell in rows[0]["note"].split(";"))
    exported = json.loads(b"".join(index.export_json()))["events"]
    assert exported[0]["note"] == text and exported[0]["time"] == "2026-03-14T12:00:00.000+00:00"


def test_exports_come_in_pieces_and_may_be_empty():
    assert json.loads(b"".join(index.export_json())) == {"version": 1, "events": []}
    assert b"".join(index.export_csv()).count(b"\n") == 1
    store(*map(made, range(2500)), replay=b"")
    pieces = list(index.export_json())
    assert len(pieces) > 3 and len(json.loads(b"".join(pieces))["events"]) == 2500
