"""The messages on the page's socket, with no I/O. `static/socket.js` has the other end.

The page sends one JSON object at a time, and the first is a `view`. The gateway sends arrays of objects. Each has a
`type`. Anything else from the page is an error, and ends that connection.
"""

import json
from base64 import b64encode
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from mud.core.errors import MudError
from mud.core.text import MAX_LINE, clean
from mud.gateway.client import LINE_TOO_LONG
from mud.link.values import (
    ButtonPress,
    ClientInput,
    CompleteLine,
    Frame,
    KeyPress,
    MenuPick,
    Pointer,
    TerminalInfo,
    TypedLine,
)
from mud.view.screen.drawing.page_layout import MAX_PAGE_COLUMNS, MAX_PAGE_ROWS, PageLayout

MAX_MESSAGE_BYTES = 8192
MALFORMED = "Your browser sent a message that the server can't read. Reload the page."

_KEY_NAME = r"^(?:[^\p{C}\p{M}\p{Z}]| |(?:alt\+)?(?:ctrl\+)?(?:shift\+)?[a-z][a-z0-9_]{0,11})$"
Position = Annotated[int, Field(ge=-1, le=10_000)]


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class ViewMessage(_Message):
    """The page's size, in cells of the map and characters of text."""

    type: Literal["view"]
    columns: Annotated[int, Field(ge=5, le=MAX_PAGE_COLUMNS)]
    rows: Annotated[int, Field(ge=5, le=MAX_PAGE_ROWS)]
    panel_width: Annotated[int, Field(ge=22, le=60)] = 34
    panel_height: Annotated[int, Field(ge=10, le=100)] = 34
    text_width: Annotated[int, Field(ge=30, le=100)] = 80
    log_height: Annotated[int, Field(ge=2, le=100)] = 8
    touch: bool = False
    reader: bool = False  # Its player has said that they use a screen reader.

    def terminal(self) -> TerminalInfo:
        return TerminalInfo(
            "browser",
            self.columns,
            self.rows,
            "true",
            screen_reader=self.reader,
            is_terminal=True,
            identified=True,
            gives_keys=True,
            hides_input=True,
            page=PageLayout(self.panel_width, self.panel_height, self.text_width, self.log_height, self.touch),
        )


class PingMessage(_Message):
    """The page's check that its link still works. It is answered with a `pong`."""

    type: Literal["ping"]


class _Key(_Message):
    type: Literal["key"]
    key: Annotated[str, Field(pattern=_KEY_NAME)]

    def input(self) -> ClientInput:
        return KeyPress(self.key)


class _Line(_Message):
    type: Literal["line", "complete"]
    text: str

    def input(self) -> ClientInput:
        if len(self.text) > MAX_LINE:
            return LINE_TOO_LONG
        return (TypedLine if self.type == "line" else CompleteLine)(clean(self.text))


class _Pointer(_Message):
    type: Literal["hover", "click", "examine"]
    x: Position
    y: Position

    def input(self) -> ClientInput:
        return Pointer(self.type, self.x, self.y)


class _Button(_Message):
    type: Literal["button"]
    action: Annotated[str, Field(pattern=r"^[a-z0-9_]{1,40}$")]

    def input(self) -> ClientInput:
        return ButtonPress(self.action)


class _Pick(_Message):
    type: Literal["highlight", "choose"]
    index: Annotated[int, Field(ge=0, le=10_000)]
    label: str

    def input(self) -> ClientInput:
        return MenuPick(self.index, self.label, self.type == "choose")


_PageMessage = ViewMessage | PingMessage | _Key | _Line | _Pointer | _Button | _Pick
_ADAPTER: TypeAdapter[_PageMessage] = TypeAdapter(Annotated[_PageMessage, Field(discriminator="type")])


def decode(text: str) -> ViewMessage | PingMessage | ClientInput:
    """Return what a message from the page means, or raise MudError."""
    try:
        found = _ADAPTER.validate_json(text)
    except ValidationError:
        raise MudError(MALFORMED) from None
    return found if isinstance(found, ViewMessage | PingMessage) else found.input()


def encode(kind: str, **fields: object) -> bytes:
    return json.dumps({"type": kind, **fields}, separators=(",", ":")).encode()


def frame_fields(frame: Frame) -> dict[str, object]:
    """Return a frame as JSON values, in the form that `static/cells.js` paints."""
    return {
        "width": frame.width,
        "height": frame.height,
        "whole": frame.whole,
        "positions": b64encode(frame.positions).decode(),
        "cells": b64encode(frame.cells).decode(),
        "clusters": frame.clusters,
    }
