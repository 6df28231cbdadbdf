"""`mud serve`: hosts a game. An option overrides the same setting in the file."""

from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Data, Plugins, Worlds, data_folder


def command(
    host: Annotated[str | None, typer.Option(help="Default: 127.0.0.1, this machine only. 0.0.0.0 is public.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: 4000. 0 picks a free one.")] = None,
    seed: Annotated[str | None, typer.Option(metavar="S", help="For a new world. Default: a random one.")] = None,
    data: Data = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML file of settings.")] = None,
    world: Worlds = None,
    plugin: Plugins = None,
    load_test: Annotated[
        bool, typer.Option("--load-test", help="Lift the limits by address and rate, and hash passwords cheaply.")
    ] = False,
) -> None:
    """Host a game for others to join."""
    import asyncio

    from mud.cli.hosting import serve
    from mud.host.local_choice import checked_seed
    from mud.server.settings import load_settings

    if host is not None and not host.strip():  # To a socket, that would mean every address.
        raise typer.BadParameter("it is empty. Give an address, such as 127.0.0.1.", param_hint="--host")
    settings = load_settings(config)
    given = {"host": host, "port": port, "seed": None if seed is None else checked_seed(seed)}
    overrides = {name: value for name, value in given.items() if value is not None}
    added = {"worlds": [*settings.worlds, *(world or [])], "plugins": [*settings.plugins, *(plugin or [])]}
    settings = settings.model_copy(update=overrides | added)
    asyncio.run(serve(settings, data_folder(data, settings.worlds), load_test))
