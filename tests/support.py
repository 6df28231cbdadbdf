"""What tests of every layer need."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MUD = [sys.executable, "-m", "mud"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}


def shared(name):
    """A file of outside reference data, kept beside the checkout. The test is skipped where it is absent."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"no reference data: {name}")
    return path


def program(name):
    """The path of a real client. The test is skipped where it is missing, except in CI."""
    path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def mud(*arguments, input="", **environment):
    """Runs the `mud` command in another process."""
    return subprocess.run(
        [*MUD, *map(str, arguments)],
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        env=ENVIRONMENT | environment,
    )
