import gc

import pytest


@pytest.fixture
def paused_collector():
    """For a test that reaches the recursion limit, where the finalizers of earlier tests' garbage would fail."""
    was_enabled = gc.isenabled()
    gc.disable()
    yield
    if was_enabled:
        gc.enable()
