"""The rows that plugins add to the game's menus."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal

from mud.core.component import Entity
from mud.core.registry import Hook
from mud.view.knowledge.plugins import answers
from mud.view.menus.menu import Choice
from mud.view.view import View

MenuName = Literal["character", "inventory", "item", "shop"]

MENU_ROWS: Hook[Callable[[View, MenuName, Entity], Iterable[Choice]]] = Hook(
    "the rows to add to a menu, given its name and the hero, item or shopkeeper that it is about"
)


def with_added_rows(view: View, menu: MenuName, subject: Entity, choices: Iterable[Choice]) -> tuple[Choice, ...]:
    """Return a menu's own rows, and then those of plugins, which take no key from an earlier row."""
    rows = list(choices)
    for offer in answers(view, MENU_ROWS):
        for row in offer(view, menu, subject) or ():
            key = "" if any(row.key == earlier.key for earlier in rows) else row.key
            rows.append(replace(row, key=key, group=row.group or ("Also" if rows and rows[-1].group else "")))
    return tuple(rows)
