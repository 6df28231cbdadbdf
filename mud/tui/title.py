"""The title screen, and the screens that it leads to. Names come from players, so they are never given as markup."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Vertical
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.widgets import DataTable, Input, OptionList, Static
from textual.widgets.option_list import Option

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.text import clean, fold
from mud.host.local import MAX_NAME, LocalChoice, checked_name, daily_seed
from mud.host.scores import local_scores
from mud.rules.kinds import Kind
from mud.sim.directives import class_named
from mud.store.places import LocalHero, local_heroes
from mud.tui.easel import Easel
from mud.view.screen.banner import HEIGHT, banner, class_facts
from mud.view.screen.theme import Display

Start = Callable[[LocalChoice], Awaitable[None]]  # Raises MudError, with a line to show.


def _living(data: Path) -> list[LocalHero]:
    return [hero for hero in local_heroes(data) if not hero.summary.get("over")]


def _entry(label: str, note: str, id: str) -> Option:
    return Option(Content.assemble(f"{label:<14} ", (clean(note), "$text-muted")), id)


def _standing(hero: LocalHero) -> str:
    about = hero.summary
    where = f"depth {about['depth']}" if about.get("depth") else "in town"
    return f"{hero.name}, level {about['level']} {about.get('class')}, {where}" if "level" in about else hero.name


class Title(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(id[0], f"pick('{id}')") for id in ("new", "daily", "scores", "quit")),
        Binding("c", "pick('0')"),
        Binding("ctrl+c", "app.quit"),
    ]

    def __init__(self, catalog: Catalog, data: Path, defaults: LocalChoice, display: Display, start: Start) -> None:
        super().__init__()
        self._catalog, self._data, self._defaults, self._display, self._start = catalog, data, defaults, display, start
        self._heroes = _living(data)

    def compose(self) -> ComposeResult:
        yield Easel(self._display.colours)
        with Center():
            yield OptionList(
                *(_entry("Continue", _standing(hero), str(i)) for i, hero in enumerate(self._heroes)),
                _entry("New hero", "A fresh dungeon", "new"),
                _entry("Daily delve", "The same dungeon for all, today only", "daily"),
                _entry("Scores", "The best runs so far", "scores"),
                _entry("Quit", "", "quit"),
            )
        yield Static("Up and Down move, Enter chooses", classes="note", markup=False)

    def on_resize(self) -> None:
        self.query_one(Easel).show(banner(self.size.width, max(HEIGHT, self.size.height // 2), self._display))

    @on(OptionList.OptionSelected)
    async def _chosen(self, event: OptionList.OptionSelected) -> None:
        await self.action_pick(event.option_id or "")

    async def action_pick(self, id: str) -> None:
        if id == "quit":
            self.app.exit()
        elif id == "scores":
            self.app.push_screen(Scores(self._data))
        elif not id.isdigit():
            choice = replace(self._defaults, seed=daily_seed()) if id == "daily" else self._defaults
            title = "Daily delve" if id == "daily" else "A new hero"
            self.app.push_screen(NewHero(title, self._catalog, self._data, choice, self._start))
        elif self._heroes:
            try:
                await self._start(LocalChoice(self._heroes[int(id)].name, realtime=self._defaults.realtime))
            except MudError as error:
                self.query_one(".note", Static).update(Content.styled(str(error), "$error"))


class NewHero(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("up,shift+tab", "turn(-1)"),
        Binding("down,tab", "turn(1)"),
    ]

    def __init__(self, title: str, catalog: Catalog, data: Path, choice: LocalChoice, start: Start) -> None:
        super().__init__()
        self._title, self._catalog, self._data, self._choice, self._start = title, catalog, data, choice, start
        first = class_named(catalog, choice.kind)
        self._kinds = sorted(catalog.section(Kind, "class"), key=lambda kind: kind is not first)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = self._title
            dialog.border_subtitle = "Up and Down pick a class, Enter begins, Esc goes back"
            yield Input(placeholder="Type a name", max_length=MAX_NAME)
            kinds = OptionList(*(Content.assemble(("@ ", k.colour), k.name.capitalize()) for k in self._kinds))
            kinds.can_focus = False  # The name keeps the keyboard, so nothing typed is lost.
            yield kinds
            yield Static(id="about")
            yield Static(classes="fault")

    def action_turn(self, by: int) -> None:
        kinds = self.query_one(OptionList)
        kinds.highlighted = ((kinds.highlighted or 0) + by) % len(self._kinds)

    @on(OptionList.OptionHighlighted)
    def _describe(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()
        kind = self._kinds[event.option_index]
        facts = "\n".join(class_facts(self._catalog, kind))
        self.query_one("#about", Static).update(Content.assemble(kind.description, "\n\n", (facts, "$text-muted")))

    @on(Input.Submitted)
    async def _begin(self, event: Input.Submitted) -> None:
        kind = self._kinds[self.query_one(OptionList).highlighted or 0]
        try:
            name = checked_name(event.value)
            if any(fold(hero.name) == fold(name) for hero in _living(self._data)):
                raise MudError(f"{name} is still alive. Continue that game, or choose another name.")
            await self._start(replace(self._choice, name=name, kind=kind.id))
        except MudError as error:
            self.query_one(".fault", Static).update(Content(str(error)))


class Scores(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q", "dismiss", priority=True)]

    def __init__(self, data: Path) -> None:
        super().__init__()
        self._scores = local_scores(data)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Scores", "Esc goes back"
            yield DataTable(cursor_type="row") if self._scores else Static("No run has ended yet.")

    def on_mount(self) -> None:
        for table in self.query(DataTable):
            table.add_columns("Score", "Hero", "Level", "Depth", "Fate")
            for s in self._scores:
                cells = (f"{s.score:5}", f"{s.name} the {s.kind}", f"{s.level:5}", f"{s.depth:5}", s.cause)
                table.add_row(*(Text(clean(cell)) for cell in cells))
