import math

import pytest

from eha.errors import InputError
from eha.store.table import Table


def read(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    rows = Table(tmp_path / "t.csv", ["file", "start_s"])
    return [(row.line, row.text("file"), row.number("start_s")) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "file,start_s\né.mp4,1.5",
        "\ufefffile,start_s\r\né.mp4,1.5\r\n",
        "file,start_s\ré.mp4,1.5\r",
        "sep=;\nfile;start_s\né.mp4;1,5\n",
        "file\tstart_s\né.mp4\t1.5\n",
        '"File", "Start S"\n"é.mp4", "1,5"\n',
        "Clips, by file;;\n;;\n\nFILE;START_S;\n;;\n é.mp4 ; 1,5E+00;\n;;\n",
        "note,start_s,file\n,1.5,é.mp4,,\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    assert [row[1:] for row in read(tmp_path, text)] == [("é.mp4", 1.5)]


def test_rows_carry_the_line_that_an_editor_shows_and_a_missing_cell_is_blank(tmp_path):
    ((line, _, start_s),) = read(tmp_path, "Title\n\nfile,start_s\n\na.mp4\n")
    assert line == 5
    assert math.isnan(start_s)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,start_s\na,soon", "line 2: start_s is 'soon'"),
        ("file,start_s\na,inf", "line 2: start_s is 'inf'"),
        ("file;start_s\na;1.234,5", "line 2: start_s is '1.234,5'"),
        ("file,start_s\na,1,5", "line 2: 3 cells, but the header has 2"),
        ('file,start_s\n"a,1\nb,2\n', "unclosed quote"),
        ("file,start_s,File\na,1,b", "two columns named file"),
        ("name,start_s\na,1", "no header row with file, start_s"),
        pytest.param("x" * 1_000_001, "line of over", id="endless"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
