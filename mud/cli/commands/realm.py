"""`mud realm`: adds a realm to a server that runs with a broker."""

from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Plugins, Worlds
from mud.cli.server_options import BrokerUrl, Config, given_settings


def command(
    number: Annotated[int, typer.Argument(metavar="N", min=2, max=64, help="From 2. Realm 1 is `mud serve`.")],
    data: Annotated[Path, typer.Option(metavar="DIR", help="Where this realm's own save is kept.")],
    broker: BrokerUrl = None,
    config: Config = None,
    world: Worlds = None,
    plugin: Plugins = None,
) -> None:
    """Run one more realm of a server."""
    from mud.cli.processes.launch import Launch
    from mud.cli.processes.parent import run_parent

    launch = Launch(data, config, given_settings(broker=broker), tuple(world or ()), tuple(plugin or ()))
    run_parent(launch, {number: data}, has_gateway=False)
