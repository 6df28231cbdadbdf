"""What a hero knows of its own followers, and of which monsters fight one another."""

from dataclasses import dataclass

from mud.core.component import Entity
from mud.rules.allies.band import level_of
from mud.rules.allies.orders import describe_duty
from mud.rules.factions import enemy_factions
from mud.rules.followers import Follower, followers_of
from mud.rules.kinds import Identity
from mud.rules.movement.travel import is_bound_to_floor
from mud.rules.perception.sight import look_of
from mud.rules.roles import STATS
from mud.rules.sides import MONSTERS, side_of
from mud.rules.stats import stat
from mud.view.seen import SeenCreature
from mud.view.view import View


@dataclass(frozen=True, slots=True)
class KnownFollower:
    """One of the hero's followers. Where it is and how it fares are known only while it is in sight."""

    id: Entity
    name: str
    level: int
    damage: int
    ticks_left: int | None  # None if it follows for good.
    doing: str
    seen: SeenCreature | None


def own_followers(view: View) -> list[KnownFollower]:
    """List the hero's followers, in the order in which they were made."""
    zone, band = view._zone, []
    for entity in followers_of(zone, view.hero):
        until = zone.need(entity, Follower).until
        seen = view.creature(entity) if entity in view.creature_ids else None
        name, left = look_of(zone, view.hero, entity).name, None if until is None else until - view.now
        doing = seen.doing if seen else describe_duty(zone, entity)
        band.append(
            KnownFollower(entity, name, level_of(zone, entity), stat(zone, entity, STATS.damage), left, doing, seen)
        )
    return band


def follower_limit(view: View) -> int:
    """Return how many creatures will follow the hero for good."""
    return stat(view._zone, view.hero, STATS.max_followers)


def enemies_of(view: View, foe: SeenCreature) -> list[str]:
    """Name the factions that a foe in sight fights."""
    zone, foe = view._zone, view.creature(foe.id)
    if side_of(zone, foe.id) != MONSTERS or is_bound_to_floor(zone, foe.id):
        return []
    return [faction.name for faction in enemy_factions(view.catalog, zone.need(foe.id, Identity).kind)]
