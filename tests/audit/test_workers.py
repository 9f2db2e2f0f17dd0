import itertools
import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest
from flint import fmpz

from derivations.audit import workers
from derivations.audit.workers import Draft, Pool, may_take_shortcut
from derivations.errors import InputError

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and an address-space limit")


def outcomes(function, items, jobs=2, timeout=60):
    with closing(Pool(function, jobs, timeout)) as pool:
        return list(pool.map(items))


def spin():
    return sum(itertools.count())


def alive(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def test_outcomes_keep_the_order_of_the_items():
    done = outcomes(lambda n: time.sleep(0.1 * (n == 0)) or n * n, range(50))
    assert [(d.item, d.value, d.failure) for d in done] == [(n, n * n, None) for n in range(50)]


def test_workers_are_reused_from_one_call_to_the_next():
    with closing(Pool(lambda _: os.getpid(), 2, 60)) as pool:
        pids = {done.value for _ in range(3) for done in pool.map(range(10))}
    assert len(pids) == 2
    assert os.getpid() not in pids


def test_items_are_drawn_lazily_even_behind_a_slow_one(monkeypatch):
    monkeypatch.setattr(workers, "LOOKAHEAD", 5)
    items = iter(range(1000))
    with closing(Pool(lambda n: time.sleep(0.3 * (n == 0)), 2, 60)) as pool:
        next(pool.map(items))
    assert next(items) < 10


@pytest.mark.parametrize(
    ("mishap", "says"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "its worker was killed"),
        (lambda: os._exit(7), "its worker crashed (exit status 7)"),
        (lambda: os.kill(os.getpid(), signal.SIGTERM), "its worker crashed (Terminated"),
        (lambda: sys.exit(0), "its worker crashed"),
        (lambda: 1 / 0, "internal error (ZeroDivisionError"),
        (lambda: lambda: "cannot be pickled", "its worker crashed"),
        pytest.param(lambda: bytearray(3 << 30), "stopped at the memory cap of 2 GiB", marks=linux),
    ],
)
def test_a_mishap_costs_one_item_which_says_so(mishap, says):
    done = outcomes(lambda n: mishap() if n == 2 else n, range(5))
    assert [d.value for d in done] == [0, 1, None, 3, 4]
    assert done[2].failure.startswith(says)


def test_the_timeout_reaches_code_that_holds_the_interpreter():
    (done,) = outcomes(fmpz.fac_ui, [10**8], timeout=0.2)
    assert done.failure == "stopped at the timeout of 0.2 s"


def test_time_off_the_processor_does_not_count_towards_the_timeout():
    assert [done.failure for done in outcomes(time.sleep, [0.4], timeout=0.2)] == [None]


def test_a_worker_that_hangs_is_given_up(monkeypatch):
    monkeypatch.setattr(workers, "GRACE", 0)
    (done,) = outcomes(time.sleep, [600], timeout=0.02)
    assert done.failure.endswith("with no answer")


def test_an_item_too_deep_to_send_costs_only_itself():
    deep = ()
    for _ in range(100_000):
        deep = (deep,)
    done = outcomes(len, [(), deep, (1,)])
    assert [(d.value, d.failure) for d in done] == [
        (0, None),
        (None, "it is nested too deeply to be checked"),
        (1, None),
    ]


@linux
def test_a_worker_killed_while_idle_costs_nothing():
    with closing(Pool(lambda _: os.getpid(), 1, 60)) as pool:
        (first,) = pool.map([1])
        os.kill(first.value, signal.SIGKILL)
        assert eventually(lambda: not alive(first.value))
        (second,) = pool.map([1])
    assert second.failure is None


def test_a_worker_that_has_grown_is_replaced(monkeypatch):
    monkeypatch.setattr(workers, "RETIRING_GROWTH", -1)
    assert len({done.value for done in outcomes(lambda _: os.getpid(), range(4), jobs=1)}) == 4


def test_an_item_that_fails_after_a_shortcut_is_tried_again_without_it():
    (done,) = outcomes(lambda _: os._exit(1) if may_take_shortcut() else "the long way", [1])
    assert done.value == "the long way"
    (done,) = outcomes(lambda _: os._exit(may_take_shortcut() + 5), [1])
    assert done.failure == "its worker crashed (exit status 5)"


@pytest.mark.parametrize(
    ("improve", "value"),
    [(lambda: "better", "better"), (lambda: 1 / 0, "good"), (lambda: os._exit(1), "good"), (spin, "good")],
)
def test_a_draft_stands_unless_it_is_improved(improve, value):
    done = outcomes(lambda _: Draft("good", improve), range(2), jobs=1, timeout=0.5)
    assert [(d.value, d.failure) for d in done] == [(value, None)] * 2


def test_bad_input_found_by_a_worker_is_raised_with_its_place():
    def refuse(_):
        raise InputError("no good", "lemma.py", 3)

    with pytest.raises(InputError, match=r"lemma\.py:3: no good"):
        outcomes(refuse, [1])


def test_a_worker_cannot_write_into_the_report(capfd):
    outcomes(lambda _: os.write(1, b"last words"), [1])
    assert capfd.readouterr() == ("", "last words")


STALLING = """
import os
from contextlib import closing
from flint import fmpz
from derivations.audit.workers import Pool

def stall(n):
    os.write(2, b"%d\\n" % os.getpid())
    return fmpz.fac_ui(n)

with closing(Pool(stall, 2, 600)) as pool:
    list(pool.map([10**8] * 2))
"""


@linux
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_its_parent(ending):
    program = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + STALLING
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        pids = [int(parent.stderr.readline()) for _ in range(2)]
        assert all(map(alive, pids))
        parent.send_signal(ending)
        parent.wait(30)
    assert eventually(lambda: not any(map(alive, pids)))
