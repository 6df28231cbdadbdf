"""Cursors on the map: for aiming, and for looking around."""

from functools import lru_cache
from math import dist
from typing import NamedTuple

import numpy as np

from mud.core.component import NOBODY
from mud.core.errors import Refusal
from mud.grid.geometry import Cell, add, within
from mud.rules.abilities.landing import moves_user
from mud.rules.activities.travelling import Travel
from mud.view.descriptions.examine import describe_cell
from mud.view.display.cells import Rgb, rgb
from mud.view.knowledge import stamps
from mud.view.knowledge.scene import CreatureStamp, Scene
from mud.view.menus.menu import AimRequest, Menu, ShowMenu
from mud.view.messages import capital
from mud.view.parsing.aiming import likeliest_foes
from mud.view.screen.drawing.text import TextLine
from mud.view.screen.drawing.theme import BAD, BRIGHT, LAMP, TEXT, text_style
from mud.view.screen.modes.mode import Mode, ScreenContext
from mud.view.screen.panes.bottom_bar import cell_summary, text_and_keys
from mud.view.screen.panes.tints import Tint, Wash
from mud.view.view import View

SHIFT_STEP = 5  # Cells that a cursor moves with Shift.
IN_REACH: Rgb = (90, 110, 150)  # The tint of the ground that an ability can reach.


class Cursor(Mode):
    """A highlighted cell that the movement keys, Tab and the mouse move about."""

    def __init__(self, screen: ScreenContext, cell: Cell) -> None:
        super().__init__(screen)
        self.cell, self._by_mouse = cell, False

    def tab_stops(self, view: View) -> list[Cell]:
        """Return the cells that Tab cycles through."""
        raise NotImplementedError

    def accept(self, view: View) -> None:
        """Act on the cell under the cursor, after Enter or a click."""
        raise NotImplementedError

    def move_to(self, cell: Cell, view: View) -> None:
        width, height = view.size
        self.cell = max(0, min(width - 1, cell[0])), max(0, min(height - 1, cell[1]))

    def on_key(self, key: str, view: View) -> None:
        action, self._by_mouse = self.screen.keymap.action_for(key), False
        if action and action.step:
            distance = SHIFT_STEP if action.runs else 1
            self.move_to(add(self.cell, (action.step[0] * distance, action.step[1] * distance)), view)
        elif key in ("tab", "+"):
            self._cycle(1, view)
        elif key in ("shift+tab", "-"):
            self._cycle(-1, view)
        elif key == "enter":
            self.accept(view)
        else:
            self.screen.reject_key(key)

    def _cycle(self, direction: int, view: View) -> None:
        stops = list(dict.fromkeys(self.tab_stops(view)))
        if self.cell in stops:
            self.move_to(stops[(stops.index(self.cell) + direction) % len(stops)], view)
        elif stops:
            self.move_to(stops[0], view)

    def cell_at(self, x: int, y: int, view: View) -> Cell | None:
        return self.screen.map_pane.cell_at(x, y)

    def on_hover(self, x: int, y: int, view: View) -> None:
        if cell := self.cell_at(x, y, view):
            self.move_to(cell, view)
            self._by_mouse = True

    def on_click(self, x: int, y: int, view: View) -> None:
        if (cell := self.cell_at(x, y, view)) and view.tile(cell):
            self.on_hover(x, y, view)
            self.accept(view)

    def focus(self, view: View) -> Cell:
        # If the camera followed the mouse, the map would run away from under it.
        return view.cell if self._by_mouse else self.cell

    def tints(self, view: View, scene: Scene) -> list[Tint]:
        return [Tint(self.cell, LAMP, 1, strong=True)]


class _Aim(NamedTuple):
    """What an AimCursor shows of the cell that it is on."""

    problem: str | None  # Why the ability can't be aimed there.
    name: str  # Of the creature there.
    tints: list[Tint]
    cells: set[Cell]  # That one, and those that the ability would cover.


