"""A Game's saves. They are the game's own save files, so an old one is upgraded as it is read."""

import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.host.plugins.account_data import ACCOUNT_DATA_SECTION, AccountRecord, parse_account_data
from mud.sim.changes import Row
from mud.store import rows
from mud.store.backups import copy_save
from mud.store.database import as_save_failed, check_save_file, connect, open_read_only, transaction, vacuum_into
from mud.store.migrate import create_or_upgrade, migrations
from mud.store.reconcile.whole import reconcile_save
from mud.store.records import RecordTable


class SaveSnapshot(NamedTuple):
    """A whole saved game, held in memory."""

    step: int = 0
    hash: int = 0
    rows: tuple[Row, ...] = ()
    accounts: Mapping[str, AccountRecord] = MappingProxyType({})  # What plugins keep, by folded name.


def write_save(path: Path, saved: SaveSnapshot) -> None:
    """Write a new save file. One that is already there is never replaced."""
    if path.exists():
        raise MudError(f"{path} is there already, so it was left alone. Remove it, or choose another name.")
    with tempfile.TemporaryDirectory() as folder:
        create_or_upgrade(new := Path(folder, "game.db"))
        with closing(connect(new)) as db, transaction(db):
            rows.write_rows(db, saved.rows)
            rows.write_progress(db, saved.step, saved.hash)
            rows.rehash(db)
            for key, record in saved.accounts.items():
                RecordTable(path).put(db, ACCOUNT_DATA_SECTION, key, record)
        copy_save(new, path)


def read_save(path: Path, registry: Registry, catalog: Catalog) -> SaveSnapshot:
    """Read a save, upgraded and reconciled with this content. It works on a copy, so the file stays as it is."""
    check_save_file(path, len(migrations()), "Save it again.")
    with tempfile.TemporaryDirectory() as folder:
        with as_save_failed(path), open_read_only(path) as db:
            vacuum_into(db, own := Path(folder, "game.db"))
        create_or_upgrade(own)
        with closing(connect(own)) as db:
            with transaction(db):
                reconcile_save(db, path, registry, catalog)
            accounts = RecordTable(path).all(db, ACCOUNT_DATA_SECTION, parse_account_data)
            return SaveSnapshot(*rows.read_progress(db), tuple(rows.read_all(db)), accounts)
