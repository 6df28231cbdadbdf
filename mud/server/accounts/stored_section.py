"""How a feature declares one section of records, so that backups, renames, deletions and the manual all cover it.

The declarations are listed in `mud.server.stored`.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from mud.core.text import fold
from mud.store.records import RecordChange, Records


class NameChange(NamedTuple):
    """The renaming or the deletion of one account."""

    old_name: str
    new_name: str | None  # None if the account is deleted.

    @property
    def old_key(self) -> str:
        return fold(self.old_name)

    @property
    def new_key(self) -> str | None:
        return fold(self.new_name) if self.new_name else None

    def describe(self) -> str:
        return f"{self.old_name} is {f'now named {self.new_name}' if self.new_name else 'deleted'}."


# Given a record's value as JSON, it returns that value after the change, or None if the record is to go.
# Applied again to its own result, it must change nothing more.
Rewrite = Callable[[Any, NameChange], Any]


@dataclass(frozen=True)
class StoredSection:
    """One section of a server's records, and what it holds about players.

    A record that `keyed_by` gives to an account is moved by a rename, and removed by a deletion. For a name that is
    anywhere else, give `rewrite`, or else `find_changes`. Their changes are committed together with all the others.
    """

    name: str
    parse: Callable[[Any], object]  # Raises ValueError, TypeError or LookupError for a damaged value.
    holds: str = ""  # For the manual, as a sentence. Empty if the section says nothing of any player.
    kept: str = "Until the account is deleted."  # For the manual.
    keyed_by: Literal["account", "account/...", "other"] = "account"  # The folded name, alone or before a slash.
    save: Literal["directory", "each realm"] = "directory"
    # Applied to each sound record of the section that has the old name, as it is shown or folded, anywhere in its text.
    rewrite: Rewrite | None = None
    # Returns any further changes, such as to an index. It sees the records as they were, and must write none itself.
    find_changes: Callable[[Records, NameChange], Awaitable[list[RecordChange]]] | None = None


def renaming(*fields: str) -> Rewrite:
    """Return the rewrite for records that are the account's own if any of these fields has its name."""

    def rewrite(record: dict[str, Any], change: NameChange) -> dict[str, Any] | None:
        named = {field: change.new_name for field in fields if fold(record[field]) == change.old_key}
        return None if named and not change.new_name else record | named

    return rewrite


def rename_signature(record: dict[str, Any], change: NameChange) -> dict[str, Any]:
    """Rewrite the field "by" of a record, such as a ban, that outlasts the account of whoever made it."""
    return record | {"by": change.new_name or "someone"} if fold(record["by"]) == change.old_key else record
