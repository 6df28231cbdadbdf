"""One telnet conversation, from the server's side: which options we ask for, and what their answers mean.

We open with DO TTYPE, DO NAWS and WILL MSSP, which a listing's crawler waits for. A peer that never negotiates (nc, a
script) gets no further telnet byte. Real clients leave some requests unanswered, so nothing here waits for an answer.
"""

import json
import struct
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from mud.core.text import clean
from mud.gateway.telnet import wire
from mud.gateway.telnet.charset import CharsetNegotiation
from mud.gateway.telnet.options import OptionSet
from mud.gateway.telnet.wire import CHARSET, ECHO, EOR, GMCP, MCCP2, MSSP, NAWS, SGA, TTYPE, Data
from mud.gateway.terminal.detection import with_name, with_size
from mud.link.encodings import ASCII, UTF8
from mud.link.values import TerminalInfo

MAX_NAMES = 4  # MTTS needs three rounds of TTYPE.
_LATER_OFFERS = (EOR, CHARSET, GMCP, MCCP2)  # Made once the peer has shown that it speaks telnet.
_TTYPE_IS, _TTYPE_SEND = b"\x00", b"\x01"
_END_OF_RECORD, _GO_AHEAD = wire.command(wire.END_OF_RECORD), wire.command(wire.GO_AHEAD)
# These commands mean what the keys do, so the readers of lines and keys need know nothing of telnet.
_AS_KEYS = {wire.INTERRUPT: b"\x03", wire.ERASE_CHARACTER: b"\x7f", wire.ERASE_LINE: b"\x15"}


@dataclass(frozen=True, slots=True)
class TerminalChanged:
    """The event that the `TerminalInfo`, or the state of an option, may have changed."""


@dataclass(frozen=True, slots=True)
class GmcpMessage:
    """A GMCP message from the client."""

    package: str  # In lower case.
    value: object


Event = Data | TerminalChanged | GmcpMessage | wire.TelnetCommand


