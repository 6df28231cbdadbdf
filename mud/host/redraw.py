"""Which players a step may have changed anything for. In a live zone most ticks change nothing that most can see.

The Table draws at once for a player's own orders and for whatever they are told, wind-ups included. This is for the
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

HALF_RATE_HEROES, QUARTER_RATE_HEROES = (
    40,
    100,
)  # With this many heroes in the game, each looks every second tick, and every fourth.

Changed = set[Cell] | None  # None if the change could be anywhere.


def _recent(zone: Zone) -> deque[Changed]:
    """What its last ticks changed. If it is lost, the look that each hero gets once a turn makes up for it."""
    return deque(maxlen=4)


class RedrawFilter:
    def __init__(self, sim: Simulation, step: Step) -> None:
        self._present, self._step = sim.roster.present, step
        heroes = len(self._present)
        self._every = 4 if heroes >= QUARTER_RATE_HEROES else 2 if heroes >= HALF_RATE_HEROES else 1
        self._rows: dict[str, list[Row]] = {}
        for row in step.changes.rows:
            self._rows.setdefault(row.scope, []).append(row)
        self._zones = {scope: sim.scopes[scope].zone for scope in self._rows.keys() & sim.scopes.keys()}
        self._changed: dict[str, Changed] = {}

    def affects(self, key: str) -> bool:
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
        # Times are shown in turns, so once a turn keeps them true.
        if (zone.now + hero) % ACTION == 0 or 0 <= zone.now - zone.need(hero, Ready).at < self._every:
            return True
        cells = self._changed[scope]
        return cells is None or bool(sight_of(zone, hero).visible_cells(cells))

    def _changed_lately(self, zone: Zone, scope: str) -> Changed:
        recent = zone.cache(_recent)
        recent.append(self._changed_now(zone, scope))
        unseen = list(recent)[-self._every :]
        return None if None in unseen else {cell for cells in unseen for cell in cells or ()}

    def _changed_now(self, zone: Zone, scope: str) -> Changed:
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
