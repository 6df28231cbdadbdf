"""A Session: one person, from the banner to the goodbye. It reads their input and writes their lines.

Input is read a line at a time, and only when someone is ready for it: a question, or the game. So what follows a
login in the same packet means what it would have meant a moment later.
"""

import asyncio
import logging
import re
import time
from collections.abc import Coroutine, Sequence
from itertools import repeat

from wcwidth import wcswidth

from mud.core.errors import MudError
from mud.core.rate_limits import RateLimiter
from mud.core.text import clean
from mud.gateway.connection import BURST_SECONDS, Connection
from mud.gateway.terminal.keys import ESCAPE_SECONDS, KeyDecoder
from mud.gateway.terminal.line_reader import LineReader, TooLong
from mud.gateway.terminal.line_writer import TextStyle, encode_message, encode_text
from mud.host.input.queue import MAX_LINE
from mud.server import login
from mud.server.accounts import Account
from mud.server.frontend import RemoteFrontend
from mud.server.tasks import public_message
from mud.sim.simulation import INTERNAL_ERROR_MESSAGE
from mud.view.messages import Message

log = logging.getLogger(__name__)

MAX_UNREAD = 64 * 1024
LINGER_SECONDS = 5  # After the end of input, for what was sent to be done.

_THROUGH_A_LINE_END = re.compile(rb"[^\r\n]*(?:\r\n?|\n)?")


