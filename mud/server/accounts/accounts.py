"""Accounts: a name, a password and a role. Each account has one hero, of the same name.

A password exists here only as an argument and as an Argon2 hash, and hashing runs off the event loop. `mud account` may
change an account while the server runs, so each concern has a record of its own and no write undoes another's.
"""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import IntEnum

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from mud.core.errors import MudError, suggest
from mud.core.text import UNREADABLE, clean, fold
from mud.host.social.names import check_name
from mud.server.accounts.history import THE_HOST, history_changes
from mud.server.accounts.name_changes import NAME_CHANGES, check_not_changing
from mud.server.accounts.reserved_names import check_not_reserved
from mud.server.accounts.stored_section import NameChange
from mud.store.records import DamagedRecord, RecordChange, Records, removals

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 200
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_CHEAP_HASHER = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)


class Role(IntEnum):
    """What an account may do. Each role has the commands of those below it."""

    PLAYER = 0
    BUILDER = 1
    ADMIN = 2

    def __str__(self) -> str:
        return self.name.lower()

    @classmethod
    def named(cls, word: str) -> "Role":
        if word.upper() not in cls.__members__:
            raise MudError(f"The roles are player, builder and admin.{suggest(word, map(str, cls))}")
        return cls[word.upper()]


@dataclass(frozen=True, repr=False)
class Account:
    """One account's name and password hash."""

    name: str
    password_hash: str


class Accounts:
    """The accounts in a save."""

    def __init__(self, records: Records, *, cheap: bool = False) -> None:
        """`cheap` makes hashing fast and weak, for a load test."""
        self.records = records
        self._hasher = _CHEAP_HASHER if cheap else _HASHER
        # One at a time, so that a rush of logins takes one core and one hash's memory at most.
        self._worker = ThreadPoolExecutor(1, "argon2")

    async def find(self, name: str) -> Account | None:
        """Return an account, or None. Raise `DamagedRecord` for a damaged one, so that nobody else takes its name."""
        return await self.records.get("accounts", fold(name), parse_account)

    async def shown_name(self, name: str) -> str:
        """Return an account's name as its owner wrote it or, if its record is damaged, as it was typed."""
        try:
            return (await self.get(name)).name
        except DamagedRecord:
            return clean(name)

    async def get(self, name: str) -> Account:
        if account := await self.find(name):
            return account
        raise MudError(f'There is no account named "{clean(name)[:40]}".')

    async def names(self) -> list[str]:
        """List the accounts' names. A damaged one is listed by its folded name."""
        sound = await self.records.all("accounts", parse_account)
        return [sound[key].name if key in sound else key for key in await self.records.keys("accounts")]

    async def check_free(self, name: str) -> str:
        """Return a name as it will be shown. Raise MudError unless a new account could have it."""
        name = check_name(name)
        if await self.find(name):
            raise _name_taken(name)
        await check_not_reserved(self.records, name)
        await check_not_changing(self.records, name)
        return name

    async def check_usable(self, name: str) -> None:
        """Raise MudError if an account that has been logged in to has since been renamed or deleted, or is being."""
        await check_not_changing(self.records, name)
        if not await self.find(name):
            raise MudError(f'The account "{name}" has been renamed or deleted.')

    async def begin_rename(self, name: str, new_name: str, by: str) -> NameChange:
        """Give an account its new name, and note that all else is to follow. See `name_changes`."""
        account = await self.get(name)
        is_respelling = fold(new_name) == fold(account.name)
        new_name = check_name(new_name) if is_respelling else await self.check_free(new_name)
        if new_name == account.name:
            raise MudError(f"{account.name} has that name already.")
        renamed = RecordChange("insert", "accounts", fold(new_name), _as_record(replace(account, name=new_name)))
        entry = await history_changes(self.records, account.name, by, "Renamed")
        return await self._begin(NameChange(account.name, new_name), renamed, *entry)

    async def begin_deletion(self, name: str) -> NameChange:
        """Remove an account, and note that all else is to follow."""
        return await self._begin(NameChange(await self.shown_name(name), None))

    async def create(self, name: str, password: str) -> Account:
        name = await self.check_free(name)
        check_password(name, password)
        account = Account(name, await self._hash(password))
        if not await self.records.insert("accounts", fold(name), _as_record(account)):
            raise _name_taken(name)
        return account

    async def set_password(self, name: str, password: str) -> None:
        """Set a password. That also mends a damaged record."""
        name = await self.shown_name(name)
        check_password(name, password)
        await self.records.put("accounts", fold(name), _as_record(Account(name, await self._hash(password))))

    async def verify(self, account: Account, password: str) -> bool:
        """Return whether this is the account's password."""
        loop = asyncio.get_running_loop()
        try:
            await loop.run_in_executor(
                self._worker, self._hasher.verify, account.password_hash, _encode_password(password)
            )
        except (VerificationError, InvalidHashError):
            return False
        # A try can wait a long time for its turn, and the host may have reset the password meanwhile.
        return account == await self.find(account.name)

    async def roles(self) -> dict[str, Role]:
        """Return the roles of the staff, by folded name. Everyone else is a player."""
        return await self.records.all("roles", parse_role)

    async def set_role(self, name: str, role: Role) -> None:
        key = fold(await self.shown_name(name))
        changes = [RecordChange("put", "roles", key, str(role))] if role else removals("roles", key)
        await self.records.change(*changes, *await history_changes(self.records, key, THE_HOST, f"Made {role}"))

    async def _begin(self, change: NameChange, *also: RecordChange) -> NameChange:
        await check_not_changing(self.records, change.old_name)
        begun = RecordChange("insert", NAME_CHANGES, change.old_key, change)
        if not await self.records.change(begun, RecordChange("delete", "accounts", change.old_key), *also):
            raise MudError("Someone else has just changed one of those names. Nothing was done.")
        return change

    async def _hash(self, password: str) -> str:
        return await asyncio.get_running_loop().run_in_executor(
            self._worker, self._hasher.hash, _encode_password(password)
        )


def check_password(name: str, password: str) -> None:
    if not SHORTEST_PASSWORD <= len(password.strip()) <= LONGEST_PASSWORD:
        raise MudError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
    if UNREADABLE in clean(password):
        raise MudError("That password has a character that could not be read. Give it as UTF-8.")
    if fold(password.strip()) == fold(name):
        raise MudError("A password cannot be the name itself.")


def _encode_password(password: str) -> bytes:
    """Return the bytes to hash, which are the same from any keyboard and over any protocol."""
    return unicodedata.normalize("NFKC", clean(password)).strip().encode()


def _as_record(account: Account) -> dict[str, str]:
    return {"name": account.name, "password": account.password_hash}


def parse_account(record: dict[str, str]) -> Account:
    name, password_hash = record["name"], record["password"]
    if not (isinstance(name, str) and isinstance(password_hash, str) and name and password_hash.isascii()):
        raise TypeError(record)
    return Account(name, password_hash)


def parse_role(word: object) -> Role:
    return Role[str(word).upper()]


def _name_taken(name: str) -> MudError:
    return MudError(f'The name "{name}" is taken. Choose another, or use "connect" if it is yours.')
