"""Reads and writes, in a server's records, the values that plugins keep with accounts."""

import logging
from functools import partial
from weakref import WeakValueDictionary

from mud.core.text import fold
from mud.host.plugins.account_data import ACCOUNT_DATA_SECTION, AccountData, parse_account_data
from mud.host.social.chat import ChatService
from mud.store.records import DamagedRecord, Records

log = logging.getLogger(__name__)


class AccountDataRecords:
    """The source of each account's `AccountData`. Changes are written in the background, as preferences are."""

    def __init__(self, records: Records, chat: ChatService) -> None:
        self._records, self._chat = records, chat
        # Someone who logs in again must share the data of the session that they replace, which may yet change it.
        self._in_use: WeakValueDictionary[str, AccountData] = WeakValueDictionary()

    def forget(self, key: str) -> None:
        """Let go of the data of an account that no longer has this name, so that a new one can't come to share it."""
        self._in_use.pop(key, None)

    async def load(self, name: str) -> AccountData:
        """Return an account's data. A damaged record is set aside, and the account starts with none."""
        key = fold(name)
        if data := self._in_use.get(key):
            return data
        try:
            record = parse_account_data(await self._chat.load_record(ACCOUNT_DATA_SECTION, key) or {})
        except (DamagedRecord, ValueError):
            log.warning("The data that plugins keep for %s is damaged, so it is set aside", name)
            await self._records.set_aside(ACCOUNT_DATA_SECTION, key)
            record = {}
        save = partial(self._chat.save_record, ACCOUNT_DATA_SECTION, key)
        return self._in_use.setdefault(key, AccountData(record, save))
