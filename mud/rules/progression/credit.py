"""Which heroes a death counts for: experience, quests and bosses all ask here."""

from collections.abc import Callable, Iterable

from mud.core.component import Entity
from mud.core.registry import Hook
from mud.grid.geometry import within
from mud.grid.sight import MAX_SIGHT
from mud.rules.combat.health import Died
from mud.rules.combat.hurtbox import Hurtbox
from mud.rules.effects.motion import Summoned
from mud.rules.habitat import Boss
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.kinds import part_of
from mud.rules.space import Position, cell_of
from mud.rules.zone import Zone

CREDIT_SHARERS: Hook[Callable[[Zone, Entity], Iterable[Entity]]] = Hook("which heroes here share this hero's credit")


def credited_heroes(zone: Zone, death: Died) -> list[Entity]:
    """In id order. Ask before `CLEANUP_PRIORITY`. What was summoned counts for nobody, so it can't be farmed."""
    victim = death.actor
    if zone.has(victim, Summoned) or zone.has(victim, PlayerHero):
        return []
    hurtbox = zone.get(victim, Hurtbox)
    # A monster that a hero drove into a fire is still the hero's.
    makers = [death.killer, *([hurtbox.last_attacker] if hurtbox and hurtbox.last_attacker else [])]
    masters = [summoned.by if (summoned := zone.get(m.entity, Summoned)) else m.entity for m in makers]
    earners = [master for master in masters if zone.has(master, PlayerHero)][:1]
    if part_of(zone, victim, Boss) and (cell := cell_of(zone, victim)):
        near = [h for h in heroes(zone) if within(cell, zone.need(h, Position).cell, MAX_SIGHT)]
        earners += near if zone.place.shared else heroes(zone)
    sharers = [
        other for hero in earners for answer in zone.registry.answers(CREDIT_SHARERS) for other in answer(zone, hero)
    ]
    return sorted({*earners, *sharers})