class ClientSession:
    def __init__(self, connection: Connection, account: Account | None = None) -> None:
        """`account` is given if the link has already proved it."""
        self.link, self.server = connection, connection.server
        self.frontend: RemoteFrontend | None = None
        self.began = time.monotonic()
        self._ended = self._read_due = self._hidden = self._slowed = False
        self._unread = bytearray()
        self._lines, self._keys = LineReader(), KeyDecoder()
        self._line_rate = RateLimiter(
            connection.limits.lines_per_second, connection.limits.lines_per_second * BURST_SECONDS
        )
        self._key_rate = RateLimiter(
            connection.limits.keys_per_second, connection.limits.keys_per_second * BURST_SECONDS
        )
        self._escape: asyncio.TimerHandle | None = None
        self._answer: asyncio.Future[str] | None = None
        self._talk: asyncio.Task[None] | None = None
        self._prompt: str | None = None  # What the cursor stands after, if it is not on a fresh line.
        self._echoed = ""
        self._hand: TextStyle
        self.restyle()
        self.converse(login.welcome(self, account))

    @property
    def talking(self) -> bool:
        """Whether a dialogue has the input, and not the game."""
        return self._talk is not None

    def converse(self, dialogue: Coroutine[None, None, None]) -> None:
        self._talk = self.server.tasks.start(dialogue)
        self._talk.add_done_callback(self._talked)

    async def ask(self, question: str, *, hidden: bool = False) -> str:
        """Hidden input lasts until a question that is not hidden: some clients distrust a switch that flickers."""
        if hidden and not self._hidden and not self.link.hides_input:
            self.say("Your client will show what you type.")
        self._hidden = hidden
        self.link.set_input(keys=False, hidden=hidden)
        self.prompt(question)
        answer: asyncio.Future[str] = asyncio.Future()
        self._answer = answer
        self._read_soon()
        return (await answer).strip()

    def say(self, *lines: str) -> None:
        self.show([Message(line) for line in lines])

    def show(self, messages: Sequence[Message]) -> None:
        self.end_line()
        self.link.write(b"".join(map(encode_message, messages, repeat(self._hand))))
        if self.link.echoes and not self._ended:
            self._echo()

    def restyle(self) -> None:
        """Call it when the terminal or the player's choices have changed."""
        terminal = self.link.terminal
        colours, utf8 = self.frontend.ink if self.frontend else ("none", terminal.utf8)
        # MUD clients wrap by themselves, and a screen reader does better with whole sentences.
        wraps = terminal.is_terminal and not (self.frontend and self.frontend.player.preferences.reader)
        self._hand = TextStyle(colours, utf8, terminal.width if wraps else 0)

    def prompt(self, text: str) -> None:
        if self._echoed and self._prompt is None:  # The prompt goes before a half-typed line.
            self.link.write(b"\r\x1b[K")
            self._echoed = ""
        self.end_line()
        self.link.write(encode_text(text, self._hand))
        self.link.end_prompt()
        self._prompt = text
        self._echo()

    def end_line(self) -> None:
        if self._prompt is not None or self._echoed:
            self._prompt, self._echoed = None, ""
            self.link.write(b"\r\n")

    def receive(self, data: bytes) -> None:
        if self._escape:
            self._escape.cancel()
            self._escape = None
        self._unread += data
        if len(self._unread) > MAX_UNREAD:
            raise MudError("Your client sent too much at once.")
        self._read_soon()

    def terminal_changed(self, *, first: bool = False) -> None:
        self.restyle()
        if first and self._prompt:
            self.link.end_prompt()  # The first prompt went out before the client was known to speak telnet.
        if self.frontend:
            self.frontend.fit_soon()

    def resume(self) -> None:
        """Gives the input to the game."""
        if self.frontend:
            self.link.guarded(self.frontend.fit)
            self.link.guarded(self._read)

    def input_ended(self) -> None:
        self.server.tasks.start(self._linger())

    def end(self, farewell: str) -> None:
        if self._ended:
            return
        self._ended = True
        self._unread.clear()
        if self._talk:
            self._talk.cancel()
        if self.frontend:
            log.info("%s left. %s", self.frontend.player.name, farewell or "The link was closed.")
            self.frontend.leave()
        if farewell:
            self.say(farewell)
        self.link.set_input(keys=False, hidden=False)
        self.link.send_gmcp("Core.Goodbye", farewell)
        self.link.close()

    async def _linger(self) -> None:
        for _ in range(LINGER_SECONDS * 20):
            await asyncio.sleep(0.05)
            if self._ended or not (self._unread or self._busy()):
                break
        self.end("")

    def _busy(self) -> bool:
        return not self._answer if self._talk else bool(self.frontend and not self.frontend.player.idle)

    def _talked(self, talk: asyncio.Task[None]) -> None:
        self._talk = self._answer = None
        self._hidden = False
        if not talk.cancelled() and (error := talk.exception()):
            self.end(public_message(error) if isinstance(error, MudError) else INTERNAL_ERROR_MESSAGE)
        elif self.frontend and not self._ended:
            self.server.host.when_committed(self.resume)

    def _read_soon(self) -> None:
        if not self.frontend or self._talk:
            self._read()
        elif not self._read_due:
            self._read_due = True
            self.server.host.when_committed(lambda: self.link.guarded(self._read))

    def _read(self) -> None:
        self._read_due = False
        while self._unread and (self._answer if self._talk else self.frontend and self.frontend.ready):
            found = _THROUGH_A_LINE_END.match(self._unread)
            assert found
            piece = bytes(found[0])
            del self._unread[: len(piece)]
            if self.frontend and self.frontend.full_screen:
                self._take_keys(self._keys.feed(piece))
            else:
                self._take_lines(piece)
            self._lines.after_cr = self._keys.after_cr = piece.endswith(b"\r")
        if self._keys.waiting and not self._escape:
            self._escape = asyncio.get_running_loop().call_later(
                ESCAPE_SECONDS, self.server.host.when_committed, self._escaped
            )

    def _escaped(self) -> None:
        if self._escape:
            self._escape = None
            self.link.guarded(self._take_keys, self._keys.expire())

    def _take_keys(self, keys: list[str]) -> None:
        for key in keys:
            if (
                self.frontend
                and not self._ended
                and self._within(self._key_rate, self.link.limits.keys_per_second, "keys")
            ):
                self.frontend.press(key)

    def _take_lines(self, piece: bytes) -> None:
        if self.link.echoes:  # The line's end comes apart, so that what stands before it is echoed first.
            text = piece.rstrip(b"\r\n")
            self._lines.feed(text)
            self._echo()
            piece = piece[len(text) :]
        for line in self._lines.feed(piece):
            if self.link.echoes or (self._hidden and self.link.hides_input):
                self.link.write(b"\r\n")
            self._prompt, self._echoed = None, ""
            if not self._within(self._line_rate, self.link.limits.lines_per_second, "lines"):
                continue
            if isinstance(line, TooLong):
                self._warn(f"That line is over {MAX_LINE} characters long, so it was ignored.")
            if self._answer:
                answer, self._answer = self._answer, None
                if not answer.done():
                    answer.set_result(line if isinstance(line, str) else "")
            elif self.frontend:
                self.frontend.type(line if isinstance(line, str) else "")

    def _within(self, rate: RateLimiter, limit: int, what: str) -> bool:
        allowed = rate.take(time.monotonic())
        if not allowed and not self._slowed:
            self._warn(f"You are sending more than {limit} {what} a second, so some are being ignored.")
        self._slowed = not allowed
        return allowed

    def _warn(self, text: str) -> None:
        (self.frontend.tell if self.frontend else self.show)([Message(text, "warning")])

    def _echo(self) -> None:
        if self.link.echoes and not self._hidden:
            typed = clean(self._lines.typed)
            kept = len(self._echoed)
            while not typed.startswith(self._echoed[:kept]):
                kept -= 1
            self.link.write(b"\b \b" * wcswidth(self._echoed[kept:]) + typed[kept:].encode())
            self._echoed = typed
