"""Decides which players need a redraw after a step. In a live zone, most ticks change nothing that they can see.

The host redraws at once for a player's own orders and for whatever they are told, wind-ups included. This is for the
rest, such as others' steps, which a crowded server shows a few ticks at a time.
"""

from collections import deque

from mud.core.ticks import ACTION
from mud.grid.geometry import Cell
from mud.rules.abilities.projectiles import Volley
from mud.rules.belongings import Held
from mud.rules.perception.sight import sight_of
from mud.rules.space import Moved, Position
from mud.rules.turns import Ready
from mud.rules.zone import Zone
from mud.sim.changes import Row
from mud.sim.simulation import Simulation, Step

HALF_RATE_HEROES = 40  # With this many heroes in the game, each is redrawn every second tick.
QUARTER_RATE_HEROES = 100  # And with this many, every fourth.

Changed = set[Cell] | None  # None if the change could be anywhere.


def _recent_changes(zone: Zone) -> deque[Changed]:
    """Make a zone's cache of what its last ticks changed. If it is lost, the redraw once a turn makes up for it."""
    return deque(maxlen=4)


def _ticks_between_redraws(heroes: int) -> int:
    if heroes >= QUARTER_RATE_HEROES:
        return 4
    return 2 if heroes >= HALF_RATE_HEROES else 1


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

    def affects(self, key: str) -> bool:
        """Return whether to redraw for the player who views this hero."""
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
        just_became_ready = 0 <= zone.now - zone.need(hero, Ready).at < self._every
        # Times are shown in turns, so a redraw once a turn keeps them true.
        if just_became_ready or (zone.now + hero) % ACTION == 0:
            return True
        cells = self._changed[scope]
        return cells is None or bool(sight_of(zone, hero).visible_cells(cells))

    def _changed_lately(self, zone: Zone, scope: str) -> Changed:
        """Add this step's changes to the zone's cache, and return all those since a hero's last redraw."""
        recent = zone.cache(_recent_changes)
        recent.append(self._changed_now(zone, scope))
        unseen = list(recent)[-self._every :]
        return None if None in unseen else {cell for cells in unseen for cell in cells or ()}

    def _changed_now(self, zone: Zone, scope: str) -> Changed:
        """Return the cells in which this step changed anything."""
        if zone.has(zone.id, Volley):
            return None
        cells = {e.origin for e in self._step.events.get(scope, ()) if isinstance(e, Moved) and e.origin}
        for entity in {row.entity for row in self._rows[scope] if row.kind != "clock"}:
            while held := zone.get(entity, Held):
                entity = held.by
            if not (position := zone.get(entity, Position)):
                return None
            cells.add(position.cell)
        return cells
