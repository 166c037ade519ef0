import gc
import signal

import pytest

from theorycheck.runner.processes import keep_freed_memory

signal.signal(signal.SIGINT, signal.default_int_handler)  # a run in the background inherits one that ignores it
# Many tests prove in this process, so it is tuned as a worker is.
gc.set_threshold(500_000)
keep_freed_memory()


def pytest_sessionfinish():
    gc.freeze()  # pytest collects garbage five times at its end, which takes so long that xdist interrupts it


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """No test reads the user's cache, or that of another test."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("THEORYCHECK_CACHE", str(folder))
    return folder


@pytest.fixture(autouse=True, scope="session")
def cache_of_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("THEORYCHECK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
