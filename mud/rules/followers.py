"""The component that ties a creature to the hero whom it follows. What a follower does is in `mud.rules.allies`."""

from bisect import insort
from collections.abc import Collection, Sequence

from mud.core.component import NOBODY, Count, Entity, Word, component
from mud.core.registry import Registry
from mud.core.ticks import Tick
from mud.rules.zone import Zone


@component(name="mud.follower")
class Follower:
    """The mark of a creature that follows a hero, and fights for it."""

    leader: Entity
    since_level: Count  # It has grown by each level that its leader has beyond this one.
    until: Tick | None = None  # When it stops. With None it follows for good, and from floor to floor.
    side: Word = ""  # The side that it goes back to then. With none, it was made to follow, and vanishes.


class _FollowerIndex:
    """An index from each leader to its followers."""

    def __init__(self, zone: Zone) -> None:
        self.of: dict[Entity, list[Entity]] = {}
        zone.entities.watch(Follower, self._changed)

    def _changed(self, entity: Entity, old: Follower | None, new: Follower | None) -> None:
        if old:
            self.of[old.leader].remove(entity)
            if not self.of[old.leader]:
                del self.of[old.leader]
        if new:
            insort(self.of.setdefault(new.leader, []), entity)


def followers_of(zone: Zone, leader: Entity) -> Sequence[Entity]:
    """Return a hero's followers in this zone, in id order."""
    return tuple(zone.cache(_FollowerIndex).of.get(leader, ()))


def leaders_in(zone: Zone) -> Collection[Entity]:
    """Return the live set of the heroes who have followers in this zone."""
    return zone.cache(_FollowerIndex).of


def lasting_followers(zone: Zone, leader: Entity) -> list[Entity]:
    """Return those of a hero's followers that follow it for good."""
    return [each for each in followers_of(zone, leader) if zone.need(each, Follower).until is None]


def leader_of(zone: Zone, entity: Entity) -> Entity:
    """Return the hero whom a creature follows, or NOBODY."""
    follower = zone.get(entity, Follower)
    return follower.leader if follower else NOBODY


def register(registry: Registry) -> None:
    registry.component(Follower)
