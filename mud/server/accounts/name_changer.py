"""The NameChanger, which carries out in every realm the renames and deletions that have been begun.

The directory goes round the realms, and then its own records, until a whole round finds nothing left to change. So
whatever is saved under the old name meanwhile, as by a session that is ending, is caught by the next round.
"""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from mud.core.errors import MudError, Unreachable
from mud.host.joint_orders import JointOrder
from mud.host.loop import GameLoop
from mud.host.social.chat import ChatService
from mud.link.calls import Call
from mud.link.codec import message
from mud.server.accounts import saved_hero
from mud.server.accounts.name_changes import NAME_CHANGES, change_records, changes_under_way
from mud.server.accounts.stored_section import NameChange, StoredSection
from mud.server.cluster.cluster import Cluster
from mud.server.cluster.trails import OUTBOX
from mud.server.tasks import between_steps
from mud.sim.changes import Order
from mud.sim.directives import Leave
from mud.sim.moving.renaming import MAX_ZONES, RenameHero
from mud.store.database import transaction
from mud.store.records import RecordTable

log = logging.getLogger(__name__)

CHECK_SECONDS = 1.0  # Between looks for a change that `mud account` has begun.
RETRY_SECONDS = 30.0  # For a change that could not be finished, unless a realm comes in reach sooner.
MAX_ROUNDS, ROUND_SECONDS = 20, 0.1


@message("change_name?")
class _ChangeName(Call[bool]):
    """Has a realm do what it can of a change. The answer is whether it found anything to do."""

    change: NameChange


class NameChanger:
    """One realm's part in renames and deletions. Keep `run` running."""

    def __init__(
        self,
        loop: GameLoop,
        cluster: Cluster,
        sections: Sequence[StoredSection],
        follow: Callable[[NameChange], Awaitable[None]],
    ) -> None:
        """`follow` brings what the realm holds in memory up to date. It is called in every round."""
        self._follow = follow
        self._loop, self._host, self._store = loop, loop.host, loop.store
        self._cluster, self._peers, self._sections = cluster, cluster.peers, sections
        self._retry_at: dict[NameChange, float] = {}
        self._finishing = asyncio.Lock()
        self._peers.on_joined.append(lambda realm: self._retry_at.clear())
        self._peers.handlers.answer(_ChangeName, lambda call: self._change_here(call.change))

    async def run(self) -> None:
        while self._peers.is_directory:
            with suppress(MudError):  # The loop reports a save that can't be used.
                for change in await changes_under_way(self._store.records):
                    if self._retry_at.get(change, 0) <= time.monotonic():
                        await self.finish(change)
            await asyncio.sleep(CHECK_SECONDS)

    def realms_away(self) -> list[int]:
        """In the directory, return the realms that may hold heroes, and can't be reached."""
        return [realm for realm in self._cluster.realms.in_service if realm not in self._peers.reachable]

    async def finish(self, change: NameChange) -> str | None:
        """In the directory, carry out a change. Return why it must be tried again later, or None if it is done."""
        async with self._finishing:
            if change not in await changes_under_way(self._store.records):
                return None
            self._retry_at[change] = time.monotonic() + RETRY_SECONDS
            try:
                await self._go_round(change)
            except Exception as error:  # One change's fault must not end the carrying out of others.
                is_bug = not isinstance(error, MudError)
                log.warning("The change to %s is not finished yet. %s", change.old_name, error, exc_info=is_bug)
                return str(error)
            await self._store.records.delete(NAME_CHANGES, change.old_key)
            self._retry_at.pop(change, None)
            return None

    async def _go_round(self, change: NameChange) -> None:
        sections = [section for section in self._sections if section.save == "directory"]
        for _ in range(MAX_ROUNDS):
            away = self.realms_away()
            found = [await self._peers.ask(realm, _ChangeName(change)) for realm in self._peers.reachable]
            if not any([await change_records(self._store.records, sections, change), *found]):
                if away:
                    raise Unreachable(f"Realm {away[0]} is not running.")
                return
            await asyncio.sleep(ROUND_SECONDS)
        raise MudError("The hero is still in the game, or on its way between realms.")

    async def _change_here(self, change: NameChange) -> bool:
        return await self._cluster.mover.locks.run(change.old_key, partial(self._change_while_locked, change))

    async def _change_while_locked(self, change: NameChange) -> bool:
        records = self._store.records
        if await self._take_out_of_play(change) or await records.get(OUTBOX, change.old_key):
            return True
        await self._follow(change)
        await self._host.service(ChatService).wait_until_saved()
        had_hero = await self._change_hero(change)
        sections = [section for section in self._sections if section.save == "each realm"]
        return await change_records(records, sections, change) or had_hero

    async def _take_out_of_play(self, change: NameChange) -> bool:
        """Disconnect the player, and have the hero leave even a fight. Return whether either was in the game."""
        host, key = self._host, change.old_key
        await between_steps(host)
        if not (
            key in host.players or self._cluster.mover.heroes.is_in_use(key)
        ):  # One on a solo run has no hero here.
            return False
        if player := host.players.get(key):
            renamed = f"Your account is now named {change.new_name}. Log in again with that name and your password."
            player.frontend.close(renamed if change.new_name else "Your account has been deleted.")
        elif key in host.sim.roster.present:
            host.order(key, Leave())
        return True

    async def _change_hero(self, change: NameChange) -> bool:
        database, table, key = self._store.database, self._store.records.table, change.old_key
        zones = await asyncio.to_thread(saved_hero.zones_with_packs, self._store.path, change.old_name)
        has_old_name = await database.call(saved_hero.has_old_name, change)
        if not (zones or has_old_name):
            await database.write(_forget_scope, table, key)
            return False
        directive = RenameHero(change.old_name, change.new_name or "", tuple(zones[:MAX_ZONES]))

        def write(db: sqlite3.Connection) -> None:
            if not change.new_name:
                saved_hero.drop_set_aside(db, table, key)

        async def prepare() -> JointOrder:
            return JointOrder(directive, lambda: True, write)

        await self._loop.step_with_records(Order(key, directive), prepare)
        return True


def _forget_scope(db: sqlite3.Connection, table: RecordTable, key: str) -> None:
    with transaction(db):
        saved_hero.forget_empty_scope(db, table, key)
