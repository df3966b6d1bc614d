from dataclasses import replace

import cv2
import pytest

from eha.errors import InputError
from eha.face.trace import Trace
from eha.learn.clips import Span
from eha.learn.datasets.labels import Vocabulary
from eha.learn.fitting import lesson_of
from eha.learn.measuring import STILL_S
from eha.learn.packed import PackedFaces
from eha.puppet import Scene
from eha.records import Face, Unreadable
from labelled import load, nods, write_dataset, write_trace
from videos import write_video

STILL = Scene().still(2)


def labelled_as(folder, *labels):
    return write_dataset(folder, [("a", label, STILL) for label in labels])


def labels_of(dataset):
    return [span.label for clip in dataset.clips for span in clip.spans]


def test_rows_become_spans_and_a_label_without_times_covers_its_clip(tmp_path):
    write_dataset(tmp_path, [("A", "nod", STILL, 0.5, 1), ("b", "shake", STILL), ("b", "none", STILL)])
    with (tmp_path / "labels.csv").open("a") as file:
        file.write("0.csv,a,nod,1.5,\n0.csv,a,nod,0.5,1\n")
    (dataset,) = load(tmp_path)
    end_s = dataset.clips[0].faces[-1].time_s
    assert dataset.kind == "displays"
    assert [(clip.person, clip.spans) for clip in dataset.clips] == [
        ("a", (Span("nod", 0.5, 1), Span("nod", 1.5, end_s))),
        ("b", (Span("shake", 0, end_s),)),
        ("b", ()),
    ]


def test_a_table_as_excel_saves_it_reads_as_a_clean_one(tmp_path):
    write_trace(tmp_path / "clips" / "one.csv", STILL)
    text = "\ufeffMy labels;;;;\r\n\r\nLabel;File;Person;Start_s;End_s\r\n"
    text += " Brow Raise ;clips\\ONE.csv;Ann;0,5;1,5\r\n;;;;\r\n"
    (tmp_path / "Labels.csv").write_text(text)
    ((clip,),) = (dataset.clips for dataset in load(tmp_path))
    assert (clip.file.name, clip.person, clip.spans) == ("one.csv", "ann", (Span("brow_raise", 0.5, 1.5),))


def test_subfolders_are_labels_and_theirs_are_people(tmp_path):
    write_trace(tmp_path / "Nod" / "ann" / "1.csv", STILL)
    write_trace(tmp_path / "none" / "2.csv", STILL)
    (tmp_path / "Nod" / ".DS_Store").write_text("x")
    (tmp_path / "Nod" / "notes.txt").write_text("x")
    (dataset,) = load(tmp_path, told=(told := []))
    assert [clip.person for clip in dataset.clips] == ["ann", ""]
    assert labels_of(dataset) == ["nod"]
    assert "left out 1" in told[0] and "notes.txt" in told[0]


def test_a_folder_without_labels_can_be_scored_but_not_learnt(tmp_path):
    write_trace(tmp_path / "talk.csv", STILL)
    (tmp_path / "index.csv").write_text("file,notes\ntalk.csv,speaking\n")
    (dataset,) = load(tmp_path)
    assert (dataset.kind, [clip.file.name for clip in dataset.clips]) == (None, ["talk.csv"])
    with pytest.raises(InputError, match="no labels to learn from"):
        load(tmp_path, training=True)


def test_videos_and_stills_are_measured_and_one_without_a_face_is_named(tmp_path):
    frames = list(Scene().still(1).frames(15))
    write_video(tmp_path / "a.mp4", frames, 15)
    cv2.imwrite(str(tmp_path / "b.png"), frames[0].image)
    cv2.imwrite(str(tmp_path / "c.png"), frames[0].image * 0)
    (tmp_path / "labels.csv").write_text("file,label\na.mp4,smile\nb.png,smile\nc.png,smile\n")
    (dataset,) = load(tmp_path, told=(told := []))
    video, still, _ = dataset.clips
    assert len(video.faces) == len(frames)
    assert still.spans == (Span("smile", 0, STILL_S),)
    assert [bool(lesson_of("displays", clip)) for clip in dataset.clips] == [True, True, False]
    assert told == [
        f"{tmp_path / 'labels.csv'}, line 4: c.png has no face that can be read, so it counts as showing nothing"
    ]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("lost.csv,a,nod,,", "no file 'lost.csv'"),
        (f"{'x' * 300},a,nod,,", "no file 'xxx"),
        ("0.csv,a,nod,4,60", "outside 0.csv"),
        ("0.csv,a,nod,-3,1", "outside 0.csv"),
        ("0.csv,a,nod,3,2", "not after its start"),
        ("0.csv,a,nod,0:01,2", "start_s is '0:01'"),
        ("0.csv,a,,,", "label is blank"),
        (",a,nod,,", "file is blank"),
        ("0.csv,z,nod,0,1", "someone else"),
        ("0.csv,a,none,,", "is all none"),
        ("0.csv,a,smiel,0,1", "did you mean smile"),
        ("empty.csv,a,nod,,", "is empty"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, row, words):
    nods(tmp_path, "a")
    (tmp_path / "empty.csv").touch()
    with (tmp_path / "labels.csv").open("a") as file:
        file.write(row)
    with pytest.raises(InputError, match=f"labels.csv, line 5: .*{words}"):
        load(tmp_path)


