"""Migrations of the values that a plugin saves: its components and its account data.

Version 1 of a class is saved under its plain name, and each later one as "NAME@VERSION". So every saved value says
which migrations it still needs, however long it has been set aside.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from mud.core.component import decode
from mud.core.errors import MudError
from mud.core.naming import stable_name

Migration = Callable[[dict[str, Any]], dict[str, Any]]  # From one version's fields, as JSON has them, to the next's.


class MigrationFailed(MudError):
    """Raised for a saved value that can't be brought up to its class's version."""


def split_version(saved_name: str) -> tuple[str, int]:
    """Return the plain name and the version in a saved name."""
    name, _, version = saved_name.rpartition("@")
    return (name, int(version)) if name and version.isdecimal() and len(version) < 9 else (saved_name, 1)


@dataclass(frozen=True)
class VersionedClass:
    """A class that a plugin saves, with the migrations that lead up to it, oldest first."""

    kind: type
    migrations: tuple[Migration, ...]
    plugin: str

    @property
    def saved_name(self) -> str:
        return stable_name(self.kind) + (f"@{len(self.migrations) + 1}" if self.migrations else "")

    def read(self, saved_name: str, data: bytes | str) -> object:
        """Return today's value for the JSON that was saved under a name, or raise `MigrationFailed`."""
        (name, saved), newest = split_version(saved_name), len(self.migrations) + 1
        failure = f'The plugin "{self.plugin}" can\'t read version {saved} of its "{name}"'
        if not 1 <= saved <= newest:
            raise MigrationFailed(f"{failure}: it knows versions up to {newest}. Install a newer one.")
        for version, migrate in enumerate(self.migrations[saved - 1 :], saved + 1):
            try:
                data = json.dumps(migrate(json.loads(data)))
            except Exception as error:
                raise MigrationFailed(f"{failure}: the migration to version {version} raised {error!r}.") from error
        try:
            return decode(self.kind, data)
        except ValidationError as error:
            first = error.errors()[0]
            fault = f"{'.'.join(map(str, (name, *first['loc'])))}: {first['msg'].lower()}"
            raise MigrationFailed(f"{failure}: it does not fit version {newest} ({fault}).") from None
