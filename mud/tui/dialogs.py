"""The dialogs that the title screen leads to. Names come from players, so they are never given as markup."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import DataTable, Input, OptionList, Static

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.text import clean, fold
from mud.host.local_choice import MAX_NAME, LocalChoice, checked_name
from mud.host.scores import local_scores
from mud.rules.kinds import Kind
from mud.sim.directives import class_named
from mud.store.paths import living_heroes
from mud.view.descriptions.character import describe_class

StartGame = Callable[[LocalChoice], Awaitable[None]]  # Raises MudError, with a line to show.


class NewHeroDialog(ModalScreen[None]):
    """The dialog that asks for a new hero's name and class."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("up,shift+tab", "next_class(-1)"),
        Binding("down,tab", "next_class(1)"),
    ]

    def __init__(self, title: str, catalog: Catalog, data: Path, choice: LocalChoice, start: StartGame) -> None:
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
            yield Static(classes="error")

    def action_next_class(self, by: int) -> None:
        kinds = self.query_one(OptionList)
        kinds.highlighted = ((kinds.highlighted or 0) + by) % len(self._kinds)

    @on(OptionList.OptionHighlighted)
    def _describe(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()
        kind = self._kinds[event.option_index]
        facts = "\n".join(describe_class(self._catalog, kind))
        self.query_one("#about", Static).update(Content.assemble(kind.description, "\n\n", (facts, "$text-muted")))

    @on(Input.Submitted)
    async def _begin(self, event: Input.Submitted) -> None:
        kind = self._kinds[self.query_one(OptionList).highlighted or 0]
        try:
            name = checked_name(event.value)
            if any(fold(hero.name) == fold(name) for hero in living_heroes(self._data)):
                raise MudError(f"{name} is still alive. Continue that game, or choose another name.")
            await self._start(replace(self._choice, name=name, kind=kind.id))
        except MudError as error:
            self.query_one(".error", Static).update(Content(str(error)))


class ScoresDialog(ModalScreen[None]):
    """The table of the best runs in this data folder."""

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
