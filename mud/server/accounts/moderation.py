"""Who is staff, who is banned and who is muted."""

import ipaddress
import re
import time
from typing import Literal

from pydantic import BaseModel

from mud.core.errors import MudError
from mud.core.rate_limits import address_group
from mud.core.text import clean, fold
from mud.server.accounts.accounts import Accounts, Role

SanctionKind = Literal["bans", "mutes"]
_UNIT_SECONDS = {"m": 60, "h": 3600, "d": 86400}


class Sanction(BaseModel, frozen=True):
    """A ban or a mute."""

    by: str
    reason: str = ""
    until: float | None = None  # Seconds since 1970. With None it lasts until it is lifted.

    @property
    def in_force(self) -> bool:
        return self.until is None or time.time() < self.until

    def __str__(self) -> str:
        term = time.strftime("until %Y-%m-%d %H:%M UTC", time.gmtime(self.until)) if self.until else "until lifted"
        return f"{term}: {self.reason}" if self.reason else term


class Moderation:
    """The roles, bans and mutes, held in memory. `refresh` reads them again, to see what `mud account` did."""

    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        self.roles: dict[str, Role] = {}
        self.sanctions: dict[SanctionKind, dict[str, Sanction]] = {"bans": {}, "mutes": {}}

    async def refresh(self) -> None:
        self.roles = await self._accounts.roles()
        for kind in self.sanctions:
            saved = {key: Sanction(**record) for key, record in (await self._accounts.records.all(kind)).items()}
            self.sanctions[kind] = {key: sanction for key, sanction in saved.items() if sanction.in_force}

    def role(self, name: str) -> Role:
        return self.roles.get(fold(name), Role.PLAYER)

    def find(self, kind: SanctionKind, target: str) -> Sanction | None:
        """Return the ban or mute that is in force on a name, or on an address as `address_group` gives it."""
        sanction = self.sanctions[kind].get(fold(target))
        return sanction if sanction and sanction.in_force else None

    async def impose(self, kind: SanctionKind, target: str, terms: str, by: str) -> Sanction:
        """Ban or mute a name or an address. `terms` is an optional length, such as 30m or 7d, and then a reason."""
        length, _, reason = terms.strip().partition(" ")
        if term := re.fullmatch(r"([0-9]{1,5})([mhd])", length.lower()):
            sanction = Sanction(by=by, reason=clean(reason), until=time.time() + int(term[1]) * _UNIT_SECONDS[term[2]])
        else:
            sanction = Sanction(by=by, reason=clean(terms.strip()))
        await self._accounts.records.put(kind, await self._key(kind, target), sanction.model_dump())
        await self.refresh()
        return sanction

    async def lift(self, kind: SanctionKind, target: str) -> None:
        if not await self._accounts.records.delete(kind, await self._key(kind, target)):
            raise MudError(f"{clean(target)} is not among the {kind}.")
        await self.refresh()

    async def _key(self, kind: SanctionKind, target: str) -> str:
        """Return the key of a target's record: an address group, or the folded name of an account that exists."""
        try:
            address = ipaddress.ip_address(target.removesuffix("/64"))
        except ValueError:
            return fold((await self._accounts.get(target)).name)
        if kind == "mutes":
            raise MudError("An address can be banned, but only a name can be muted.")
        return address_group(str(address))
