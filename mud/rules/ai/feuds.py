"""How a monster picks a fight with one of a rival faction.

A feud begins only where a hero could see it, and lasts only while one is near. So a floor does not empty itself, and
rivals cost nothing while they are left alone.
"""

from mud.core.component import Entity
from mud.grid.geometry import Cell, within
from mud.grid.sight import MAX_SIGHT
from mud.rules.abilities.shapes import MAX_RANGE
from mud.rules.ai.mind import Thought
from mud.rules.factions import rival_kinds
from mud.rules.heroes import heroes
from mud.rules.kinds import Identity
from mud.rules.movement.travel import is_bound_to_floor
from mud.rules.sides import are_rivals
from mud.rules.space import Position
from mud.rules.zone import Zone


class _MemberIndex:
    """An index of the monsters of each kind that is in a faction."""

    def __init__(self, zone: Zone) -> None:
        self.rival_kinds = rival_kinds(zone.catalog)
        self.of_kind: dict[str, set[Entity]] = {}
        zone.entities.watch(Identity, self._changed)

    def _changed(self, entity: Entity, old: Identity | None, new: Identity | None) -> None:
        if old and old.kind in self.rival_kinds:
            self.of_kind[old.kind].discard(entity)
        if new and new.kind in self.rival_kinds:
            self.of_kind.setdefault(new.kind, set()).add(entity)


def rivals_in_range(thought: Thought, sight: int) -> list[tuple[Entity, Cell]]:
    """Return each rival within `sight` that the monster may go after, with its cell. Walls are ignored."""
    zone, me, here = thought.zone, thought.entity, thought.here
    index = zone.cache(_MemberIndex)
    if not (kinds := index.rival_kinds.get(zone.need(me, Identity).kind)):
        return []
    positions = zone.table(Position)
    near = [
        (other, positions[other].cell)
        for kind, members in index.of_kind.items()
        if kind in kinds
        for other in members
        if other in positions and within(here, positions[other].cell, sight)
    ]
    watchers = [cell for hero in heroes(zone) if within(here, cell := positions[hero].cell, MAX_SIGHT)] if near else []
    if not watchers:
        return []
    in_view = any(here in zone.ground.sight_lines.sight(cell, MAX_RANGE) for cell in watchers)
    return [
        (other, cell)
        for other, cell in sorted(near)
        if (in_view or other == thought.target) and are_rivals(zone, me, other)
        if not is_bound_to_floor(zone, me) and not is_bound_to_floor(zone, other)  # A quest's target is the hero's.
    ]
