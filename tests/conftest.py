import fcntl
import os
import pickle
from functools import cache

import pytest

import derivations


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory, request):
    """One for the whole run, however many processes the tests have."""
    folder = tmp_path_factory.getbasetemp()
    return folder.parent if hasattr(request.config, "workerinput") else folder


@pytest.fixture(scope="session", autouse=True)
def settings_of_the_run(run_folder):
    """The tests share their certificates, but not with the user or an earlier run. None races the clock."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DERIVATIONS_CACHE", str(run_folder / "certificates"))
        patch.setenv("DERIVATIONS_TIMEOUT", "180")
        patch.setenv("DERIVATIONS_BUDGET", "inf")
        patch.setenv("DERIVATIONS_WORKERS", "fork")  # A test may patch what a worker calls. test_spawn.py has the rest.
        yield


@pytest.fixture(scope="session")
def audited(run_folder):
    """`audited("classical")` is that collection's report, made once a run."""

    @cache
    def report(name):
        with (run_folder / f"{name}.report").open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if not os.path.getsize(file.name):
                pickle.dump(derivations.check(name), file)
            file.seek(0)
            return pickle.load(file)

    return report
