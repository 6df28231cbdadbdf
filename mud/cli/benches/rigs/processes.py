"""Starts real servers for benchmarks, and reads what their processes cost from /proc, which only Linux has."""

import asyncio
import re
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from mud.core.errors import MudError

NEEDS_LINUX = {"not_measured": "this benchmark reads /proc, which only Linux has"}


def has_proc() -> bool:
    return Path("/proc/self/stat").exists()


def children(pid: int) -> list[int]:
    return [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]


def family(pid: int) -> list[int]:
    """Return a process and all its descendants."""
    return [pid, *(each for child in children(pid) for each in family(child))]


def cpu_seconds(pid: int) -> float:
    """Return the time that a process's living threads have run for."""
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def memory_mib(pid: int, measure: str = "Rss") -> float:
    """Return a process's resident memory or, with "Pss", that with each shared page divided among its users."""
    found = re.search(rf"(?m)^{measure}: +(\d+) kB", Path(f"/proc/{pid}/smaps_rollup").read_text())
    return int(found[1]) / 1024 if found else 0


@asynccontextmanager
async def running_mud(*arguments: object) -> AsyncIterator[tuple[int, int]]:
    """Run a subcommand that serves. Yield its process id and, if it listens, its port, once it is ready."""
    command = (sys.executable, "-m", "mud", *map(str, arguments))
    process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    try:
        assert process.stdout
        if not (first_line := await process.stdout.readline()):
            raise MudError("The server did not start.")
        port = re.match(rb"listening on \S+:(\d+)", first_line)
        yield process.pid, int(port[1]) if port else 0
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.communicate()
