"""Registration and login, with the limits that keep out floods and guessing.

Wrong passwords slow an address, which gets one try at a time. They slow an account too, but only a little and never
from an address that its owner has used. Nothing refuses the right password, so nobody can lock an owner out.
"""

import asyncio
import logging
import time
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from mud.core.errors import MudError
from mud.core.rate_limits import Backoff, KeyedRateLimiter
from mud.core.text import fold
from mud.server.accounts.accounts import Account, Accounts, check_password
from mud.server.accounts.moderation import Moderation
from mud.server.settings import Settings
from mud.store.records import DamagedRecord, Records

log = logging.getLogger(__name__)

MAX_ADDRESS_WAIT, MAX_ACCOUNT_WAIT = 10, 4  # Seconds.
KNOWN_ADDRESSES = 4  # How many of an owner's addresses are remembered.
_ADDRESSES = TypeAdapter(list[str])
SHORTENED_LOGIN = (
    "Version 0.1.0 left the accented letters out of any name or password that did not come as UTF-8. "
    'If your account is that old, type them without those letters, and then set your password with "password".'
)


class WrongPassword(MudError):
    """The account exists, but that is not its password."""


class Authenticator:
    """The only way for a remote player to make an account, or to prove that one is theirs."""

    def __init__(self, accounts: Accounts, moderation: Moderation, settings: Settings) -> None:
        self._accounts, self._moderation, self._registration_open = accounts, moderation, settings.registration
        self._new_by_address = KeyedRateLimiter(settings.limits.new_accounts_per_address_per_hour, 3600)
        self._new_in_all = KeyedRateLimiter(settings.limits.new_accounts_per_hour, 3600)
        self._address_backoff, self._account_backoff = Backoff(MAX_ADDRESS_WAIT), Backoff(MAX_ACCOUNT_WAIT)
        self._address_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def check_open(self) -> None:
        """Raise MudError if players may not register by themselves."""
        if not self._registration_open:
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
        """Return the account. Raise WrongPassword, or MudError if there is no such account or it is banned."""
        account = await self._accounts.find(name)
        if not account:
            # The name is neither logged nor repeated: it may be a password typed in the wrong place.
            advice = await self.shortened_name_advice(name) or 'To make a new hero, type "create NAME PASSWORD".'
            raise MudError(f"Nobody has that name. {advice}")
        if not await self._verify_with_backoff(account, password, address):
            # The advice depends only on what was typed, so it tells a guesser nothing.
            raise WrongPassword("That password is wrong." + ("" if password.isascii() else f" {SHORTENED_LOGIN}"))
        await self._moderation.refresh()
        if ban := self._moderation.find("bans", account.name):
            log.info("refused %s from %s: banned", account.name, address)
            raise MudError(f"{account.name} is banned {ban}.")
        return account

    async def shortened_name_advice(self, name: str) -> str | None:
        """Return how to get in, if an account has this name without its letters that are not ASCII."""
        shortened = "".join(filter(str.isascii, name))
        account = await self._accounts.find(shortened) if shortened != name else None
        return f'There is an account "{account.name}". {SHORTENED_LOGIN}' if account else None

    async def _verify_with_backoff(self, account: Account, password: str, address: str) -> bool:
        key, right = fold(account.name), False
        known = await known_addresses(self._accounts.records, key)
        async with self._address_locks.setdefault(address, asyncio.Lock()):
            now = time.monotonic()
            account_wait = 0 if address in known else self._account_backoff.wait(key, now)
            await asyncio.sleep(max(self._address_backoff.wait(address, now), account_wait))
            try:
                right = await self._accounts.verify(account, password)
            finally:
                # Hanging up before the answer counts as a failure too.
                if not right:
                    self._address_backoff.fail(address, time.monotonic())
                    self._account_backoff.fail(key, time.monotonic())
                    log.info("wrong password for %s from %s", account.name, address)
        if right and known[:1] != [address]:
            others = [other for other in known if other != address]
            await self._accounts.records.put("addresses", key, [address, *others][:KNOWN_ADDRESSES])
        return right


async def known_addresses(records: Records, name: str) -> list[str]:
    """Return the last addresses that an account has logged in from, the latest first."""
    try:
        return await records.get("addresses", fold(name), _ADDRESSES.validate_python) or []
    except DamagedRecord:
        return []  # The next login writes it afresh.
