"""A seeded month of a carer's corrections, one in ten of them wrong, and what feeding them back does.

python benchmarks/feedback.py [--seed 0] [--partner unusual|usual] [--wrong 0.1] [TRACE.csv ...]

The faces are the drawn head's movements with noise added, so this shows that the loop works, and nothing about how
well real people are read. Each week's retraining is the pages' own, in its own process. Traces of ordinary
talk, if given, show whether retraining makes it say more where there is nothing to say.
"""

import argparse
import dataclasses
import os
import random
import resource
import tempfile
import threading
from collections import Counter

from msgspec.structs import replace

from eha import index, measure
from eha.index.replays import pack
from eha.index.transfer import merge
from eha.learn import feedback
from eha.learn.feedback.retraining import states_told
from eha.learn.packed import PackedFaces
from eha.pipeline import Pipeline
from eha.profile import load_profile
from eha.puppet import Scene
from eha.store.models import load_models
from index import cuts_of, shaky

FPS = 15
FIRST_DAY_S = 1_772_323_200  # 1 March 2026
NOTHING = index.NOTHING
DISTRACTING = "agreeing"  # its advice is right, and this child does not want it

# What a partner does in each state: for each unit or angle, its usual size and how often it is shown.
USUAL = {
    "agreeing": {"nod": (12, 1.0), "AU12": (2.0, 0.3)},
    "disagreeing": {"shake": (20, 1.0), "AU04": (2.0, 0.2)},
    "thinking": {"gaze_x_deg": (26, 1.0), "roll_deg": (13, 0.4)},
    "unsure": {"AU04": (2.5, 0.95), "roll_deg": (15, 0.95)},
    "concentrating": {"AU04": (2.5, 1.0)},
    "interested": {"AU02": (2.5, 1.0), "AU12": (2.0, 0.4)},
    NOTHING: {"roll_deg": (13, 0.3), "AU12": (2.0, 0.3)},
}
# This one frowns without a tilt when unsure, purses their lips to concentrate, and raises their brows out of habit.
UNUSUAL = USUAL | {
    "unsure": {"AU04": (2.5, 1.0), "roll_deg": (15, 0.15)},
    "concentrating": {"AU04": (2.5, 0.95), "AU18": (2.5, 0.9)},
    "interested": {"AU02": (2.5, 1.0), "AU12": (2.5, 0.9)},
    NOTHING: {"AU02": (2.5, 0.7), "roll_deg": (13, 0.2)},
}


def act(scene, habits, rng):
    """The scene, followed by one state as this partner shows it this time."""
    shown = {name: size * rng.uniform(0.7, 1.3) for name, (size, often) in habits.items() if rng.random() < often}
    seconds = rng.uniform(4, 6)
    swings = {name: shown.pop(name) for name in ("nod", "shake") if name in shown}
    scene = scene.hold(seconds / (2 if swings else 1), **shown)
    for name, size in swings.items():
        scene = scene.during(getattr(Scene(), name)(seconds / 2, size, rng.uniform(1.8, 3)))
    return scene


def episode(partner, truth, rng):
    """Some small movement that means nothing, and then the state."""
    scene = Scene(seed=rng.randrange(10**6)).still(1.2)
    fidgets = (scene.nod(0.5, 8), scene.look_away(0.6), scene.tilt(0.8, 12), scene.smile(0.8, 1.5), scene.still(0.6))
    scene = act(rng.choice(fidgets).still(1.2), partner[truth], rng).still(2)
    return list(shaky(scene.faces(FPS), rng))


