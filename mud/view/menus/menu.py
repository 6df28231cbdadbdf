"""Menus and aiming, as data. A feature describes them once, and each of the three faces shows them its own way."""

from collections.abc import Callable
from dataclasses import dataclass

from mud.core.component import Command, Entity
from mud.grid.geometry import Cell
from mud.rules.abilities.definition import Ability
from mud.view.messages import Message
from mud.view.view import View


@dataclass(frozen=True)
class ShowMenu:
    """Opens a menu. It is made anew from each View, so it never goes stale, and it closes when that gives None."""

    make: Callable[[View], "Menu | None"]


@dataclass(frozen=True)
class AimRequest:
    """Asks for a cell, previewing the shape of `ability`, and then sends `command(cell, creature there or NOBODY)`."""

    prompt: str
    ability: Ability
    command: Callable[[Cell, Entity], Command]


@dataclass(frozen=True)
class Choice:
    label: str
    action: object = None  # A command, a Show or an Aim. With none, it is only there to be read.
    key: str = ""  # The face picks a free one if this is empty.
    note: str = ""  # A few words beside it, such as a price.
    detail: tuple[Message, ...] = ()  # Shown while it is highlighted.
    glyph: str = ""
    colour: str | None = None
    group: str = ""  # A heading, shown where it differs from the last choice's.
    refusal: str | None = None  # Why it can't be chosen now.
    keeps_open: bool = False  # The menu stays open after its command.


@dataclass(frozen=True)
class Menu:
    title: str
    choices: tuple[Choice, ...] = ()
    text: tuple[Message, ...] = ()  # Above the choices.
