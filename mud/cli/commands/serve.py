"""`mud serve`: hosts a game."""

from typing import Annotated

import typer

from mud.cli.options import Data, Plugins, Worlds, data_folder
from mud.cli.server_options import BrokerUrl, Config, HostOption, PortOption, WebPort, given_settings


def command(
    host: HostOption = None,
    port: PortOption = None,
    web_port: WebPort = None,
    seed: Annotated[str | None, typer.Option(metavar="S", help="For a new world. Default: a random one.")] = None,
    data: Data = None,
    config: Config = None,
    world: Worlds = None,
    plugin: Plugins = None,
    realms: Annotated[int, typer.Option(min=1, max=64, help="How many realms to run here, each on a core.")] = 1,
    broker: BrokerUrl = None,
    load_test: Annotated[
        bool, typer.Option("--load-test", help="Lift the limits by address and rate, and hash passwords cheaply.")
    ] = False,
) -> None:
    """Host a game for others to join."""
    from mud.cli.processes.launch import Launch
    from mud.cli.processes.parent import run_parent
    from mud.host.local_choice import checked_seed
    from mud.server.settings import load_settings

    folder = data_folder(data, [*load_settings(config).worlds, *(world or [])])
    given = given_settings(
        host=host, port=port, web_port=web_port, seed=None if seed is None else checked_seed(seed), broker=broker
    )
    launch = Launch(folder, config, given, tuple(world or ()), tuple(plugin or ()), load_test)
    others = {number: folder / "realms" / str(number) for number in range(2, realms + 1)}
    run_parent(launch, {1: folder} | others, has_gateway=True)
