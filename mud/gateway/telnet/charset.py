"""Agrees on an encoding with a client, by telnet's CHARSET option (RFC 2066)."""

import re
from collections.abc import Callable

from mud.link.encodings import ASCII, ENCODINGS, encoding_named

REQUEST, ACCEPTED, REJECTED, TTABLE_IS, TTABLE_REJECTED = (bytes([code]) for code in range(1, 6))
_PREFERRED = (*ENCODINGS, ASCII)
_TABLE_OFFER = re.compile(rb"\A\[TTABLE ?\].", re.DOTALL)  # With a version. A request may start with it.


class CharsetNegotiation:
    """The server's side of the exchange. `send` is given the payload of each message."""

    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send
        self._awaits_answer = False

    def request(self) -> None:
        self._awaits_answer = True
        self._send(b";".join((REQUEST, *(name.encode() for name in _PREFERRED))))

    def receive(self, payload: bytes) -> str | None:
        """Handle one of the client's messages. Return the encoding that it settles, if it does."""
        kind, rest = payload[:1], payload[1:]
        if kind == REQUEST:
            return self._answer(_TABLE_OFFER.sub(b"", rest))
        self._awaits_answer = False
        if kind == TTABLE_IS:
            self._send(TTABLE_REJECTED)
        return _known(rest) if kind == ACCEPTED else None

    def _answer(self, names: bytes) -> str | None:
        """Accept the best of the client's encodings. When two requests cross, the server's stands."""
        offered = {_known(name): name for name in names[1:].split(names[:1])} if names else {}
        chosen = None if self._awaits_answer else next((name for name in _PREFERRED if name in offered), None)
        self._send(ACCEPTED + offered[chosen] if chosen else REJECTED)
        return chosen


def _known(name: bytes) -> str | None:
    text = name.decode("latin-1")
    return ASCII if text.upper() in (ASCII, "ASCII") else encoding_named(text)
