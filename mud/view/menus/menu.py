"""What a menu is made of. Line mode shows one as numbered lines, and the full screen as a list to move through."""

from collections.abc import Callable
from dataclasses import dataclass

from mud.core.component import Command, Entity
from mud.grid.geometry import Cell
from mud.rules.abilities.definition import Ability
from mud.view.messages import Message
from mud.view.seen import Subject
from mud.view.view import View


@dataclass(frozen=True)
class ShowMenu:
    """A request to open a menu.

    `make` is called again with each new View, so the menu never goes stale. The menu closes when it returns None.
    """

    make: Callable[[View], "Menu | None"]


@dataclass(frozen=True)
class AimRequest:
    """A request for the player to choose a cell, while the front end shows what `ability` would cover there."""

    prompt: str
    ability: Ability
    command: Callable[[Cell, Entity], Command]  # It is given the cell, and the creature there or NOBODY.


class FrontendAction:
    """The base of actions that one front end puts in menus of its own, and carries out itself."""


Action = Command | ShowMenu | AimRequest | FrontendAction | list[Message]  # What choosing a row does.


@dataclass(frozen=True)
class Choice:
    """One row of a menu."""

    label: str
    action: Action | None = None  # With none, the row is only there to be read.
    key: str = ""  # What chooses it in the full screen, which picks a free key if this is empty.
    note: str = ""  # A few words beside it, such as a price.
    detail: tuple[Message, ...] = ()  # Shown while it is highlighted, or for `?NUMBER`.
    glyph: str = ""
    colour: str | None = None
    group: str = ""  # A heading, shown where it differs from the last row's.
    refusal: str | None = None  # Why it can't be chosen now.
    keeps_open: bool = False  # The menu stays open after its command.
    subject: Subject | None = None  # What it stands for, so that a command can name that by the row's number.
    on_chosen: Callable[[], None] | None = None  # For an effect outside the game, such as marking a letter read.


@dataclass(frozen=True)
class Menu:
    """A title, some text, and rows to choose from."""

    title: str
    choices: tuple[Choice, ...] = ()
    text: tuple[Message, ...] = ()  # Shown above the choices.
