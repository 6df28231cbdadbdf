"""The TerminalClient, which is all that the rest of the gateway sees of a connection."""

import asyncio
import re
import time
from collections.abc import Sequence
from itertools import repeat

from mud.core.rate_limits import RateLimiter
from mud.core.text import MAX_LINE, UNREADABLE, clean
from mud.gateway.connection import Connection
from mud.gateway.terminal import painter
from mud.gateway.terminal.keys import ESCAPE_SECONDS, PASTE_END, PASTE_START, KeyDecoder
from mud.gateway.terminal.line_reader import LineReader, TooLong
from mud.gateway.terminal.line_writer import encode_line, encode_text
from mud.gateway.terminal.text_decoder import TextDecoder
from mud.link.encodings import UTF8
from mud.link.limits import BURST_SECONDS
from mud.link.values import (
    ClientInput,
    Frame,
    KeyPress,
    PastedText,
    RefusedInput,
    StyledLine,
    TerminalInfo,
    TextStyle,
    TypedLine,
    UndecodableInput,
)
from mud.view.display.ascii_text import fit_encoding
from mud.view.display.columns import printed_width, wrap
from mud.view.screen.drawing.theme import Display

MAX_PIECE = 256  # Bytes that one `read` decodes, unless they are one plain line.

_PIECE = re.compile(rb"[^\r\n]{0,%d}(?:\r\n?|\n)?" % MAX_PIECE)
LINE_TOO_LONG = RefusedInput(f"That line is over {MAX_LINE} characters long, so it was ignored.", is_line=True)
_ERASE_LINE = b"\r\x1b[K"
_BANNER_LINE = b"\x1b[2K\x1b[7m %s \x1b[0m\r\n"


