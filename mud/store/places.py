"""Where saves live in the data folder: `server.db`, and a file for each local hero in `heroes/`."""

import json
import re
import sqlite3
import unicodedata
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

from mud.core.text import clean, fold
from mud.store.database import peek

SUMMARY = ("local", "summary")  # The section and key of the record that the title screen lists. It has a "name".


@dataclass(frozen=True)
class LocalHero:
    name: str
    path: Path
    played: float  # When it was last saved, in seconds since 1970.
    summary: dict[str, Any]  # Empty if the file cannot be read; opening it then says why.


def server_save(data: Path) -> Path:
    return data / "server.db"


def hero_save(data: Path, name: str) -> Path:
    """The letters are for people. The digest tells names apart, and keeps clear of Windows's CON and NUL."""
    folded = fold(name)
    letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", folded))[:24] or "hero"
    digest = blake2b(folded.encode("utf-8", "surrogatepass"), digest_size=6).hexdigest()
    return data / "heroes" / f"{letters}-{digest}.db"


def local_heroes(data: Path) -> list[LocalHero]:
    """The last played first. It takes no lock and reads one record of each file."""
    heroes = []
    for path in (data / "heroes").glob("*.db"):
        summary = _summary(path)
        name = clean(str(summary.get("name", path.stem.partition("-")[0])))
        heroes.append(LocalHero(name, path, _last_written(path), summary))
    return sorted(heroes, key=lambda hero: (-hero.played, hero.name))


def _summary(path: Path) -> dict[str, Any]:
    try:
        with peek(path) as db:
            found = db.execute("SELECT value FROM records WHERE section = ? AND key = ?", SUMMARY).fetchone()
        return dict(json.loads(found[0])) if found else {}
    except (sqlite3.DatabaseError, TypeError, ValueError):
        return {}


def _last_written(path: Path) -> float:
    """A killed game leaves its last steps in the write-ahead log beside the file."""
    try:
        return Path(f"{path}-wal").stat().st_mtime
    except OSError:
        return path.stat().st_mtime
