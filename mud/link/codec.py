"""Turns the link's messages into bytes and back, with no I/O.

A message is one line: its name, a number, and its fields as JSON. The number says which client or which call it is
about. A reader skips a name or a field that it does not know, so a newer realm can serve an older gateway. Any other
change, such as a new field with no default, needs a new `LINK_VERSION`.
"""

import dataclasses
import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, dataclass_transform

from pydantic import ConfigDict, TypeAdapter, ValidationError

from mud.core.component import with_value_methods
from mud.core.errors import MudError

T = TypeVar("T")

LINK_VERSION = 1
MAX_MESSAGE_BYTES = 32 * 2**20  # A hero on the move, with a full stash and every map, is one message.
CALL_MARK = "?"  # A call's name ends with it, so that even a call that is not known can be refused.

_CONFIG = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
_HEAD = re.compile(rb"([a-z_]{1,40}\??) ([0-9]{1,18}) ")
_KINDS: dict[bytes, type] = {}
_NAMES: dict[type, bytes] = {}


class BadMessage(MudError):
    """Raised for bytes that are not a message, or for a message that is too long."""


@dataclasses.dataclass(frozen=True, slots=True)
class UnknownMessage:
    """The stand-in for a message whose name this version does not know."""

    name: str


@dataclass_transform(frozen_default=True)
def message(name: str) -> Callable[[type[T]], type[T]]:
    """Make a class a frozen dataclass that can cross a link. Its name there is written out, and never changes."""

    def declare(plain: type[T]) -> type[T]:
        if not _HEAD.fullmatch(f"{name} 0 ".encode()) or name.encode() in _KINDS:
            raise ValueError(f"{name!r} is not a name for a message, or is taken")
        plain.__pydantic_config__ = _CONFIG  # type: ignore[attr-defined]
        made = dataclasses.dataclass(frozen=True, slots=True, eq=False, repr=False)(plain)
        kind = _KINDS[name.encode()] = with_value_methods(made)
        _NAMES[kind] = name.encode()
        return kind

    return declare


def name_of(kind: type) -> str:
    return _NAMES[kind].decode()


def encode(value: object, number: int = 0) -> bytes:
    kind: type = type(value)
    line = b"%s %d %s\n" % (_NAMES[kind], number, _adapter(kind).serializer.to_json(value))
    if len(line) > MAX_MESSAGE_BYTES:
        raise BadMessage(f"A message between the server's processes may have at most {MAX_MESSAGE_BYTES} bytes.")
    return line


class MessageDecoder:
    """An incremental decoder: `feed` it bytes, and it returns the messages that they finish, each with its number."""

    def __init__(self) -> None:
        self._unfinished = bytearray()

    def feed(self, data: bytes) -> list[tuple[object, int]]:
        *lines, rest = data.split(b"\n")
        if lines and self._unfinished:
            lines[0], self._unfinished = bytes(self._unfinished) + lines[0], bytearray()
        self._unfinished += rest
        if len(self._unfinished) > MAX_MESSAGE_BYTES:
            raise BadMessage(f"A message was over {MAX_MESSAGE_BYTES} bytes long.")
        return list(map(decode, lines))


def decode(line: bytes) -> tuple[object, int]:
    """Return the message on one line, and its number."""
    if not (head := _HEAD.match(line)):
        raise BadMessage("A message had no name or no number.")
    name, fields = head[1], line[head.end() :]
    if not (kind := _KINDS.get(name)):
        return UnknownMessage(name.decode()), int(head[2])
    try:
        return _adapter(kind).validator.validate_json(fields), int(head[2])
    except ValidationError as error:  # Its own text would repeat the fields, and one may be a password.
        raise BadMessage(f"A message named {name.decode()} was malformed: {error.errors()[0]['type']}.") from None


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
