"""Sees through a rename or a deletion that `mud account` has begun, whether or not the server is running."""

import asyncio
import sqlite3
from pathlib import Path

from mud.server.accounts import saved_hero
from mud.server.accounts.name_changes import NAME_CHANGES, change_records, changes_under_way
from mud.server.accounts.stored_section import NameChange
from mud.server.cluster.realm_list import REALMS
from mud.server.stored import SECTIONS
from mud.store.database import transaction
from mud.store.lock import SaveInUse, lock_save
from mud.store.records import SaveRecords

WAIT_SECONDS, POLL_SECONDS = 20, 0.1
_UNFINISHED = "Until then, the name can't be used."


async def see_through(records: SaveRecords, change: NameChange) -> str:
    """Finish a change if the server is stopped, or else wait for the server to. Return what came of it."""
    try:
        with lock_save(save := records.database.path):
            is_done = await _finish_alone(save, records, change)
        rest = "The hero will follow once every realm has been started."
    except SaveInUse:
        is_done = await _wait_for_server(records, change)
        rest = "The server will finish that as soon as it can, and its log says what it waits for."
    return change.describe() if is_done else f"{change.describe()} {rest} {_UNFINISHED}"


async def _finish_alone(save: Path, records: SaveRecords, change: NameChange) -> bool:
    await change_records(records, [each for each in SECTIONS if each.save == "directory"], change)
    if await records.keys(REALMS):  # The hero may be in another's save, or on its way there.
        return False
    zones = saved_hero.zones_with_packs(save, change.old_name)

    def change_hero(db: sqlite3.Connection) -> bool:
        with transaction(db):
            return saved_hero.change_stopped_save(db, records.table, change, zones)

    if not await records.database.write(change_hero):
        return False
    await change_records(records, [each for each in SECTIONS if each.save == "each realm"], change)
    return await records.delete(NAME_CHANGES, change.old_key)


async def _wait_for_server(records: SaveRecords, change: NameChange) -> bool:
    for _ in range(round(WAIT_SECONDS / POLL_SECONDS)):
        if change not in await changes_under_way(records):
            return True
        await asyncio.sleep(POLL_SECONDS)
    return False
