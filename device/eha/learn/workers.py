"""Long jobs on every core, with progress. Workers are new processes, so a calling script needs a `__main__` guard."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence, Sized
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection
from operator import itemgetter
from typing import Any, TypeVar

from eha.errors import EhaError

Job = TypeVar("Job")
Result = TypeVar("Result")
Show = Callable[[float], None]  # takes the share that is done
Progress = Callable[[str], AbstractContextManager[Show]]  # takes the name of a stage

_REFRESH_S = 0.2
_QUEUED = 4  # jobs for each worker; waiting on all of thousands at once would cost their number squared
_worker: dict[str, Any] = {}  # in a worker, what its jobs share


def no_progress(stage: str) -> AbstractContextManager[Show]:
    """Progress that nobody watches."""
    return nullcontext(lambda share: None)


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    work: Callable[[Job, Show], Result], jobs: Sequence[Job], sizes: Sequence[float], show: Show, *, small: bool = False
) -> list[Result]:
    """`work(job, show)` for each job, in order. `work` is sent to each worker once, so it can carry shared data.

    `sizes` are the jobs' relative costs. `small` work is over before workers could start, and is done here.
    """
    order = list(range(len(jobs)))
    if _worker_count(jobs, small) > 1:
        order.sort(key=lambda index: -sizes[index])  # so that no core is left alone with a long job at the end
    results = run_each(work, [jobs[index] for index in order], [sizes[index] for index in order], show, small=small)
    return [result for _, result in sorted(zip(order, results, strict=True), key=itemgetter(0))]


def run_each(
    work: Callable[[Job, Show], Result], jobs: Sequence[Job], sizes: Sequence[float], show: Show, *, small: bool = False
) -> Generator[Result, None, None]:
    """As `run_all`, but each result comes as soon as those before it have. Close it to stop the workers early."""
    total = sum(sizes) or 1
    weights = [size / total for size in sizes]
    if (count := _worker_count(jobs, small)) > 1:
        try:
            yield from _run_in_workers(work, jobs, weights, show, count)
        except BrokenExecutor as error:
            raise EhaError("a worker was stopped, most likely for lack of memory; close other programs") from error
        return
    done = 0.0
    for job, weight in zip(jobs, weights, strict=True):
        yield work(job, partial(_show_part, show, done, weight))
        done += weight
        show(done)


def _worker_count(jobs: Sized, small: bool) -> int:
    return 1 if small else min(cores(), len(jobs))


def _show_part(show: Show, done: float, weight: float, share: float) -> None:
    show(done + weight * share)


def _run_in_workers(
    work: Callable[[Job, Show], Result], jobs: Sequence[Job], weights: Sequence[float], show: Show, count: int
) -> Iterator[Result]:
    context = multiprocessing.get_context("spawn")
    shares = context.RawArray("d", len(jobs))
    # In shared memory, because a large argument would block us for ever on the pipe of a worker that died starting.
    pickled = pickle.dumps(work)
    parcel = context.RawArray("c", len(pickled))
    parcel.raw = pickled
    del pickled
    lifeline, our_end = context.Pipe(duplex=False)
    unsent = iter(enumerate(jobs))
    sent: dict[Future[Result], int] = {}
    ready: dict[int, Result] = {}
    done = 0.0
    with lifeline, ProcessPoolExecutor(count, context, _start, (parcel, shares, lifeline)) as pool, our_end:
        for due in range(len(jobs)):
            while due not in ready:
                for index, job in islice(unsent, _QUEUED * count - len(sent)):
                    sent[pool.submit(_run, index, job)] = index
                    if index == count - 1:
                        pool.submit(int)  # the pool watches a new worker for death only from the job after its first
                for future in wait(sent, _REFRESH_S, FIRST_COMPLETED).done:
                    index = sent.pop(future)
                    ready[index] = future.result()
                    done += weights[index]
                show(done + sum(shares[index] * weights[index] for index in sent.values()))
            yield ready.pop(due)
        pool.shutdown()


def _start(parcel: Any, shares: object, lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # every core already has a worker
    _worker.update(work=pickle.loads(parcel), shares=shares)
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    """Stop mid-job when the parent gives up or is killed, since either closes its end."""
    lifeline.poll(None)
    os._exit(1)


def _run(index: int, job: object) -> Any:
    return _worker["work"](job, partial(_worker["shares"].__setitem__, index))
