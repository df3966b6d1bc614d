"""Work for worker processes, which must be able to import it."""

import os
import threading

from eha.errors import InputError


def work(job, show):
    if job == "die":
        os._exit(9)
    if job == "fail":
        raise InputError("bad job")
    if job == "hang":
        threading.Event().wait()
    return job, os.getpid()
