"""The limit on reactions that set one another off, such as a trap that throws its victim onto more traps.

The event queue bounds the length of a chain, but one that branches would still do a great deal of work.
"""

from collections import Counter

from mud.core.component import Entity
from mud.rules.space import Position
from mud.rules.zone import Zone

MAX_REACTIONS = 32  # Triggers, traps and tiles that one creature can set off in one chain of events.


class _ReactionCounts:
    """How many reactions each entity has set off in the chain of events that is being handled."""

    def __init__(self, zone: Zone) -> None:
        self.counts: Counter[Entity] = Counter()
        self.chain = zone.events.drains
        zone.entities.watch(Position, self._on_position, among=())

    def _on_position(self, entity: Entity, old: Position | None, new: Position | None) -> None:
        if new is None:
            self.counts.pop(entity, None)


def spend_reaction(zone: Zone, entity: Entity) -> bool:
    """Count one reaction that an entity sets off, and return whether it may happen. Call it from an event handler."""
    reactions = zone.cache(_ReactionCounts)
    if reactions.chain != zone.events.drains:
        reactions.counts, reactions.chain = Counter(), zone.events.drains
    reactions.counts[entity] += 1
    return reactions.counts[entity] <= MAX_REACTIONS
