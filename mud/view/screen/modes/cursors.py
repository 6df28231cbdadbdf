"""Cursors on the map: for aiming, and for looking around."""

from collections.abc import Iterator
from math import dist
from typing import TYPE_CHECKING

from mud.core.component import NOBODY
from mud.core.errors import Refusal
from mud.grid.geometry import Cell, add, within
from mud.rules.activities.travelling import Travel
from mud.view.descriptions.examine import describe_cell
from mud.view.display.canvas import rgb
from mud.view.menus.menu import AimRequest, Menu, ShowMenu
from mud.view.messages import capital
from mud.view.parsing.aiming import likeliest_foes
from mud.view.screen.drawing.text import TextLine, justify
from mud.view.screen.drawing.theme import BAD, BRIGHT, LAMP, TEXT, text_style
from mud.view.screen.modes.mode import Mode, key_hints
from mud.view.screen.panes.map_pane import Tint
from mud.view.seen import SeenCreature
from mud.view.view import View

if TYPE_CHECKING:
    from mud.view.screen.screen import Screen

LEAP = 5  # Cells that a cursor moves with Shift.


def cell_summary(view: View, cell: Cell) -> str:
    """A few words on what is in a cell."""
    if not (tile := view.tile(cell)):
        return "Unexplored."
    names = ["you"] * (cell == view.cell)
    names += [f"{c.look.name} ({c.doing})" if c.doing else c.look.name for c in view.creatures if c.cell == cell]
    names += [thing.look.name for thing in view.things if thing.cell == cell]
    names += [overlay.name for overlay in view.overlays if overlay.cell == cell]
    return capital(", ".join([*names, tile.name])) + ("." if cell in view.sight else " (remembered).")


class Cursor(Mode):
    def __init__(self, screen: "Screen", cell: Cell) -> None:
        super().__init__(screen)
        self.cell, self._by_mouse = cell, False

    def stops(self, view: View) -> list[Cell]:
        """What Tab goes through."""
        raise NotImplementedError

    def accept(self, view: View) -> None:
        raise NotImplementedError

    def point(self, cell: Cell, view: View) -> None:
        height, width = view.memory.shape
        self.cell = max(0, min(width - 1, cell[0])), max(0, min(height - 1, cell[1]))

    def on_key(self, key: str, view: View) -> None:
        action, self._by_mouse = self.screen.keymap.action_for(key), False
        if action and action.step:
            far = LEAP if action.runs else 1
            self.point(add(self.cell, (action.step[0] * far, action.step[1] * far)), view)
        elif key in ("tab", "shift+tab", "+", "-") and (stops := list(dict.fromkeys(self.stops(view)))):
            turn = 1 if key in ("tab", "+") else -1
            self.point(stops[(stops.index(self.cell) + turn) % len(stops) if self.cell in stops else 0], view)
        elif key == "enter":
            self.accept(view)

    def cell_at(self, x: int, y: int, view: View) -> Cell | None:
        return self.screen.map_pane.cell_at(x, y)

    def on_hover(self, x: int, y: int, view: View) -> None:
        if cell := self.cell_at(x, y, view):
            self.point(cell, view)
            self._by_mouse = True

    def on_click(self, x: int, y: int, view: View) -> None:
        if (cell := self.cell_at(x, y, view)) and view.tile(cell):
            self.on_hover(x, y, view)
            self.accept(view)

    def focus(self, view: View) -> Cell:
        """A map that moved under the mouse would run away from it."""
        return view.cell if self._by_mouse else self.cell

    def tints(self, view: View) -> Iterator[Tint]:
        yield Tint(self.cell, LAMP, 1, strong=True)


