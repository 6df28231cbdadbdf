"""A cache of what each hero in a busy town was last told. Looking about is most of what a crowd does."""

from collections.abc import Callable

from mud.core.component import Entity
from mud.rules.combat.health import Dead
from mud.rules.followers import Follower
from mud.rules.items.handling import LootHistory
from mud.rules.items.identification import ItemKnowledge
from mud.rules.kinds import Identity
from mud.rules.movement.interact import UsedOnce
from mud.rules.perception.sight import Hidden, Unseen
from mud.rules.sides import Side
from mud.rules.space import Position
from mud.rules.zone import Zone
from mud.view.knowledge.stamps import Stamp
from mud.view.messages import Message
from mud.view.view import View

Describer = Callable[[View], list[Message]]


def cached_description(view: View, describe: Describer, stamp: Stamp) -> list[Message]:
    """Return `describe(view)`, which is called again only once the hero has moved or `stamp` has changed."""
    kept = view._zone.cache(_CrowdCache).by_hero.setdefault(view.hero, {})
    if describe not in kept or kept[describe][0] != stamp:
        kept[describe] = stamp, describe(view)
    return kept[describe][1]


def crowd_stamp(view: View) -> Stamp:
    """Return a stamp that changes when anyone in the zone moves, hides, dies or changes sides, or a door moves."""
    return view._zone.cache(_CrowdCache).changes, view._zone.ground.version


class _CrowdCache:
    """One zone's cached descriptions, and a count of the changes that make them stale."""

    def __init__(self, zone: Zone) -> None:
        self.changes = 0
        self.by_hero: dict[Entity, dict[Describer, tuple[Stamp, list[Message]]]] = {}
        for kind in (Position, Hidden, Unseen, Dead, Follower, Side):
            zone.entities.watch(kind, self._changed)
        for memory in (ItemKnowledge, LootHistory, UsedOnce):  # They decide what their own hero calls things.
            zone.entities.watch(memory, self._learnt)
        zone.entities.watch(Identity, self._named)

    def _changed(self, entity: Entity, old: object, new: object) -> None:
        self.changes += 1
        self.by_hero.pop(entity, None)

    def _learnt(self, entity: Entity, old: object, new: object) -> None:
        self.by_hero.pop(entity, None)

    def _named(self, entity: Entity, old: object, new: object) -> None:
        if old and new:
            self.by_hero.clear()
