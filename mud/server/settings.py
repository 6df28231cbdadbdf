"""A server's settings: one TOML file, in which everything is optional. docs/hosting.md describes each."""

import ipaddress
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from mud.content.validation import read_model
from mud.core.errors import MudError
from mud.core.text import clean
from mud.sim.delves import MAX_DELVES

_UNLIMITED = 1_000_000_000

Port = Annotated[int, Field(ge=0, le=65535)]
Count = Annotated[int, Field(ge=1, le=_UNLIMITED)]
Seconds = Annotated[float, Field(gt=0, le=_UNLIMITED)]
Host = Annotated[str, Field(pattern=r"^\S+$", max_length=253, examples=["127.0.0.1"])]  # Empty would be every address.
Line = Annotated[str, Field(max_length=200), AfterValidator(clean)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Limits(_Table):
    connections: Count = 1000
    connections_per_address: Count = 20
    connections_per_address_per_minute: Count = 120
    new_accounts_per_hour: Count = 500
    new_accounts_per_address_per_hour: Count = 20
    lines_per_second: Count = 20
    chat_per_second: Count = 3
    keys_per_second: Count = 100
    input_bytes_per_second: Count = 8192
    unsent_bytes: Annotated[int, Field(ge=65536, le=_UNLIMITED)] = 262144
    delves: Count = MAX_DELVES
    login_seconds: Seconds = 180
    stalled_seconds: Seconds = 60


class Tls(_Table):
    port: Port = 4443
    certificate: Path
    key: Path | None = None


class Ssh(_Table):
    port: Port = 4022


class Metrics(_Table):
    host: Host = "127.0.0.1"
    port: Port = 9400


class Backups(_Table):
    hours: Annotated[float, Field(gt=0, le=8760)] = 6
    keep: Annotated[int, Field(ge=0, le=1000)] = 12


class Settings(_Table):
    name: Line = "Gloamdeep"
    welcome: Annotated[str, Field(max_length=4000)] = ""
    contact: Line = ""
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
        """Without the limits that tell one address or one fast typist from a crowd."""
        if not is_loopback(self.host):
            raise MudError(f"--load-test turns the server's defences off, so it refuses {self.host}. Use 127.0.0.1.")
        lifted = {name: _UNLIMITED for name in Limits.model_fields if "_per_" in name or name == "connections"}
        return self.model_copy(update={"limits": self.limits.model_copy(update=lifted)})


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def load_settings(path: Path | None) -> Settings:
    """Paths in the file are taken from the file's own folder."""
    if path is None:
        return Settings()
    settings = read_model(path, Settings)

    def placed(written: Path) -> Path:
        return path.parent / written.expanduser()

    if tls := settings.tls:
        tls = Tls(port=tls.port, certificate=placed(tls.certificate), key=tls.key and placed(tls.key))
    return settings.model_copy(update={"tls": tls, "worlds": [placed(world) for world in settings.worlds]})
