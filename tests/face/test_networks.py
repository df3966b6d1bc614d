"""Fetching the face models, through the real pip, from a folder that stands for the package index."""

import zipfile

import pytest

from eha.errors import EhaError
from eha.face import networks

MESH = "face_landmark"


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Empties the cache, and gives a way to put the wheel in the index, with any file replaced."""
    sound = {name: networks.locate(name).read_bytes() for name in networks.SHA256}
    monkeypatch.delenv("EHA_FACE_MODELS", raising=False)
    for name, value in {"EHA_CACHE_DIR": tmp_path / "cache", "PIP_NO_INDEX": 1, "PIP_FIND_LINKS": tmp_path}.items():
        monkeypatch.setenv(name, str(value))

    def write(**replaced):
        with zipfile.ZipFile(tmp_path / "mediapipe-0.10.18-py3-none-any.whl", "w") as wheel:
            about = "mediapipe-0.10.18.dist-info"
            wheel.writestr(f"{about}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.18\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
            for name, content in (sound | replaced).items():
                wheel.writestr(f"mediapipe/modules/{name}.tflite", content)
        return sound

    return write


def test_a_damaged_copy_is_fetched_again(publish, tmp_path):
    sound, path = publish()[MESH], tmp_path / "cache/face-models" / f"{MESH}.tflite"
    path.parent.mkdir(parents=True)
    path.write_bytes(sound[:5000] + bytes([sound[5000] ^ 1]) + sound[5001:])
    assert (networks.locate(MESH), path.read_bytes()) == (path, sound)


def test_a_download_with_the_wrong_hash_is_not_kept(publish, tmp_path):
    publish(face_landmark=b"another network")
    with pytest.raises(EhaError, match=f"has the wrong {MESH}"):
        networks.locate(MESH)
    assert not list(tmp_path.rglob(f"{MESH}.tflite"))


@pytest.mark.usefixtures("publish")
def test_offline_it_says_what_to_do():
    with pytest.raises(EhaError, match="go online, or set EHA_FACE_MODELS"):
        networks.locate(MESH)