class TerminalClient:
    """A `GatewayClient` over a connection: lines and keys come out of its bytes, and text and frames go into them."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.address, self.protocol = connection.address, connection.protocol
        self._style = TextStyle("none", UTF8, width=0)
        self._chosen_encoding = ""
        self._painter: painter.Painter | None = None  # There is one while the screen is open.
        self._lines, self._keys = LineReader(), KeyDecoder()
        self._line_throttle = Throttle(connection.limits.lines_per_second, "lines")
        self._key_throttle = Throttle(connection.limits.keys_per_second, "keys")
        self._hidden = False
        self._at_prompt = False  # The cursor stands after a prompt.
        self._echoed = ""  # The part of the unfinished line that we have shown.
        self._pasted: str | None = None  # What has come so far of a paste that is under way.
        self._escape_timer: asyncio.TimerHandle | None = None
        self._escape_expired = False

    @property
    def terminal(self) -> TerminalInfo:
        return self._connection.terminal

    @property
    def congested(self) -> bool:
        return self._connection.congested

    @property
    def has_input(self) -> bool:
        return bool(self._connection.unread) or self._escape_expired

    @property
    def encoding(self) -> str:
        return self._chosen_encoding or self._connection.named_encoding or UTF8

    def choose_encoding(self, encoding: str) -> None:
        self._chosen_encoding = encoding

    def read(self) -> list[ClientInput]:
        connection = self._connection
        needs_more_than_reading = self._painter or self._hidden or connection.echoes or self._keys.held
        if needs_more_than_reading or (line := self._lines.take_plain_line(connection.unread)) is None:
            return self._read_piece()
        inputs: list[ClientInput] = []
        self._at_prompt = self._keys.after_cr = False
        if self._line_throttle.allows(inputs):
            inputs.append(TypedLine(line))
        return inputs

    def expect_lines(self, *, hidden: bool) -> None:
        self.close_screen()
        self._hidden = hidden
        self._connection.set_input(keys=False, hidden=hidden)

    def set_style(self, style: TextStyle) -> None:
        self._style = style

    def show(self, lines: Sequence[StyledLine]) -> None:
        if self._painter:  # A realm that has just taken the session up does not know that it is open.
            self.close_screen()
        self._connection.write(self._fresh_line() + b"".join(map(encode_line, lines, repeat(self._style))))
        if self._connection.echoes:
            self._echo()

    def prompt(self, text: str) -> None:
        connection = self._connection
        if self._echoed and not self._at_prompt:  # The prompt goes before a half-typed line.
            connection.write(_ERASE_LINE)
            self._echoed = ""
        connection.write_prompt(self._fresh_line() + encode_text(text, self._style))
        self._at_prompt = True
        if connection.echoes:
            self._echo()

    def open_screen(self, display: Display) -> None:
        if not self._painter:
            self._hidden = False
            self._connection.set_input(keys=True, hidden=False)
            self._connection.write(self._fresh_line() + painter.ENTER)
        self._painter = painter.Painter(display.colours, self._style.encoding)

    def paint(self, frame: Frame) -> None:
        if self._painter:
            self._connection.write_at_once(self._painter.paint(frame))

    def show_outage(self, text: str) -> None:
        if not self._painter:
            self.show([(text, "warning")])
            return
        lines = (encode_text(line, self._style) for line in wrap(text, self.terminal.width - 2))
        self._connection.write(b"\x1b[H\x1b[0m" + b"".join(_BANNER_LINE % line for line in lines))

    def discard_input(self) -> bool:
        unread = self._connection.unread
        ended_a_line = not self._painter and (b"\r" in unread or b"\n" in unread)
        self._lines, self._keys = LineReader(), KeyDecoder()
        self._lines.after_cr = self._keys.after_cr = unread.endswith(b"\r")
        self._pasted, self._escape_expired = None, False
        unread.clear()
        return ended_a_line

    def close_screen(self) -> None:
        if self._painter:
            self._painter = None
            self._connection.write(painter.LEAVE)

    def send_verbatim(self, text: str) -> None:
        self._connection.write(fit_encoding(text, self._style.encoding).encode(self._style.encoding))

    def send_gmcp(self, package: str, value: object = None) -> None:
        self._connection.send_gmcp(package, value)

    def drop(self, reason: str) -> None:
        self._connection.drop(reason)

    def close(self, farewell: str) -> None:
        self.close_screen()
        if line_end := self._fresh_line():
            self._connection.write(line_end)
        if farewell:
            self._connection.write(encode_line((farewell, "plain"), self._style))
        self._connection.set_input(keys=False, hidden=False)
        self._connection.send_gmcp("Core.Goodbye", farewell)
        self._connection.close()

    def _read_piece(self) -> list[ClientInput]:
        if (encoding := self.encoding) != self._lines.decoder.encoding:
            self._lines.decoder, self._keys.decoder = TextDecoder(encoding), TextDecoder(encoding)
        if self._escape_timer:
            self._escape_timer.cancel()
            self._escape_timer = None
        if self._escape_expired:
            self._escape_expired = False
            return self._key_inputs(self._keys.expire())
        unread = self._connection.unread
        found = _PIECE.match(unread)
        assert found
        piece = bytes(found[0])
        del unread[: len(piece)]
        inputs = self._key_inputs(self._keys.feed(piece)) if self._painter else self._line_inputs(piece)
        self._lines.after_cr = self._keys.after_cr = piece.endswith(b"\r")
        if self._keys.held:
            self._escape_timer = asyncio.get_running_loop().call_later(ESCAPE_SECONDS, self._expire_escape)
        return inputs

    def _expire_escape(self) -> None:
        """Take a held Esc for a key of its own, since no more of a sequence has come."""
        if self._connection.session and not self._connection.unread:
            self._escape_expired = True
            self._connection.guarded(self._connection.session.input_arrived)

    def _key_inputs(self, keys: list[str]) -> list[ClientInput]:
        inputs: list[ClientInput] = []
        for key in keys:
            if not self._key_throttle.allows(inputs):
                continue
            if key == UNREADABLE and UndecodableInput() not in inputs:
                inputs.append(UndecodableInput())  # The key goes on too, so that no line is sent with a gap in it.
            if key == PASTE_START:
                self._pasted = ""
            elif self._pasted is None:
                inputs.append(KeyPress(key))
            elif key in (PASTE_END, "escape"):
                inputs.append(PastedText(self._pasted))
                self._pasted = None
            else:
                self._pasted = (self._pasted + (key if len(key) == 1 else " "))[:MAX_LINE]
        return inputs

    def _line_inputs(self, piece: bytes) -> list[ClientInput]:
        echoes = self._connection.echoes
        if echoes:  # The text is fed first, so that it is echoed before its line ends.
            text = piece.rstrip(b"\r\n")
            self._lines.feed(text)
            self._echo()
            piece = piece[len(text) :]
        inputs: list[ClientInput] = []
        for line in self._lines.feed(piece):
            if echoes or (self._hidden and self.terminal.hides_input):
                self._connection.write(b"\r\n")
            self._at_prompt, self._echoed = False, ""
            if not self._line_throttle.allows(inputs):
                continue
            if isinstance(line, TooLong):
                inputs.append(LINE_TOO_LONG)
            else:
                inputs.append(TypedLine(line) if isinstance(line, str) else line)
        return inputs

    def _fresh_line(self) -> bytes:
        """Return what must be written next, so that what follows it starts a line."""
        if not (self._at_prompt or self._echoed):
            return b""
        self._at_prompt, self._echoed = False, ""
        return b"\r\n"

    def _echo(self) -> None:
        """Bring what is shown of the unfinished line up to date, for a client that doesn't show it by itself."""
        if not self._hidden:
            typed = clean(self._lines.typed)
            kept = len(self._echoed)
            while not typed.startswith(self._echoed[:kept]):
                kept -= 1
            added = fit_encoding(typed[kept:], self.encoding).encode(self.encoding)
            self._connection.write(b"\b \b" * printed_width(self._echoed[kept:]) + added)
            self._echoed = typed


class Throttle:
    """A limit on the rate of lines or of keys, which warns once at the start of each excess."""

    def __init__(self, per_second: int, what: str) -> None:
        self._rate = RateLimiter(per_second, per_second * BURST_SECONDS)
        self._warning = f"You are sending more than {per_second} {what} a second, so some are being ignored."
        self._warned = False

    def allows(self, inputs: list[ClientInput]) -> bool:
        """Return whether one more may pass. If a warning is due, add it to `inputs`."""
        allowed = self._rate.take(time.monotonic())
        if not allowed and not self._warned:
            inputs.append(RefusedInput(self._warning))
        self._warned = not allowed
        return allowed
