import gc
import os

import pytest

from mud.cli.collector import making_what_stays

# As `mud.cli.main` sets them, and before NumPy and pydantic are imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
gc.set_threshold(50_000, 20, 20)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    with making_what_stays():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol():
    """Free a test's garbage as it ends. What survives is in caches, which no later collection need search."""
    try:
        return (yield)
    finally:
        gc.collect()
        gc.freeze()


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Run one worker more than there are cores, since the tests of a server mostly wait for its ticks."""
    return (yield) + 1


@pytest.fixture
def paused_collector():
    """For a test that reaches the recursion limit, where the finalizers of earlier tests' garbage would fail."""
    was_enabled = gc.isenabled()
    gc.disable()
    yield
    if was_enabled:
        gc.enable()
