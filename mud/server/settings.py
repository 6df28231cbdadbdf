"""A server's settings: one TOML file, in which everything is optional. docs/hosting.md describes each."""

import ipaddress
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from mud.content.validation import read_model
from mud.core.errors import MudError
from mud.core.text import clean
from mud.link.limits import UNLIMITED, ConnectionLimits, Count
from mud.sim.delves import MAX_DELVES

Port = Annotated[int, Field(ge=0, le=65535)]
Host = Annotated[str, Field(pattern=r"^\S+$", max_length=253, examples=["127.0.0.1"])]  # Empty would be every address.
OneLine = Annotated[str, Field(max_length=200), AfterValidator(clean)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Limits(ConnectionLimits):
    """`[limits]`: the gateway's limits, and those that the server enforces itself."""

    new_accounts_per_hour: Count = 500
    new_accounts_per_address_per_hour: Count = 20
    chat_per_second: Count = 3
    delves: Count = MAX_DELVES


class Tls(_Section):
    """`[tls]`: a second port, for telnet inside TLS."""

    port: Port = 4443
    certificate: Path
    key: Path | None = None


class Ssh(_Section):
    """`[ssh]`: a port for SSH."""

    port: Port = 4022


class Metrics(_Section):
    """`[metrics]`: where Prometheus may ask for the server's figures."""

    host: Host = "127.0.0.1"
    port: Port = 9400


class Backups(_Section):
    """`[backups]`: how often the save is copied, and how many copies are kept."""

    hours: Annotated[float, Field(gt=0, le=8760)] = 6
    keep: Annotated[int, Field(ge=0, le=1000)] = 12


class Settings(_Section):
    """The whole of a server's settings file."""

    name: OneLine | None = None  # By default it is the game's title.
    welcome: Annotated[str, Field(max_length=4000)] = ""
    contact: OneLine = ""
    sounds_url: Annotated[
        str, Field(pattern=r"^(https?://\S+/)?$", max_length=200, examples=["https://example.org/sounds/"])
    ] = ""
    host: Host = "127.0.0.1"
    port: Port = 4000
    seed: int | str | None = None
    worlds: list[Path] = []
    plugins: list[str] = []
    registration: bool = True
    durable: bool = False
    record_mb: Annotated[int, Field(ge=0, le=100_000)] = 0
    limits: Limits = Limits()
    backups: Backups = Backups()
    tls: Tls | None = None
    ssh: Ssh | None = None
    metrics: Metrics | None = None

    def for_load_test(self) -> Self:
        """Return these settings without the limits that would stop a crowd of clients at one address."""
        if not is_loopback(self.host):
            raise MudError(f"--load-test turns the server's defences off, so it refuses {self.host}. Use 127.0.0.1.")
        lifted = {name: UNLIMITED for name in Limits.model_fields if "_per_" in name or name == "connections"}
        return self.model_copy(update={"limits": self.limits.model_copy(update=lifted)})


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def load_settings(path: Path | None) -> Settings:
    """Read a settings file, or return the defaults. Paths in the file are taken from its own folder."""
    if path is None:
        return Settings()
    settings = read_model(path, Settings)

    def resolve(written: Path) -> Path:
        return path.parent / written.expanduser()

    if tls := settings.tls:
        tls = Tls(port=tls.port, certificate=resolve(tls.certificate), key=tls.key and resolve(tls.key))
    return settings.model_copy(update={"tls": tls, "worlds": [resolve(world) for world in settings.worlds]})
