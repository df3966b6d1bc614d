"""Learning the unit map, on made-up terms and on a tiny data folder of drawn heads."""

from contextlib import nullcontext

import cv2
import numpy as np
import pytest

from eha.errors import InputError
from eha.face import mesh, units
from eha.face.expression import ExpressionReader
from eha.learn import workers
from eha.learn.shipped.units import network, rebuild
from eha.learn.shipped.units.lessons import Lesson
from eha.learn.shipped.units.priors import MEANINGS
from eha.puppet import Look, Scene
from videos import write_video

BLENDSHAPES = sorted({name for each in MEANINGS.values() for name in each.teacher if " " not in name} | {"eyeBlink"})
SMILE = {"AU12": 3, "AU06": 2}


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    monkeypatch.setattr(network, "_STEPS", 150)
    monkeypatch.setattr(workers, "cores", lambda: 1)


def picture(skin, **held):
    return next(Scene(blinks=False).hold(1, 0, **held).frames(look=Look(skin), size=(200, 200), width_px=100)).image


def tiny_data(data):
    def table(path, *rows):
        (data / path).parent.mkdir(parents=True, exist_ok=True)
        (data / path).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))

    def stills(path, head, rows):
        table(path, head.split(), *(row for row, _ in rows))
        for row, image in rows:
            cv2.imwrite(str((data / path).with_name(row[0])), image)

    def clip(folder, label, scene):
        table(f"{folder}/labels.csv", ("file", "person", "label"), ("a.mp4", "a", label))
        write_video(data / folder / "a.mp4", scene.frames(10, size=(200, 200), width_px=100), 10)

    poses = {("neutral", "none"): {}, ("smiling", "smile"): SMILE}
    portraits = [
        ((f"a_{pose}_front.jpg", "a", label, "front"), picture("pale", **held)) for (pose, label), held in poses.items()
    ]
    stills("faces-london/labels.csv", "file person label view", portraits)
    crowd = [(skin, smile) for skin in ("tan", "dark") for smile in (0, 1)]
    faces = [((f"{skin}{smile}.jpg", skin), picture(skin, **SMILE if smile else {})) for skin, smile in crowd]
    stills("faces-fairface/people.csv", "file race", faces)
    said = [(f"{skin}{smile}.jpg", *(smile * (name == "mouthSmile") for name in BLENDSHAPES)) for skin, smile in crowd]
    table("faces-fairface/blendshapes.csv", ("file", *BLENDSHAPES), *said)
    shown = {"neutral": picture("light"), "angry": picture("light", AU04=4), "sad": np.zeros((48, 48, 3), np.uint8)}
    stills("emotions-ferplus/labels.csv", "file label", [((f"{key}.jpg", key), image) for key, image in shown.items()])
    clip("displays-webcam", "brow_lower", Scene().still(0.4).frown(1.4))
    clip("emotions-javanese", "happy", Scene().speak(2))


def test_a_rebuilt_map_reads_a_new_face_and_its_card_counts_the_faces_found(tmp_path):
    tiny_data(tmp_path / "sets")
    shares = {}
    rebuild(tmp_path / "sets", tmp_path, lambda stage: nullcontext(shares.setdefault(stage, []).append))

    reader = ExpressionReader(units.load(tmp_path / "units.json"))
    rest, smile, frown = (
        reader.read(image, mesh.in_still(image).points).units
        for image in (picture("brown"), picture("brown", **SMILE), picture("brown", AU04=4))
    )
    assert smile["AU12"] > max(rest["AU12"], frown["AU12"]) + 1
    assert frown["AU04"] > max(rest["AU04"], smile["AU04"]) + 1
    assert "| `emotions-ferplus` | 2 |" in (tmp_path / "units.md").read_text()
    assert [each[-1] for each in shares.values()] == pytest.approx([1, 1])


def test_a_folder_without_the_sets_is_named_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match="faces-london holds no face"):
        rebuild(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def smile_and_light(seed):
    """Term 0 is the smile. Term 1 follows it in the portraits, but pairs show that it is only the light."""
    random = np.random.default_rng(0)
    smiling = np.arange(400) % 2
    terms = (smiling[:, None] + random.normal(0, 0.2, (400, 2))).astype(np.float32)
    bounds = np.zeros((400, len(MEANINGS), 2), np.float32)
    lit = Lesson("changes", terms + np.float32((0, 2)), bounds.copy(), terms)
    bounds[smiling == 1] = 3, 4
    return network.train([Lesson("portraits", terms, bounds), lit], ["AU12"], np.arange(2), seed)


def test_pairs_teach_a_unit_to_ignore_what_merely_goes_with_it():
    part = smile_and_light(0)
    hidden = np.array([(0, 0, 1), (1, 0, 1), (0, 1, 1)]) @ np.array(part.hidden).T
    hidden[:, part.straight :] = np.maximum(hidden[:, part.straight :], 0)
    rest, smile, light = np.c_[hidden, np.ones(3)] @ part.units["AU12"]
    assert smile - rest > 1.5
    assert abs(light - rest) < 0.5


def test_the_seed_alone_decides_the_weights():
    assert smile_and_light(1) == smile_and_light(1) != smile_and_light(2)
