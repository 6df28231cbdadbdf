"""Calls, which are the messages that get an answer, and the table of what handles each kind of message.

To add one, declare it and say who answers:

    @message("count_letters?")
    class CountLetters(Call[int]):
        name: str

    handlers.answer(CountLetters, count_letters)
"""

import logging
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, Generic, TypeVar, get_args

from pydantic import TypeAdapter

from mud.core.errors import MudError
from mud.link.codec import CALL_MARK, name_of

log = logging.getLogger(__name__)

R = TypeVar("R")
M = TypeVar("M")
C = TypeVar("C", bound="Call[Any]")

NOT_UNDERSTOOD = "That part of the server runs another version, which can't do that. Try again after its restart."


class Call(Generic[R]):
    """The base of a message that asks for an answer of type `R`. Its name on the link ends with a question mark."""

    __slots__ = ()


@cache
def answer_adapter(kind: type) -> TypeAdapter[Any]:
    """Return what turns the answer to this kind of call into JSON and back."""
    [answer_type] = get_args(kind.__orig_bases__[0])  # type: ignore[attr-defined]
    return TypeAdapter(answer_type)


class Handlers:
    """What one process does with each kind of call, and with each kind of message that needs no answer."""

    def __init__(self, describe_error: Callable[[MudError], str] = str) -> None:
        """`describe_error` gives what another process may be told of an error."""
        self.describe_error = describe_error
        self._answerers: dict[type, Callable[[Any], Awaitable[Any]]] = {}
        self._listeners: dict[type, list[Callable[[Any], object]]] = {}

    def answer(self, kind: type[C], answerer: Callable[[C], Awaitable[object]]) -> None:
        """Have a coroutine answer a kind of call. It may raise MudError, and is cancelled if its caller goes away."""
        if not name_of(kind).endswith(CALL_MARK) or kind in self._answerers:
            raise ValueError(f"{name_of(kind)} must end with {CALL_MARK}, and have one answerer")
        self._answerers[kind] = answerer

    def listen(self, kind: type[M], listener: Callable[[M], object]) -> None:
        self._listeners.setdefault(kind, []).append(listener)

    async def ask(self, call: Call[R]) -> R:
        if not (answerer := self._answerers.get(type(call))):
            raise MudError(NOT_UNDERSTOOD)
        answer: R = await answerer(call)
        return answer

    def tell(self, notice: object) -> None:
        """Pass a message to its listeners. One that fails is logged, and stops no other."""
        for listener in self._listeners.get(type(notice), ()):
            try:
                listener(notice)
            except Exception:
                log.exception("Handling %s failed", type(notice).__name__)
