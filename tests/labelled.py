"""Small datasets, acted by the drawn head. They prove the plumbing, never the accuracy."""

from eha.face.trace_format import TraceWriter
from eha.learn.datasets import load_datasets
from eha.learn.datasets.labels import Vocabulary
from eha.learn.emotion_priors import PROTOTYPES
from eha.learn.priors import prior_models
from eha.puppet import Scene


def write_trace(path, scene):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        writer = TraceWriter(file)
        for face in scene.faces(15):
            writer.write(face)
    return path


def write_dataset(folder, rows):
    """Each row is a person, a label and a scene, and perhaps the start and end of its span."""
    lines = ["file,person,label,start_s,end_s"]
    for number, (person, label, scene, *span) in enumerate(rows):
        write_trace(folder / f"{number}.csv", scene)
        lines.append(",".join(map(str, [f"{number}.csv", person, label, *span])))
    (folder / "labels.csv").write_text("\n".join(lines) + "\n")
    return folder


def nods(folder, people=("a", "b"), size_deg=12):
    """Two nods and a still face from each person. No two files are alike."""
    rows = []
    for number, person in enumerate(people):
        for take in (0, 1):
            rows.append((person, "nod", Scene().still(2).nod(2, size_deg + 2 * number + take).still(1), 2, 4))
        rows.append((person, "none", Scene().still(4 + number + size_deg / 10)))
    return write_dataset(folder, rows)


def smiles(folder, label="amused"):
    """Three people who smile, labelled with a state, and who also keep still."""
    rows = []
    for number, person in enumerate("abc"):
        rows.append((person, label, Scene().still(2).smile(5, 3 + number / 2), 2, 7))
        rows.append((person, "none", Scene().still(5 + number)))
    return write_dataset(folder, rows)


def load(*folders, told=None, training=False, **options):
    vocabulary = Vocabulary.of(prior_models().states, emotions=PROTOTYPES, **options)
    return load_datasets(folders, vocabulary, (told if told is not None else []).append, training=training)
