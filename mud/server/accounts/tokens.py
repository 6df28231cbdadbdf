"""The tokens by which a browser stays logged in. Only hashes are stored, a few for each account.

Each hash covers the account's password hash too. So a new password ends them all, whichever process sets it.
"""

import asyncio
import hashlib
import secrets
import time
from contextlib import suppress

from pydantic import TypeAdapter

from mud.core.text import fold
from mud.link.web_messages import LOGIN_DAYS
from mud.server.accounts.accounts import Account, Accounts
from mud.store.records import DamagedRecord

TOKENS = "tokens"  # A section of the directory's save: by folded name, each hash and its date, the oldest first.
MAX_TOKENS = 8
parse_tokens = TypeAdapter(dict[str, float]).validate_python


class Tokens:
    """The issuer of tokens. One is the account's folded name in hexadecimal, a dot, and a random secret."""

    def __init__(self, accounts: Accounts) -> None:
        self._accounts, self._records = accounts, accounts.records
        self._lock = asyncio.Lock()

    async def issue(self, account: Account) -> str:
        key = fold(account.name)
        token = f"{key.encode().hex()}.{secrets.token_urlsafe(32)}"
        async with self._lock:
            kept = list((await self._in_date(key)).items())[1 - MAX_TOKENS :]
            await self._records.put(TOKENS, key, dict(kept) | {_digest(token, account): time.time()})
        return token

    async def account_of(self, token: str) -> Account | None:
        try:
            key = bytes.fromhex(token.partition(".")[0]).decode()
            account = await self._accounts.find(key) if key else None
        except (ValueError, DamagedRecord):
            return None
        return account if account and _digest(token, account) in await self._in_date(key) else None

    async def revoke(self, token: str) -> None:
        async with self._lock:
            if account := await self.account_of(token):
                kept = await self._in_date(key := fold(account.name))
                kept.pop(_digest(token, account), None)
                await (self._records.put(TOKENS, key, kept) if kept else self._records.delete(TOKENS, key))

    async def _in_date(self, key: str) -> dict[str, float]:
        oldest = time.time() - LOGIN_DAYS * 86400
        with suppress(DamagedRecord):  # The next login writes it afresh.
            made = await self._records.get(TOKENS, key, parse_tokens) or {}
            return {digest: when for digest, when in made.items() if when > oldest}
        return {}


def _digest(token: str, account: Account) -> str:
    return hashlib.sha256(f"{token} {account.password_hash}".encode()).hexdigest()