def correct_a_day(day, partner, wrong, rng, a_day=10):
    """The device records some episodes, and the carer labels one event of each and marks its advice."""
    profile, done = load_profile("home"), 0
    while done < a_day:
        truth = rng.choice(list(partner))
        cuts = [cut for cut in cuts_of(episode(partner, truth, rng), profile) if cut.event.kind == "state"]
        if not cuts:
            continue  # what the device missed, nobody corrects
        cut = max(cuts, key=lambda cut: (bool(cut.event.advice), cut.event.confidence))
        time_s = FIRST_DAY_S + day * 86_400 + 36_000 + done * 600
        event = replace(cut.event, id=time_s * 1000, time_s=float(time_s))
        merge([(event, pack(cut.replay))])
        said = rng.choice([other for other in partner if other != truth]) if rng.random() < wrong else truth
        index.relabel(event.id, "moment" if said == NOTHING else "state", said)
        if event.advice:
            index.helpful(event.id, (event.label == truth != DISTRACTING) != (rng.random() < wrong))
        done += 1


def score(tests):
    """What the wearer would be told of fresh episodes, judged by the truth and not by the carer."""
    profile, models, results = load_profile("home"), load_models(), Counter()
    for truth, faces in tests:
        told = [*states_told(faces, profile, models), NOTHING][0]
        results["right" if told == truth else "silent" if told == NOTHING else "wrong"] += 1
    return results


def offered(faces, profile):
    return Counter(advice.label for moment in Pipeline(profile).run(faces) for advice in moment.advice)


def conversation(partner, rng, episodes=60):
    """An hour, with an episode each minute. Nobody is in view between them."""
    return [
        dataclasses.replace(face, time_s=face.time_s + 60 * minute)
        for minute in range(episodes)
        for face in episode(partner, rng.choice([DISTRACTING, DISTRACTING, *partner]), rng)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--partner", choices=("unusual", "usual"), default="unusual")
    parser.add_argument("--wrong", type=float, default=0.1, help="the share of the corrections that are wrong")
    parser.add_argument("traces", nargs="*")
    options = parser.parse_args()
    rng, partner = random.Random(options.seed), {"usual": USUAL, "unusual": UNUSUAL}[options.partner]
    tests = [(truth, PackedFaces(episode(partner, truth, rng))) for truth in partner for _ in range(20)]

    results, shipped = score(tests), load_models()

    def row(day, outcome, cost=""):
        shares = " | ".join(f"{results[result] / len(tests):.0%}" for result in ("right", "silent", "wrong"))
        print(f"| {day} | {index.count()} | {outcome} | {shares} | {cost} |", flush=True)

    print(f"Of {len(tests)} fresh episodes:\n\n| Day | Corrections | Retraining | Right | Silent | Wrong | Its cost |")
    print("|---" * 7 + "|")
    row(0, "")
    for day in range(1, 31):
        correct_a_day(day, partner, options.wrong, rng)
        if day in (7, 14, 21, 30):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            feedback.retrain()
            ended = feedback.wait()
            assert ended.state != "failed", ended.message
            results = score(tests) if ended.state == "adopted" else results
            row(day, ended.state, cost_since(before))
    print(f"\n{ended.message}\n")
    hour, home = conversation(partner, rng), load_profile("home")
    if talk := [PackedFaces(measure(path)) for path in options.traces]:
        old, new = (sum(len(states_told(faces, home, models)) for faces in talk) for models in (shipped, load_models()))
        print(f"States advised in the {len(talk)} traces, with no cooldown: {old} before, and {new} after.\n")
    before, after = offered(hour, home), offered(hour, index.with_rests(home, index.rests()))
    print("| Advice in an hour | Marks ignored | Marks used | Rest |\n|---|---|---|---|")
    for label in sorted(before | after):
        print(f"| {label} | {before[label]} | {after[label]} | {index.rests().get(('state', label), 0):.0f} s |")


def cost_since(before):
    """The processor time of the process that has just ended, and the most memory that any has taken."""
    for thread in threading.enumerate():
        if thread is not threading.current_thread():
            thread.join()  # it is counted once it has been waited for
    now = resource.getrusage(resource.RUSAGE_CHILDREN)
    return f"{now.ru_utime + now.ru_stime - before.ru_utime - before.ru_stime:.1f} s, {now.ru_maxrss / 1024:.0f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EHA_DATA_DIR"] = folder
        main()
