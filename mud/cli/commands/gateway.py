"""`mud gateway`: adds a gateway to a server that runs with a broker."""

from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import data_folder
from mud.cli.server_options import BrokerUrl, Config, HostOption, PortOption, WebPort, given_settings


def command(
    broker: BrokerUrl = None,
    host: HostOption = None,
    port: PortOption = None,
    web_port: WebPort = None,
    config: Config = None,
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Where its log and SSH host key are kept.")] = None,
    load_test: Annotated[bool, typer.Option("--load-test", help="Lift the limits by address and rate.")] = False,
) -> None:
    """Run one more gateway, by which players reach a server."""
    from mud.cli.processes.launch import Launch
    from mud.cli.processes.parent import run_parent

    given = given_settings(host=host, port=port, web_port=web_port, broker=broker)
    run_parent(Launch(data or data_folder(None) / "gateway", config, given, load_test=load_test), {}, has_gateway=True)