def test_every_bad_row_is_named_at_once_up_to_a_screenful(tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text("file,label\n" + "lost.mp4,nod\n" * 3)
    with pytest.raises(InputError, match="line 4"):
        load(tmp_path, told=(told := []))
    assert ["line 2" in told[0], "line 3" in told[1]] == [True, True]
    table.write_text("file,label\n" + "lost.mp4,nod\n" * 500)
    with pytest.raises(InputError, match="500 problems"):
        load(tmp_path, told=(told := []))
    assert told[20:] == ["and 480 more"]


@pytest.mark.parametrize("headings", ["Start (ms),End (ms)", "startTime,endTime", "onset,offset", "start_s,Stop"])
def test_times_under_another_heading_are_not_ignored(tmp_path, headings):
    (tmp_path / "labels.csv").write_text(f"file,label,{headings}\n")
    with pytest.raises(InputError, match=r"name it (start|end)_s"):
        load(tmp_path)


def test_a_folder_of_datasets_is_not_taken_for_one(tmp_path):
    nods(tmp_path / "nod", "a")
    with pytest.raises(InputError, match="holds datasets"):
        load(tmp_path)


def test_a_mix_of_displays_and_states_needs_its_kind_said(tmp_path):
    labelled_as(tmp_path, "unsure", "look_away")
    with pytest.raises(InputError, match="--labels"):
        load(tmp_path)
    assert labels_of(*load(tmp_path, kind="states")) == ["unsure", "other"]


def test_a_foreign_display_is_scored_as_other_and_never_learnt(tmp_path):
    labelled_as(tmp_path, "nod", "nod", "lip_press")
    assert labels_of(*load(tmp_path)) == ["nod", "nod", "other"]
    assert labels_of(*load(tmp_path, training=True, told=(told := []))) == ["nod", "nod"]
    assert "line 4: 'lip_press'" in told[0] and "skipped" in told[0]


def test_a_foreign_state_is_learnt_only_when_mapped_or_asked_for(tmp_path):
    labelled_as(tmp_path, "unsure", "Baffled", "baffled")
    with pytest.raises(InputError, match=r"line 3 and 1 more.*--new-state baffled"):
        load(tmp_path, training=True)
    assert labels_of(*load(tmp_path, training=True, maps=["Baffled = unsure"])) == ["unsure"] * 3
    assert labels_of(*load(tmp_path, training=True, new_states=["baffled"])) == ["unsure", "baffled", "baffled"]
    with pytest.raises(InputError, match=r"--new-state bafled: no clip.*did you mean baffled"):
        load(tmp_path, new_states=["bafled"])


def test_a_class_with_one_example_is_named_and_cannot_be_a_new_state(tmp_path):
    labelled_as(tmp_path, "thinking", "thinking", "bored")
    load(tmp_path, maps=["bored=unsure"], told=(told := []))
    assert "line 4: this is the only example of unsure" in told[0]
    with pytest.raises(InputError, match="line 4: this is the only example of bored"):
        load(tmp_path, new_states=["bored"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *(({"new_states": [name]}, "starting with a letter") for name in ("../x", "", "a.b", "x" * 33, '"]')),
        ({"new_states": ["nod"]}, "already means"),
        ({"new_states": ["bored"], "kind": "displays"}, "use it with --labels states"),
        ({"maps": ["baffled"]}, "THEIRS=OURS"),
        ({"maps": ["baffled=unsrue"]}, "did you mean unsure"),
        ({"maps": ["a=unsure", "a=nod"]}, "two meanings"),
    ],
)
def test_a_bad_option_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        Vocabulary.of(["unsure"], **options)


def test_packed_faces_come_back_as_they_went_in(tmp_path):
    faces = list(Trace(write_trace(tmp_path / "a.csv", Scene().smile(1).away(1).speak(1))))
    faces += [Face(9.0, True, 3, Unreadable.DARK, units={"AU12": -0.5}), replace(faces[0], time_s=10.0, camera_dps=4.0)]
    packed = PackedFaces(faces)
    assert repr(list(packed)) == repr(faces)  # NaN is not equal to itself
    assert repr((packed[-1], packed[2:5])) == repr((faces[-1], faces[2:5]))
