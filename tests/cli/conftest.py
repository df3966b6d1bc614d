import pytest

from eha.face.trace_format import TraceWriter
from eha.puppet import Scene
from videos import write_video


@pytest.fixture(scope="session")
def shake_video(tmp_path_factory):
    """The drawn head is still for 2 s, and then shakes for 3 s."""
    return write_video(tmp_path_factory.mktemp("clips") / "shake.mp4", Scene().still(2).shake(3).frames())


@pytest.fixture(scope="session")
def long_trace(tmp_path_factory):
    """Far more output than a pipe holds, so a command that reads it cannot end until its output is read."""
    path = tmp_path_factory.mktemp("clips") / "long.csv"
    with path.open("w") as out:
        writer = TraceWriter(out)
        for face in Scene().still(2).nod(3).still(175).faces(fps=15):
            writer.write(face)
    return path
