"""The rows that plugins add to the game's menus, and the menus of their own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from mud.core.component import Entity
from mud.core.registry import Hook
from mud.view.knowledge.plugins import answers, ask_plugin
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.view import View

MenuName = Literal["character", "inventory", "item", "shop"]

MENU_ROWS: Hook[Callable[[View, MenuName, Entity], Iterable[Choice]]] = Hook(
    "the rows to add to a menu, given its name and the hero, item or shopkeeper that it is about"
)


def with_added_rows(view: View, menu: MenuName, subject: Entity, choices: Iterable[Choice]) -> tuple[Choice, ...]:
    """Return a menu's own rows, and then those of plugins, which take no key from an earlier row."""

    def rows_from(plugin: str, offer: Callable[[View, MenuName, Entity], Iterable[Choice]]) -> tuple[Choice, ...]:
        return _guarded_rows(plugin, offer(view, menu, subject) or ())

    rows = list(choices)
    for plugin, offer in answers(view, MENU_ROWS):
        for row in ask_plugin(view, plugin, partial(rows_from, plugin, offer)) or ():
            key = "" if any(row.key == earlier.key for earlier in rows) else row.key
            rows.append(replace(row, key=key, group=row.group or ("Also" if rows and rows[-1].group else "")))
    return tuple(rows)


@dataclass(frozen=True)
class GuardedMenu:
    """The `make` of a plugin's menu. It runs for each frame, so on a server a fault in it only closes the menu."""

    plugin: str
    make: Callable[[View], Menu | None]

    def __call__(self, view: View) -> Menu | None:
        return ask_plugin(view, self.plugin, partial(self._build, view))

    def _build(self, view: View) -> Menu | None:
        menu = self.make(view)
        return menu and replace(menu, choices=_guarded_rows(self.plugin, menu.choices))


def _guarded_rows(plugin: str, rows: Iterable[Choice]) -> tuple[Choice, ...]:
    return tuple(
        replace(row, action=ShowMenu(GuardedMenu(plugin, row.action.make))) if isinstance(row.action, ShowMenu) else row
        for row in rows
    )
