"""Who is staff, who is banned and who is muted."""

import ipaddress
import re
import time
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from mud.core.errors import MudError
from mud.core.rate_limits import address_group
from mud.core.text import UNREADABLE, clean, fold
from mud.server.accounts.accounts import Accounts, Role
from mud.server.accounts.history import THE_HOST, history_changes
from mud.server.accounts.stamps import Moment, format_moment
from mud.server.accounts.tokens import TOKENS
from mud.store.records import RecordChange

SanctionKind = Literal["bans", "mutes"]
_UNIT_SECONDS = {"m": 60, "h": 3600, "d": 86400}
PARTICIPLES: dict[SanctionKind, str] = {"bans": "banned", "mutes": "muted"}
HOW_TO_APPEAL = 'You can still reach the staff, with "report staff TEXT".'


class Sanction(BaseModel, frozen=True):
    """A ban or a mute."""

    by: str
    reason: str = ""
    until: Moment | None = None  # With None it lasts until it is lifted.

    @property
    def in_force(self) -> bool:
        return self.until is None or time.time() < self.until

    def __str__(self) -> str:
        term = f"until {format_moment(self.until)}" if self.until else "until lifted"
        return f"{term}: {self.reason}" if self.reason else term


class Moderation:
    """The roles, bans and mutes, held in memory. `refresh` reads them again, to see what `mud account` did."""

    def __init__(self, accounts: Accounts) -> None:
        self._accounts, self.records = accounts, accounts.records
        self.roles: dict[str, Role] = {}
        self.sanctions: dict[SanctionKind, dict[str, Sanction]] = {"bans": {}, "mutes": {}}
        self.on_refresh: list[Callable[[], None]] = []
        self._expired: list[RecordChange] = []  # The removals of those that the last `refresh` found to have run out.

    async def refresh(self) -> None:
        self.roles = await self._accounts.roles()
        expired = []
        for kind in self.sanctions:
            saved = await self.records.all(kind, lambda record: (Sanction.model_validate(record), record))
            self.sanctions[kind] = {key: sanction for key, (sanction, _) in saved.items() if sanction.in_force}
            over = saved.keys() - self.sanctions[kind].keys()
            expired += [RecordChange("delete if same", kind, key, saved[key][1]) for key in over]
        self._expired = expired
        for listener in self.on_refresh:
            listener()

    async def remove_expired(self) -> None:
        """Delete the bans and mutes that have run out, but none that has been imposed again since it was read."""
        if self._expired:
            await self.records.change(*self._expired)

    def role(self, name: str) -> Role:
        return self.roles.get(fold(name), Role.PLAYER)

    def find(self, kind: SanctionKind, target: str) -> Sanction | None:
        """Return the ban or mute that is in force on a name, or on an address as `address_group` gives it."""
        sanction = self.sanctions[kind].get(fold(target))
        return sanction if sanction and sanction.in_force else None

    async def impose(self, kind: SanctionKind, target: str, terms: str, by: str) -> tuple[str, Sanction]:
        """Ban or mute a name or an address, and return it as it is shown.

        `terms` is an optional length, such as 30m or 7d, and then a reason.
        """
        if UNREADABLE in clean(terms):
            raise MudError("That reason has a character that could not be read. Set your terminal and locale to agree.")
        length, _, reason = terms.strip().partition(" ")
        if term := re.fullmatch(r"([0-9]{1,5})([mhd])", length.lower()):
            sanction = Sanction(by=by, reason=clean(reason), until=time.time() + int(term[1]) * _UNIT_SECONDS[term[2]])
        else:
            sanction = Sanction(by=by, reason=clean(terms.strip()))
        shown = await self._resolve(kind, target)
        entry = await self._history_changes(shown, by, f"{PARTICIPLES[kind].capitalize()} {sanction}")
        await self._accounts.records.change(RecordChange("put", kind, fold(shown), sanction.model_dump()), *entry)
        if kind == "bans":
            await self._accounts.records.delete(TOKENS, fold(shown))
        await self.refresh()
        return shown, sanction

    async def lift(self, kind: SanctionKind, target: str, by: str = THE_HOST) -> str:
        """Lift a ban or a mute, and return the name or address as it is shown."""
        shown = await self._resolve(kind, target)
        entry = await self._history_changes(shown, by, f"No longer {PARTICIPLES[kind]}")
        if not await self._accounts.records.change(RecordChange("delete", kind, fold(shown)), *entry):
            raise MudError(f"{shown} is not among the {kind}.")
        await self.refresh()
        return shown

    async def listed(self, kind: SanctionKind) -> dict[str, Sanction]:
        """Return the bans or the mutes in force, by address, or by name as its owner wrote it."""
        listed = {}
        for key, sanction in self.sanctions[kind].items():
            try:
                listed[await self._resolve(kind, key)] = sanction
            except MudError:  # Its account has gone.
                listed[key] = sanction
        return listed

    async def _history_changes(self, shown: str, by: str, text: str) -> list[RecordChange]:
        is_address = "." in shown or ":" in shown  # No name has those.
        return [] if is_address else await history_changes(self._accounts.records, shown, by, text)

    async def _resolve(self, kind: SanctionKind, target: str) -> str:
        """Return an address's group, or the name of an account that exists. Folded, that is the key of its record."""
        try:
            address = ipaddress.ip_address(target.removesuffix("/64"))
        except ValueError:
            return await self._accounts.shown_name(target)
        if kind == "mutes":
            raise MudError("An address can be banned, but only a name can be muted.")
        return address_group(str(address))
