"""What the two sides of a link may ask of each other about one client.

The gateway's protocols are given a `ServerLink`. For each client that they let in, they hand it a `GatewayClient`, and
get a `SessionLink` back. A realm sees that client as a `ClientLink`, whose calls cross as `session_messages`. It pulls
input when it is ready for more, so unread bytes wait in the gateway.
"""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeVar

from mud.link.calls import Call
from mud.link.values import ClientInput, ConnectionEvent, Frame, SessionClaim, StyledLine, TerminalInfo, TextStyle
from mud.view.screen.drawing.theme import Display

R = TypeVar("R")


class ClientLink(Protocol):
    """One connected client, as the server sees it. It is in line mode, except while its screen is open."""

    @property
    def address(self) -> str:
        """The client's IPv4 address, or the /64 of its IPv6, by which it is limited and banned."""

    @property
    def protocol(self) -> str:
        """How the client is connected: "telnet", "TLS" or "SSH"."""

    @property
    def terminal(self) -> TerminalInfo: ...

    @property
    def congested(self) -> bool:
        """Whether the client is too far behind in reading to be sent a frame."""

    @property
    def has_input(self) -> bool: ...

    @property
    def encoding(self) -> str:
        """The client's encoding: as `choose_encoding` said, or else as the client did, or else UTF-8."""

    def choose_encoding(self, encoding: str) -> None:
        """Read the client's bytes in one of the `ENCODINGS` from now on."""

    def read(self) -> list[ClientInput]:
        """Decode a little more input, and never past a line's end, since that line may change the mode."""

    def expect_lines(self, *, hidden: bool) -> None:
        """Ask the client for whole lines. What is typed in a `hidden` one is not shown."""

    def set_style(self, style: TextStyle) -> None: ...

    def show(self, lines: Sequence[StyledLine]) -> None: ...

    def prompt(self, text: str) -> None: ...

    def open_screen(self, display: Display) -> None:
        """Take over the client's whole window, and ask it for keys. The next frame is sent in full."""

    def paint(self, frame: Frame) -> None:
        """Bring the open screen up to date."""

    def close_screen(self) -> None:
        """Give the client's window back as it was, if the screen is open."""

    def send_verbatim(self, text: str) -> None:
        """Send the server's own text with no cleaning, wrapping or line end, such as a bell."""

    def send_gmcp(self, package: str, value: object = None) -> None: ...

    def drop(self, reason: str) -> None:
        """End the session of a client that is past a limit, and count and log that."""

    def close(self, farewell: str) -> None:
        """Say `farewell` unless it is empty, send what has been written, and hang up."""


class GatewayClient(ClientLink, Protocol):
    """One connected client, as the gateway sees it."""

    def show_outage(self, text: str) -> None:
        """Say why the game is not there, over the screen if that is open. The realm's next output replaces it."""

    def discard_input(self) -> bool:
        """Forget all that was typed and not yet read, a half-typed line too. Return whether a line had been ended."""


class SessionLink(Protocol):
    """One client's session, as the gateway sees it."""

    def input_arrived(self) -> None: ...

    def input_ended(self) -> None:
        """Note that the client will send no more, though it may still be reading."""

    def terminal_changed(self) -> None: ...

    def output_drained(self) -> None:
        """Note that a congested client has caught up."""

    def end(self, farewell: str) -> None:
        """Take the player out of the game, say `farewell` unless it is empty, and close the client."""


class ServerLink(Protocol):
    """The server, as the gateway sees it."""

    def open_session(self, client: GatewayClient, claim: SessionClaim) -> SessionLink:
        """Begin a session. The claim names an account only if the client has proved that it is theirs."""

    async def ask(self, call: Call[R]) -> R:
        """Return the directory's answer, waiting for it if it is away. Raise MudError for a refusal."""

    def address_ban(self, address: str) -> str | None:
        """Return the terms on which an address is banned, or None."""

    def listing(self) -> Mapping[str, str]:
        """Return the MSSP variables, which MUD listings ask for."""

    def count_connection(self, event: ConnectionEvent) -> None:
        """Note what became of a connection. Each that is "accepted" is later "closed"."""
