"""The reverse game: the paper's six-choice test, for a person."""

from random import Random

from eha.mind.emotions import NONE_OF_THESE
from eha.tables import EmotionModel


def options(model: EmotionModel, emotion: str, random: Random) -> list[str]:
    """The emotion and its four foils in any order, and then none of the above."""
    names = [emotion, *model.emotions[emotion].foils]
    return [*random.sample(names, len(names)), NONE_OF_THESE]
