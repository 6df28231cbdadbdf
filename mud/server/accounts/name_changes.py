"""The records of a rename or a deletion: the one that says it is under way, and all those that it changes.

The account's own record moves in the same transaction that begins the change. Until the change is finished, neither
name can be logged in to or taken. Everything after the beginning can be repeated, so a kill only delays it.
"""

import json
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter

from mud.core.errors import MudError
from mud.core.text import fold
from mud.server.accounts.stored_section import NameChange, StoredSection
from mud.store.records import LAST_CHARACTER, RecordChange, RecordQuery, Records, as_json, removals
from mud.store.verify import DAMAGED_SECTION, PARSE_ERRORS

NAME_CHANGES = "name changes"  # A section of the directory's save: each NameChange under way, by its old key.
PAGE = 250  # Records read at once, so that a search of a large section never holds up a step.

parse_name_change = TypeAdapter(NameChange).validate_python

_Plan = dict[tuple[str, str], Any]  # The value that each record is to have, by section and key. None removes it.


async def changes_under_way(records: Records) -> list[NameChange]:
    return list((await records.all(NAME_CHANGES, parse_name_change)).values())


async def check_not_changing(records: Records, name: str) -> None:
    for change in await changes_under_way(records):
        if fold(name) in (change.old_key, change.new_key):
            deed = "renamed" if change.new_name else "deleted"
            raise MudError(f'An account is being {deed}, so "{name}" can\'t be used just now. Try again later.')


async def change_records(records: Records, sections: Iterable[StoredSection], change: NameChange) -> bool:
    """Apply a change to every record of these sections, in one transaction. Return whether there was any to change."""
    sections, plan = list(sections), _Plan()
    # The search is slow, so the records that it finds are read again afterwards, just before they are written.
    found = [(section, await _keys_concerned(records, section, change)) for section in sections]
    for section, keys in found:
        for key in keys:
            plan |= await _plan_record(records, section, key, change)
        for action, name, key, value in await section.find_changes(records, change) if section.find_changes else ():
            plan[name, key] = value if action in ("put", "insert") else None
        for key in await _own_keys(records, DAMAGED_SECTION, f"{section.name}/{change.old_key}"):
            plan[DAMAGED_SECTION, key] = None
    changes = []
    for (name, key), value in plan.items():
        if await _stored(records, name, key) != (None if value is None else as_json(value).encode()):
            changes += removals(name, key) if value is None else [RecordChange("put", name, key, value)]
    return bool(changes) and await records.change(*changes)


async def _keys_concerned(records: Records, section: StoredSection, change: NameChange) -> list[str]:
    keys = await _own_keys(records, section.name, change.old_key) if section.keyed_by != "other" else []
    if section.rewrite:
        names = {as_json(name).strip('"').encode().lower() for name in (change.old_name, change.old_key)}
        async for page in _pages(records, section.name):
            keys += [key for key, data in page for name in names if name in data.lower()]
    return list(dict.fromkeys(keys))


async def _own_keys(records: Records, section: str, key: str) -> list[str]:
    """List this key, if it is in use, and those that continue it after a slash."""
    return [
        *([key] if await _stored(records, section, key) is not None else []),
        *await records.keys(section, key + "/"),
    ]


async def _pages(records: Records, section: str) -> AsyncIterator[list[tuple[str, bytes]]]:
    first = ""
    while page := await records.read(RecordQuery(section, first, LAST_CHARACTER, PAGE)):
        yield page
        first = page[-1][0] + "\x01"


async def _plan_record(records: Records, section: StoredSection, key: str, change: NameChange) -> _Plan:
    owner, slash, rest = key.partition("/")
    is_own = section.keyed_by != "other" and owner == change.old_key
    try:
        value = json.loads(await _stored(records, section.name, key) or b"")
    except PARSE_ERRORS:  # It has gone, or nothing can be made of it.
        return {(section.name, key): None} if is_own else {}
    if section.rewrite:
        with suppress(*PARSE_ERRORS):
            section.parse(value)
            value = section.rewrite(value, change)
    if not is_own:
        return {(section.name, key): value}
    return {(section.name, key): None} | (
        {(section.name, change.new_key + slash + rest): value} if change.new_key else {}
    )


async def _stored(records: Records, section: str, key: str) -> bytes | None:
    return next((data for _, data in await records.read(RecordQuery(section, key, key))), None)
