"""Long jobs on every core, with progress. Workers are new processes, so a calling script needs a `__main__` guard."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, BrokenExecutor, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from eha.errors import EhaError

Job = TypeVar("Job")
Result = TypeVar("Result")
Show = Callable[[float], None]  # takes the share that is done
Progress = Callable[[str], AbstractContextManager[Show]]  # takes the name of a stage

_REFRESH_S = 0.2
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
    total = sum(sizes) or 1
    weights = [size / total for size in sizes]
    if not small and (count := min(cores(), len(jobs))) > 1:
        return _run_in_workers(work, jobs, weights, show, count)
    results, done = [], 0.0
    for job, weight in zip(jobs, weights, strict=True):
        results.append(work(job, partial(_show_part, show, done, weight)))
        done += weight
        show(done)
    return results


def _show_part(show: Show, done: float, weight: float, share: float) -> None:
    show(done + weight * share)


def _run_in_workers(
    work: Callable[[Job, Show], Result], jobs: Sequence[Job], weights: Sequence[float], show: Show, count: int
) -> list[Result]:
    context = multiprocessing.get_context("spawn")
    shares = context.RawArray("d", len(jobs))
    lifeline, our_end = context.Pipe(duplex=False)
    longest_first = sorted(range(len(jobs)), key=lambda index: -weights[index])
    try:
        with lifeline, ProcessPoolExecutor(count, context, _start, (work, shares, lifeline)) as pool, our_end:
            futures = {index: pool.submit(_run, index, jobs[index]) for index in longest_first}
            pool.submit(int)  # the pool watches a new worker for death only from the job after the one that began it
            waiting = set(futures.values())
            while waiting:
                done, waiting = wait(waiting, _REFRESH_S, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                show(sum(share * weight for share, weight in zip(shares[:], weights, strict=True)))
            pool.shutdown()
    except BrokenExecutor as error:
        raise EhaError("a worker was stopped, most likely for lack of memory; close other programs") from error
    return [futures[index].result() for index in range(len(jobs))]


def _start(work: object, shares: object, lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # every core already has a worker
    _worker.update(work=work, shares=shares)
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    """Stop mid-job when the parent gives up or is killed, since either closes its end."""
    lifeline.poll(None)
    os._exit(1)


def _run(index: int, job: object) -> Any:
    show = partial(_worker["shares"].__setitem__, index)
    result = _worker["work"](job, show)
    show(1.0)
    return result
