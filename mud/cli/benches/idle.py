"""`mud bench idle`: a real `mud serve` with nobody on it, whose save is new, then old, then ten times as old.

The baseline is a Python that only imports the libraries. Memory and CPU are those of all the server's processes.
Some libraries are loaded only for the first player, so memory is measured again when one has come and gone.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from mud.cli.benches.population import fill_with_offline_heroes
from mud.cli.benches.rigs.processes import NEEDS_LINUX, cpu_seconds, family, has_proc, memory_mib
from mud.cli.benches.rigs.terminal import ScriptedTerminal
from mud.core.errors import MudError
from mud.store.paths import server_save

AGES = {"new": 0, "old": 200, "ten_times_as_old": 2000}  # In heroes. Every tenth has left a floor asleep.
STARTS, IDLE_SECONDS = 3, 5
_LIBRARIES = "import aiosqlite, argon2, numpy, pydantic.main, tcod, typer; print(flush=True); input()"


def run() -> dict[str, object]:
    if not has_proc():
        return dict(NEEDS_LINUX)
    figures: dict[str, object] = {"baseline": _measure_start("-c", _LIBRARIES)}
    for name, heroes in AGES.items():
        with tempfile.TemporaryDirectory() as data:
            asyncio.run(fill_with_offline_heroes(save := server_save(Path(data)), heroes))
            stored = {"heroes": heroes, "save_mib": round(save.stat().st_size / 2**20, 1)}
            figures[name] = stored | _measure_start("-m", "mud", "serve", "--port", "0", "--data", data)
    return figures


def _measure_start(*arguments: str) -> dict[str, float]:
    """Start Python with these arguments. Time it until it prints a line, and then measure it idle."""
    starts = []
    for start in range(STARTS):
        began, pipe = time.perf_counter(), subprocess.PIPE
        with subprocess.Popen([sys.executable, *arguments], stdin=pipe, stdout=pipe, stderr=pipe) as process:
            try:
                if not (process.stdout and (first_line := process.stdout.readline())):
                    raise MudError(f"The server did not start: {process.communicate()[1].decode(errors='replace')}")
                starts.append(time.perf_counter() - began)
                if start == STARTS - 1:
                    figures = _idle(process.pid)
                    if port := first_line.partition(b":")[2]:
                        asyncio.run(_visit(int(port)))
                        figures["mib_after_a_visit"] = round(sum(map(memory_mib, family(process.pid))))
            finally:
                process.terminate()
    return {"ready_seconds": round(median(starts), 2), **figures}


def _idle(pid: int) -> dict[str, float]:
    time.sleep(1)  # The first backup is made at once.
    pids = family(pid)
    before = sum(map(cpu_seconds, pids))
    time.sleep(IDLE_SECONDS)
    return {
        "mib": round(sum(map(memory_mib, pids))),
        "mib_with_shared_pages_divided": round(sum(memory_mib(each, "Pss") for each in pids)),
        "percent_of_a_core": round((sum(map(cpu_seconds, pids)) - before) * 100 / IDLE_SECONDS, 2),
    }


async def _visit(port: int) -> None:
    terminal = await ScriptedTerminal.join(port, "Visitor", full_screen=True)
    await terminal.expect(b"@")
    terminal.transport.close()
    await asyncio.sleep(1)
