"""Followers heal between fights. It spends no vigour, only time, and a hero's rest waits for it."""

from mud.core.component import Entity, component
from mud.core.registry import Registry
from mud.core.ticks import ACTION, Tick
from mud.rules.ai.mind import hunter_can_reach
from mud.rules.combat.health import Health, heal
from mud.rules.combat.hurtbox import Hurtbox
from mud.rules.followers import lasting_followers, leader_of
from mud.rules.progression.recovery import QUIET_TICKS, TURNS_TO_HEAL
from mud.rules.zone import Zone


@component(name="mud.mending")
class Mending:
    """The mark of a wounded follower, with the tick at which it next heals if it is left in peace."""

    next: Tick


def start_mending(zone: Zone, follower: Entity) -> None:
    """Schedule a follower's healing, if it is wounded."""
    health = zone.get(follower, Health)
    if health and health.current < health.maximum and not zone.has(follower, Mending):
        zone.set(follower, Mending(zone.now + ACTION))


def followers_mending(zone: Zone, hero: Entity) -> bool:
    """Return whether waiting would heal any of a hero's lasting followers."""
    return any(zone.has(each, Mending) and _is_out_of_combat(zone, each) for each in lasting_followers(zone, hero))


def _is_out_of_combat(zone: Zone, follower: Entity) -> bool:
    return not any(hunter_can_reach(zone, each) for each in (follower, leader_of(zone, follower)))


def _mend(zone: Zone, follower: Entity) -> None:
    zone.remove(follower, Mending)
    if not leader_of(zone, follower):
        return
    last_hurt = zone.need(follower, Hurtbox).last_hurt
    if (last_hurt is None or zone.now - last_hurt >= QUIET_TICKS) and _is_out_of_combat(zone, follower):
        heal(zone, follower, -(-zone.need(follower, Health).maximum // TURNS_TO_HEAL))
    start_mending(zone, follower)


def register(registry: Registry) -> None:
    registry.component(Mending)
    registry.timer(Mending, lambda mending: mending.next, _mend, priority=53)
