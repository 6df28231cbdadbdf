"""Saving records, such as preferences, in the background, and holding on to them while the disk is full."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mud.core.errors import MudError, Unreachable
from mud.store.records import Records

log = logging.getLogger("mud.host")

RETRY_SECONDS = 1.0
PATIENCE_SECONDS = 2.0  # For one who waits to be told that a record is saved.


class RecordWriter:
    """A writer that keeps each record's latest value until it is saved, however many tries that takes."""

    def __init__(self, records: Records, on_delay: Callable[[str], None]) -> None:
        """`on_delay` is called with a record's key, once, when that record has to wait."""
        self._records, self._on_delay = records, on_delay
        self._unsaved: dict[tuple[str, str], Any] = {}  # By section and key.
        self._delayed: set[tuple[str, str]] = set()
        self._progress = asyncio.Event()  # Set whenever a record is saved, or found to be delayed.
        self._task: asyncio.Task[None] | None = None

    async def get(self, section: str, key: str) -> Any:
        """Return a record's latest value, saved or not, or None if there is none."""
        if (section, key) in self._unsaved:
            return self._unsaved[section, key]
        return await self._records.get(section, key)

    def put(self, section: str, key: str, value: Any) -> None:
        self._unsaved[section, key] = value
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._keep_trying())

    async def wait_until_saved(self) -> None:
        if self._task:
            await asyncio.wait([self._task])

    async def is_saved(self, key: str) -> bool:
        """Wait until the records with this key are saved, or have to wait. Return whether they are saved."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while any(name[1] == key for name in self._unsaved.keys() - self._delayed):
                    self._progress.clear()
                    await self._progress.wait()
        return all(name[1] != key for name in self._unsaved)

    async def close(self) -> None:
        """Try once more to save what is waiting, and log whatever is lost."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        try:
            await self._save_all()
        except MudError as error:
            lost = ", ".join(f"{section} of {key}" for section, key in self._unsaved)
            log.error("These changes were never saved: %s. %s", lost, error)

    async def _keep_trying(self) -> None:
        while self._unsaved:
            try:
                await self._save_all()
            except MudError as error:
                # The directory's absence is routine in a restart, and the gateway logs it when it is not.
                level = logging.INFO if isinstance(error, Unreachable) else logging.ERROR
                for section, key in sorted(self._unsaved.keys() - self._delayed):
                    self._delayed.add((section, key))
                    log.log(level, "The %s of %r can't be saved yet, and will be tried again: %s", section, key, error)
                    self._on_delay(key)
                self._progress.set()
                await asyncio.sleep(RETRY_SECONDS)

    async def _save_all(self) -> None:
        while self._unsaved:
            name, value = next(iter(self._unsaved.items()))
            await self._records.put(*name, value)
            self._delayed.discard(name)
            self._progress.set()
            latest = self._unsaved.pop(name)
            if latest is not value:  # It changed while it was being saved, so it goes to the back of the line.
                self._unsaved[name] = latest
