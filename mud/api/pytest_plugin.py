"""The pytest plugin: a failed test shows the map and the last events of each Game that it held.

Pytest loads this for every project on the machine, so it imports nothing of the game and offers no fixture.
"""

import sys
from collections.abc import Generator

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and call.excinfo and "mud.api.game" in sys.modules:
        from mud import Creature, Game
        from mud.api.describe import describe

        held = (value for entry in call.excinfo.traceback for value in entry.frame.f_locals.values())
        # A Game whose constructor raised has no harness.
        harnesses = dict.fromkeys(getattr(each, "_harness", None) for each in held if isinstance(each, Game | Creature))
        report.sections += (("gloamdeep", describe(harness)) for harness in harnesses if harness)
    return report
