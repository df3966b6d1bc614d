import json

import pytest

import eha as python
from command import assert_one_line, eha
from eha.puppet import Scene
from labelled import write_trace

GRIN = {"AU06": 3, "AU07": 1.5, "AU10": 1.5, "AU12": 4, "AU25": 1.5}


@pytest.fixture
def grin(tmp_path):
    return write_trace(tmp_path / "grin.csv", Scene().hold(3, **GRIN))


def test_each_clip_gets_a_line_of_json_and_a_bad_one_does_not_stop_the_rest(tmp_path, grin):
    nobody, rest = (
        write_trace(tmp_path / n, s) for n, s in [("nobody.csv", Scene().away()), ("r.csv", Scene().still())]
    )
    result = eha("classify", grin, nobody, tmp_path / "gone.mp4", rest, "--json")
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(a["file"], a["label"]) for a in answers] == [(str(grin), "happy"), (str(rest), "neutral")]
    assert all(len(a["scores"]) == 18 and len(a["prototypes"]) == 11 for a in answers)
    assert result.returncode == 2
    assert "nobody.csv: no face was found" in result.stderr and "gone.mp4: no such file" in result.stderr


def test_python_gives_the_same_scores(grin):
    assert python.classify(grin).scores == json.loads(eha("classify", grin, "--json").stdout)["scores"]


def test_the_answer_is_explained_in_units_and_a_prototype_is_marked(tmp_path):
    lines = eha("classify", write_trace(tmp_path / "p.csv", Scene().hold(3, AU12=2, AU07=1.5, pitch_deg=-20))).stdout
    assert "looks most like proud*" in lines and "* A prototype" in lines
    head_up = next(line for line in lines.splitlines() if "AU53" in line)
    assert head_up.split()[3:13].index("█") == 6  # 20° is intensity 3.3


@pytest.mark.parametrize("options", [[], ["--paper"]])
def test_a_window_follows_the_clip_by_either_classifier(tmp_path, options):
    clip = write_trace(tmp_path / "c.csv", Scene().hold(4, **GRIN).still(4))
    timeline = json.loads(eha("classify", clip, "--window", 1, "--json", *options).stdout)["timeline"]
    assert [s["label"] for at_s in (3, 7) for s in timeline if s["start_s"] <= at_s <= s["end_s"]] == [
        "happy",
        "neutral",
    ]


def test_one_persons_low_brows_are_not_an_emotion_once_their_other_clips_are_seen(tmp_path):
    looks = [{}, GRIN, {"AU01": 2, "AU02": 3, "AU05": 3}, {"AU15": 2}]
    low = Scene().hold(3, 0, AU04=2.5, AU07=2, AU09=2)
    clips = [write_trace(tmp_path / f"{n}.csv", Scene().hold(3, **u).during(low)) for n, u in enumerate(looks)]
    alone, together = (eha("classify", *clips, "--json", *o).stdout.splitlines()[0] for o in ([], ["--one-person"]))
    assert json.loads(alone)["label"] != "neutral" == json.loads(together)["label"]


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--window", "nan"], "0.5 to 60"), (["--one-person"], "4 or more"), (["--one-person", "--paper"], "no baseline")],
)
def test_a_mistake_gets_one_line(grin, options, words):
    assert_one_line(eha("classify", grin, *options), 2, words)
