"""The WebClient, which is all that the rest of the gateway sees of a page."""

import time
from collections import deque
from collections.abc import Mapping, Sequence

from mud.core.errors import MudError
from mud.core.rate_limits import RateLimiter
from mud.core.text import clean
from mud.gateway.client import Throttle
from mud.gateway.connection import MAX_UNREAD
from mud.gateway.web import protocol
from mud.gateway.web.connection import WebConnection
from mud.link.encodings import UTF8
from mud.link.limits import BURST_SECONDS
from mud.link.values import (
    ClientInput,
    CompleteLine,
    Frame,
    SessionClaim,
    StyledLine,
    TerminalInfo,
    TextStyle,
    TypedLine,
)
from mud.view.screen.drawing.theme import Display

CONTROLS_PER_SECOND = 20  # Of the messages that are not input: a new size, or a ping.


class WebClient:
    """A `GatewayClient` and a `PageClient` over a WebSocket. Its session opens when the page first gives its size."""

    encoding = UTF8

    def __init__(self, connection: WebConnection, claim: SessionClaim, token: str) -> None:
        self.address, self.protocol, self.token = connection.address, connection.protocol, token
        self.is_visitor, self.has_quit = claim.account is None, False
        self._connection, self._claim, limits = connection, claim, connection.limits
        self._unread: deque[tuple[ClientInput, int]] = deque()  # Each with the size of its message.
        self._unread_size = 0
        self._line_throttle = Throttle(limits.lines_per_second, "lines")
        self._key_throttle = Throttle(limits.keys_per_second, "keys")
        self._control_rate = RateLimiter(CONTROLS_PER_SECOND, CONTROLS_PER_SECOND * BURST_SECONDS)
        # A compressed message is small on the wire, so what it unpacks to is limited too.
        self._input_rate = RateLimiter(limits.input_bytes_per_second, limits.input_bytes_per_second * BURST_SECONDS)
        self._in_outage = False

    @property
    def terminal(self) -> TerminalInfo:
        return self._connection.terminal

    @property
    def congested(self) -> bool:
        return self._connection.congested

    @property
    def has_input(self) -> bool:
        return bool(self._unread)

    def receive(self, text: str) -> None:
        """Take one message from the page. Raise MudError if it is malformed or past a limit."""
        connection, now = self._connection, time.monotonic()
        if connection.closed:
            return
        if not self._input_rate.take(now, len(text)):
            raise MudError(f"Your client sent more than {connection.limits.input_bytes_per_second} bytes a second.")
        found = protocol.decode(text)
        if isinstance(found, protocol.ViewMessage | protocol.PingMessage):
            if not self._control_rate.take(now):
                raise MudError(f"Your browser sent more than {CONTROLS_PER_SECOND} sizes and pings a second.")
            if isinstance(found, protocol.ViewMessage):
                self._resize(found.terminal())
            else:
                self._send("pong")
        elif not connection.session:
            raise MudError(protocol.MALFORMED)
        elif not self.is_visitor:
            self._unread.append((found, len(text)))
            self._unread_size += len(text)
            if self._unread_size > MAX_UNREAD:
                raise MudError("Your client sent too much at once.")
            connection.session.input_arrived()

    def read(self) -> list[ClientInput]:
        typed, size = self._unread.popleft()
        self._unread_size -= size
        inputs: list[ClientInput] = []
        if (self._line_throttle if isinstance(typed, TypedLine | CompleteLine) else self._key_throttle).allows(inputs):
            inputs.append(typed)
        return inputs

    def discard_input(self) -> bool:
        ended_a_line = any(isinstance(typed, TypedLine) for typed, _ in self._unread)
        self._unread.clear()
        self._unread_size = 0
        return ended_a_line

    def expect_lines(self, *, hidden: bool) -> None:
        self._show("mode", screen=False, hidden=hidden)

    def show(self, lines: Sequence[StyledLine]) -> None:
        """Add lines to the page's log, which is in sight beside the map too."""
        if lines:
            self._show("lines", lines=[(clean(text), tone) for text, tone in lines])

    def prompt(self, text: str) -> None:
        self._show("prompt", text=clean(text))

    def open_screen(self, display: Display) -> None:
        self._show("mode", screen=True, hidden=False)

    def paint(self, frame: Frame) -> None:
        self._show("frame", **protocol.frame_fields(frame))

    def update_page(self, parts: Mapping[str, object]) -> None:
        self._show("parts", parts=parts)

    def show_outage(self, text: str) -> None:
        self._in_outage = True
        self._send("outage", text=text)

    def send_verbatim(self, text: str) -> None:
        if text == "\a":
            self._send("bell")

    def end_login(self) -> None:
        self.has_quit = True

    def drop(self, reason: str) -> None:
        self._connection.drop(reason)

    def end(self, farewell: str) -> None:
        self._connection.end(farewell)

    def close(self, farewell: str) -> None:
        """Hang up. With a `farewell` the page stops; without one it takes the link for lost, and comes back."""
        self.discard_input()
        if farewell:
            self._send("farewell", text=farewell, logged_out=self.has_quit)
        self._connection.close()

    # A page is always in UTF-8, wraps and colours its own text, and keeps its map until lines are asked for.

    def choose_encoding(self, encoding: str) -> None:
        pass

    def set_style(self, style: TextStyle) -> None:
        pass

    def close_screen(self) -> None:
        pass

    def send_gmcp(self, package: str, value: object = None) -> None:
        pass

    def _resize(self, terminal: TerminalInfo) -> None:
        connection = self._connection
        connection.shown_as = terminal
        if connection.session:
            connection.session.terminal_changed()
        else:
            connection.keep_open()
            connection.session = connection.server.open_session(self, self._claim)

    def _show(self, kind: str, **fields: object) -> None:
        if self._in_outage:
            self._in_outage = False
            self._send("outage", text="")
        self._send(kind, **fields)

    def _send(self, kind: str, **fields: object) -> None:
        self._connection.write(protocol.encode(kind, **fields))
