"""The RealmList: the directory's record of which realms there are, and which of them take heroes."""

import secrets
from typing import Literal

from pydantic import TypeAdapter

from mud.link.control_messages import DIRECTORY
from mud.store.records import RecordChange, Records

CLUSTER = "cluster"  # A section of every realm's save, with the keys "save", "number", "directory" and the next.
RESTORED = "restored"  # Its heroes have yet to be compared with those of the other realms.

# Sections of the directory's save.
REALMS = "realms"  # The id of each other realm's save, by its number.
REALM_STATES = "realm states"  # By number, of each realm that is not open.
LOST_SAVES = "lost saves"  # By id, the number of each save that was given up for lost.

RealmState = Literal["open", "draining", "retired", "lost"]

parse_state = TypeAdapter[RealmState](RealmState).validate_python


class RealmList:
    """Every realm that has joined, with its state. It is kept in memory, since each login asks."""

    def __init__(self, records: Records) -> None:
        self.states: dict[int, RealmState] = {DIRECTORY: "open"}
        # Set from a restore until every hero has been found to be in one realm. It is new with each restore.
        self.doubt: str | None = None
        self._records = records

    @property
    def in_service(self) -> list[int]:
        """The realms that may hold heroes."""
        return [realm for realm, state in sorted(self.states.items()) if state in ("open", "draining")]

    async def load(self) -> None:
        saved = await self._records.all(REALM_STATES, parse_state)
        numbers = {str(DIRECTORY), *saved, *await self._records.keys(REALMS)}
        self.states = {int(number): saved.get(number, "open") for number in numbers if number.isdecimal()}
        self.doubt = RESTORED if RESTORED in await self._records.keys(CLUSTER) else None

    async def set_state(self, realm: int, state: RealmState) -> None:
        """Record a realm's state. The save of one that is lost is never let in again, and its number is free."""
        changes = [RecordChange("put", REALM_STATES, str(realm), state)]
        if state == "lost" and (save := await self._records.get(REALMS, str(realm))):
            changes += [RecordChange("put", LOST_SAVES, save, realm), RecordChange("delete", REALMS, str(realm))]
        await self._records.change(*changes)
        self.states[realm] = state

    async def note_joined(self, realm: int) -> None:
        if self.states.get(realm) == "lost":
            await self.set_state(realm, "open")
        self.states.setdefault(realm, "open")

    async def raise_doubt(self) -> None:
        """Note that some realm's heroes may be out of date, or that others may lack theirs."""
        self.doubt = secrets.token_hex(8)
        await self._records.put(CLUSTER, RESTORED, True)

    async def clear_doubt(self, settled: str) -> None:
        if self.doubt == settled:
            self.doubt = None
            await self._records.delete(CLUSTER, RESTORED)
