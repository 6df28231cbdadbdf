"""What makes a hero stop and think."""

from mud.core.component import Command, Entity
from mud.core.errors import Refusal
from mud.grid.geometry import squared_distance
from mud.rules.abilities.caster import attack_of
from mud.rules.activities.activity import Activity, Halt, activity_of, halt
from mud.rules.activities.routes import known_ways, marked
from mud.rules.combat.health import Health, alive
from mud.rules.combat.hurtbox import Hurt
from mud.rules.heroes import PlayerHero
from mud.rules.perception.phrases import bearing, indefinite_name
from mud.rules.perception.sight import look_of
from mud.rules.reports import tell
from mud.rules.space import Position, touching
from mud.rules.stats import stat
from mud.rules.terrain.hazards import FLYING
from mud.rules.turns import NeedsConfirmation, foes_in_sight
from mud.rules.zone import Zone

LOW_HEALTH = 35  # Per cent.
LONG_WAY = 20  # Steps. A foe with further to walk than this does not matter yet.


def is_health_low(health: Health) -> bool:
    return health.percent <= LOW_HEALTH


def health_fell_low(health: Health, lost: int) -> bool:
    return is_health_low(health) and 100 * (health.current + lost) // health.maximum > LOW_HEALTH


def nearest_foes(zone: Zone, hero: Entity) -> list[Entity]:
    here = zone.need(hero, Position).cell
    return sorted(foes_in_sight(zone, hero), key=lambda foe: squared_distance(here, zone.need(foe, Position).cell))


def threats(zone: Zone, hero: Entity) -> list[Entity]:
    """The foes in sight that could soon be upon the hero, nearest first. One across a chasm is not."""
    if not (foes := nearest_foes(zone, hero)):
        return []
    here, ways = zone.need(hero, Position).cell, known_ways(zone, hero, careful=False)

    def matters(foe: Entity) -> bool:
        cell = zone.need(foe, Position).cell
        if touching(zone, here, cell):
            return True
        if not stat(zone, foe, "move_speed"):
            return attack_of(zone, foe).shape.reaches(zone, cell, here)
        flies = zone.entities.has_tag(foe, FLYING)
        return flies or ways.reaches(cell, LONG_WAY)

    return list(filter(matters, foes))


def name_and_bearing(zone: Zone, hero: Entity, other: Entity) -> str:
    """Such as "a rat, 4 east"."""
    where = bearing(zone.need(hero, Position).cell, zone.need(other, Position).cell)
    return f"{indefinite_name(look_of(zone, hero, other))}, {where}"


def require_no_threat(zone: Zone, hero: Entity, anyway: Command | None = None) -> None:
    """Refuses while a threat is in sight. The player may overrule that if there is a command to do it `anyway`."""
    if near := threats(zone, hero):
        reason = f"There is a foe in sight: {name_and_bearing(zone, hero, near[0])}."
        raise NeedsConfirmation(reason, anyway) if anyway else Refusal(reason)


def halt_if_threatened(zone: Zone, hero: Entity, activity: Activity) -> None:
    """Halts for a new threat, and for a blow on its way."""
    if zone.now == activity.since or zone.place.safe:
        return
    if marked(zone, hero, zone.need(hero, Position).cell):
        raise Halt("You stop: a blow is coming.", "harm")
    if any(foe not in activity.heeded for foe in foes_in_sight(zone, hero)):
        for foe in threats(zone, hero):
            if foe not in activity.heeded:
                raise Halt(f"You stop: you see {indefinite_name(look_of(zone, hero, foe))}.", "foe")


def on_hurt(zone: Zone, blow: Hurt) -> None:
    hero = blow.target
    if not blow.amount or not zone.has(hero, PlayerHero) or not alive(zone, hero):
        return
    health, activity = zone.need(hero, Health), activity_of(zone, hero)
    if health_fell_low(health, blow.amount):
        tell(zone, hero, "Your health is low!", "bad")
    # Harm that only lingers, such as poison, is no news until it is dangerous.
    if activity and activity.wary and (blow.actor or is_health_low(health)):
        halt(zone, hero, "You stop: you are being hurt.", "harm")
