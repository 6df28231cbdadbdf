"""The Archive, which turns the save of each finished run into its files, and keeps those within their limit.

What is still to be done is a record, so a kill only puts it off. Frames are drawn once, by another process, when the
run ends. Nothing that a visitor asks for makes any.
"""

import asyncio
import json
import logging
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.link.run_messages import RunStory
from mud.server.settings import Settings
from mud.server.solo import ledger
from mud.server.solo.files import RunFiles
from mud.server.solo.ledger import CHORES, LISTS, RUNS, FinishedRun
from mud.server.solo.story import STORY_JSON
from mud.sim.replays import recording
from mud.store.recorder import recorded_lines
from mud.store.records import RecordChange, Records, removals

log = logging.getLogger(__name__)

CHORE_SECONDS = 60  # Between looks for chores that failed, or that `mud account` has left.
FILMING_SECONDS = 600  # For one run.
FILMING_MODULE = "mud.server.solo.filming"
RECORD_BYTES = 1024  # What each run is charged besides its files, for its records.
SPARED = 20  # The top of each table for all time, whose runs are the last to be dropped.


class Archive:
    """The keeper of finished runs' files. It works in the directory."""

    def __init__(self, settings: Settings, records: Records, files: RunFiles) -> None:
        self.is_open: Callable[[str], bool] = lambda run_id: False  # Whether a run's save is still in use.
        self.ledger_lock = asyncio.Lock()
        self._settings, self._records, self.files = settings, records, files
        self._has_chores = asyncio.Event()
        self._used: int | None = None  # Bytes. They are first counted when a run is added, so that no start waits.
        self.packed: set[str] = set()  # Runs whose files are made, and whose saves wait to be closed.

    def look_for_chores(self) -> None:
        self._has_chores.set()

    async def run(self) -> None:
        """Do the chores as they come, until cancelled."""
        while True:
            self._has_chores.clear()
            with suppress(MudError):  # The game's loop reports a save that can't be used.
                for run_id, chore in (await self._records.all(CHORES, str)).items():
                    await self._try_chore(run_id, chore)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._has_chores.wait(), CHORE_SECONDS)

    def write_story(self, run_id: str, story: RunStory) -> None:
        try:
            self.files.finished.mkdir(parents=True, exist_ok=True)
            with atomic_write(self.files.part(run_id, "story")) as new:
                new.write_bytes(STORY_JSON.dump_json(story))
        except OSError as error:  # The score matters more than the page.
            log.error("The story of the run %s can't be written: %s", run_id, error)

    async def _try_chore(self, run_id: str, chore: str) -> None:
        try:
            if chore == "pack" and run_id not in self.packed and await ledger.find_run(self._records, run_id):
                await self._pack(run_id)
            if not self.is_open(run_id):
                await asyncio.to_thread(self.files.delete_save, run_id)
                if not await ledger.find_run(self._records, run_id):
                    await self._delete_parts(run_id)
                await self._records.delete(CHORES, run_id)
                self.packed.discard(run_id)
        except OSError as error:
            log.error("The files of the run %s can't be written. It will be tried again. %s", run_id, error)

    async def _pack(self, run_id: str) -> None:
        await asyncio.to_thread(self._write_recording, run_id)  # So that it has one even if the filming fails.
        if self.files.part(run_id, "rec").exists() and self.files.save(run_id).exists():
            await self._film(run_id)
        self.packed.add(run_id)
        if self._used is None:
            self._used = await asyncio.to_thread(self.files.finished_size, RECORD_BYTES)
        else:
            self._used += self.files.size(run_id) + RECORD_BYTES
        await self._trim()

    def _write_recording(self, run_id: str) -> None:
        if (path := self.files.part(run_id, "rec")).exists():
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with atomic_write(path) as new, new.open("wb") as file:
                recording.write(file, recorded_lines(self.files.save(run_id)))
        except MudError as error:
            log.warning("The run %s has no recording. %s", run_id, error)

    async def _film(self, run_id: str) -> None:
        files, settings = self.files, self._settings
        job = {
            "save": files.save(run_id),
            "recording": files.part(run_id, "rec"),
            "story": files.part(run_id, "story"),
            "worlds": settings.worlds,
            "plugins": settings.plugins,
        }
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", FILMING_MODULE),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        assert child.stdin and child.stderr
        try:
            child.stdin.write(json.dumps(job, default=str).encode() + b"\n")  # The child ends if this pipe closes.
            async with asyncio.timeout(FILMING_SECONDS):
                errors = await child.stderr.read()
                if await child.wait():
                    log.warning("The run %s has no film. %s", run_id, errors.decode(errors="replace")[-2000:])
        except TimeoutError:
            log.warning("The run %s has no film: it took over %d seconds", run_id, FILMING_SECONDS)
        finally:
            child.stdin.close()
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()
            for half_made in files.finished.glob(f".{run_id}.*.part"):
                half_made.unlink()

    async def _trim(self) -> None:
        """Drop the oldest runs until the rest fit. The best of each table go only if all others have gone."""
        limit = self._settings.solo.storage_mb * 2**20
        for spares in (True, False):
            async for run in ledger.oldest_runs(self._records):
                if self._used is None or self._used <= limit:
                    return
                if not (spares and await self._is_among_the_best(run)):
                    await self._drop(run)

    async def _is_among_the_best(self, run: FinishedRun) -> bool:
        table = f"{ledger.class_table(run.class_id)}/"
        return run.ranked and run.id in (await self._records.starting_with(LISTS, table, str, SPARED)).values()

    async def _drop(self, run: FinishedRun) -> None:
        async with self.ledger_lock:
            gone = [*removals(LISTS, *run.list_keys()), *removals(RUNS, run.id)]
            await self._records.change(*gone, RecordChange("put", CHORES, run.id, "delete"))
        await self._delete_parts(run.id)
        self.look_for_chores()

    async def _delete_parts(self, run_id: str) -> None:
        size = self.files.size(run_id)
        await asyncio.to_thread(self.files.delete_parts, run_id)
        if self._used is not None and size:
            self._used -= size + RECORD_BYTES
