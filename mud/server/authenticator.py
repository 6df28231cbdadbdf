"""The way in: registration and login, with the limits that keep out floods and guessing.

Wrong passwords slow an address, which gets one try at a time. They slow an account too, but only a little and never
from an address that its owner has used. Nothing refuses the right password, so nobody can lock an owner out.
"""

import asyncio
import logging
import time
from weakref import WeakValueDictionary

from mud.core.errors import MudError
from mud.core.rate_limits import Backoff, KeyedRateLimiter
from mud.core.text import fold
from mud.server.accounts import Account, Accounts, check_password
from mud.server.moderation import Moderation
from mud.server.settings import Settings

log = logging.getLogger(__name__)

ADDRESS_WAIT, ACCOUNT_WAIT = 10, 4  # The longest, in seconds.
KNOWN_ADDRESSES = 4


class WrongPassword(MudError):
    pass


class Authenticator:
    def __init__(self, accounts: Accounts, moderation: Moderation, settings: Settings) -> None:
        self._accounts, self._standing, self._open = accounts, moderation, settings.registration
        self._new_by_address = KeyedRateLimiter(settings.limits.new_accounts_per_address_per_hour, 3600)
        self._new_in_all = KeyedRateLimiter(settings.limits.new_accounts_per_hour, 3600)
        self._by_address, self._by_account = Backoff(ADDRESS_WAIT), Backoff(ACCOUNT_WAIT)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def check_open(self) -> None:
        if not self._open:
            raise MudError("This server does not take new players by itself. Ask its host for an account.")

    async def register(self, name: str, password: str, address: str) -> Account:
        self.check_open()
        check_password(await self._accounts.check_free(name), password)
        now = time.monotonic()
        if not (self._new_by_address.take(address, now) and self._new_in_all.take("", now)):
            log.info("refused a new account from %s: too many in the last hour", address)
            raise MudError("Too many accounts have been made lately. Try again in a few minutes.")
        account = await self._accounts.create(name, password)
        log.info("%s registered from %s", account.name, address)
        await self._accounts.records.put("addresses", fold(account.name), [address])
        return account

    async def login(self, name: str, password: str, address: str) -> Account:
        account = await self._accounts.find(name)
        if not account:
            # The name is neither logged nor repeated: it may be a password typed in the wrong place.
            raise MudError('Nobody has that name. To make a new hero, type "create NAME PASSWORD".')
        if not await self._try(account, password, address):
            raise WrongPassword("That password is wrong.")
        await self._standing.refresh()
        if ban := self._standing.find("bans", account.name):
            log.info("refused %s from %s: banned", account.name, address)
            raise MudError(f"{account.name} is banned {ban}.")
        return account

    async def _try(self, account: Account, password: str, address: str) -> bool:
        key, right = fold(account.name), False
        known = await self._accounts.records.get("addresses", key) or []
        async with self._turns.setdefault(address, asyncio.Lock()):
            now = time.monotonic()
            slowed = 0 if address in known else self._by_account.wait(key, now)
            await asyncio.sleep(max(self._by_address.wait(address, now), slowed))
            try:
                right = await self._accounts.verify(account, password)
            finally:
                # Hanging up before the answer counts as a failure too.
                if not right:
                    self._by_address.fail(address, time.monotonic())
                    self._by_account.fail(key, time.monotonic())
                    log.info("wrong password for %s from %s", account.name, address)
        if right and known[:1] != [address]:
            others = [other for other in known if other != address]
            await self._accounts.records.put("addresses", key, [address, *others][:KNOWN_ADDRESSES])
        return right
