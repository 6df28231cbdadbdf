"""`mud bench replay`: one game by the automatic player, then recorded, checked, filmed and saved.

The baseline for checking is the same orders stepped with no recording to read or check. The baseline for saving is a
bare SQLite commit of one row, with the same settings, on the same disk.
"""

import asyncio
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from mud.bot.runner import BotRunner
from mud.content.catalog import Catalog
from mud.core.registry import Registry
from mud.core.ticks import TICKS_PER_SECOND
from mud.host.replay.export import export
from mud.sim.changes import ChangeSet
from mud.sim.directives import class_named
from mud.sim.features import load_world
from mud.sim.recording_lines import MemoryRecorder
from mud.sim.replays.replay import ReplayResult, check_file
from mud.sim.simulation import Simulation
from mud.store.database import connect
from mud.store.store import Store

SEED, TURNS = "1", 3000
STEPS_SAVED = 500


def run() -> dict[str, object]:
    registry, catalog = load_world()
    steps: list[ChangeSet] = []
    result = BotRunner(registry, catalog, steps.append).play(SEED, class_named(catalog, "").id, TURNS)
    recorder, checks = MemoryRecorder(registry, catalog), list[ReplayResult]()
    with tempfile.TemporaryDirectory() as name:
        bare, filmed = Path(name, "bare.rec"), Path(name, "filmed.rec")
        recording = _seconds(lambda: list(map(recorder.add, steps)))
        export(recorder.lines, bare, registry, catalog, hero=None)
        filming = _seconds(lambda: export(recorder.lines, filmed, registry, catalog))
        checking = _seconds(lambda: checks.append(check_file(bare, registry, catalog)))
        stepping = _seconds(lambda: _step_again(registry, catalog, steps))
        saving = {
            label: asyncio.run(_save(Path(name, f"{label}.db"), durable, registry, catalog, steps[:STEPS_SAVED]))
            for label, durable in (("save", False), ("durable_save", True))
        }
        [check] = checks
        return {
            "ok": check.problem is None and check.hash == result.hash,
            "turns": result.turns,
            "steps": check.steps,
            "ticks": check.ticks,
            "check_seconds": round(checking, 2),
            "baseline_seconds": round(stepping, 2),
            "ticks_per_second": round(check.ticks / checking),
            "times_real_time": round(check.ticks / checking / TICKS_PER_SECOND),
            "record_us_per_step": round(1e6 * recording / len(steps), 1),
            "export_seconds": round(filming, 2),
            "bytes": bare.stat().st_size,
            "bytes_with_frames": filmed.stat().st_size,
            **saving,
        }


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _step_again(registry: Registry, catalog: Catalog, steps: list[ChangeSet]) -> None:
    sim = Simulation(registry, catalog)
    for changes in steps:
        sim.step(changes.orders)


async def _save(
    path: Path, durable: bool, registry: Registry, catalog: Catalog, steps: list[ChangeSet]
) -> dict[str, float]:
    """Time each commit by the wall clock, since most of it is spent waiting for the disk."""
    store, ours, theirs = await Store.open(path, durable), [], []
    try:
        await store.start_recording(registry, catalog)
        for changes in steps:
            began = time.perf_counter()
            await store.commit(changes)
            ours.append(time.perf_counter() - began)
    finally:
        await store.close()
    with closing(connect(path, durable)) as db:
        for _ in steps:
            began = time.perf_counter()
            db.execute("UPDATE game SET step = step + 1")
            theirs.append(time.perf_counter() - began)
    return {
        "median_ms": round(1000 * statistics.median(ours), 3),
        "baseline_median_ms": round(1000 * statistics.median(theirs), 3),
    }
