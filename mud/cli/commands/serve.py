"""`mud serve`: hosts a game."""

import sys
from pathlib import Path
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
    from mud.link.control_messages import MAX_REALMS
    from mud.server.settings import load_settings, realm_folder

    folder = data_folder(data, [*load_settings(config).worlds, *(world or [])])
    given = given_settings(
        host=host, port=port, web_port=web_port, seed=None if seed is None else checked_seed(seed), broker=broker
    )
    launch = Launch(folder, config, given, tuple(world or ()), tuple(plugin or ()), load_test)
    if any(realm_folder(folder, number).exists() for number in range(realms + 1, MAX_REALMS + 1)):
        _warn_of_realms_left_out(folder, realms)
    run_parent(launch, {number: realm_folder(folder, number) for number in range(1, realms + 1)}, has_gateway=True)


def _warn_of_realms_left_out(folder: Path, realms: int) -> None:
    from mud.server.backups.realm_saves import local_saves, realms_in_service
    from mud.store.paths import server_save

    held = realms_in_service(server_save(folder)) & local_saves(folder).keys()
    left_out = sorted(realm for realm in held if realm > realms)
    for realm in left_out:
        print(
            f"Realm {realm} is not being started, so the heroes in it can't be played. Start with --realms "
            f"{left_out[-1]}. To do without it, then have an admin type `drain {realm}` and `retire {realm}`.",
            file=sys.stderr,
        )
