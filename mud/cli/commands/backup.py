"""`mud backup`: copies a save to a file, or those of all of a server's realms."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Data, data_folder
from mud.cli.server_options import BrokerUrl
from mud.core.errors import MudError


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write the copy.")],
    name: Annotated[str | None, typer.Option(metavar="N", help="A local hero. Default: the server's save.")] = None,
    data: Data = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Settings with a broker, to reach other machines' realms.")
    ] = None,
    broker: BrokerUrl = None,
) -> None:
    """Write a consistent copy of a save, also while it is being played."""
    from mud.server.backups.hosted_runs import add_run_files
    from mud.server.backups.realm_saves import realm_of_save, realms_in_service
    from mud.server.stored import RECORD_PARSERS
    from mud.store.paths import find_save
    from mud.store.restore import back_up

    save = find_save(folder := data_folder(data), name)
    if realm_of_save(save) == 1 and (len(realms := realms_in_service(save)) > 1):
        _back_up_realms(folder, realms, file, config, broker)
    else:
        back_up(save, file, RECORD_PARSERS, partial(add_run_files, save))
        print(f"Copied {save} to {file}.")


def _back_up_realms(folder: Path, realms: set[int], file: Path, config: Path | None, url: str | None) -> None:
    import asyncio

    from mud.server.backups.bundles import write_bundle
    from mud.server.backups.realm_saves import local_saves
    from mud.server.backups.remote_copies import fetch_saves
    from mud.server.settings import load_settings
    from mud.server.stored import RECORD_PARSERS

    saves, broker = local_saves(folder), load_settings(config).broker
    broker = broker.model_copy(update={"url": url or broker.url})

    async def fetch(scratch: Path) -> dict[int, Path]:
        fetched: dict[int, Path] = {}
        if broker.url and (elsewhere := realms - saves.keys()):
            from mud.link.nats_bus import open_bus  # It needs the optional nats-py.

            broker.check()
            async with open_bus(broker, "backup") as bus:
                fetched = await fetch_saves(bus, elsewhere, scratch)
        if (missing := realms - saves.keys() - fetched.keys()) and file.exists():
            raise MudError(f"{describe(missing)} So the backup at {file} was left alone.")
        return fetched

    def describe(missing: set[int]) -> str:
        how = "can't be reached" if broker.url else "can be reached only through the broker, with --config or --broker"
        return " ".join(f"Realm {realm} is not in {folder}, and {how}." for realm in sorted(missing))

    copied = write_bundle(saves, lambda scratch: asyncio.run(fetch(scratch)), file, RECORD_PARSERS)
    print(f"Copied {'realms' if len(copied) > 1 else 'realm'} {', '.join(map(str, copied))} to {file}.")
    if missing := realms - set(copied):
        raise MudError(f"That backup is not whole. {describe(missing)}")
