"""Pixels, the real tracker and the shipped classifier. Drawn faces prove that these agree, not their accuracy."""

import pytest

from eha.mind.emotion_clips import describe
from eha.mind.emotions import Classifier
from eha.puppet.acts import ACTS
from eha.store.models import load_emotions
from eha.trainer.coach import Coach
from learner import as_attempt, attempt, following, measured


@pytest.fixture(scope="module")
def model():
    return load_emotions()


@pytest.mark.parametrize("emotion", ACTS)
def test_the_pipeline_reads_each_sample_as_its_own_emotion(model, emotion):
    faces = measured(ACTS[emotion].scene())
    assert Classifier(model).classify(faces).label == emotion
    assert Coach(model).coach(as_attempt(faces), emotion).label == emotion


@pytest.mark.parametrize("emotion", ACTS)
def test_following_the_tips_moves_the_drawn_face_nearer_the_target(model, emotion):
    coach, held = Coach(model), ACTS["surprised"].held if emotion == "neutral" else {}
    first = attempt(held)
    before = coach.coach(first, emotion)
    second = attempt(following(held, before.tips))

    def lead(faces):
        """The classifier's own measure, which the tips know nothing of."""
        odds = Classifier(model).log_odds(describe(faces), None, ())
        return odds[emotion] - odds[before.label]

    assert coach.coach(second, emotion).distance < before.distance - 0.3
    assert lead(second) > lead(first)
