"""What tests of every layer need."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple
from unittest import mock

import pytest

from mud.cli.main import main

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
    path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + os.pathsep.join(["/usr/games", "/usr/sbin"]))
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


class Ran(NamedTuple):
    returncode: int
    stdout: str
    stderr: str


def mud(*arguments, input="", **environment):
    """Runs the `mud` command. A start takes seconds, so it runs in this process unless it needs an environment."""
    arguments = list(map(str, arguments))
    if environment:
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 120, "env": ENVIRONMENT | environment}
        done = subprocess.run([*MUD, *arguments], input=input, **options)
        return Ran(done.returncode, done.stdout, done.stderr)
    with _typing(input), redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        with pytest.raises(SystemExit) as exit:
            main(arguments)
        return Ran(exit.value.code, out.getvalue(), err.getvalue())


@contextmanager
def _typing(text):
    before = os.dup(0)
    with TemporaryFile() as typed, mock.patch("sys.stdin", StringIO()):
        typed.write(text.encode())
        typed.seek(0)
        os.dup2(typed.fileno(), 0)
        try:
            yield
        finally:
            os.dup2(before, 0)
            os.close(before)
