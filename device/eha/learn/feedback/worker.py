"""The process that learns. It yields the processor to the advice, and is the first to go if memory runs out."""

import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path

from eha.errors import EhaError
from eha.learn.feedback.state import post
from eha.link import heavy_work


def main() -> None:
    """Do the job on standard input, and post how it ended."""
    job = pickle.load(sys.stdin.buffer)
    os.nice(19)
    with suppress(OSError):  # only Linux has it
        Path("/proc/self/oom_score_adj").write_text("1000")
    from eha.learn.feedback.classes import learn_class
    from eha.learn.feedback.retraining import learn_corrections

    try:
        with heavy_work():
            adopted, message = learn_class(job) if job else learn_corrections(lambda share: post(progress=share))
        post(state="adopted" if adopted else "kept", message=message, progress=1.0)
    except (EhaError, OSError) as error:
        post(state="failed", message=f"It could not learn: {error}")
    except MemoryError:
        post(state="failed", message="It could not learn: there is too little memory; restart, and try again")


if __name__ == "__main__":
    main()
    os._exit(0)  # the job is over only when its lock is free, and tidying up the libraries takes seconds on a board
