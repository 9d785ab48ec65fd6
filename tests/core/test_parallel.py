"""The pool of workers: its order, its look-ahead and a death at the worst moment."""

import os
import signal
import sys
from functools import partial

from synth.core.parallel import ordered_map


def die_once_while_answering(mark, job):
    def kill_after_half(frame, event, function):
        if event == "c_call" and function.__name__ == "write":
            function(b"\x80\x04B\xff\xff\x00\x00half of a result")
            function.__self__.flush()
            os.kill(os.getpid(), signal.SIGKILL)

    if job == 1 and not mark.exists():
        mark.touch()
        sys.setprofile(kill_after_half)
    return job


def test_a_worker_that_is_killed_while_it_answers_is_replaced(tmp_path):
    mark = tmp_path / "died"
    assert list(ordered_map(partial(die_once_while_answering, mark), range(6), 2)) == [*range(6)]
    assert mark.exists()


def test_jobs_are_taken_only_a_little_ahead_of_the_results():
    jobs = iter(range(1000))
    results = ordered_map(abs, jobs, 2)
    assert next(results) == 0
    results.close()
    assert next(jobs) == 9
