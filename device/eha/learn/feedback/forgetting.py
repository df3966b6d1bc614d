"""Deleting a class that the family taught, and leaving models that are damaged."""

from eha.errors import InputError
from eha.index.shredding import shred
from eha.learn.feedback.state import idle, post
from eha.learn.history import locked_history
from eha.learn.training import forget
from eha.profile.editing import remove_state
from eha.store.files import NewerFormatError
from eha.store.models import load_models
from eha.store.paths import data_dir, shipped


def taught_classes() -> list[str]:
    """The states that did not come with the program."""
    own, plain = (
        {path.stem for path in root.glob("states/*.json")} for root in (data_dir() / "models", shipped("models"))
    )
    return sorted(own - plain)


def delete_class(name: str) -> None:
    """Take a taught class out of the profiles and the models, and destroy its examples. Events keep their labels."""
    with idle():
        if name not in taught_classes():
            raise InputError("that is not a class that you taught; it may have been deleted already")
        load_models()  # if they are damaged, the profiles must not lose it either
        remove_state(name)  # first, because a profile may not name a state that has no model
        for trace in forget(name):
            shred(trace)
        post(state="idle", message="", adopted=None, new_state="")


def is_damaged() -> bool:
    """Whether what has been learnt cannot be read. A later release's models are not damaged."""
    try:
        load_models()
    except InputError as error:
        load_models(shipped("models"))  # if these fail too, going back would lose everything and mend nothing
        return not isinstance(error, NewerFormatError)
    return False


def mend() -> None:
    """Go back to the latest models that can be read. The classes that those lack leave the profiles too."""
    with idle(), locked_history() as history:
        while is_damaged():
            for state in set(taught_classes()) - history.previous_states():
                remove_state(state)
            history.undo()
            post(state="idle", message="It reads faces as it did before.", adopted=None, new_state="")
