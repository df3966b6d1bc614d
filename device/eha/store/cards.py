"""The card beside each model: what it holds, what was learnt, and what is only a prior."""

from eha.records import STEP_S
from eha.tables import DisplayModel, Emotion, EmotionModel, Grade, Reliability, Row, StateModel

_PRIORS = "`eha/learn/priors.py`, which gives the reason for each"


def display_card(name: str, model: DisplayModel) -> str:
    """A Markdown page about a display's HMM."""
    rows = [
        f"| {phase} | {grade.name.lower()} | {_likeliest(model.actions, emission)} |"
        for phase, grade, emission in zip(model.phases, model.grades, model.emission, strict=True)
    ]
    return _card(
        f"Display: {name}",
        f"An HMM over the last six actions of the `{model.channel}` channel.",
        _origin(model.learnt_from, "transitions and emissions", "The phases, their grades and the start probabilities"),
        ["| Phase | Display | Likeliest actions |", "|---|---|---|", *rows],
    )


def state_card(name: str, model: StateModel) -> str:
    """A Markdown page about a state's DBN."""
    rows = [
        f"| {display} | {1 - sign.within[0]:.0%} | {1 - sign.without[0]:.0%} | "
        + " | ".join(f"{sign.ratio(grade):.2g}" for grade in Grade)
        + " |"
        for display, sign in model.signs.items()
    ]
    head = "| Display | Shown with the state | Shown without it | Odds × if absent | if slight | if clear |"
    return _card(
        f"State: {name}",
        f"A DBN. The state lasts {STEP_S / (1 - model.stay):.1f} s on average; the profile says how common it is.",
        _origin(model.learnt_from, "choice of displays and their tables", "The state's length and the starting tables"),
        [head, "|---|---|---|---|---|---|", *rows],
    )


def emotions_card(model: EmotionModel) -> str:
    """A Markdown page about the emotion model."""
    rows = [
        f"| {name} | {_source(emotion)} | {_strongest(emotion)} | {_record(emotion.reliability)} |"
        for name, emotion in model.emotions.items()
    ]
    return _card(
        "Emotions",
        "The mean intensity and speed of each action unit in each emotion, on silent and on speaking faces, and how "
        "clips scatter about those means. Beside them are the paper's centroids. `docs/emotions.md` has the method, "
        "the data's credits, and the command that rebuilds the shipped model.",
        "**Learnt:** each emotion so marked below, and the scatter.\n\n**Priors:** each prototype, from "
        "`eha/learn/emotion_priors.py`. A prototype has met no real example of its emotion; in the shipped model, the "
        "units that it does not name are those that go with its own in the photographs. Where no speeds were learnt, "
        "an emotion is taken to move as the average of the others does.",
        [
            "| Emotion | From | Strongest units | Advice that was right, on people left out |",
            "|---|---|---|---|",
            *rows,
        ],
    )


def _source(emotion: Emotion) -> str:
    if not emotion.learnt:
        return f"**Prototype**: {emotion.prototype}"
    moving = any(centre.speeds for centre in emotion.centres.values())
    return f"Learnt from {emotion.learnt_from}{'' if moving else '; stills alone, so its speeds are priors'}"


def _record(reliability: Reliability) -> str:
    return f"{reliability.right} of {reliability.given}" if reliability.given else "not measured"


def _strongest(emotion: Emotion) -> str:
    units = sorted(emotion.units.items(), key=lambda unit: -abs(unit[1]))[:5]
    return ", ".join(f"{unit} {value:.1f}" for unit, value in units if abs(value) >= 1) or "none"


def _origin(learnt_from: str, learnt: str, kept: str) -> str:
    if not learnt_from:
        return f"**Nothing here was learnt.** Every number is a prior from {_PRIORS}."
    return f"**Learnt:** the {learnt}, from {learnt_from}.\n\n**Priors:** {kept}, from {_PRIORS}."


def _likeliest(actions: tuple[str, ...], row: Row) -> str:
    return ", ".join(f"{action} {p:.0%}" for p, action in sorted(zip(row, actions, strict=True), reverse=True)[:3])


def _card(title: str, what: str, origin: str, table: list[str]) -> str:
    return "\n\n".join([f"# {title}", what, origin, "\n".join(table)]) + "\n"
