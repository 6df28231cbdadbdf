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


@pytest.fixture
def paused_collector():
    """For a test that reaches the recursion limit, where the finalizers of earlier tests' garbage would fail."""
    was_enabled = gc.isenabled()
    gc.disable()
    yield
    if was_enabled:
        gc.enable()
