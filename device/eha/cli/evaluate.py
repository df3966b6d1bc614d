"""`eha evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from eha.cli.dataset_options import Labels, Maps, NewEmotions, NewStates
from eha.cli.terminal import note, progress_bar
from eha.errors import InputError

if TYPE_CHECKING:
    from eha.learn.scoring.evaluation import Evaluation


def evaluate(
    datasets: Annotated[
        list[Path], typer.Argument(metavar="DATASET...", help="A folder of videos, stills or traces, labelled or not.")
    ],
    labels: Labels = None,
    maps: Maps = None,
    new_states: NewStates = None,
    new_emotions: NewEmotions = None,
    leave_out: Annotated[
        Literal["person", "video", "none"] | None,
        typer.Option(
            case_sensitive=False,
            help="What each fold leaves out of training: by default a person. none scores the models in use.",
        ),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Leave them out in N groups, which is quicker.")
    ] = None,
    models: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Score these models as they are.")] = None,
    profile: Annotated[str, typer.Option(metavar="NAME|FILE", help="The profile whose advice is scored.")] = "home",
    report: Annotated[
        Path | None, typer.Option(metavar="F.html", help="Where to write the report; by default, the data folder.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every score and each clip's prediction.")] = False,
) -> None:
    """Score displays, states, emotions and advice on labelled clips.

    The models in use are never changed.
    """
    from eha.learn.datasets import load_datasets
    from eha.learn.datasets.labels import Vocabulary
    from eha.learn.scoring import evaluation
    from eha.learn.scoring.report import to_html, to_json
    from eha.profile import load_profile
    from eha.store.files import write_atomically
    from eha.store.models import load_emotions, load_models
    from eha.store.paths import data_path

    if report and (report.suffix.lower() not in (".html", ".htm") or report.is_dir()):
        raise InputError(f"--report {report} is not the name of a web page; give one such as report.html")
    if models and leave_out in ("person", "video"):
        raise InputError(f"--leave-out {leave_out} trains models of its own; drop it to score those of --models")
    if models:
        leave_out = "none"
    if leave_out == "none" and (folds or new_states):
        raise InputError("--folds and --new-state need training, and these models are scored as they are; drop them")
    place, given = load_profile(profile), load_models(models)
    emotions = load_emotions(models).emotions
    vocabulary = Vocabulary.of(given.states, labels, maps or (), new_states or (), emotions, new_emotions or ())
    loaded = load_datasets(datasets, vocabulary, note, progress_bar)
    result = evaluation.evaluate(loaded, place, leave_out, models=given, folds=folds, progress=progress_bar)
    print(to_json(result).decode() if as_json else _text(result), flush=True)
    report = report or data_path("reports", "evaluation.html")
    write_atomically(report, to_html(result))
    note(f"The report is {report}")


def _text(result: "Evaluation") -> str:
    from textwrap import fill

    from eha.learn.scoring.summary import KEY, heading, sections

    lines = [fill(" ".join([*result.method, f"Advice follows the profile {result.profile}.", KEY]), 100)]
    for scores in result.datasets:
        lines += ["", f"{scores.folder}: {heading(scores)}"]
        for section in sections(scores):
            table = [section.header, *section.rows] if section.rows else []
            widths = [max(map(len, column)) for column in zip(*table, strict=True)]
            rows = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
            lines += ["", f"  {section.title}", *(f"    {line}" for line in [*rows, *section.lines])]
    return "\n".join(lines)
