"""The title screen. It is drawn while the world still loads, so it imports no rule."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from mud.core.errors import MudError
from mud.core.text import clean
from mud.host.local_choice import daily_seed
from mud.store.paths import LocalHero, living_heroes
from mud.tui.canvas_widget import CanvasWidget
from mud.view.screen.drawing.banner import BANNER_HEIGHT, Banner, draw_banner
from mud.view.screen.drawing.theme import Display
from mud.view.screen.keys.names import is_from_another_alphabet

HOW_TO_CHOOSE = "Up and Down move, Enter chooses"

OnPick = Callable[[str | LocalHero], Awaitable[None]]  # Given an entry's id, or a hero. Raises MudError to refuse.


def _entry(label: str, note: str, id: str) -> Option:
    return Option(Content.assemble(f"{label:<14} ", (clean(note), "$text-muted")), id)


def _describe(hero: LocalHero) -> str:
    about = hero.summary
    where = f"depth {about['depth']}" if about.get("depth") else f"in {about.get('haven', 'safety')}"
    return f"{hero.name}, level {about['level']} {about.get('class')}, {where}" if "level" in about else hero.name


class TitleScreen(Screen[None]):
    """The banner and the main menu. An entry's id is a word, or the index of a living hero."""

    BINDINGS: ClassVar[list[BindingType]] = [
        # With priority, the keys that follow wait for the dialog that these open.
        *(Binding(id[0], f"pick('{id}')", priority=True) for id in ("new", "daily", "scores", "quit")),
        Binding("c", "pick('0')", priority=True),
        Binding("ctrl+c", "app.quit"),
    ]

    def __init__(self, data: Path, display: Display, banner: Banner, seed: str | None, pick: OnPick) -> None:
        """`seed` is the one that the command line asked for."""
        super().__init__()
        self._heroes, self._display, self._pick = living_heroes(data), display, pick
        self._banner = banner
        self._seed, self._daily = seed, seed == daily_seed()

    def compose(self) -> ComposeResult:
        yield CanvasWidget(self._display)
        with Center():
            yield OptionList(
                *(_entry("Continue", _describe(hero), str(i)) for i, hero in enumerate(self._heroes)),
                _entry(
                    "New hero", "A fresh world" if self._seed is None or self._daily else f"Seed {self._seed}", "new"
                ),
                _entry("Daily delve", "The same world for all, today only", "daily"),
                _entry("Scores", "The best runs so far", "scores"),
                _entry("Quit", "", "quit"),
            )
        yield Static(HOW_TO_CHOOSE, classes="note", markup=False)

    def on_mount(self) -> None:
        """If a seed was asked for, highlight a hero who is in that world, or else the entry that starts one."""
        if self._seed is not None:
            within = (str(i) for i, hero in enumerate(self._heroes) if hero.summary.get("seed") == self._seed)
            entries = self.query_one(OptionList)
            entries.highlighted = entries.get_option_index(next(within, "daily" if self._daily else "new"))

    def on_key(self, event: events.Key) -> None:
        """Answer a letter that is no entry's. Those that are never get here."""
        if event.is_printable and (letter := event.character) and letter != " ":
            advice = "Switch your keyboard to Latin letters" if is_from_another_alphabet(letter) else HOW_TO_CHOOSE
            self.query_one(".note", Static).update(Content.styled(f"{letter} does nothing. {advice}", "$warning"))

    def show_banner(self, banner: Banner) -> None:
        self._banner = banner
        self.on_resize()

    def on_resize(self) -> None:
        self.query_one(CanvasWidget).show(
            draw_banner(self._banner, self.size.width, max(BANNER_HEIGHT, self.size.height // 2), self._display)
        )

    @on(OptionList.OptionSelected)
    async def _chosen(self, event: OptionList.OptionSelected) -> None:
        await self.action_pick(event.option_id or "")

    async def action_pick(self, id: str) -> None:
        if id == "quit":
            self.app.exit()
        elif self._heroes or not id.isdigit():
            try:
                await self._pick(self._heroes[int(id)] if id.isdigit() else id)
            except MudError as error:
                self.query_one(".note", Static).update(Content.styled(str(error), "$error"))
