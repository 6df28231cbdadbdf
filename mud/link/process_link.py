"""The ProcessLink: one end of a connection between two processes of a server.

A link delivers every message in order, or else it closes for good. So nothing above it need think of a gap: a new
link starts afresh, with a full redraw. What is sent in one turn of the event loop goes out together.
"""

import asyncio
import itertools
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Protocol, TypeVar

from mud.core.errors import MudError, Unreachable
from mud.link.calls import NOT_UNDERSTOOD, Call, Handlers, answer_adapter
from mud.link.codec import CALL_MARK, BadMessage, MessageDecoder, UnknownMessage, encode, message

log = logging.getLogger(__name__)

R = TypeVar("R")

EARLY_FLUSH_BYTES = 32 * 1024  # So that the other process can start on a long turn's output.
CONGESTED_BYTES = 2**20  # With this much unsent, frames are skipped.
MAX_UNSENT_BYTES = 64 * 2**20  # With this much, the link is closed.
MAX_CALLS = 4096  # Under way at once, in each direction.

OUT_OF_REACH = "Part of the server can't be reached just now. Please try again in a moment."
SERVING_FAILED = "Something went wrong. The host has been told, and your hero is safe."


class Carrier(Protocol):
    """What takes a link's bytes to the other end. An asyncio transport is one."""

    def write(self, data: bytes) -> None: ...

    def get_write_buffer_size(self) -> int: ...

    def close(self) -> None: ...


@message("answer")
class _Answer:
    json: str


@message("failure")
class _Failure:
    reason: str


@message("cancel")
class _Cancel:
    pass


_OWN_KINDS = Call, _Answer, _Failure, _Cancel, UnknownMessage  # A link deals with these itself.


class ProcessLink:
    """One end of a link. It deals with calls itself, and passes every other message to `on_message`."""

    def __init__(self, carrier: Carrier, handlers: Handlers) -> None:
        self.handlers = handlers
        self.on_message: Callable[[object, int], None] = lambda value, number: self.handlers.tell(value)
        self.on_close: list[Callable[[], None]] = []
        self.is_open, self.closed = True, asyncio.Event()
        self._carrier, self._decoder = carrier, MessageDecoder()
        self._loop = asyncio.get_running_loop()
        self._output = bytearray()
        self._before_flush: list[Callable[[], None]] = []
        self._flush_is_due = False
        self._call_numbers = itertools.count(1)
        self._asked: dict[int, asyncio.Future[str]] = {}
        self._answering: dict[int, asyncio.Task[None]] = {}

    @property
    def congested(self) -> bool:
        return self._carrier.get_write_buffer_size() > CONGESTED_BYTES

    def send(self, value: object, number: int = 0) -> None:
        """Send a message, unless the link has closed."""
        if self.is_open:
            self._output += encode(value, number)
            if not self._flush_is_due:
                self._flush_soon()
            if len(self._output) > EARLY_FLUSH_BYTES:
                self._write()

    def before_flush(self, send: Callable[[], None]) -> None:
        """Have something called just before the next batch goes, so that it can send what it has gathered by then."""
        if self.is_open:
            self._before_flush.append(send)
            if not self._flush_is_due:
                self._flush_soon()

    def send_at_once(self, value: object, number: int) -> None:
        """Send a message that nothing is likely to follow, such as a key. It saves a turn of the event loop."""
        if self.is_open:
            self._output += encode(value, number)
            self._flush_and_check()

    async def ask(self, call: Call[R]) -> R:
        """Return the other end's answer. Raise `Unreachable` if the link closes first, or MudError for a refusal."""
        if not self.is_open or len(self._asked) >= MAX_CALLS:
            raise Unreachable(OUT_OF_REACH)
        self.send(call, number := next(self._call_numbers))
        self._asked[number] = self._loop.create_future()
        try:
            kind: type = type(call)
            answer: R = answer_adapter(kind).validate_json(await self._asked[number])
        except asyncio.CancelledError:
            self.send(_Cancel(), number)
            raise
        finally:
            del self._asked[number]
        return answer

    def receive(self, data: bytes) -> None:
        """Handle bytes from the carrier."""
        try:
            messages = self._decoder.feed(data)
        except BadMessage as error:
            log.error("A link is closed. %s", error)
            self.close()
            return
        for value, number in messages:
            if not self.is_open:
                return
            try:
                (self._handle if isinstance(value, _OWN_KINDS) else self.on_message)(value, number)
            except Exception:
                log.exception("Handling %s failed", type(value).__name__)

    def close(self) -> None:
        """Send what has been written, and end the link. Calls under way fail."""
        if not self.is_open:
            return
        self._flush()
        self.is_open = False
        self.closed.set()
        self._carrier.close()
        for number in self._asked:
            self._fail(number, Unreachable(OUT_OF_REACH))
        for task in self._answering.values():
            task.cancel()
        for listener in self.on_close:
            listener()

    def _handle(self, value: object, number: int) -> None:
        if isinstance(value, Call):
            if len(self._answering) >= MAX_CALLS:
                self.send(_Failure(OUT_OF_REACH), number)
            else:
                self._answering[number] = task = asyncio.create_task(self._answer(value, number))
                task.add_done_callback(partial(self._answering.pop, number))
        elif type(value) is _Answer:
            with suppress(KeyError, asyncio.InvalidStateError):  # Its caller has gone.
                self._asked[number].set_result(value.json)
        elif type(value) is _Failure:
            self._fail(number, MudError(value.reason))
        elif type(value) is _Cancel:
            if number in self._answering:
                self._answering[number].cancel()
        elif type(value) is UnknownMessage and value.name.endswith(CALL_MARK):
            self.send(_Failure(NOT_UNDERSTOOD), number)

    def _fail(self, number: int, error: MudError) -> None:
        with suppress(KeyError, asyncio.InvalidStateError):
            self._asked[number].set_exception(error)

    async def _answer(self, call: Call[Any], number: int) -> None:
        kind: type = type(call)
        try:
            self.send(_Answer(answer_adapter(kind).dump_json(await self.handlers.ask(call)).decode()), number)
        except MudError as error:
            self.send(_Failure(self.handlers.describe_error(error)), number)
        except Exception:
            log.exception("Answering %s failed", kind.__name__)
            self.send(_Failure(SERVING_FAILED), number)

    def _flush_soon(self) -> None:
        self._flush_is_due = True
        self._loop.call_soon(self._flush_and_check)

    def _flush(self) -> None:
        while self._before_flush:  # One may ask for another.
            try:
                self._before_flush.pop(0)()
            except Exception:
                log.exception("Sending a gathered message failed")
        self._flush_is_due = False
        self._write()

    def _write(self) -> None:
        if self._output and self.is_open:
            data, self._output = bytes(self._output), bytearray()
            self._carrier.write(data)

    def _flush_and_check(self) -> None:
        self._flush()
        if self.is_open and self._carrier.get_write_buffer_size() > MAX_UNSENT_BYTES:
            log.error("A link is closed, because the other end has left %d bytes unread", MAX_UNSENT_BYTES)
            self.close()
