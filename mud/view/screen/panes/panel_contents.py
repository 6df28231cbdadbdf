"""What the side panel has to show of the hero and of its surroundings. Each part is kept until its stamp changes."""

from collections.abc import Callable
from typing import Any, TypeVar

from mud.core.ticks import ACTION
from mud.grid.geometry import Cell
from mud.view.knowledge import stamps
from mud.view.knowledge.lamp import lamp_stamp
from mud.view.knowledge.overview import overview_stamp
from mud.view.knowledge.scene import Scene
from mud.view.screen.drawing.text import TextLine
from mud.view.screen.drawing.theme import Display
from mud.view.screen.panes import ability_list, panel_sections
from mud.view.view import View

T = TypeVar("T")

THINGS_REFRESH = 20 * ACTION  # Ticks after which the list of things is rebuilt, even if none has come or gone.


class PanelContents:
    """The lines of the panel's sections, before they are cut to fit. Call `refresh` before reading them."""

    def __init__(self, width: int, display: Display, ability_keys: tuple[str, ...], is_tall: bool) -> None:
        self._width, self._display, self._ability_keys, self._is_tall = width, display, ability_keys, is_tall
        self._parts: dict[str, tuple[object, Any]] = {}  # By name: a bound method as a key would make a cycle.
        self._stamp: object = None
        self._hero_stamp: object = None
        self._sheet_stamp: object = None
        self._reserves_stamp: object = None
        self._lamp_stamp: object = None
        self._sight_stamp: object = None
        self._things_stamp: object = None
        self.lamp: list[TextLine] = []
        self.warnings: list[TextLine] = []
        self.overview: list[tuple[str, list[TextLine]]] = []  # It, the notes and the legend are for a tall panel.
        self.ability_notes: list[list[TextLine]] = []
        self.legend: list[TextLine] = []
        self.cells_with_things: list[Cell] = []

    def refresh(self, view: View, scene: Scene, events_seen: int) -> bool:
        """Catch up with the game, and return whether anything may have changed. See `SidePanel.paint`."""
        changed, things_age = False, (view.now // THINGS_REFRESH, view.place.safe and events_seen)
        if (stamp := (scene.viewpoint, scene.hero, things_age)) != self._stamp:
            self._stamp, changed = stamp, self._refresh_parts(view, scene, things_age)
        if (warnings := panel_sections.warnings(view, self._width) if scene.wind_ups else []) != self.warnings:
            self.warnings, changed = warnings, True
        return changed

    def _refresh_parts(self, view: View, scene: Scene, things_age: object) -> bool:
        changed = False
        if (stamp := scene.hero) != self._hero_stamp:
            self._hero_stamp, changed = stamp, True
            self._refresh_timed_parts(view)
        if scene.sheet != self._sheet_stamp:
            self._sheet_stamp = scene.sheet
            self._refresh_sheet(view)
        if (stamp := (view.vigour, view.gold)) != self._reserves_stamp:
            self._reserves_stamp, changed = stamp, True
            self.reserves = panel_sections.reserves(view, self._width)
        if (stamp := lamp_stamp(view)) != self._lamp_stamp:
            self._lamp_stamp, changed = stamp, True
            self.lamp = panel_sections.lamp_meter(view, self._width, self._display)
        known = stamps.things_stamp(view), stamps.item_names_stamp(view), stamps.used_things_stamp(view)
        if (stamp := (known, things_age)) != self._things_stamp:
            self._things_stamp, self._sight_stamp, changed = stamp, None, True
            self.things = panel_sections.ThingList(view, self._width, self._display)
        if (stamp := view.place.safe or (view.sight, stamps.memory_stamp(view))) != self._sight_stamp:
            self._sight_stamp = stamp
            changed |= self._refresh_surroundings(view)
        return changed

    def _refresh_timed_parts(self, view: View) -> None:
        self.vitals = [
            *self._part(panel_sections.heading, view, view.place, view.hero),
            *self._part(panel_sections.meters, view, view.health, stamps.energy_stamp(view)),
        ]
        self.statuses = self._part(panel_sections.statuses, view, stamps.statuses_stamp(view))
        self.named_abilities, self.brief_abilities = self._part(self._abilities, view, stamps.abilities_stamp(view))

    def _refresh_sheet(self, view: View) -> None:
        self.growth = self._part(panel_sections.growth, view, stamps.growth_stamp(view))
        self.tools = self._part(panel_sections.tools, view, stamps.tools_stamp(view), stamps.item_names_stamp(view))
        if self._is_tall:
            self.overview = self._part(panel_sections.overview_sections, view, overview_stamp(view))
            self.ability_notes = self._part(panel_sections.ability_notes, view, stamps.known_abilities_stamp(view))

    def _refresh_surroundings(self, view: View) -> bool:
        """Note the things and the sorts of ground in sight, and return whether they are other than before."""
        before = self.cells_with_things, self.legend
        self.cells_with_things = self.things.cells_in_sight(view)
        if self._is_tall and not view.place.safe:
            self.legend = self._part(
                panel_sections.ground_legend, view, view.place, panel_sections.tiles_in_sight(view)
            )
        else:
            self.legend = []
        return before != (self.cells_with_things, self.legend)

    def _abilities(self, view: View, width: int, display: Display) -> tuple[list[TextLine], list[TextLine]]:
        arguments = view, self._ability_keys, width, display
        return ability_list.named_lines(*arguments), ability_list.brief_lines(*arguments)

    def _part(self, make: Callable[[View, int, Display], T], view: View, *stamp: object) -> T:
        """Return `make(view, width, display)`, calling it afresh only when the stamp has changed."""
        cached = self._parts.get(make.__name__)
        if cached is None or cached[0] != stamp:
            cached = self._parts[make.__name__] = stamp, make(view, self._width, self._display)
        result: T = cached[1]
        return result
