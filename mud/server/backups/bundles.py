"""A bundle: the saves of all of a server's realms, as one ZIP file.

Its members are laid out as a data folder is: `server.db`, and `realms/N/server.db`. That of a realm which ran in
another data folder is `elsewhere/N/server.db`.
"""

import re
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.link.control_messages import DIRECTORY
from mud.server.backups.hosted_runs import add_run_files
from mud.server.backups.realm_saves import place_for, realm_of_save, restore_realm
from mud.server.settings import realm_folder
from mud.store.backups import hold_snapshot
from mud.store.database import as_save_failed
from mud.store.lock import lock_save
from mud.store.migrate import check_save
from mud.store.paths import server_save
from mud.store.restore import check_backup, is_backup
from mud.store.verify import Damage, RecordParsers, find_damage

_COMMENT = b"A backup of the realms of a Gloamdeep server"
_MEMBER = re.compile(r"(?:(realms|elsewhere)/([1-9][0-9]?)/)?server\.db")

# Copies the saves of other machines into a folder, and gives them by realm.
Fetch = Callable[[Path], Mapping[int, Path]]


class RestoredRealm(NamedTuple):
    """What became of one realm of a bundle."""

    realm: int
    save: Path | None  # None if it ran in another data folder, and was left for that.
    kept: Path | None = None  # The save that it replaced.
    damage: Damage | None = None


def is_bundle(path: Path) -> bool:
    """Return whether a file starts as a bundle does, though it may be damaged further on."""
    try:
        with path.open("rb") as file:
            start = file.read(39)
    except OSError:
        return False
    return start.startswith(b"PK\3\4") and start.endswith(b"server.db")  # The header of its first member.


def write_bundle(saves: Mapping[int, Path], fetch: Fetch, target: Path, parsers: RecordParsers) -> list[int]:
    """Back up these saves and those that are fetched, as `back_up` does one. Return the realms that it holds."""
    replaces = target.exists()
    if replaces and not (is_bundle(target) or is_backup(target)):
        raise MudError(f"{target} exists and is not a backup, so it was left alone. Choose another name.")
    for save in saves.values():
        check_save(save)
    with as_save_failed(target), _scratch(target.parent) as scratch, atomic_write(target) as new:
        with ExitStack() as held:  # All are held before any is copied, so that they are of nearly the same moment.
            snapshots = {realm: held.enter_context(hold_snapshot(save)) for realm, save in saves.items()}
            copies = dict(fetch(scratch))
            for realm, write in snapshots.items():
                write(copies.setdefault(realm, scratch / f"{realm}.db"))
        add_run_files(saves[DIRECTORY], copies[DIRECTORY])
        found = {realm: find_damage(copy, parsers) for realm, copy in copies.items()}
        damage = " ".join(f"Realm {realm}'s save is damaged ({each})." for realm, each in found.items() if each)
        if damage and replaces:
            raise MudError(f"{damage} So the backup at {target} was left alone. Choose another name.")
        with ZipFile(new, "w", ZIP_DEFLATED, compresslevel=1) as bundle:
            bundle.comment = _COMMENT
            for realm, copy in sorted(copies.items()):
                folder = "" if realm == DIRECTORY else f"{'realms' if realm in saves else 'elsewhere'}/{realm}/"
                bundle.write(copy, f"{folder}server.db")
    if damage:
        raise MudError(f"{damage} It was copied to {target} as it is, so keep your older backups.")
    return sorted(copies)


def restore_bundle(path: Path, data: Path, only: int | None, parsers: RecordParsers) -> list[RestoredRealm]:
    """Restore the realms that belong in a data folder, or `only` one. If any can't be, none is."""
    if only is None and (own := realm_of_save(server_save(data))) != DIRECTORY:
        only = own
    with _opened(path) as (bundle, members), as_save_failed(data):
        if only and only not in members:
            raise MudError(f"{path} has no realm {only}. It has {', '.join(map(str, members))}.")
        here = [realm for realm, name in members.items() if not name.startswith("elsewhere")]
        saves = (
            {only: place_for(data, only)} if only else {each: server_save(realm_folder(data, each)) for each in here}
        )
        data.mkdir(parents=True, exist_ok=True)
        with _scratch(data) as scratch:
            copies = {realm: scratch / f"realm {realm} of {path.name}"[:100] for realm in saves}
            for realm, copy in copies.items():
                with lock_save(saves[realm]), bundle.open(members[realm]) as source, copy.open("wb") as file:
                    shutil.copyfileobj(source, file)
                check_backup(copy)
            restored = [
                RestoredRealm(realm, save, restore_realm(copies[realm], save), find_damage(copies[realm], parsers))
                for realm, save in saves.items()
            ]
    return restored + [RestoredRealm(realm, None) for realm in members if not only and realm not in saves]


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, dict[int, str]]]:
    """Yield a bundle, and the names of its members by realm."""
    try:
        with ZipFile(path) as bundle:
            matches = filter(None, map(_MEMBER.fullmatch, bundle.namelist()))
            yield bundle, {int(match[2] or DIRECTORY): match[0] for match in matches}
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise MudError(f"{path} is damaged or cut short ({error}). Nothing was changed.") from None


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """Yield a private folder on the disk that is to take the result. The system's own may be small."""
    with TemporaryDirectory(prefix=".realms-", dir=parent) as folder:
        yield Path(folder)
