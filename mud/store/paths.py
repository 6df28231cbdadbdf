"""Where saves live in the data folder: `server.db`, and a file for each local hero in `heroes/`."""

import json
import re
import sqlite3
import unicodedata
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

from mud.core.errors import MudError, suggest
from mud.core.text import clean, fold
from mud.store.database import open_read_only, wal_path

SUMMARY_RECORD = ("local", "summary")  # The section and key of the record that the title screen lists. It has a "name".


@dataclass(frozen=True)
class LocalHero:
    """A local hero's save, as the title screen lists it."""

    name: str
    path: Path
    played: float  # When it was last saved, in seconds since 1970.
    summary: dict[str, Any]  # Empty if the file cannot be read; opening it then says why.


def server_save(data: Path) -> Path:
    return data / "server.db"


def hero_save(data: Path, name: str) -> Path:
    """Return a local hero's file. Its digest tells names apart, and keeps clear of Windows's CON and NUL."""
    folded = fold(name)
    letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", folded))[:24] or "hero"
    digest = blake2b(folded.encode("utf-8", "surrogatepass"), digest_size=6).hexdigest()
    return data / "heroes" / f"{letters}-{digest}.db"


def local_heroes(data: Path) -> list[LocalHero]:
    """List the local heroes, the last played first. This takes no lock, and reads one record of each file."""
    heroes = []
    for path in (data / "heroes").glob("*.db"):
        summary = _summary(path)
        name = clean(str(summary.get("name", path.stem.partition("-")[0])))
        heroes.append(LocalHero(name, path, _last_written(path), summary))
    return sorted(heroes, key=lambda hero: (-hero.played, hero.name))


def living_heroes(data: Path) -> list[LocalHero]:
    return [hero for hero in local_heroes(data) if not hero.summary.get("over")]


def find_save(data: Path, name: str | None) -> Path:
    """Return the save that a command means: the named hero's, or else the server's, or else the only one there is."""
    if name is None and server_save(data).exists():
        return server_save(data)
    if name is not None and hero_save(data, name).exists():
        return hero_save(data, name)
    heroes = local_heroes(data)
    names = [hero.name for hero in heroes]
    if name is not None:
        raise MudError(f'There is no local hero "{clean(name)}" in {data}.{suggest(name, names)}')
    if not heroes:
        raise MudError(f"There is no save in {data}. Name another folder with --data.")
    if len(heroes) > 1:
        raise MudError(f"{data} holds several heroes. Choose one with --name: {', '.join(names)}.")
    return heroes[0].path


def save_for_backup(data: Path, backup: Path) -> Path:
    """Return the save that a backup is a copy of."""
    name = _summary(backup).get("name")
    return hero_save(data, name) if isinstance(name, str) else server_save(data)


def _summary(path: Path) -> dict[str, Any]:
    try:
        with open_read_only(path) as db:
            found = db.execute("SELECT value FROM records WHERE section = ? AND key = ?", SUMMARY_RECORD).fetchone()
        return dict(json.loads(found[0])) if found else {}
    except (sqlite3.DatabaseError, OSError, TypeError, ValueError, RecursionError):
        return {}


def _last_written(path: Path) -> float:
    try:
        return wal_path(path).stat().st_mtime
    except OSError:
        return path.stat().st_mtime
