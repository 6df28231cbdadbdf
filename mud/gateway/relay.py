"""The RelayedSession: one client's session as the gateway holds it, which outlives any link and any realm."""

import asyncio
import logging
import time
from collections.abc import Callable

from mud.link.batcher import Batcher
from mud.link.control_messages import DIRECTORY
from mud.link.encodings import UTF8
from mud.link.interfaces import GatewayClient
from mud.link.process_link import SERVING_FAILED, ProcessLink
from mud.link.session_messages import (
    ClientCall,
    CloseClient,
    Congestion,
    HandOver,
    InputEnded,
    InputReady,
    Opening,
    OpenSession,
    PressedKeys,
    SessionEnded,
    ShowOutage,
)
from mud.link.values import ClientInput, Frame, KeyPress, SessionClaim, StyledLine, TypedLine

log = logging.getLogger(__name__)

DRAIN_SECONDS = 5  # After the end of a client's input, for the realm to read the rest.
NOT_SENT = "That was not sent, because the world is away."

LineBatcher = Batcher[tuple[int, str]]  # Of the lines that clients have typed, each with its session's number.


class RelayedSession:
    """A `SessionLink` that passes everything between a client and the realm that serves it, if one does just now."""

    def __init__(self, client: GatewayClient, claim: SessionClaim, reroute: Callable[["RelayedSession"], None]) -> None:
        """`reroute` is called when the session has ended, or needs to be attached to its `realm`."""
        self.client, self.claim, self.realm = client, claim, DIRECTORY
        self.link: ProcessLink | None = None
        self.number = 0  # On that link.
        self._batcher: LineBatcher  # That link's.
        self.ended = False
        self.began = time.monotonic()
        self._reroute = reroute
        self._opening: Opening = "new"
        self._terminal = client.terminal  # As the realm knows it.
        self._outage = ""  # What the client was last told of one.
        self._input_wanted = self._discarding = self._congested = False
        self._input_has_ended = self._end_was_sent = False

    # What the router calls.

    def attach(self, batcher: LineBatcher, number: int) -> None:
        client = self.client
        self.link, self.number, self._batcher = batcher.link, number, batcher
        self._terminal, self._outage = client.terminal, ""
        self._input_wanted = self._congested = self._end_was_sent = False
        chosen = "" if client.encoding == (client.terminal.encoding or UTF8) else client.encoding
        self._send(OpenSession(client.address, client.protocol, self._terminal, self.claim, self._opening, chosen))
        self._pass_input()

    def detach(self) -> None:
        """Note that the link was lost. From now until the game is shown again, nothing that is typed counts."""
        self.link, self._opening, self._discarding = None, "resumed", True
        self.client.discard_input()
        if self._input_has_ended:
            self.end("")

    def show_outage(self, text: str) -> None:
        if text != self._outage and not self.ended:
            self._outage = text
            self.client.show_outage(text)

    def receive(self, value: object) -> None:
        """Carry out a message from the realm. If that fails, drop this client and no other."""
        try:
            if type(value) is Frame:
                self.client.paint(value)
                self._note_congestion()
            else:
                self._receive(value)
        except Exception:
            self._fail()

    def receive_output(self, lines: list[StyledLine], prompt: str | None, wants_input: bool) -> None:
        """Do likewise with this client's part of an `OutputBatch`."""
        try:
            if lines:
                self.client.show(lines)
            if prompt is not None:
                self.client.prompt(prompt)
            if wants_input:
                self._input_wanted, self._discarding = True, False
                if self.client.has_input or self._input_has_ended:
                    self._pass_input()
        except Exception:
            self._fail()

    # What the connection calls.

    def input_arrived(self) -> None:
        if not self._discarding:
            self._pass_input()
        elif self.client.discard_input():
            self.client.show_outage(NOT_SENT)

    def input_ended(self) -> None:
        self._input_has_ended = True
        if self._discarding:
            self.end("")
        else:
            self._pass_input()
            asyncio.get_running_loop().call_later(DRAIN_SECONDS, self._send_end_of_input)

    def terminal_changed(self) -> None:
        if (terminal := self.client.terminal) != self._terminal:
            self._terminal = terminal
            self._send(terminal)

    def output_drained(self) -> None:
        self._note_congestion()

    def end(self, farewell: str) -> None:
        if not self.ended:
            self._send(SessionEnded(farewell))
            self.ended = True
            self._reroute(self)
            self.client.close(farewell)

    def _receive(self, value: object) -> None:
        match value:
            case ClientCall():
                value.apply(self.client)
            case SessionClaim():
                self.claim = value
            case HandOver(realm):
                self.link, self.realm = None, realm
                self._opening = "resumed" if self._discarding else "handed over"
                self._reroute(self)
            case ShowOutage(text):
                self.show_outage(text)
            case CloseClient(farewell, dropped):
                (self.client.drop if dropped else self.end)(farewell)

    def _fail(self) -> None:
        log.exception("Serving %s failed", self.client.address)
        self.client.drop(SERVING_FAILED)

    def _pass_input(self) -> None:
        while self.link and self._input_wanted and self.client.has_input:
            if inputs := self.client.read():
                self._input_wanted = False
                self._send_input(inputs)
        if self._input_has_ended and self._input_wanted:
            self._send_end_of_input()

    def _send_input(self, inputs: list[ClientInput]) -> None:
        if not self.link or self.ended:
            return
        if len(inputs) == 1 and type(line := inputs[0]) is TypedLine:
            self._batcher.add((self.number, line.text))
        elif len(keys := [each.key for each in inputs if type(each) is KeyPress]) == len(inputs):
            self.link.send_at_once(PressedKeys(keys), self.number)
        else:
            for typed in [*inputs, InputReady()]:
                self._send(typed)

    def _send_end_of_input(self) -> None:
        if self.link and not self._end_was_sent:
            self._end_was_sent = True
            self._send(InputEnded())

    def _note_congestion(self) -> None:
        if self.client.congested != self._congested:
            self._congested = not self._congested
            self._send(Congestion(self._congested))

    def _send(self, value: object) -> None:
        if self.link and not self.ended:
            self._batcher.flush()
            self.link.send(value, self.number)
