"""Which players a step may have changed anything for. In a live zone most ticks change nothing that most can see."""

from mud.core.ticks import ACTION
from mud.grid.geometry import Cell
from mud.rules.abilities.projectiles import Volley
from mud.rules.belongings import Held
from mud.rules.sight import sight_of
from mud.rules.space import Moved, Position
from mud.rules.turns import Ready
from mud.rules.zone import Zone
from mud.sim.changes import Row
from mud.sim.simulation import Simulation, Step


class Stirrings:
    def __init__(self, sim: Simulation, step: Step) -> None:
        self._sim, self._step = sim, step
        self._rows: dict[str, list[Row]] = {}
        for row in step.changes.rows:
            self._rows.setdefault(row.scope, []).append(row)
        self._cells: dict[str, set[Cell] | None] = {}

    def concern(self, key: str) -> bool:
        presence = self._sim.roster.present.get(key)
        if presence is None or presence.scope not in self._rows or not (here := self._sim.find(key)):
            return False
        zone, hero = here
        # Times are shown in turns, so once a turn keeps them true. Heroes take it in turn, to spread the work.
        if not zone.place.live or (zone.now + hero) % ACTION == 0 or zone.need(hero, Ready).at == zone.now:
            return True
        if presence.scope not in self._cells:
            self._cells[presence.scope] = self._changed_cells(zone, presence.scope)
        cells = self._cells[presence.scope]
        return cells is None or (bool(cells) and any(map(sight_of(zone, hero).__contains__, cells)))

    def _changed_cells(self, zone: Zone, scope: str) -> set[Cell] | None:
        """None if the change could be anywhere."""
        if zone.has(zone.id, Volley):
            return None
        cells = {e.origin for e in self._step.events.get(scope, ()) if isinstance(e, Moved) and e.origin}
        for _, entity, kind, _ in self._rows[scope]:
            while held := zone.get(entity, Held):
                entity = held.by
            if position := zone.get(entity, Position):
                cells.add(position.cell)
            elif kind != "clock":
                return None
        return cells
