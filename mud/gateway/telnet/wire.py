"""Telnet's framing (RFC 854 and 855): parses a byte stream into events, and encodes commands.

The events never depend on where the stream was cut, except that `Data` may come in more pieces.
The parser holds at most one unfinished command, of at most `MAX_SUBNEGOTIATION` bytes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from mud.core.errors import MudError

MAX_SUBNEGOTIATION = 8192  # The longest that a real client sends, its list of GMCP modules, is a few hundred bytes.

END_OF_RECORD, SE, NOP, INTERRUPT, ARE_YOU_THERE, ERASE_CHARACTER, ERASE_LINE = 239, 240, 241, 244, 246, 247, 248
GO_AHEAD, SB, WILL, WONT, DO, DONT, IAC = range(249, 256)

ECHO, SGA, TIMING_MARK, TTYPE, EOR, NAWS, CHARSET, MSSP, MCCP2, GMCP = 1, 3, 6, 24, 25, 31, 42, 70, 86, 201


class ProtocolError(MudError):
    """The peer sent something that cannot be recovered from, so the connection must be closed."""


@dataclass(frozen=True, slots=True)
class Data:
    """Bytes that were typed, as opposed to telnet's own."""

    data: bytes


@dataclass(frozen=True, slots=True)
class TelnetCommand:
    """A command with no argument, such as ARE_YOU_THERE."""

    code: int


@dataclass(frozen=True, slots=True)
class Negotiation:
    """A WILL, WONT, DO or DONT, and the option that it is about."""

    verb: int
    option: int


@dataclass(frozen=True, slots=True)
class Subnegotiation:
    """A message that belongs to one option, such as a window's size."""

    option: int
    payload: bytes


Event = Data | TelnetCommand | Negotiation | Subnegotiation


def escape(data: bytes) -> bytes:
    return data.replace(b"\xff", b"\xff\xff")


def command(*codes: int) -> bytes:
    return bytes((IAC, *codes))


def subnegotiation(option: int, payload: bytes) -> bytes:
    return command(SB, option) + escape(payload) + command(SE)


class _State(Enum):
    """Where the parser is in telnet's framing."""

    DATA = auto()
    COMMAND = auto()  # After IAC.
    OPTION = auto()  # After IAC and a verb.
    PAYLOAD = auto()  # After IAC SB.
    PAYLOAD_COMMAND = auto()  # After an IAC inside a subnegotiation.


_DATA = _State.DATA


class TelnetParser:
    """An incremental parser: `feed` it bytes, and it yields the events that they finish."""

    def __init__(self) -> None:
        self._state = _State.DATA
        self._verb = 0
        self._payload = bytearray()

    @property
    def is_between_commands(self) -> bool:
        return self._state is _DATA

    def feed(self, data: bytes) -> Iterator[Event]:
        at = 0
        while at < len(data):
            if self._state in (_State.DATA, _State.PAYLOAD):
                found = data.find(IAC, at)
                run = data[at:found] if found >= 0 else data[at:]
                at += len(run) + 1
                if self._state is _State.PAYLOAD:
                    self._collect(run)
                elif run:
                    yield Data(run)
                if found >= 0:
                    self._state = _State.COMMAND if self._state is _State.DATA else _State.PAYLOAD_COMMAND
            else:
                event = self._after_iac(data[at])
                at += 1
                if event:
                    yield event

    def _after_iac(self, byte: int) -> Event | None:
        state, self._state = self._state, _State.DATA
        if state is _State.OPTION:
            return Negotiation(self._verb, byte)
        if state is _State.PAYLOAD_COMMAND:
            if byte == IAC:
                self._state = _State.PAYLOAD
                self._collect(b"\xff")
                return None
            if byte == SE:
                return Subnegotiation(self._payload[0], bytes(self._payload[1:])) if self._payload else None
            # Any other command abandons the subnegotiation, so that one lost SE cannot swallow the session.
        if byte == IAC:
            return Data(b"\xff")
        if byte == SB:
            self._state = _State.PAYLOAD
            self._payload.clear()
            return None
        if byte >= WILL:
            self._state, self._verb = _State.OPTION, byte
            return None
        return TelnetCommand(byte)

    def _collect(self, run: bytes) -> None:
        if len(self._payload) + len(run) > MAX_SUBNEGOTIATION:
            raise ProtocolError(f"Your client sent a telnet subnegotiation of over {MAX_SUBNEGOTIATION} bytes.")
        self._payload += run
