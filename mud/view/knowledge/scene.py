"""The few stamps that cover all that a full screen shows. A pane looks at finer ones only when these change."""

from collections.abc import Sequence

from mud.core.component import Entity
from mud.grid.geometry import Cell
from mud.rules.abilities.casting import Casting
from mud.rules.effects.statuses import Statuses
from mud.rules.perception.light import LightIndex, light_on
from mud.rules.perception.sight import Overlay
from mud.rules.space import Position
from mud.rules.zone import Zone
from mud.view.knowledge.revisions import Revisions
from mud.view.knowledge.stamps import Stamp, timers_stamp, turns_left
from mud.view.seen import SeenWindUp
from mud.view.view import View
from mud.view.zone_look import ZoneLook

CreatureStamp = tuple[Entity, Cell, Stamp]  # The last stands for the rest of `view.creature(id)`.


class _SceneSources:
    """The tables and caches of one zone that every Scene reads, found once."""

    def __init__(self, zone: Zone) -> None:
        self.revisions, self.lights, self.look = zone.cache(Revisions), zone.cache(LightIndex), zone.cache(ZoneLook)
        self.positions, self.statuses = zone.entities.table(Position), zone.entities.table(Statuses)
        self.casting = zone.entities.table(Casting)


class Scene:
    """The stamps of one View, divided by how often they change. All the panes of a frame share them."""

    __slots__ = ("creatures", "hero", "overlays", "sheet", "viewpoint", "wind_ups")

    def __init__(self, view: View) -> None:
        zone, hero = view._zone, view.hero
        sources = zone.cache(_SceneSources)
        revisions, positions = sources.revisions, sources.positions
        sheet = revisions.sheets[hero]
        # The hero's stats, abilities, statuses and pack: without and with what time alone changes of them.
        self.sheet: Stamp = view.place, sheet
        self.hero: Stamp = self.sheet, None if sheet.is_still else timers_stamp(view, sheet)
        # Its cell, lamp and vigour, the ground in its light, and what lies there. Others' steps leave it as it is.
        self.viewpoint: Stamp = (
            revisions.viewpoints[hero],
            self.sheet,
            view.sight,
            zone.ground.version,
            [*sources.lights.refresh_others().values()],
            light_on(zone, hero),
        )
        # The other creatures in sight, in id order. A safe place may be crowded, and shows only names.
        self.creatures: list[CreatureStamp] = []
        looks, statuses, is_safe = revisions.looks, sources.statuses, view.place.safe
        for entity in view.creature_ids:
            look = None if is_safe else looks[entity]
            if look and entity in statuses:
                look = look, turns_left(statuses[entity], view.now)
            self.creatures.append((entity, positions[entity].cell, look))
        self.overlays: Sequence[Overlay] = view.overlays if sources.look.overlays() else []
        self.wind_ups: Sequence[SeenWindUp] = view.wind_ups if sources.casting else []
