"""Remembers when each player was last on, and as what hero."""

import time
from contextlib import suppress
from typing import Annotated
from weakref import WeakKeyDictionary

from pydantic import BaseModel, Field

from mud.core.errors import MudError
from mud.core.text import fold
from mud.host.player import Host, Player
from mud.host.social.chat import ChatService
from mud.host.social.presence import describe_hero
from mud.server.accounts.stored_section import StoredSection
from mud.server.tasks import between_steps
from mud.store.records import DamagedRecord, RecordChange, Records

SECTION = "last on"  # Of the directory's save: a LastOn, by folded name.
RENEW_SECONDS = 300  # While a player is on. So after a crash, the record is at most this much too early.


class LastOn(BaseModel, frozen=True):
    """The last moment at which a player is known to have been on."""

    when: Annotated[float, Field(ge=0, allow_inf_nan=False)]  # Seconds since 1970.
    hero: str = ""  # Such as "level 3 warden".


async def read_last_on(records: Records, name: str) -> LastOn | None:
    """Return when a player was last on, or None if that is not known."""
    with suppress(DamagedRecord):
        return await records.get(SECTION, fold(name), LastOn.model_validate)
    return None


class LastOnWriter:
    """The writer of `LastOn` for one realm's players. A login never waits for it."""

    def __init__(self, host: Host, records: Records) -> None:
        self._host, self._records = host, records
        self._written: WeakKeyDictionary[Player, LastOn] = WeakKeyDictionary()

    async def renew(self) -> None:
        """In one transaction, write the records of those who have just come, and those that have grown old."""
        await between_steps(self._host)
        oldest = time.time() - RENEW_SECONDS
        due = {
            player: self._now(player)
            for player in self._host.players.values()
            if player not in self._written or self._written[player].when < oldest
        }
        if due:
            with suppress(MudError):  # They are still due the next time.
                changes = (RecordChange("put", SECTION, player.key, last.model_dump()) for player, last in due.items())
                await self._records.change(*changes)
                self._written.update(due)

    def note_leaving(self, player: Player) -> None:
        chat = self._host.service(ChatService)
        self._host.when_committed(lambda: chat.save_record(SECTION, player.key, self._now(player).model_dump()))

    def _now(self, player: Player) -> LastOn:
        known = self._written.get(player)
        return LastOn(when=time.time(), hero=describe_hero(player) or (known.hero if known else ""))


LAST_ON_SECTION = StoredSection(SECTION, LastOn.model_validate, "When the player was last on, and the level and class.")
