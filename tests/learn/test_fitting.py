from pathlib import Path

import numpy as np

from eha.learn.clips import Clip, Span
from eha.learn.fitting import fit
from eha.learn.fitting.examples import Lesson
from eha.mind import Mind
from eha.puppet import Scene
from eha.store.models import load_models
from faces import displays, present, readings, states

REST = Scene().still(2)


def clips(label, act, count):
    """Each is of somebody else, who rests and then acts."""
    scene = act(REST)
    spans = (Span(label, 2, scene.duration_s),) if label else ()
    return [Clip(Path(f"{label}{n}"), f"{label}{n}", list(scene.still(1).faces(15)), spans) for n in range(count)]


def fit_displays(examples, start):
    return fit([Lesson("displays", clip) for clip in examples], start)


def fit_states(examples, start):
    return fit([Lesson("states", clip) for clip in examples], start)


def test_one_example_leaves_a_display_near_its_prior():
    start = load_models()
    fitted = fit_displays(clips("tilt", lambda scene: scene.tilt(2), 1), start)
    moved = np.abs(np.subtract(fitted.displays["tilt"].emission, start.displays["tilt"].emission)).max()
    assert 0 < moved < 0.1
    assert fitted.displays["nod"] == start.displays["nod"]
    assert displays(REST.tilt(2), models=fitted) == {"tilt"}


def test_many_examples_teach_a_display_what_does_not_count():
    leaning = REST.tilt(4, 12)
    lessons = clips("", lambda scene: scene.tilt(6, 12), 30) + clips("tilt", lambda scene: scene.tilt(3, 25), 30)
    fitted = fit_displays(lessons, load_models())
    assert displays(leaning) == {"tilt"}
    assert displays(leaning, models=fitted) == set()
    assert displays(REST.tilt(2, 25), models=fitted) == {"tilt"}


def test_a_new_state_chooses_the_displays_that_tell_it_from_the_rest():
    lessons = clips("sulking", lambda scene: scene.pucker(4), 8) + clips("", lambda scene: scene.smile(4), 8)
    fitted = fit_states(lessons, load_models())
    assert next(iter(fitted.states["sulking"].signs)) == "pucker"
    assert "8 examples by 8 people" in fitted.states["sulking"].learnt_from

    def believed(scene):
        mind = Mind(fitted, {"sulking": 0.05})
        return {name for face in scene.faces() for reading in mind.step(face) for name in present(reading.states)}

    assert believed(REST.pucker(3)) == {"sulking"}
    assert believed(REST.still(20).smile(3)) == set()


def test_a_lesson_is_read_once_for_many_folds_and_again_for_other_display_models():
    start, (clip,) = load_models(), clips("unsure", lambda scene: scene.tilt(2), 1)
    lesson, blind = Lesson("states", clip), {**start.displays, "tilt": start.displays["teeth"]}
    assert lesson.cues(start.displays) is lesson.cues(load_models().displays)
    assert lesson.cues(start.displays).grades.any() and not lesson.cues(blind).grades.any()


def test_one_wrong_label_does_not_overturn_a_state():
    fitted = fit_states(clips("agreeing", lambda scene: scene.shake(3), 1), load_models())
    assert states(REST.shake(3), models=fitted) == {"disagreeing"}
    assert states(REST.nod(3), models=fitted) == {"agreeing"}


def test_a_state_that_is_labelled_on_still_faces_is_not_seen_in_every_resting_face():
    lessons = clips("thinking", lambda scene: scene.still(4), 20) + clips("", lambda scene: scene.smile(4), 20)
    fitted = fit_states(lessons, load_models())
    assert max(reading.states["thinking"] for reading in readings(Scene().still(60), models=fitted)) < 0.5


def test_clear_examples_do_not_make_a_slight_display_mean_more_than_it_did():
    start = load_models()
    fitted = fit_states(clips("agreeing", lambda scene: scene.still(1).nod(3), 20), start)
    before, after = (models.states["agreeing"].signs["nod"] for models in (start, fitted))
    assert after.within != before.within
    assert after.without[1] >= 0.99 * before.without[1]
