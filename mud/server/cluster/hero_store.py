"""The HeroStore: the commits by which a hero leaves this realm's save, and comes into it."""

import json
import sqlite3
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version

from pydantic import TypeAdapter

from mud.core.component import NOBODY
from mud.core.errors import MudError
from mud.host.joint_orders import JointOrder
from mud.host.loop import GameLoop
from mud.link.control_messages import DIRECTORY
from mud.server.cluster.realm_list import REALM_STATES, REALMS
from mud.server.cluster.trails import MAX_PARCEL_BYTES, OUTBOX, PARCELS, TRAILS, Parcel, Stamp, Trail
from mud.sim.changes import Order, Row
from mud.sim.moving import luggage
from mud.sim.moving.directives import Emigrate, Immigrate
from mud.sim.moving.luggage import Luggage
from mud.sim.reconcile.set_aside import SetAside
from mud.sim.scopes import HERO_PREFIX, hero_scope
from mud.sim.transit import Emigrated
from mud.store import rows
from mud.store.reconcile.plugin_migrations import migrate_component, migrate_set_aside
from mud.store.reconcile.records import MAX_NOTICES, NOTICES, ReconcileRecords, parse_notices
from mud.store.records import DamagedRecord, as_json

_TRAIL = TypeAdapter(Trail)
_VERSION = version("gloamdeep")  # Now, since another may be installed while this one runs.

parse_trail = _TRAIL.validate_python