class AimCursor(Cursor):
    """The cursor for aiming an ability. It starts on the likeliest foe, and follows the creature that it is on."""

    def __init__(self, screen: ScreenContext, aim: AimRequest, view: View, opened_by: str) -> None:
        super().__init__(screen, view.cell)
        self.aim, self.target, self._opened_by = aim, NOBODY, opened_by
        self._is_a_move = moves_user(aim.ability.effects[0])
        self._viewpoint: object = None
        self._reach_stamp: object = None
        self._aim_stamp: object = None
        self._bodies: list[CreatureStamp] = []
        self._seen: tuple[View, Cell] | None = None
        self.move_to(next(iter(self.tab_stops(view)), view.cell), view)

    def tab_stops(self, view: View) -> list[Cell]:
        ability = self.aim.ability
        if ability.hits == "allies":
            cells = [creature.cell for creature in view.creatures if not creature.hostile]
        else:
            cells = [foe.cell for foe in likeliest_foes(view, ability)]
        return sorted(cells, key=lambda cell: cell not in view.covered_cells(ability, cell))  # Those it can hit first.

    def move_to(self, cell: Cell, view: View) -> None:
        super().move_to(cell, view)
        self.target = view.creature_at(self.cell)

    def refresh(self, view: View) -> bool:
        if self.target and self.target in view.creature_ids:
            self.cell = view.cell_of(self.target)
        return not view.over

    def on_key(self, key: str, view: View) -> None:
        action = self.screen.keymap.action_for(key)
        if key in (self._opened_by, "f", ".", " ") and not (action and action.step):
            self.accept(view)
        else:
            super().on_key(key, view)

    def accept(self, view: View) -> None:
        self.move_to(self.cell, view)
        cell, target, problem = self.cell, self.target, self._why_invalid(view)

        def command(view: View) -> object:
            if problem:
                raise Refusal(problem)
            return self.aim.command(cell, target)

        if not problem:
            self.screen.close(self)
        self.screen.act(command, view)

    def tints(self, view: View, scene: Scene) -> list[Tint]:
        self._catch_up(view, scene)
        return self._aim.tints

    def bottom_bar(self, view: View, width: int) -> TextLine:
        if self._seen != (view, self.cell):
            self._catch_up(view, Scene(view))
        return _aiming_bar(self.aim.prompt, self._aim.problem, self._aim.name, width)

    def _catch_up(self, view: View, scene: Scene) -> None:
        """Work out what the cursor shows again, if something that bears on it has changed."""
        self._seen = view, self.cell
        if scene.viewpoint != self._viewpoint:
            self._viewpoint, self._things = scene.viewpoint, stamps.things_stamp(view)
            if (ground := (view.cell, view.sight, stamps.memory_stamp(view))) != self._reach_stamp:
                self._reach_stamp, self.wash = ground, self._ground_in_reach(view)
        stamp = self.cell, self.wash, self._things, scene.hero
        if stamp != self._aim_stamp or self._bodies != self._bodies_in_the_way(scene):
            self._aim_stamp, self._aim = stamp, self._work_out_aim(view)
            self._bodies = self._bodies_in_the_way(scene)

    def _bodies_in_the_way(self, scene: Scene) -> list[CreatureStamp]:
        """List the creatures that bear on the aim. Any in sight may be in the way of an ability that moves its user."""
        cells = self._aim.cells
        return scene.creatures if self._is_a_move else [each for each in scene.creatures if each[1] in cells]

    def _ground_in_reach(self, view: View) -> Wash:
        sight = view.sight
        is_walkable = np.array([False, *(tile.walkable for tile in view.palette)]).take(view.memory[sight.window])
        return Wash(sight.window, sight.within(view.cell, self.aim.ability.shape.reach) & is_walkable, IN_REACH, 0.16)

    def _work_out_aim(self, view: View) -> _Aim:
        ability, problem, creature = self.aim.ability, self._why_invalid(view), view.creature_at(self.cell)
        colour, covered = rgb(ability.colour), () if problem else view.covered_cells(ability, self.cell)
        cursor = Tint(self.cell, BAD if problem else LAMP, 1, "x" if problem else "", True)
        name = view.creature(creature).look.name if creature else ""
        tints = [Tint(cell, colour, 0.45, "*") for cell in covered]
        return _Aim(problem, name, [*tints, cursor], {self.cell, *covered})

    def _why_invalid(self, view: View) -> str | None:
        ability = self.aim.ability
        if self.cell == view.cell:
            return None if ability.hits == "allies" else "Pick a target."
        if not within(view.cell, self.cell, ability.shape.reach):
            return f"Too far: {round(dist(view.cell, self.cell))}, and it reaches {ability.shape.reach}."
        if not view.reaches(ability, self.cell):
            return "Something is in the way."
        # An ability of the hero's own may have a further objection to this cell, such as a leap with nowhere to land.
        objection = view.why_unusable(ability, self.cell)
        return objection if objection and view.knows(ability) and not view.why_unusable(ability) else None


@lru_cache(maxsize=256)
def _aiming_bar(prompt: str, problem: str | None, name: str, width: int) -> TextLine:
    about = (problem, text_style(BAD)) if problem else (capital(name), text_style(TEXT))
    keys = (("Enter", "go"), ("Tab", "next"), ("Esc", "cancel"))
    return text_and_keys(((f" {capital(prompt)}  ", text_style(BRIGHT, bold=True)), about), keys, width)


def examine_page(cell: Cell) -> ShowMenu:
    return ShowMenu(lambda view: Menu("Examine", text=tuple(describe_cell(view, cell))))


class ExamineCursor(Cursor):
    """The cursor for looking around. A description of its cell is shown in place of the log."""

    def __init__(self, screen: ScreenContext, view: View) -> None:
        super().__init__(screen, next((creature.cell for creature in view.foes), view.cell))

    def tab_stops(self, view: View) -> list[Cell]:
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
        keys = (("Enter", "all of it"), ("g", "go"), ("Tab", "next"), ("Esc", "done"))
        return text_and_keys(((f" {cell_summary(view, self.cell)}", text_style(BRIGHT)),), keys, width)
