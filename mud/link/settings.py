"""The part of a server's settings that a gateway needs. docs/hosting.md describes each setting."""

import ipaddress
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from mud.core.errors import MudError
from mud.link.limits import ConnectionLimits

Port = Annotated[int, Field(ge=0, le=65535)]
Host = Annotated[str, Field(pattern=r"^\S+$", max_length=253, examples=["127.0.0.1"])]  # Empty would be every address.


class SettingsSection(BaseModel):
    """The base of each table in the settings file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Tls(SettingsSection):
    """`[tls]`: a second port, for telnet inside TLS."""

    port: Port = 4443
    certificate: Path
    key: Path | None = None


class Ssh(SettingsSection):
    """`[ssh]`: a port for SSH."""

    port: Port = 4022


def _checked_network(text: str) -> str:
    try:
        return str(ipaddress.ip_network(text))
    except ValueError:
        raise ValueError("must be an address or a network, such as 127.0.0.1 or 10.0.0.0/24") from None


Network = Annotated[str, AfterValidator(_checked_network)]
Origin = Annotated[str, Field(pattern=r"^https?://[^/\s]+$", max_length=300, examples=["https://play.example.org"])]


class Web(SettingsSection):
    """`[web]`: a port for the browser's page."""

    host: Host | None = None  # By default it is the server's own.
    port: Port = 4080
    https: bool | None = None  # By default it is on with `[tls]`, unless a proxy stands in front.
    proxies: Annotated[list[Network], Field(max_length=100)] = []  # Whose word for a client's address is believed.
    origins: Annotated[list[Origin], Field(max_length=100)] = []  # By default, the one that a request is sent to.
    visitors: Annotated[int, Field(ge=0, le=1000)] = 20


class Metrics(SettingsSection):
    """`[metrics]`: where Prometheus may ask for the server's figures."""

    host: Host = "127.0.0.1"
    port: Port = 9400


class Broker(SettingsSection):
    """`[broker]`: the NATS server that joins realms and gateways, and how to get in to it."""

    url: str = ""
    subject: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$", examples=["gloamdeep"])] = "gloamdeep"
    token: Annotated[str | None, Field(repr=False)] = None
    user: str | None = None
    password: Annotated[str | None, Field(repr=False)] = None
    authority: Path | None = None  # The certificate that signed the broker's, unless the system trusts it.
    certificate: Path | None = None  # This machine's own, for a broker that asks for one.
    key: Path | None = None

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.url).hostname or "")

    @property
    def uses_tls(self) -> bool:
        return urlsplit(self.url).scheme == "tls"

    def check(self) -> None:
        """Raise MudError unless the address is sound, holds no secret, and is protected if it is beyond loopback."""
        if "@" in self.url:
            raise MudError("The broker's address must hold no password or token. Put those in [broker] of --config.")
        try:
            parts = urlsplit(self.url)
            is_sound = parts.scheme in ("nats", "tls") and parts.hostname and parts.port != 0
        except ValueError:
            is_sound = False
        if not is_sound:
            raise MudError("A broker's address is like nats://127.0.0.1:4222, or tls://broker.example.org:4222.")
        if not self.is_local and not (self.uses_tls and (self.token or self.password or self.certificate)):
            raise MudError(
                f"The broker at {self.url} is not on this machine, and passwords will cross it. Its address must "
                "start with tls://, and [broker] must give a token, a user and password, or a certificate."
            )


class GatewaySettings(SettingsSection):
    """Where to listen, and the limits on connections."""

    host: Host = "127.0.0.1"
    port: Port = 4000
    limits: ConnectionLimits = Field(default_factory=ConnectionLimits)
    tls: Tls | None = None
    ssh: Ssh | None = None
    web: Web | None = None
    metrics: Metrics | None = None

    @property
    def uses_https(self) -> bool:
        if not self.web:
            return False
        return bool(self.tls and not self.web.proxies) if self.web.https is None else self.web.https


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
