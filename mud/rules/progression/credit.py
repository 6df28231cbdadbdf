"""Which heroes a kill counts for. Experience, loot, quests and bosses all use this one answer."""

from collections.abc import Callable, Iterable

from mud.core.component import Entity
from mud.core.registry import Hook
from mud.grid.geometry import within
from mud.grid.sight import MAX_SIGHT
from mud.rules.combat.health import Died
from mud.rules.combat.hurtbox import Hurtbox
from mud.rules.effects.motion import Summoned
from mud.rules.followers import Follower, leader_of
from mud.rules.habitat import Boss
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.kinds import part_of
from mud.rules.space import Position, cell_of
from mud.rules.zone import Zone

CREDIT_SHARERS: Hook[Callable[[Zone, Entity], Iterable[Entity]]] = Hook("which heroes here share this hero's credit")
WITHHOLDS_REWARD: Hook[Callable[[Zone, Entity, Entity], bool]] = Hook("whether killing (victim) pays (hero) nothing")


def credited_heroes(zone: Zone, death: Died) -> list[Entity]:
    """Return the heroes whom a death counts for, in id order.

    Call it from a handler that runs before `CLEANUP_PRIORITY`, while the victim still exists. A summoned victim or a
    follower counts for nobody, so it can't be farmed.
    """
    victim = death.actor
    if zone.has(victim, Summoned) or zone.has(victim, PlayerHero) or zone.has(victim, Follower):
        return []
    hurtbox = zone.get(victim, Hurtbox)
    # A monster that a hero drove into a fire is still the hero's.
    makers = [death.killer]
    if hurtbox and hurtbox.last_attacker:
        makers.append(hurtbox.last_attacker)
    responsible = [maker.leader or _summoner_or_self(zone, maker.entity) for maker in makers]
    earners = [entity for entity in responsible if zone.has(entity, PlayerHero)][:1]
    if part_of(zone, victim, Boss) and (cell := cell_of(zone, victim)):
        near = [h for h in heroes(zone) if within(cell, zone.need(h, Position).cell, MAX_SIGHT)]
        earners += near if zone.place.shared else heroes(zone)
    sharers = [
        other for hero in earners for answer in zone.registry.answers(CREDIT_SHARERS) for other in answer(zone, hero)
    ]
    return sorted({*earners, *sharers})


def is_rewarded(zone: Zone, victim: Entity, hero: Entity) -> bool:
    """Return whether a kill pays this hero, or NOBODY. A monster that comes back whenever it dies pays only once."""
    withheld = any(answer(zone, victim, hero) for answer in zone.registry.answers(WITHHOLDS_REWARD))
    return not withheld and not zone.has(victim, Summoned)


def _summoner_or_self(zone: Zone, entity: Entity) -> Entity:
    summoned = zone.get(entity, Summoned)
    return (leader_of(zone, summoned.by) or summoned.by) if summoned else entity
