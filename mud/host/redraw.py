"""Decides which players need a redraw after a step. In a live zone, most ticks change nothing that they can see.

The host redraws at once for a player's own orders and for whatever they are told, wind-ups included. This is for the
rest, such as others' steps, which a crowded server shows a few ticks at a time.
"""

from collections import deque
from itertools import islice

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
from mud.sim.simulation import Simulation, Step

HALF_RATE_HEROES = 12  # With this many heroes in the game, each is redrawn every second tick.
QUARTER_RATE_HEROES = 100  # And with this many, every fourth.

# Kinds of row that call for no redraw. Events say which tiles have changed, and the rest show in nothing that hurries.
_NOT_DRAWN_AT_ONCE = frozenset(("clock", "terrain", "mind", "route", "exploring"))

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
        self._every = every = _ticks_between_redraws(len(self._present))
        self._zones = {row.scope: sim.scopes[row.scope].zone for row in step.changes.rows if row.scope in sim.scopes}
        touched: dict[str, set[Entity]] = {scope: set() for scope in self._zones}
        for row in step.changes.rows:
            if row.kind not in _NOT_DRAWN_AT_ONCE and row.scope in touched:
                touched[row.scope].add(row.entity)
        for scope, zone in self._zones.items():
            if zone and zone.place.live:
                zone.cache(_recent_changes).append(self._changed_now(zone, scope, touched[scope]))
        self._changed: dict[str, Changed] = {}
        # The heroes whose turn it is. A floor's are drawn together, while what they share is in the processor's cache.
        # A town may be crowded, so there they take it in turn.
        self.candidates = {
            key
            for key, presence in self._present.items()
            if (zone := self._zones.get(presence.scope))
            and not (zone.place.live and (zone.now + presence.hero * zone.place.safe) % every)
        }

    def affects(self, key: str, steps_unseen: int) -> bool:
        """Return whether to redraw for a player who views this hero, and was last redrawn that many steps ago."""
        if key not in self.candidates:
            return False
        hero, scope = self._present[key].hero, self._present[key].scope
        zone = self._zones[scope]
        # Times are shown in turns, so they stay true if no more than a turn passes between redraws.
        if not zone or not zone.place.live or steps_unseen + self._every > ACTION:
            return True
        if 0 <= zone.now - zone.need(hero, Ready).at < self._every and _awaits_an_ability(zone, hero):
            return True
        if scope not in self._changed:
            self._changed[scope] = self._changed_lately(zone)
        cells = self._changed[scope]
        return cells is None or bool(cells and sight_of(zone, hero).visible_cells(cells))

    def _changed_lately(self, zone: Zone) -> Changed:
        """Return all the cells that have changed since a hero's last turn to be redrawn."""
        changed: set[Cell] = set()
        for cells in islice(reversed(zone.cache(_recent_changes)), self._every):
            if cells is None:
                return None
            changed |= cells
        return changed

    def _changed_now(self, zone: Zone, scope: str, touched: set[Entity]) -> Changed:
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
        for entity in touched:
            while held := zone.get(entity, Held):
                entity = held.by
            if not (position := zone.get(entity, Position)):
                return None
            cells.add(position.cell)
        return cells