class AimCursor(Cursor):
    """It starts on the likeliest foe, and stays on whomever it is put on."""

    def __init__(self, screen: "Screen", aim: AimRequest, view: View, opened_by: str) -> None:
        super().__init__(screen, view.cell)
        self.aim, self.target, self._opened_by = aim, NOBODY, opened_by
        self.point(next(iter(self.stops(view)), view.cell), view)

    def stops(self, view: View) -> list[Cell]:
        ability = self.aim.ability
        among = (
            [c for c in view.creatures if not c.hostile] if ability.hits == "allies" else likeliest_foes(view, ability)
        )
        return sorted(
            (creature.cell for creature in among), key=lambda cell: cell not in view.covered_cells(ability, cell)
        )

    def point(self, cell: Cell, view: View) -> None:
        super().point(cell, view)
        self.target = creature.id if (creature := self._under(view)) else NOBODY

    def refresh(self, view: View) -> bool:
        self.cell = next((creature.cell for creature in view.creatures if creature.id == self.target), self.cell)
        return not view.over

    def on_key(self, key: str, view: View) -> None:
        action = self.screen.keymap.action_for(key)
        if key in (self._opened_by, "f", ".", " ") and not (action and action.step):
            self.accept(view)
        else:
            super().on_key(key, view)

    def accept(self, view: View) -> None:
        self.point(self.cell, view)
        cell, target, objection = self.cell, self.target, self._objection(view)

        def command(view: View) -> object:
            if objection:
                raise Refusal(objection)
            return self.aim.command(cell, target)

        if not objection:
            self.screen.close(self)
        self.screen.act(command, view)

    def tints(self, view: View) -> Iterator[Tint]:
        ability, objection = self.aim.ability, self._objection(view)
        colour = rgb(ability.colour)
        for cell in view.sight.cells():
            if within(view.cell, cell, ability.shape.reach) and (tile := view.tile(cell)) and tile.walkable:
                yield Tint(cell, (90, 110, 150), 0.16)
        if not objection:
            yield from (Tint(cell, colour, 0.45, "*") for cell in view.covered_cells(ability, self.cell))
        yield Tint(self.cell, BAD if objection else LAMP, 1, "x" if objection else "", True)

    def bottom_bar(self, view: View, width: int) -> TextLine:
        objection, creature = self._objection(view), self._under(view)
        about = (
            (objection, text_style(BAD))
            if objection
            else (capital(creature.look.name) if creature else "", text_style(TEXT))
        )
        keys = key_hints(("Enter", "go"), ("Tab", "next"), ("Esc", "cancel"))
        return justify(((f" {capital(self.aim.prompt)}  ", text_style(BRIGHT, bold=True)), about), keys, width)

    def _under(self, view: View) -> SeenCreature | None:
        return next((creature for creature in view.creatures if creature.cell == self.cell), None)

    def _objection(self, view: View) -> str | None:
        ability = self.aim.ability
        if self.cell == view.cell:
            return None if ability.hits == "allies" else "Pick a target."
        if not within(view.cell, self.cell, ability.shape.reach):
            return f"Too far: {round(dist(view.cell, self.cell))}, and it reaches {ability.shape.reach}."
        return None if view.reaches(ability, self.cell) else "Something is in the way."


def examine_page(cell: Cell) -> ShowMenu:
    return ShowMenu(lambda view: Menu("Examine", text=tuple(describe_cell(view, cell))))


class ExamineCursor(Cursor):
    """The log makes way for all that is known of the cell under it."""

    def __init__(self, screen: "Screen", view: View) -> None:
        super().__init__(screen, next((creature.cell for creature in view.foes), view.cell))

    def stops(self, view: View) -> list[Cell]:
        return [seen.cell for seen in view.creatures] + [thing.cell for thing in view.things if thing.in_sight]

    def on_key(self, key: str, view: View) -> None:
        action, cell = self.screen.keymap.action_for(key), self.cell
        if action and action.step:
            super().on_key(key, view)
        elif key in ("g", "."):
            self.screen.close(self)
            self.screen.act(lambda view: Travel(cell), view)
        else:
            super().on_key("enter" if key in ("x", "v") else key, view)

    def accept(self, view: View) -> None:
        self.screen.open(examine_page(self.cell), view)

    def bottom_bar(self, view: View, width: int) -> TextLine:
        keys = key_hints(("Enter", "all of it"), ("g", "go"), ("Tab", "next"), ("Esc", "done"))
        return justify(((f" {cell_summary(view, self.cell)}", text_style(BRIGHT)),), keys, width)
