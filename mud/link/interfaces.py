"""All that the gateway and the server may ask of each other.

The gateway is given a `ServerLink`. For each client that it lets in, it hands the server a `ClientLink`, and gets a
`SessionLink` back. The server pulls input when it is ready for more, so unread bytes wait in the gateway.
"""

from collections.abc import Mapping, Sequence
from typing import Protocol

from mud.link.values import ClientInput, ConnectionEvent, StyledLine, TerminalInfo, TextStyle
from mud.view.display.canvas import Canvas
from mud.view.screen.drawing.theme import Display

SERVING_FAILED = "Something went wrong. The host has been told, and your hero is safe."  # From either side.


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

    def paint(self, canvas: Canvas) -> bool:
        """Bring the open screen up to date, and return whether anything had changed."""

    def close_screen(self) -> None:
        """Give the client's window back as it was, if the screen is open."""

    def send_verbatim(self, text: str) -> None:
        """Send the server's own text with no cleaning, wrapping or line end, such as a bell."""

    def send_gmcp(self, package: str, value: object = None) -> None: ...

    def drop(self, reason: str) -> None:
        """End the session of a client that is past a limit, and count and log that."""

    def close(self, farewell: str) -> None:
        """Say `farewell` unless it is empty, send what has been written, and hang up."""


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

    def open_session(self, client: ClientLink, account: str | None) -> SessionLink:
        """Begin a session. `account` names the account, if the client has already passed `log_in`."""

    async def has_account(self, name: str) -> bool: ...

    async def log_in(self, name: str, password: str, address: str) -> str | None:
        """Return the account's name, or None if the password is wrong. Raise MudError for any other refusal."""

    def address_ban(self, address: str) -> str | None:
        """Return the terms on which an address is banned, or None."""

    def listing(self) -> Mapping[str, str]:
        """Return the MSSP variables, which MUD listings ask for."""

    def count_connection(self, event: ConnectionEvent) -> None:
        """Note what became of a connection. Each that is "accepted" is later "closed"."""
