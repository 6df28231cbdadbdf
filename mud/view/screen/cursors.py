"""Cursors on the map: for aiming, and for looking around."""

from collections.abc import Iterator
from math import dist
from typing import TYPE_CHECKING

from mud.core.component import NOBODY
from mud.core.errors import Refusal
from mud.grid.geometry import Cell, add, within
from mud.rules.activities.journeys import Travel
from mud.view.aiming import likeliest
from mud.view.canvas import rgb
from mud.view.examine import examine
from mud.view.menu import Aim, Menu, Show
from mud.view.prose import capital
from mud.view.screen.chart import Mark
from mud.view.screen.mode import Mode, prompts
from mud.view.screen.text import Line, spread
from mud.view.screen.theme import BAD, BRIGHT, LAMP, TEXT, ink
from mud.view.view import Creature, View

if TYPE_CHECKING:
    from mud.view.screen.screen import Screen

LEAP = 5  # Cells that a cursor moves with Shift.


def glance(view: View, cell: Cell) -> str:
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

    def key(self, key: str, view: View) -> None:
        action, self._by_mouse = self.screen.keymap.action(key), False
        if action and action.step:
            far = LEAP if action.runs else 1
            self.point(add(self.cell, (action.step[0] * far, action.step[1] * far)), view)
        elif key in ("tab", "shift+tab", "+", "-") and (stops := list(dict.fromkeys(self.stops(view)))):
            turn = 1 if key in ("tab", "+") else -1
            self.point(stops[(stops.index(self.cell) + turn) % len(stops) if self.cell in stops else 0], view)
        elif key == "enter":
            self.accept(view)

    def cell_at(self, x: int, y: int, view: View) -> Cell | None:
        return self.screen.chart.cell_at(x, y)

    def hover(self, x: int, y: int, view: View) -> None:
        if cell := self.cell_at(x, y, view):
            self.point(cell, view)
            self._by_mouse = True

    def click(self, x: int, y: int, view: View) -> None:
        if (cell := self.cell_at(x, y, view)) and view.tile(cell):
            self.hover(x, y, view)
            self.accept(view)

    def focus(self, view: View) -> Cell:
        """A map that moved under the mouse would run away from it."""
        return view.cell if self._by_mouse else self.cell

    def marks(self, view: View) -> Iterator[Mark]:
        yield Mark(self.cell, LAMP, 1, strong=True)


class Aiming(Cursor):
    """It starts on the likeliest foe, and stays on whomever it is put on."""

    def __init__(self, screen: "Screen", aim: Aim, view: View, opened_by: str) -> None:
        super().__init__(screen, view.cell)
        self.aim, self.target, self._opened_by = aim, NOBODY, opened_by
        self.point(next(iter(self.stops(view)), view.cell), view)

    def stops(self, view: View) -> list[Cell]:
        ability = self.aim.ability
        among = [c for c in view.creatures if not c.hostile] if ability.hits == "allies" else likeliest(view, ability)
        return sorted((creature.cell for creature in among), key=lambda cell: cell not in view.covers(ability, cell))

    def point(self, cell: Cell, view: View) -> None:
        super().point(cell, view)
        self.target = creature.id if (creature := self._under(view)) else NOBODY

    def refresh(self, view: View) -> bool:
        self.cell = next((creature.cell for creature in view.creatures if creature.id == self.target), self.cell)
        return not view.over

    def key(self, key: str, view: View) -> None:
        action = self.screen.keymap.action(key)
        if key in (self._opened_by, "f", ".", " ") and not (action and action.step):
            self.accept(view)
        else:
            super().key(key, view)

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

    def marks(self, view: View) -> Iterator[Mark]:
        ability, objection = self.aim.ability, self._objection(view)
        colour = rgb(ability.colour)
        for cell in view.sight.cells():
            if within(view.cell, cell, ability.shape.reach) and (tile := view.tile(cell)) and tile.walkable:
                yield Mark(cell, (90, 110, 150), 0.16)
        if not objection:
            yield from (Mark(cell, colour, 0.45, "*") for cell in view.covers(ability, self.cell))
        yield Mark(self.cell, BAD if objection else LAMP, 1, "x" if objection else "", True)

    def bar(self, view: View, width: int) -> Line:
        objection, creature = self._objection(view), self._under(view)
        about = (objection, ink(BAD)) if objection else (capital(creature.look.name) if creature else "", ink(TEXT))
        keys = prompts(("Enter", "go"), ("Tab", "next"), ("Esc", "cancel"))
        return spread(((f" {capital(self.aim.prompt)}  ", ink(BRIGHT, bold=True)), about), keys, width)

    def _under(self, view: View) -> Creature | None:
        return next((creature for creature in view.creatures if creature.cell == self.cell), None)

    def _objection(self, view: View) -> str | None:
        ability = self.aim.ability
        if self.cell == view.cell:
            return None if ability.hits == "allies" else "Pick a target."
        if not within(view.cell, self.cell, ability.shape.reach):
            return f"Too far: {round(dist(view.cell, self.cell))}, and it reaches {ability.shape.reach}."
        return None if view.reaches(ability, self.cell) else "Something is in the way."


def examined(cell: Cell) -> Show:
    return Show(lambda view: Menu("Examine", text=tuple(examine(view, cell))))


class Looking(Cursor):
    """The log makes way for all that is known of the cell under it."""

    def __init__(self, screen: "Screen", view: View) -> None:
        super().__init__(screen, next((creature.cell for creature in view.foes), view.cell))

    def stops(self, view: View) -> list[Cell]:
        return [seen.cell for seen in view.creatures] + [thing.cell for thing in view.things if thing.in_sight]

    def key(self, key: str, view: View) -> None:
        action, cell = self.screen.keymap.action(key), self.cell
        if action and action.step:
            super().key(key, view)
        elif key in ("g", "."):
            self.screen.close(self)
            self.screen.act(lambda view: Travel(cell), view)
        else:
            super().key("enter" if key in ("x", "v") else key, view)

    def accept(self, view: View) -> None:
        self.screen.open(examined(self.cell), view)

    def bar(self, view: View, width: int) -> Line:
        keys = prompts(("Enter", "all of it"), ("g", "go"), ("Tab", "next"), ("Esc", "done"))
        return spread(((f" {glance(view, self.cell)}", ink(BRIGHT)),), keys, width)