class HeroStore:
    """One realm's heroes, trails and parcels. The caller does one thing at a time for each hero."""

    def __init__(self, realm: int, loop: GameLoop) -> None:
        self.realm, self.records = realm, loop.store.records
        self._loop, self._host, self._sim, self._database = loop, loop.host, loop.host.sim, loop.store.database

    @property
    def stamp(self) -> Stamp:
        return Stamp(_VERSION, self._sim.catalog.digest)

    def is_playing(self, key: str) -> bool:
        player = self._host.players.get(key)
        return player is not None and not player.elsewhere  # One on a solo run may have a hero in any realm.

    def is_in_use(self, key: str) -> bool:
        """Return whether a hero has a player, or is in the game, or is about to be."""
        has_orders = any(order.hero == key for order in self._host.orders)
        return self.is_playing(key) or has_orders or key in self._sim.roster.present

    async def trail(self, key: str) -> Trail | None:
        """Return this realm's last word of a hero. One that has never moved needs no record."""
        try:
            if trail := await self.records.get(TRAILS, key, parse_trail):
                return trail
        except DamagedRecord:
            if self.realm != DIRECTORY or await self.records.keys(REALMS) or await self.records.keys(REALM_STATES):
                raise  # To guess the count could bring back an older copy, in the place of this one.
            await self.records.set_aside(TRAILS, key)  # There is no other realm for it to be in.
        is_here = self.is_in_use(key) or await self._database.call(rows.read_scope_hash, hero_scope(key)) != 0
        return Trail(0, self.realm) if is_here else None

    async def all_trails(self) -> dict[str, Trail]:
        """Return every trail. It reads a large section, so it is only for draining, and after a restore."""
        present = list(self._sim.roster.present)
        saved = [
            scope.removeprefix(HERO_PREFIX) for scope in await self._database.call(rows.scopes_in_use, HERO_PREFIX)
        ]
        return dict.fromkeys([*present, *saved], Trail(0, self.realm)) | await self.records.all(TRAILS, parse_trail)

    async def expect(self, key: str) -> None:
        await self.records.insert(TRAILS, key, _TRAIL.dump_python(Trail(0, self.realm)))

    async def parcel(self, key: str) -> str:
        return as_json(await self.records.get(PARCELS, key))

    async def remove(self, key: str, trail: Trail, *, to_send: bool, news: Sequence[str] = ()) -> None:
        """In one transaction, remove a hero that is not in use, and write its parcel, its trail and its outbox row.

        `news` is told to its player at their next login.
        """
        pack = partial(self._pack, key, trail, to_send, news)
        if not await self._loop.step_with_records(Order(key, Emigrate()), pack):
            raise MudError("The hero could not be taken out of its realm. The host has been told.")

    async def add(self, key: str, moves: int, parcel: Parcel) -> None:
        """In one transaction, put in a hero that is not here, and write its trail."""
        if not await self._loop.step_with_records(Order(key, Emigrate()), partial(self._unpack, key, moves, parcel)):
            raise MudError("The hero could not be put into its realm. The host has been told.")

    async def _pack(self, key: str, trail: Trail, to_send: bool, news: Sequence[str]) -> JointOrder:
        sim, table, scope = self._sim, self.records.table, hero_scope(key)
        if self.is_in_use(key):
            raise MudError("That hero is still in the game.")
        own_rows = sim.scopes[scope].rows()
        prizes, set_aside, notices = await self._database.call(self._read_belongings, key, own_rows)
        packed = luggage.pack(sim.registry, sim.catalog, self.realm, own_rows, prizes)
        contents = Luggage(rows=packed, set_aside=list(set_aside.values()), notices=[*notices, *news])
        parcel = Parcel(stamp=self.stamp, luggage=contents).model_dump()
        if to_send and len(as_json(parcel)) > MAX_PARCEL_BYTES:
            raise MudError(f"A hero may be at most {MAX_PARCEL_BYTES // 2**20} MiB of data to move between realms.")

        def write(db: sqlite3.Connection) -> None:
            ReconcileRecords(db, table).update_set_aside(set_aside, [])
            table.delete(db, NOTICES, key)
            table.put(db, PARCELS, key, parcel)
            table.put(db, TRAILS, key, _TRAIL.dump_python(trail))
            if to_send:
                table.put(db, OUTBOX, key, True)

        return JointOrder(Emigrate(), partial(self._has_emigrated, key), write)

    def _read_belongings(
        self, db: sqlite3.Connection, key: str, own_rows: list[Row]
    ) -> tuple[list[Row], dict[str, SetAside], list[str]]:
        """Read what the save holds of a hero outside its scope: its prizes' rows, what is set aside, and notices."""
        registry, records = self._sim.registry, ReconcileRecords(db, self.records.table)
        followers = luggage.followers_set_aside(registry, own_rows, records.all_set_aside().values())
        return (
            rows.read_entities(db, luggage.COMMON_ZONES, luggage.prize_ids(registry, own_rows)),
            records.set_aside_concerning([hero_scope(key)], {*followers, *(row.entity for row in own_rows)}),
            self.records.table.get_or(db, NOTICES, key, parse_notices, []),
        )

    async def _unpack(self, key: str, moves: int, parcel: Parcel) -> JointOrder:
        sim, table = self._sim, self.records.table
        contents = parcel.luggage if parcel.stamp == self.stamp else await self._reconciled(key, parcel.luggage)
        old_id = next(iter(sim.scopes[hero_scope(key)].entities.query(Emigrated)), NOBODY)
        serial = sim.roster.world.zones + 1
        contents = luggage.unpack(sim.registry, key, contents, self.realm, serial, old_id)
        before = sim.scopes[hero_scope(key)].hash

        def took_effect() -> bool:
            return not self._has_emigrated(key) and (sim.scopes[hero_scope(key)].hash != before or not contents.rows)

        def write(db: sqlite3.Connection) -> None:
            ReconcileRecords(db, table).update_set_aside({}, contents.set_aside)
            if contents.notices:
                table.put(db, NOTICES, key, contents.notices[-MAX_NOTICES:])
            table.put(db, TRAILS, key, _TRAIL.dump_python(Trail(moves, self.realm)))
            table.delete(db, PARCELS, key)
            table.delete(db, OUTBOX, key)

        return JointOrder(Immigrate(serial, tuple(contents.rows)), took_effect, write, bool(contents.notices))

    async def _reconciled(self, key: str, old: Luggage) -> Luggage:
        """Bring up to date luggage that has waited through a reload or an upgrade."""
        registry = self._sim.registry
        migrated = [(id, *migrate_component(registry, kind, text.encode())) for id, kind, text in old.rows]
        contents = Luggage(
            rows=[(id, kind, data.decode()) for id, kind, data in migrated],
            set_aside=[migrate_set_aside(registry, each) for each in old.set_aside],
            notices=old.notices,
        )
        history = await self._database.call(lambda db: ReconcileRecords(db, self.records.table).history())
        return luggage.reconcile(registry, self._sim.catalog, history, key, contents)

    def _has_emigrated(self, key: str) -> bool:
        return bool(self._sim.scopes[hero_scope(key)].entities.query(Emigrated))


def parse_parcel(text: str) -> Parcel:
    try:
        return Parcel.model_validate(json.loads(text))
    except (ValueError, RecursionError):
        raise MudError("The copy of a hero that is on its way is damaged.") from None
