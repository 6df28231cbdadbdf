"""A Game's saves. They are the game's own save files, so an old one is upgraded as it is read."""

import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.sim.changes import Row
from mud.store import rows
from mud.store.backups import copy
from mud.store.database import connect, failures, inspect, peek, transaction
from mud.store.fitting import fit
from mud.store.migrate import migrations, prepare


class Saved(NamedTuple):
    step: int = 0
    hash: int = 0
    rows: tuple[Row, ...] = ()


def write_save(path: Path, saved: Saved) -> None:
    if path.exists():
        raise MudError(f"{path} is there already, so it was left alone. Remove it, or choose another name.")
    with tempfile.TemporaryDirectory() as folder:
        prepare(new := Path(folder, "game.db"))
        with closing(connect(new)) as db, transaction(db):
            rows.write_rows(db, saved.rows)
            rows.write_progress(db, saved.step, saved.hash)
            rows.rehash(db)
        copy(new, path)


def read_save(path: Path, registry: Registry, catalog: Catalog) -> Saved:
    """It reads a copy, so the file stays as it is."""
    inspect(path, len(migrations()), "Save it again.")
    with tempfile.TemporaryDirectory() as folder:
        with failures(path), peek(path) as db:
            db.execute("VACUUM INTO ?", (str(own := Path(folder, "game.db")),))
        prepare(own)
        with closing(connect(own)) as db:
            with transaction(db):
                fit(db, path, registry, catalog, forgiving=False)
            return Saved(*rows.read_progress(db), tuple(rows.read_all(db)))
