"""The values that plugins keep with one account. They outlast its heroes, and are no part of the game's state."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import TypeAdapter

from mud.core.component import encode
from mud.core.migrations import VersionedClass, split_version

ACCOUNT_DATA_SECTION = "plugin data"  # Of a save's records, by the account's folded name.
MAX_VALUE_BYTES = 16 * 1024  # Of one value, as JSON.

AccountRecord = dict[str, Any]  # Each value's fields, by the saved name of its class.


def parse_account_data(record: object) -> AccountRecord:
    """Check a record's shape. Raise `ValueError` if it is damaged."""
    parsed = TypeAdapter(dict[str, dict[str, Any]]).validate_python(record)
    json.dumps(parsed, allow_nan=False)  # Or it could never be written again.
    return parsed


class AccountData:
    """One account's values. Those of plugins that are not enabled are kept as they are."""

    def __init__(self, record: Mapping[str, Any], save: Callable[[AccountRecord], None]) -> None:
        """`save` is called with the whole record after each change."""
        self._record, self._save = dict(record), save

    def get(self, versioned: VersionedClass) -> object | None:
        """Return a class's value, or None if there is none. Raise `MigrationFailed` if it can't be read."""
        name = self._name_in_record(versioned)
        return versioned.read(name, json.dumps(self._record[name])) if name else None

    def set(self, versioned: VersionedClass, value: object) -> None:
        """Replace a class's value. One that can't be read is not written over: this raises, as `get` does."""
        self.get(versioned)
        if len(data := encode(value)) > MAX_VALUE_BYTES:
            name = versioned.kind.__qualname__
            raise ValueError(f"This {name} is {len(data)} bytes of JSON, and the limit is {MAX_VALUE_BYTES}.")
        self._replace(versioned, parse_account_data({versioned.saved_name: json.loads(data)}))

    def remove(self, versioned: VersionedClass) -> None:
        self._replace(versioned, {})

    def _replace(self, versioned: VersionedClass, entries: AccountRecord) -> None:
        old_name = self._name_in_record(versioned)
        record = {name: fields for name, fields in self._record.items() if name != old_name} | entries
        if record != self._record:
            self._save(record)
            self._record = record

    def _name_in_record(self, versioned: VersionedClass) -> str | None:
        plain = split_version(versioned.saved_name)[0]
        return next((name for name in self._record if split_version(name)[0] == plain), None)
