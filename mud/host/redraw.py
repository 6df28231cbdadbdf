"""Decides which players need a redraw after a step. In a live zone, most ticks change nothing that they can see.

The host redraws at once for a player's own orders and for whatever they are told, wind-ups included. This is for the
rest, such as others' steps, which a crowded server shows a few ticks at a time.
"""

from collections import deque

from mud.core.component import Entity
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell
from mud.rules.abilities.caster import Caster
from mud.rules.abilities.energy import Energy
from mud.rules.abilities.projectiles import Volley
from mud.rules.belongings import Held
from mud.rules.perception.light import GlowPart
from mud.rules.perception.sight import sight_of
from mud.rules.space import Moved, Position, TileChanged
from mud.rules.tiles import Tile
from mud.rules.turns import Ready
from mud.rules.zone import Zone
from mud.sim.changes import Row
from mud.sim.simulation import Simulation, Step

HALF_RATE_HEROES = 40  # With this many heroes in the game, each is redrawn every second tick.
QUARTER_RATE_HEROES = 100  # And with this many, every fourth.

_NO_CELL_OF_THEIR_OWN = ("clock", "terrain")  # Kinds of row. Events say which tiles have changed.

Changed = set[Cell] | None  # None if the change could be anywhere.


def _recent_changes(zone: Zone) -> deque[Changed]:
    """Make a zone's cache of what its last ticks changed. If it is lost, the redraw once a turn makes up for it."""
    return deque(maxlen=4)


def _ticks_between_redraws(heroes: int) -> int:
    if heroes >= QUARTER_RATE_HEROES:
        return 4
    return 2 if heroes >= HALF_RATE_HEROES else 1


def _awaits_an_ability(zone: Zone, hero: Entity) -> bool:
    """Return whether a hero may have an ability back by its turn, which its player must not learn late."""
    caster, lately = zone.need(hero, Caster), zone.now - ACTION
    has_cooled = (caster.global_until or 0) > lately or any(refill.at > lately for refill in caster.refilled)
    energy = zone.get(hero, Energy)
    return has_cooled or bool(caster.recent) or bool(energy and energy.at(lately) < energy.maximum)


class RedrawFilter:
    """A test, made for one step, of whether each hero's screen may be out of date."""

    def __init__(self, sim: Simulation, step: Step) -> None:
        self._present, self._step = sim.roster.present, step
        self._every = _ticks_between_redraws(len(self._present))
        self._rows: dict[str, list[Row]] = {}
        for row in step.changes.rows:
            self._rows.setdefault(row.scope, []).append(row)
        self._zones = {scope: sim.scopes[scope].zone for scope in self._rows.keys() & sim.scopes.keys()}
        self._changed: dict[str, Changed] = {}

    def affects(self, key: str, steps_unseen: int) -> bool:
        """Return whether to redraw for a player who views this hero, and was last redrawn that many steps ago."""
        presence = self._present.get(key)
        if presence is None or not (zone := self._zones.get(presence.scope)):
            return False
        hero, scope = presence.hero, presence.scope
        if not zone.place.live:
            return True
        if scope not in self._changed:
            self._changed[scope] = self._changed_lately(zone, scope)
        # Heroes take it in turn, to spread the work.
        if (zone.now + hero) % self._every:
            return False
        # Times are shown in turns, so they stay true if no more than a turn passes between redraws.
        if steps_unseen + self._every > ACTION:
            return True
        if 0 <= zone.now - zone.need(hero, Ready).at < self._every and _awaits_an_ability(zone, hero):
            return True
        cells = self._changed[scope]
        return cells is None or bool(cells and sight_of(zone, hero).visible_cells(cells))

    def _changed_lately(self, zone: Zone, scope: str) -> Changed:
        """Add this step's changes to the zone's cache, and return all those since a hero's last redraw."""
        recent = zone.cache(_recent_changes)
        recent.append(self._changed_now(zone, scope))
        if self._every == 1:
            return recent[-1]
        unseen = list(recent)[-self._every :]
        return None if None in unseen else {cell for cells in unseen for cell in cells or ()}

    def _changed_now(self, zone: Zone, scope: str) -> Changed:
        """Return the cells in which this step changed anything."""
        if zone.has(zone.id, Volley):
            return None
        cells = set()
        for event in self._step.events.get(scope, ()):
            if type(event) is Moved and event.origin:
                cells.add(event.origin)
            elif type(event) is TileChanged:
                if any(zone.catalog.get(Tile, id).part(GlowPart) for id in (event.before, event.after)):
                    return None
                cells.add(event.cell)
        for entity in {row.entity for row in self._rows[scope] if row.kind not in _NO_CELL_OF_THEIR_OWN}:
            while held := zone.get(entity, Held):
                entity = held.by
            if not (position := zone.get(entity, Position)):
                return None
            cells.add(position.cell)
        return cells
