"""How a monster picks a fight with one of a rival faction.

A feud begins only where a hero could see it, and lasts only while one is near. So a floor does not empty itself, and
rivals cost nothing while they are left alone.
"""

from mud.core.component import Entity
from mud.grid.geometry import Cell
from mud.grid.sight import MAX_SIGHT
from mud.rules.abilities.shapes import MAX_RANGE
from mud.rules.ai.mind import Thought
from mud.rules.factions import rival_kinds
from mud.rules.heroes import heroes
from mud.rules.kinds import Identity
from mud.rules.movement.travel import is_bound_to_floor
from mud.rules.sides import are_rivals
from mud.rules.space import placed_within
from mud.rules.zone import Zone


class _MemberIndex:
    """An index of the monsters that each kind of monster would fight. A war holds both ways."""

    def __init__(self, zone: Zone) -> None:
        self.rival_kinds = rival_kinds(zone.catalog)
        self.rivals_of: dict[str, set[Entity]] = {kind: set() for kind in self.rival_kinds}
        zone.entities.watch(Identity, self._changed)

    def _changed(self, entity: Entity, old: Identity | None, new: Identity | None) -> None:
        for kind in self.rival_kinds.get(old.kind, ()) if old else ():
            self.rivals_of[kind].discard(entity)
        for kind in self.rival_kinds.get(new.kind, ()) if new else ():
            self.rivals_of[kind].add(entity)


def rivals_in_range(thought: Thought, sight: int) -> list[tuple[Entity, Cell]]:
    """Return each rival within `sight` that the monster may go after, with its cell. Walls are ignored."""
    zone, me, here = thought.zone, thought.entity, thought.here
    if not (rivals := zone.cache(_MemberIndex).rivals_of.get(zone.need(me, Identity).kind)):
        return []
    if not (near := placed_within(zone, rivals, here, sight)):
        return []
    watchers = [cell for _, cell in placed_within(zone, heroes(zone), here, MAX_SIGHT)]
    if not watchers:
        return []
    in_view = any(here in zone.ground.sight_lines.sight(cell, MAX_RANGE) for cell in watchers)
    return [
        (other, cell)
        for other, cell in sorted(near)
        if (in_view or other == thought.target) and are_rivals(zone, me, other)
        if not is_bound_to_floor(zone, me) and not is_bound_to_floor(zone, other)  # A quest's target is the hero's.
    ]
