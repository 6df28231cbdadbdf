"""The messages between a gateway and a realm that are about no one client."""

from collections.abc import Mapping
from dataclasses import field

from mud.link.calls import Call
from mud.link.codec import message

DIRECTORY = 1  # The number of the realm that holds the accounts, and all else that is shared.
MAX_REALMS = 64


@message("hello")
class Hello:
    """The first message each way on a link. Its name and its `link_version` are the same in every version."""

    link_version: int
    realm: int = 0  # A gateway has none.
    node: str = ""  # A random name for this run of this process.


def describe_mismatch(realm: int, realm_version: int, own_version: int) -> str:
    return (
        f"Realm {realm} speaks version {realm_version} of the link between processes, and the process that runs or "
        f"reaches it speaks version {own_version}. Stop this one and start it again, on the same version of Gloamdeep."
    )


# From a realm.


@message("bulletin")
class Bulletin:
    """What a gateway must know without asking. The directory sends it whenever it changes."""

    listing: dict[str, str] = field(default_factory=dict)  # The MSSP variables.
    address_bans: dict[str, str] = field(default_factory=dict)  # The terms, by address.


@message("going_down")
class GoingDown:
    """The realm is about to close this link."""

    notice: str  # For its players, who wait for it.
    for_good: bool = False  # An admin has shut the whole server down.


# From a gateway.


@message("gateway_figures")
class GatewayFigures:
    """How a gateway is doing, for the `status` command."""

    open_connections: int = 0
    memory_bytes: int = 0
    ports: dict[str, int] = field(default_factory=dict)


def mssp_ports(ports: Mapping[str, int]) -> dict[str, str]:
    """Return the MSSP variables for a gateway's ports."""
    return {variable: str(ports[name]) for variable, name in (("PORT", "telnet"), ("SSL", "TLS")) if name in ports}


@message("realm_figures")
class RealmFigures:
    """How a realm is doing. Its counts start from nothing with its process."""

    players: int = 0
    awake_zones: int = 0
    steps: int = 0
    step_median_seconds: float = 0
    step_p99_seconds: float = 0
    paused: bool = False
    faults: int = 0
    frames: int = 0
    frames_skipped: int = 0
    cpu_seconds: float = 0
    memory_bytes: int = 0


@message("get_figures?")
class GetFigures(Call[RealmFigures]):
    """Asks how a realm is doing. That it answers at all shows that it has not hung."""


@message("has_account?")
class HasAccount(Call[bool]):
    name: str


@message("log_in?")
class LogIn(Call[str | None]):
    """Asks for the account's name, which is None if the password is wrong. Any other refusal is an error."""

    name: str
    address: str
    password: str = field(repr=False)


@message("find_hero?")
class FindHero(Call[int]):
    """Asks the directory which realm holds an account's hero."""

    name: str
