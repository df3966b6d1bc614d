"""The drawn head as a learner: seen through the real tracker, and doing just what the tips say."""

from eha.puppet import Look, Scene
from eha.puppet.scene import ANGLES
from eha.sources import Measurer
from eha.tables import DEG_PER_INTENSITY
from eha.trainer.clip import poses_of
from eha.trainer.moves import MOVES


def measured(scene, skin="tan", fps=15):
    return list(map(Measurer().step, scene.frames(fps, Look(skin))))


def as_attempt(faces):
    return [pose.face() for pose in poses_of(faces)]


def attempt(held, skin="tan"):
    return as_attempt(measured(Scene(blinks=False).hold(1.2, 0, **held), skin, fps=8))


def following(held, tips):
    """What is held after doing more or less of each move, by as much as the tip asks."""
    held = dict(held)
    for tip in tips:
        shown = MOVES[tip.unit].shown
        main = next(iter(shown))
        step = tip.change * (DEG_PER_INTENSITY if main in ANGLES else 1) / abs(shown[main])
        side = -1 if tip.unit in ("AU51", "AU55", "AU61") and held.get(main, 0) * shown[main] < 0 else 1
        for name, value in shown.items():
            held[name] = held.get(name, 0) + side * step * value
    return held
