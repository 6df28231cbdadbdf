"""Reads a whole save or backup, to find out whether it is as the game wrote it."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mud.core.text import clean
from mud.store import rows
from mud.store.database import open_read_only

MAX_NAMED = 5  # Of the damaged scopes and records, in one message.
DAMAGED_SECTION = "damaged"  # To which `Records.set_aside` moves records, as SECTION/KEY.
PARSE_ERRORS = (ValueError, TypeError, LookupError, RecursionError)  # What a damaged record raises.

RecordParsers = Mapping[str, Callable[[Any], object]]  # By section, each a `parse` as `RecordTable` takes it.


@dataclass(frozen=True)
class Damage:
    """All that is wrong with a file. It is false if nothing is."""

    unreadable: str = ""  # Why SQLite can't read the file, if it can't.
    scopes: tuple[str, ...] = ()  # Those whose rows don't add up to their hash.
    records: tuple[str, ...] = ()  # Those that can't be parsed, as SECTION/KEY.
    wrong_total: bool = False  # The game's hash is not the sum of its scopes'.

    def __bool__(self) -> bool:
        return self != Damage()

    def __str__(self) -> str:
        if self.unreadable:
            return self.unreadable
        places = [*self.scopes, *(f"the record {name}" for name in self.records)] or ["the game's hash"]
        more = f" and {len(places) - MAX_NAMED} more" if len(places) > MAX_NAMED else ""
        return clean(f"in {', '.join(places[:MAX_NAMED])}{more}")


def find_damage(path: Path, parsers: RecordParsers | None = None) -> Damage:
    """Check every page, every scope's hash and every record. This takes time, so keep it off the game's loop.

    A record of a section that has no parser need only be JSON.
    """
    try:
        with open_read_only(path) as db:
            db.execute("BEGIN")  # All as of one step, if a game is running it.
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                return Damage("its pages are corrupt")
            scopes = sorted(rows.hash_errors(db))
            records = tuple(_damaged_records(db, parsers or {}))
            totals = [rows.parse_hash(hash) for (hash,) in db.execute("SELECT hash FROM game")]
            return Damage("", tuple(scopes), records, totals != [rows.sum_scope_hashes(db)])
    except (sqlite3.DatabaseError, UnicodeDecodeError, OSError) as error:
        return Damage(clean(f"it cannot be read: {error}"))


def _damaged_records(db: sqlite3.Connection, parsers: RecordParsers) -> Iterator[str]:
    """Yield each as SECTION/KEY. Those already set aside don't count, or no later backup would ever be good."""
    sql = "SELECT section, key, CAST(value AS BLOB) FROM records WHERE section != ?"
    for section, key, data in db.execute(sql, (DAMAGED_SECTION,)):
        try:
            value = json.loads(data.decode())
            if section in parsers:
                parsers[section](value)
        except PARSE_ERRORS:
            yield f"{section}/{key}"
