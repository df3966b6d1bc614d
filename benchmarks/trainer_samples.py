"""Whether the pipeline reads each of the trainer's samples as itself, in every skin, and whether its tips help.

python benchmarks/trainer_samples.py
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from eha.puppet import SKINS
from eha.puppet.acts import ACTS
from eha.store.models import load_emotions
from eha.store.paths import shipped
from eha.trainer.coach import Coach
from learner import as_attempt, attempt, following, measured

ROUNDS = 4


def main() -> None:
    coach = Coach(load_emotions(shipped("models")))
    for skin in SKINS:
        clips = {emotion: measured(act.scene(), skin) for emotion, act in ACTS.items()}
        whole = {emotion: coach.label(faces) for emotion, faces in clips.items()}
        tried = {emotion: coach.coach(as_attempt(faces), emotion).label for emotion, faces in clips.items()}
        for way, labels in (("whole clip", whole), ("as a try", tried)):
            wrong = [f"{emotion} as {label}" for emotion, label in labels.items() if label != emotion]
            print(f"{skin:5} {way:10} {len(ACTS) - len(wrong)} of {len(ACTS)}", *wrong, sep="; ", flush=True)

    print("\nFollowing the tips, from rest (for neutral, from surprise): distance and label after each round")
    for emotion in ACTS:
        held, steps = ACTS["surprised"].held if emotion == "neutral" else {}, []
        for _ in range(1 + ROUNDS):
            coaching = coach.coach(attempt(held), emotion)
            steps.append(f"{coaching.distance:.1f} {coaching.label}")
            if coaching.label == emotion:
                break
            held = following(held, coaching.tips)
        print(f"{emotion:12}", " → ".join(steps), flush=True)


if __name__ == "__main__":
    main()
