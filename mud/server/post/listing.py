"""A numbered menu of texts, such as a player's letters, and the commands that name one of them by its number."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mud.core.errors import Refusal
from mud.host.player import Player
from mud.server.accounts.stamps import format_moment
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message, faint_messages
from mud.view.view import View

PREVIEW = 70  # Characters of each text, in the menu.


@dataclass
class ListedText:
    """One row of a listing."""

    key: str  # Of its record.
    author: str
    label: str  # What the menu shows before the first words.
    title: str  # Of its own page.
    lines: Sequence[str]
    when: float
    is_new: bool = False
    hint: str = ""  # What can be done with it. NUMBER stands for its number.


class NumberedCommand(NamedTuple):
    """What was typed about one row, as in "2 reply Thanks" or "reply 2 Thanks"."""

    number: int
    verb: str  # "read", if only the number was typed.
    text: str


def parse_numbered(typed: str, *verbs: str) -> NumberedCommand | None:
    """Return None if what was typed names no row. Raise `Refusal` for a number with a verb that is not among these."""
    first, second, text = [*typed.split(maxsplit=2), "", "", ""][:3]
    verbs = ("read", *verbs)
    number, verb = (second, first) if first.casefold() in verbs else (first, second)
    if not re.fullmatch(r"#?[0-9]{1,9}\.?", number):
        return None
    if verb and verb.casefold() not in verbs:
        raise Refusal(f"After the number, type one of: {', '.join(verbs)}.")
    return NumberedCommand(int(number.strip("#.")), verb.casefold() or "read", text)


def checked_text(text: str, longest: int, usage: str) -> str:
    if not text.strip():
        raise Refusal(f"Type: {usage}")
    if len(text) > longest:
        raise Refusal(f"That has {len(text)} characters, and the limit is {longest}. Nothing was sent.")
    return text.strip()


class Listing:
    """One command's menu. A number means the row that had it when that player was last shown the menu."""

    def __init__(
        self,
        command: str,
        load: Callable[[Player], Awaitable[list[ListedText]]],
        on_read: Callable[[ListedText], object] = lambda row: None,
    ) -> None:
        """`on_read` is called when a new row is opened."""
        self._command, self._load, self._on_read = command, load, on_read
        self._shown: WeakKeyDictionary[Player, list[ListedText]] = WeakKeyDictionary()
        self._removed: WeakKeyDictionary[Player, set[str]] = WeakKeyDictionary()

    async def refresh(self, player: Player) -> list[ListedText]:
        self._shown[player], self._removed[player] = await self._load(player), set()
        return self._shown[player]

    def menu(self, player: Player, title: str, advice: str = "") -> ShowMenu:
        """Return the menu of the rows as they were last refreshed."""
        rows = self._shown[player]

        def make(view: View) -> Menu:
            choices = tuple(self._choice(number, row) for number, row in enumerate(rows, 1))
            return Menu(title, choices, tuple(faint_messages(advice)))

        return ShowMenu(make)

    async def read(self, player: Player, number: int) -> ShowMenu:
        if player not in self._shown:
            await self.refresh(player)
        self._note_read(row := self.row(player, number))
        return _page(number, row)

    def row(self, player: Player, number: int) -> ListedText:
        rows = self._shown.get(player)
        if rows is None or not 1 <= number <= len(rows):
            raise Refusal(f"There is no number {number} in your list. To see it: {self._command}")
        if rows[number - 1].key in self._removed[player]:
            raise Refusal(f"Number {number} has gone. To see the list as it is now: {self._command}")
        return rows[number - 1]

    def note_removed(self, player: Player, row: ListedText) -> None:
        self._removed[player].add(row.key)

    def _choice(self, number: int, row: ListedText) -> Choice:
        text = row.lines[0]
        preview = text if len(text) <= PREVIEW else f"{text[:PREVIEW].rpartition(' ')[0] or text[:PREVIEW]}..."
        return Choice(
            f"{row.label}: {preview}" if row.label else preview,
            _page(number, row),
            note=("new, " if row.is_new else "") + format_moment(row.when).partition(" ")[0],
            keeps_open=True,
            on_chosen=partial(self._note_read, row),
        )

    def _note_read(self, row: ListedText) -> None:
        if row.is_new:
            row.is_new = False
            self._on_read(row)


def _page(number: int, row: ListedText) -> ShowMenu:
    def make(view: View) -> Menu:
        text = (*map(Message, row.lines), *faint_messages(*row.hint.replace("NUMBER", str(number)).splitlines()))
        return Menu(f"{row.title}, {format_moment(row.when)}", text=text)

    return ShowMenu(make)
