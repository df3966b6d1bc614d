import multiprocessing
import os
import subprocess
import sys

import pytest

from eha.errors import EhaError, InputError
from eha.learn.workers import cores, run_all, run_each
from jobs import work

pytestmark = pytest.mark.skipif(cores() < 2, reason="one core needs no workers")


def test_results_come_from_other_processes_in_order_and_progress_reaches_the_end():
    results = run_all(work, "abc", [1, 5, 2], (shown := []).append)
    assert [job for job, _ in results] == ["a", "b", "c"]
    assert os.getpid() not in {process for _, process in results}
    assert shown[-1] == 1


def test_early_results_come_while_a_later_job_is_at_work_and_closing_stops_it():
    results = run_each(work, [*range(50), "hang"], [1] * 51, lambda share: None)
    assert [next(results)[0] for _ in range(50)] == list(range(50))
    results.close()
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(("job", "error", "words"), [("fail", InputError, "bad job"), ("die", EhaError, "memory")])
def test_one_failure_stops_the_other_workers_mid_job(job, error, words):
    with pytest.raises(error, match=words):
        run_all(work, ["hang", job], [2, 1], lambda share: None)
    assert not multiprocessing.active_children()


def test_workers_that_die_while_starting_are_an_error_however_much_they_were_to_be_sent():
    script = (  # on standard input, from where a worker cannot import it
        "from functools import partial; from eha.learn.workers import run_all\n"
        "run_all(partial(print, bytes(10**6)), 'ab', [1, 1], float)"
    )
    ended = subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True, timeout=120)
    assert "EhaError: a worker was stopped" in ended.stderr


def test_ctrl_c_stops_the_workers_mid_job():
    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_all(work, ["hang"] * 9, [1] * 9, interrupt)
    assert not multiprocessing.active_children()
