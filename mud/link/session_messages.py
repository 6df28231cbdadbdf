"""The messages about one client's session. The number that each is sent with says which client.

Input is pulled. A realm asks for it in an `OutputBatch`, and the gateway answers, when there is some, with one small
piece. So a realm never holds more than that for a client, and a line can change how the next one is read.

The two batches are for any number of clients, and are sent with no number. A plain command crosses in one each way.
"""

from typing import Any, Literal

from pydantic import NonNegativeInt

from mud.link.codec import message
from mud.link.interfaces import ClientLink
from mud.link.values import SessionClaim, StyledLine, TerminalInfo, TextStyle
from mud.view.screen.drawing.theme import Display

# Why a realm is given a session: the client has connected, its last link was lost, or another realm has handed it over.
Opening = Literal["new", "resumed", "handed over"]


# From a gateway. It also sends `TerminalInfo` when that changes, and each kind of `ClientInput`.


@message("open_session")
class OpenSession:
    """A client for the realm to serve."""

    address: str
    protocol: str
    terminal: TerminalInfo
    claim: SessionClaim
    opening: Opening
    encoding: str = ""  # One that was chosen for it before.


@message("lines")
class LineBatch:
    """The answers to requests for input that are one line each, by the client's number."""

    lines: list[tuple[int, str]]


@message("keys")
class PressedKeys:
    """An answer to a request for input that is only keys, each as a `KeyPress` has it."""

    keys: list[str]


@message("input_ready")
class InputReady:
    """The end of any other answer, which is sent as a message for each `ClientInput`."""


@message("input_ended")
class InputEnded:
    """The client will send no more, though it may still be reading."""


@message("congestion")
class Congestion:
    """The client has fallen too far behind to be sent frames, or has caught up."""

    congested: bool


@message("session_ended")
class SessionEnded:
    """The client has gone, or the gateway has dropped it."""

    farewell: str


# From a realm. It also sends each `Frame`, and a `SessionClaim` when that changes.


# A client's number; the lines to show it, as indexes into the batch's; the prompt to follow them, if there is one; and
# whether the realm is then ready for more of its input.
ClientOutput = tuple[int, list[NonNegativeInt], str | None, bool]


@message("output")
class OutputBatch:
    """Text for some clients, and requests for their input. A line that many are shown crosses once."""

    lines: list[StyledLine]
    clients: list[ClientOutput]


@message("hand_over")
class HandOver:
    """The session goes on in another realm."""

    realm: int


@message("outage")
class ShowOutage:
    """The realm must wait for another before it can serve this client."""

    text: str


@message("close_client")
class CloseClient:
    """The session is over."""

    farewell: str
    dropped: bool = False  # It was past a limit.


class ClientCall:
    """The base of a message that stands for one call on a `ClientLink`."""

    __slots__ = ()

    def apply(self, client: ClientLink) -> None:
        raise NotImplementedError


@message("expect_lines")
class ExpectLines(ClientCall):
    hidden: bool

    def apply(self, client: ClientLink) -> None:
        client.expect_lines(hidden=self.hidden)


@message("set_style")
class SetStyle(ClientCall):
    style: TextStyle

    def apply(self, client: ClientLink) -> None:
        client.set_style(self.style)


@message("choose_encoding")
class ChooseEncoding(ClientCall):
    encoding: str

    def apply(self, client: ClientLink) -> None:
        client.choose_encoding(self.encoding)


@message("open_screen")
class OpenScreen(ClientCall):
    display: Display

    def apply(self, client: ClientLink) -> None:
        client.open_screen(self.display)


@message("close_screen")
class CloseScreen(ClientCall):
    def apply(self, client: ClientLink) -> None:
        client.close_screen()


@message("verbatim")
class SendVerbatim(ClientCall):
    text: str

    def apply(self, client: ClientLink) -> None:
        client.send_verbatim(self.text)


@message("gmcp")
class SendGmcp(ClientCall):
    package: str
    value: Any

    def apply(self, client: ClientLink) -> None:
        client.send_gmcp(self.package, self.value)
