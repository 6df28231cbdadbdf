"""The options of the subcommands that run part of a server. Each overrides the same setting in the file."""

from pathlib import Path
from typing import Annotated

import typer


def _checked_host(host: str | None) -> str | None:
    if host is not None and not host.strip():  # To a socket, that would mean every address.
        raise typer.BadParameter("it is empty. Give an address, such as 127.0.0.1.")
    return host


HostOption = Annotated[
    str | None,
    typer.Option("--host", callback=_checked_host, help="Default: 127.0.0.1, this machine only. 0.0.0.0 is public."),
]
PortOption = Annotated[int | None, typer.Option("--port", min=0, max=65535, help="Default: 4000. 0 picks a free one.")]
WebPort = Annotated[
    int | None, typer.Option("--web-port", min=0, max=65535, help="Also serve the game to browsers. 0 picks a port.")
]
Config = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="A TOML file of settings.")]
BrokerUrl = Annotated[
    str | None, typer.Option("--broker", metavar="URL", help="The NATS server that joins realms and gateways.")
]


def given_settings(
    *, broker: str | None, web_port: int | None = None, **plain: str | int | None
) -> dict[str, dict[str, str | int] | str | int]:
    """Return the settings that the options override, leaving out those that were not given."""
    given: dict[str, dict[str, str | int] | str | int] = {key: each for key, each in plain.items() if each is not None}
    if broker is not None:
        given["broker"] = {"url": broker}
    if web_port is not None:
        given["web"] = {"port": web_port}
    return given
