"""`mud restore`: lists the automatic backups, or puts one in the place of its save."""

from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Data, data_folder
from mud.core.errors import MudError

_BACKUP_FOLDERS = "backups", "realms/*/backups", "heroes/backups"
_OTHERS_STAY = "The other realms were not restored here. A hero who is in two will be kept where it went last."


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A backup. Without one, the automatic backups are listed.")
    ] = None,
    data: Data = None,
    realm: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=64, help="Only this realm, from a backup of several.")
    ] = None,
) -> None:
    """Bring a backup back. The save that it replaces is kept."""
    from mud.server.backups.bundles import is_bundle

    folder = data_folder(data)
    if file is None:
        backups = [each for place in _BACKUP_FOLDERS for each in sorted(folder.glob(f"{place}/*.bak"))]
        print("\n".join(map(str, backups)) or f"There are no automatic backups in {folder}.")
    elif is_bundle(file):
        _restore_realms(file, folder, realm)
    else:
        _restore_one(file, folder, realm)


def _restore_one(file: Path, folder: Path, wanted: int | None) -> None:
    from mud.server.backups.realm_saves import place_for, realm_of_save, realms_in_service, restore_realm
    from mud.server.stored import RECORD_PARSERS
    from mud.store.paths import save_for_backup, server_save
    from mud.store.restore import check_backup, restore
    from mud.store.verify import find_damage

    check_backup(file)
    save = save_for_backup(folder, file)
    realm = (realm_of_save(file) or 1) if save == server_save(folder) else None
    if wanted not in (None, realm):
        raise MudError(f"{file} is not a backup of realm {wanted}. Nothing was changed.")
    kept = restore_realm(file, save := place_for(folder, realm)) if realm else restore(file, save)
    _report(file, save, realm, kept, find_damage(file, RECORD_PARSERS))
    if realm and (realm > 1 or len(realms_in_service(save)) > 1):
        print(_OTHERS_STAY)


def _restore_realms(file: Path, folder: Path, only: int | None) -> None:
    from mud.server.backups.bundles import restore_bundle
    from mud.server.backups.realm_saves import realms_in_service
    from mud.server.stored import RECORD_PARSERS
    from mud.store.paths import server_save

    outcomes = restore_bundle(file, folder, only, RECORD_PARSERS)
    for realm, save, kept, damage in outcomes:
        if save:
            _report(file, save, realm, kept, damage)
        else:
            print(
                f"Realm {realm} ran in another folder. There, run: mud restore {file.name} --realm {realm} --data DIR"
            )
    restored = {each.realm for each in outcomes}
    if 1 not in restored or realms_in_service(server_save(folder)) - restored:
        print(_OTHERS_STAY)


def _report(file: Path, save: Path, realm: int | None, kept: Path | None, damage: object) -> None:
    from mud.server.backups.realm_saves import kept_runs

    print(f"Restored {save} from {file}.")
    if damage:
        print(f"That backup is damaged ({damage}). If an older one is not, it may serve you better.")
    if realm == 1:
        print("Accounts, passwords, roles and bans are as they were in the backup too.")
    if kept:
        print(f"The save that was there is now {kept}.")
    if kept and kept_runs(kept).exists():
        print(f"The solo runs that were there are now in {kept_runs(kept)}.")
