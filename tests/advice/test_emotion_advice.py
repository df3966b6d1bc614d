"""Emotions in the earpiece, from ideal faces to words."""

import pytest

import eha
from eha.errors import InputError
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.puppet import Scene
from eha.records import Advice
from profile_files import write_profile

GRIN = {"AU06": 3, "AU12": 2.6, "AU25": 2.2}
SHOCK = {"AU01": 3, "AU02": 3, "AU05": 3, "AU25": 2.5, "AU26": 3}


def advice(scene, profile="home"):
    return [record for record in eha.run(scene.faces(15), profile) if isinstance(record, Advice)]


def test_glad_is_not_thrilled():
    said = [advice(Scene().still(3).hold(6, **{u: v * scale for u, v in GRIN.items()})) for scale in (0.75, 1.3)]
    assert [(a.kind, a.label, a.function, a.intensity, a.text) for (a,) in said] == [
        ("emotion", "happy", "empathy", "mild", "Smiling. They may be glad."),
        ("emotion", "happy", "empathy", "strong", "Big smile. They may be thrilled. You could smile too."),
    ]


def test_an_emotion_that_is_off_is_silent_until_a_carer_turns_it_on():
    scene = Scene().still(3).hold(6, **SHOCK)
    quiet = "[states.interested]\nactive = false\n[emotions.surprised]\nactive = "
    assert advice(scene, write_profile(quiet + "false")) == []
    assert [a.label for a in advice(scene, write_profile(quiet + "true"))] == ["surprised"]


def test_news_of_a_smile_waits_until_the_partner_stops_speaking():
    (said,) = advice(Scene().speak(9).during(Scene().still(2).hold(10, **GRIN)))
    assert said.displays == ("smile",) and said.time_s > 9


def test_school_only_names_the_smile():
    assert [(a.kind, a.text) for a in advice(Scene().still(3).hold(6, **GRIN), "school")] == [("display", "Big smile.")]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('based_on = "school"\n[emotions.happy]\nactive = true', "describes displays only"),
        ("[emotions.hapy]\nactive = true", "did you mean happy"),
        ("[emotions.neutral]\nactive = true", "not one of the emotions"),
        ('[emotions.sad]\ncues = ["tears"]', "not a display"),
    ],
)
def test_a_mistake_about_an_emotion_is_refused(lines, words):
    with pytest.raises(InputError, match=words):
        load_profile(write_profile(lines))


@pytest.mark.parametrize(("heard", "output"), [(True, "tone"), (False, "speech")])
def test_good_news_shrinks_to_its_tone_only_once_it_has_been_heard(heard, output):
    pipeline = Pipeline(load_profile("home"))
    faces = Scene().still(3).nod(3).still(20).nod(3).faces(15)
    said = [a for face in faces for a in pipeline.step(face, heard or face.time_s > 10).advice]
    assert [a.output for a in said] == ["speech", output]
