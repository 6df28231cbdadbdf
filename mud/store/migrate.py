"""Makes a new save, and brings an old one up to date.

A migration is `NNNN_name.sql`, or `NNNN_name.py` with a function `migrate(db)`, which returns the new name of any
scope that it has renamed. Each runs in one transaction, along with the new version number and the new hash, so a save
is always wholly in one format.
"""

import runpy
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from mud.core.bundled import bundled_folder
from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.store.backups import copy_save, new_backup_path
from mud.store.database import (
    APPLICATION_ID,
    RESTORE_ADVICE,
    as_save_failed,
    check_save_file,
    connect,
    format_version,
    open_file,
    open_read_only,
    transaction,
    wal_path,
)
from mud.store.lock import lock_save
from mud.store.rows import hash_errors, rehash

MIGRATIONS = bundled_folder("migrations")
_UPGRADE_ADVICE = "Keep to the older version of Gloamdeep, and report this."


class UpgradeFailed(MudError):
    """Raised when a migration fails."""

    def __init__(self, cause: str, backup: Path) -> None:
        super().__init__(
            f"{cause} The save is whole, and {backup} is a copy from before the upgrade. {_UPGRADE_ADVICE}"
        )
        self.cause = cause


def migrations(folder: Path = MIGRATIONS) -> list[Path]:
    """List the migrations in order. A save's format version is the number of these that it has had."""
    files = sorted(file for file in folder.glob("[0-9][0-9][0-9][0-9]_*") if file.suffix in (".sql", ".py"))
    for number, file in enumerate(files, 1):
        if int(file.name[:4]) != number:
            raise MudError(f"{file} is out of sequence. Number it {number:04}.")
    return files


def check_save(path: Path, remedy: str = RESTORE_ADVICE, folder: Path = MIGRATIONS, *, scan: bool = True) -> int:
    """Return the format version of a sound save, whose tables are those of that format. Refuse any other by name."""
    files = migrations(folder)
    version = check_save_file(path, len(files), remedy, scan=scan)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as model, as_save_failed(path):
        for file in files[:version]:
            _apply(model, file)
        with open_read_only(path) as db:
            if not _schema(model) <= _schema(db):
                raise MudError(f"{path} is damaged: its tables are not those of a save. {remedy}")
    return version


def _schema(db: sqlite3.Connection) -> set[tuple[object, ...]]:
    return set(db.execute("SELECT type, name, tbl_name, sql FROM sqlite_master"))


def create_or_upgrade(path: Path, folder: Path = MIGRATIONS, *, scan: bool = True) -> None:
    """Leave a sound save of the newest format at `path`. The caller holds its lock."""
    files = migrations(folder)
    with as_save_failed(path):
        for left in path.parent.glob(f".{path.name}.*.part*"):  # Left by a kill, while the file was made or restored.
            left.unlink()
        if not path.exists():
            _create(path, files)
        elif (version := check_save(path, folder=folder, scan=scan)) < len(files):
            _upgrade(path, version, files[version:])


@contextmanager
def upgrade_undone_on_failure(path: Path) -> Iterator[None]:
    """Put a save back in its old format, if it is upgraded in this context and the context then fails.

    So a host can go back to the older version, and however often a start is tried, it leaves no more backups.
    """
    pattern = f"backups/{path.stem}.*.format-*.bak"
    before = set(path.parent.glob(pattern))
    try:
        yield
    except Exception as error:
        if made := set(path.parent.glob(pattern)) - before:
            with lock_save(path), as_save_failed(path):
                connect(backup := min(made)).close()  # Into WAL mode, which tells a save from a backup.
                connect(path).close()  # The last connection to close leaves no log that could be applied to the backup.
                backup.replace(path)
            if isinstance(error, UpgradeFailed):
                raise MudError(f"{error.cause} The save is as it was. {_UPGRADE_ADVICE}") from error
        raise


def _create(path: Path, files: list[Path]) -> None:
    if wal_path(path).exists():  # Left by a save that was moved away. SQLite would apply it to the new file.
        wal_path(path).replace(wal_path(new_backup_path(path, "stray")))
    with atomic_write(path) as new, closing(open_file(new, "mode=rw")) as db:
        db.execute("PRAGMA synchronous = OFF")  # `atomic_write` waits for the disk once, at the end.
        db.execute("PRAGMA journal_mode = WAL")
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        for file in files:
            _apply(db, file)


def _upgrade(path: Path, version: int, files: list[Path]) -> None:
    backup = new_backup_path(path, f"format-{version}")
    copy_save(path, backup)
    with closing(connect(path, durable=True)) as db:
        for file in files:
            try:
                _apply(db, file)
            except Exception as error:
                raise UpgradeFailed(f"Cannot upgrade {path}: {file.name} failed ({error}).", backup) from error


def _apply(db: sqlite3.Connection, file: Path) -> None:
    with transaction(db):
        damage = hash_errors(db) if format_version(db) else {}
        # `commit` and `executescript` would end the transaction halfway, so a migration may use neither.
        db.set_authorizer(lambda action, *_: sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_TRANSACTION else 0)
        try:
            if file.suffix == ".py":
                renamed = _compiled(file, file.read_bytes())["migrate"](db) or {}
                damage = {renamed.get(scope, scope): error for scope, error in damage.items()}
            else:
                for statement in _statements(file.read_text(encoding="utf-8")):
                    db.execute(statement)
        finally:
            db.set_authorizer(None)
        rehash(db, damage)
        db.execute(f"PRAGMA user_version = {int(file.name[:4])}")


@lru_cache(16)
def _compiled(file: Path, source: bytes) -> dict[str, Any]:
    """Run a migration's file, and return what it defines. Every check of a save needs it. `source` is the cache key."""
    return runpy.run_path(str(file))


def _statements(script: str) -> Iterator[str]:
    """Split SQL into statements. A semicolon inside a string or a trigger ends none."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
