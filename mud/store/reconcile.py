"""Runs the Reconciler over a save, and stores what it found. If the content is the same, only the hash is checked."""

import json
import logging
import sqlite3
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import Any

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.sim.changes import hash_of
from mud.sim.decoding import BadRow
from mud.sim.reconcile.reconciler import Reconciler
from mud.sim.reconcile.set_aside import parse_set_aside
from mud.store import rows
from mud.store.backups import copy_save, new_backup_path
from mud.store.database import RESTORE_ADVICE, format_version
from mud.store.records import as_json

log = logging.getLogger(__name__)

SET_ASIDE = "kept"
NOTICES = "notices"  # What a hero has not yet been told, by its key. A local game's are under "".
MAX_NOTICES = 20
FEW_ROWS = 10_000  # So many are checked too quickly for a start to notice.
_CONTENT = "content"  # What the save was last fitted to.


def reconcile_save(
    db: sqlite3.Connection, path: Path, registry: Registry, catalog: Catalog, is_server: bool, doubted: bool = False
) -> None:
    """Bring a save into line with this content, inside the caller's transaction. A server sets damage aside.

    Unless it is `doubted`, a server's large save is left to be checked a scope at a time, as each is read.
    """
    known = _values(db, _CONTENT)
    fitted = not doubted and known.get("seal") == _seal(db, catalog)
    if fitted and is_server and db.execute("SELECT 1 FROM components LIMIT 1 OFFSET ?", (FEW_ROWS,)).fetchone():
        return
    before, kept = rows.read_all(db), _texts(db, SET_ASIDE)
    if fitted and hash_of(before) == rows.read_progress(db)[1]:
        return

    readable = {}
    for key, text in kept.items():
        try:
            readable[key] = parse_set_aside(text)
        except ValueError:
            log.warning('The record "%s" of what is kept aside in %s cannot be read, and stays as it is.', key, path)
    try:
        reconciler = Reconciler(registry, catalog, before, known.get("tiles", {}))
        reconciler.run(readable.values(), sets_damage_aside=is_server)
    except BadRow as bad:
        raise MudError(f"{path} is damaged {bad.fault}. {RESTORE_ADVICE}") from None

    old, new = set(before), set(reconciler.game.rows())
    if old != new:
        copy_save(path, new_backup_path(path, "refit"))
    rows.write_rows(db, [*(row._replace(data=None) for row in old - new), *(new - old)])
    rows.rehash(db)
    db.executemany("DELETE FROM records WHERE section = ? AND key = ?", [(SET_ASIDE, key) for key in readable])
    free = (key for key in map("{:08}".format, count()) if key in readable or key not in kept)
    for key, each in zip(free, reconciler.set_aside, strict=False):
        _put(db, SET_ASIDE, key, each.model_dump())
    _put(db, _CONTENT, "tiles", reconciler.tiles)
    _put(db, _CONTENT, "seal", _seal(db, catalog))
    notices = _values(db, NOTICES)
    for hero, text in reconciler.notices():
        if is_server:
            log.warning("%s%s", hero and f"{hero}: ", text)
        if hero or not is_server:
            key = hero if is_server else ""
            notices[key] = [*notices.get(key, []), text][-MAX_NOTICES:]
            _put(db, NOTICES, key, notices[key])


def _seal(db: sqlite3.Connection, catalog: Catalog) -> str:
    """It covers what is kept aside too, so that a repair made there is noticed."""
    return blake2b(
        as_json([format_version(db), catalog.digest, _texts(db, SET_ASIDE)]).encode(), digest_size=16
    ).hexdigest()


def _texts(db: sqlite3.Connection, section: str) -> dict[str, str]:
    return dict(db.execute("SELECT key, value FROM records WHERE section = ? ORDER BY key", (section,)))


def _values(db: sqlite3.Connection, section: str) -> dict[str, Any]:
    found = db.execute("SELECT key, value FROM records WHERE section = ? AND json_valid(value)", (section,))
    return {key: json.loads(value) for key, value in found}


def _put(db: sqlite3.Connection, section: str, key: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", (section, key, as_json(value)))
