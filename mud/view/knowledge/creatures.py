"""What a hero can tell about the creatures in sight: who is there, and what a foe can do and withstand."""

from dataclasses import dataclass

from mud.core.component import Entity
from mud.grid.geometry import Cell, squared_distance
from mud.rules.abilities.caster import Caster, attack_of
from mud.rules.abilities.definition import Ability
from mud.rules.combat.hurtbox import DamageType
from mud.rules.effects.damage import DamageEffect, Odds, StrikeEffect
from mud.rules.effects.motion import Push
from mud.rules.effects.statuses import GiveStatus, Immune, Status
from mud.rules.followers import followers_of
from mud.rules.kinds import part_of
from mud.rules.perception.sight import look_of
from mud.rules.roles import STATS
from mud.rules.space import Position
from mud.rules.stats import stat
from mud.rules.turns import foes_in_sight
from mud.view.seen import SeenCreature
from mud.view.view import View


@dataclass(frozen=True, slots=True)
class Harm:
    """The damage that one of a foe's abilities would do to the hero."""

    ability: Ability
    least: int
    most: int


@dataclass(frozen=True, slots=True)
class FoeStudy:
    """All that examining a foe reveals, besides the odds of a plain attack."""

    attack: Ability
    abilities: tuple[Ability, ...]
    hardest_blow: Harm | None  # Of its `abilities`.
    ambush: Odds | None  # The hero's plain attack on it, while it is unaware.
    pace: int  # How fast it walks. It means something only beside `hero_pace`.
    hero_pace: int
    resistances: tuple[tuple[str, int], ...]  # The name of each type of damage, and the percentage that it resists.
    immunities: tuple[str, ...]  # The names of the statuses that it never takes.


def study(view: View, foe: SeenCreature) -> FoeStudy:
    """Examine a foe in sight."""
    zone, foe = view._zone, view.creature(foe.id)
    abilities = tuple(view.catalog.get(Ability, known.ability) for known in zone.need(foe.id, Caster).known)
    harms = (_harm(view, foe.id, ability) for ability in abilities)
    strike = next((effect for effect in view.attack.effects if isinstance(effect, StrikeEffect)), None)
    damage_types = view.catalog.all(DamageType).values()
    return FoeStudy(
        attack=attack_of(zone, foe.id),
        abilities=abilities,
        hardest_blow=max(harms, key=lambda harm: (harm.most, harm.least), default=None),
        ambush=strike.sneak_odds(zone, view.hero, foe.id) if strike and foe.unaware else None,
        pace=_pace(view, foe.id),
        hero_pace=_pace(view, view.hero),
        resistances=tuple(
            (each.name, stat(zone, foe.id, each.resisted_by)) for each in damage_types if each.resisted_by
        ),
        immunities=tuple(view.catalog.get(Status, status).name for status in _immunities(view, foe.id)),
    )


def would_interrupt(view: View, ability: Ability, foe: SeenCreature) -> bool:
    """Return whether an ability of the hero's would break a foe's wind-up, by a stun or the like, or by a shove."""
    foe = view.creature(foe.id)
    for effect in ability.effects:
        if isinstance(effect, GiveStatus):
            changes_state = view.catalog.get(Status, effect.status).state is not None
            if changes_state and effect.status not in _immunities(view, foe.id):
                return True
        elif isinstance(effect, Push) and not stat(view._zone, foe.id, STATS.footing):
            return True
    return False


def companions(view: View, limit: int) -> tuple[list[tuple[str, Cell]], int]:
    """Return the names and cells of the nearest `limit` creatures in sight that mean no harm, and how many there are.

    The hero's own followers are left out. In a crowded town this costs far less than `view.creatures`.
    """
    zone, hero = view._zone, view.hero
    left_out, positions = {*foes_in_sight(zone, hero), *followers_of(zone, hero)}, zone.entities.table(Position)
    friends = [(entity, positions[entity].cell) for entity in view.creature_ids if entity not in left_out]
    friends.sort(key=lambda friend: squared_distance(view.cell, friend[1]))
    return [(look_of(zone, hero, entity).name, cell) for entity, cell in friends[:limit]], len(friends)


def _harm(view: View, foe: Entity, ability: Ability) -> Harm:
    effects = () if ability.hits == "allies" else ability.effects
    blows = [each for each in effects if isinstance(each, StrikeEffect | DamageEffect) and each.on == "target"]
    odds = [blow.odds(view._zone, foe, view.hero) for blow in blows]
    return Harm(ability, sum(each.least for each in odds), sum(each.most for each in odds))


def _pace(view: View, creature: Entity) -> int:
    return stat(view._zone, creature, STATS.speed) * stat(view._zone, creature, STATS.move_speed)


def _immunities(view: View, creature: Entity) -> tuple[str, ...]:
    immune = part_of(view._zone, creature, Immune)
    return immune.value if immune else ()
