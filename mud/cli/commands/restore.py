"""`mud restore`: lists the automatic backups, or puts one in the place of its save."""

from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Data, data_folder


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A backup. Without one, the automatic backups are listed.")
    ] = None,
    data: Data = None,
) -> None:
    """Bring a backup back. The save that it replaces is kept."""
    from mud.server.stored import RECORD_PARSERS
    from mud.store.paths import save_for_backup, server_save
    from mud.store.restore import restore
    from mud.store.verify import find_damage

    folder = data_folder(data)
    if file is None:
        backups = sorted(folder.glob("backups/*.bak")) + sorted(folder.glob("heroes/backups/*.bak"))
        print("\n".join(map(str, backups)) or f"There are no automatic backups in {folder}.")
        return
    save = save_for_backup(folder, file)
    kept = restore(file, save)
    print(f"Restored {save} from {file}.")
    if damage := find_damage(file, RECORD_PARSERS):
        print(f"That backup is damaged ({damage}). If an older one is not, it may serve you better.")
    if save == server_save(folder):
        print("Accounts, passwords, roles and bans are as they were in the backup too.")
    if kept:
        print(f"The save that was there is now {kept}.")