class TelnetCodec:
    """The state of one telnet connection, with no I/O. Bytes go to `receive`, and come from `data_to_send`."""

    def __init__(self, listing: Callable[[], Mapping[str, str]] = dict) -> None:
        """`listing` gives the MSSP variables, for the crawlers of MUD listings."""
        self.terminal = TerminalInfo()
        self.negotiates = False  # The peer has shown that it speaks telnet.
        self._prompt_unmarked = False  # The last thing sent was a prompt, before that was known.
        self._listing = listing
        self._parser = wire.TelnetParser()
        self._output: list[bytes] = []
        self._ready: list[bytes] = []  # Already compressed, or never to be.
        self._deflate: zlib._Compress | None = None
        self._names: list[str] = []
        self.ours = OptionSet(wire.WILL, wire.WONT, self._output.append, _LATER_OFFERS)
        self.theirs = OptionSet(wire.DO, wire.DONT, self._output.append, (CHARSET,))
        self.theirs.want(TTYPE)
        self.theirs.want(NAWS)
        self.ours.want(MSSP)
        self._charset = CharsetNegotiation(lambda payload: self._output.append(wire.subnegotiation(CHARSET, payload)))

    @property
    def identified(self) -> bool:
        """Whether the client has named itself, or declined to."""
        return bool(self._names) or self.theirs.refused(TTYPE)

    @property
    def refuses_keys(self) -> bool:
        return self.ours.refused(SGA) or self.ours.refused(ECHO)

    @property
    def has_output(self) -> bool:
        return bool(self._output or self._ready)

    def is_plain(self, data: bytes) -> bool:
        """Return whether `receive` would only give these bytes back as `Data`, so that it need not be called."""
        return wire.IAC not in data and self._parser.is_between_commands and ECHO not in self.ours.turning_off

    def receive(self, data: bytes) -> Iterator[Event]:
        for event in self._parser.feed(data):
            match event:
                case Data():
                    # TinTin++ obeys WONT ECHO without a word. Waiting for one would leave the next password visible.
                    self.ours.assume_off(ECHO)
                    yield event
                case wire.Negotiation(verb, option):
                    self._negotiate(verb, option)
                    yield TerminalChanged()
                case wire.Subnegotiation(wire.GMCP, payload) if GMCP in self.ours:
                    yield _parse_gmcp(payload)
                case wire.Subnegotiation(option, payload):
                    self._subnegotiate(option, payload)
                    yield TerminalChanged()
                case wire.TelnetCommand(code) if code in _AS_KEYS:
                    yield Data(_AS_KEYS[code])
                case wire.TelnetCommand(code):
                    if code == wire.ARE_YOU_THERE:
                        self.send(b"\r\n[Yes]\r\n")
                    yield event

    def send(self, data: bytes) -> None:
        self._prompt_unmarked = False
        self._output.append(wire.escape(data) if wire.IAC in data else data)

    def end_prompt(self) -> None:
        """Mark the end of a prompt, so that a MUD client shows it without waiting for a line end."""
        self._prompt_unmarked = not self.negotiates
        if EOR in self.ours.enabled:
            self._output.append(_END_OF_RECORD)
        elif self.negotiates and SGA not in self.ours.enabled:
            self._output.append(_GO_AHEAD)

    def set_input(self, *, keys: bool, hidden: bool) -> None:
        """Ask for each key as it is pressed, or for whole lines, which the client shows as typed unless hidden."""
        if self.negotiates:
            self.ours.want(SGA, keys)
            self.ours.want(ECHO, keys or hidden)

    def send_gmcp(self, package: str, value: object = None) -> None:
        if GMCP in self.ours:
            message = package if value is None else f"{package} {json.dumps(value, separators=(',', ':'))}"
            self._output.append(wire.subnegotiation(GMCP, message.encode()))

    def data_to_send(self, *, last: bool = False) -> bytes:
        """Take the bytes that are ready for the socket. The `last` call ends any compression."""
        if not (self._deflate or self._ready):
            data = b"".join(self._output)
            self._output.clear()
            return data
        if self._output or last:
            self._compress_output(last)
        data = b"".join(self._ready)
        self._ready.clear()
        return data

    def _compress_output(self, last: bool) -> None:
        data = b"".join(self._output)
        self._output.clear()
        if self._deflate:
            data = self._deflate.compress(data) + self._deflate.flush(zlib.Z_FINISH if last else zlib.Z_SYNC_FLUSH)
            self._deflate = None if last else self._deflate
        self._ready.append(data)

    def _negotiate(self, verb: int, option: int) -> None:
        side = self.ours if verb in (wire.DO, wire.DONT) else self.theirs
        was_on = option in side
        if (verb, option) == (wire.DO, wire.TIMING_MARK):
            # A question, not a state. After Ctrl-C, telnet hides all output until it is answered.
            self._output.append(wire.command(wire.WILL, option))
        else:
            side.receive(option, verb in (wire.DO, wire.WILL))
        if option in side and not was_on:
            self._option_enabled(option, side)
        elif was_on and option == MCCP2 and option not in side:
            self._compress_output(last=True)
        if not self.negotiates:
            self.negotiates = True
            for offer in _LATER_OFFERS:
                self.ours.want(offer)
            self.theirs.want(CHARSET)
            if self._prompt_unmarked:
                self.end_prompt()

    def _option_enabled(self, option: int, side: OptionSet) -> None:
        if option == TTYPE:
            self._output.append(wire.subnegotiation(TTYPE, _TTYPE_SEND))
        elif option == CHARSET and side is self.ours:  # Only a side that has been sent DO may ask.
            self._charset.request()
        elif option == MSSP:
            pairs = (b"\x01%s\x02%s" % (name.encode(), value.encode()) for name, value in self._listing().items())
            self._output.append(wire.subnegotiation(MSSP, b"".join(pairs)))
        elif option == MCCP2:
            self._output.append(wire.subnegotiation(MCCP2, b""))
            self._compress_output(last=False)
            # A small window and table: about 40 KiB a player, where zlib's defaults take 260.
            self._deflate = zlib.compressobj(level=3, wbits=12, memLevel=5)

    def _subnegotiate(self, option: int, payload: bytes) -> None:
        kind, rest = payload[:1], payload[1:]
        if option == NAWS and len(payload) == 4:
            self.terminal = with_size(self.terminal, *struct.unpack(">HH", payload))
        elif option == TTYPE and kind == _TTYPE_IS:
            self._add_name(clean(rest[:40].decode("ascii", "ignore")) or "unknown")
        elif option == CHARSET and (agreed := self._charset.receive(payload)):
            # UTF-8 reads ASCII too.
            self.terminal = replace(self.terminal, utf8=agreed == UTF8, encoding="" if agreed == ASCII else agreed)

    def _add_name(self, name: str) -> None:
        """Learn from one of the client's names, and ask for the next. A repeated name ends the list."""
        if name in self._names or len(self._names) == MAX_NAMES:
            return
        self._names.append(name)
        self.terminal = with_name(self.terminal, name)
        # Windows' telnet.exe starts at ANSI. It becomes each terminal that it is asked for, and stays in the last.
        is_last = name.upper().startswith("MTTS ") or [each.upper() for each in self._names] == ["ANSI"]
        if len(self._names) < MAX_NAMES and not is_last:
            self._output.append(wire.subnegotiation(TTYPE, _TTYPE_SEND))


def _parse_gmcp(payload: bytes) -> GmcpMessage:
    package, _, text = payload.decode(errors="replace").partition(" ")
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    return GmcpMessage(package.lower(), value)
