import numpy as np
import pytest

import eha
from eha.puppet import Scene

PICTURE = np.full((48, 64, 3), 128, np.uint8)


@pytest.mark.parametrize("call", [lambda items: list(eha.run(items)), eha.classify])
@pytest.mark.parametrize(
    ("item", "words"),
    [
        (PICTURE, "eha.Frame"),
        (eha.Frame(0, PICTURE / 255), "float64"),
        (eha.Frame(0, PICTURE[..., 0]), r"\(48, 64\)"),
        (eha.Frame(0, None), "NoneType"),
        (eha.Face(float("nan")), "time_s is nan"),
    ],
)
def test_an_item_of_the_wrong_kind_is_named(call, item, words):
    with pytest.raises(eha.InputError, match=words):
        call([item])


def test_frames_of_ones_own_are_classified():
    assert eha.classify(Scene().hold(1, 0, AU06=2.5, AU12=4, AU25=2.5).frames(8)).label == "happy"
