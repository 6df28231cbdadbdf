"""The dangers that stop an activity, or keep it from starting: foes in sight, wind-ups and wounds."""

from mud.core.component import Command, Entity
from mud.core.errors import Refusal
from mud.grid.geometry import Cell, squared_distance
from mud.rules.abilities.reach import attacks_reach, leap_landings
from mud.rules.abilities.wind_ups import under_wind_up
from mud.rules.activities.activity import Activity, Halt, activity_of, halt
from mud.rules.activities.routes import cells_beside, known_ways
from mud.rules.ai.mind import Mind
from mud.rules.combat.health import Health, alive
from mud.rules.combat.hurtbox import Hurt
from mud.rules.heroes import PlayerHero
from mud.rules.perception.phrases import bearing, indefinite_name
from mud.rules.perception.sight import look_of
from mud.rules.reports import tell
from mud.rules.roles import STATS
from mud.rules.space import Position, touching
from mud.rules.states.machines import traits_of
from mud.rules.stats import stat
from mud.rules.turns import NeedsConfirmation, foes_in_sight
from mud.rules.zone import Zone

LOW_HEALTH = 35  # Per cent.
THREAT_DISTANCE = 20  # Steps. A foe with further to walk than this does not matter yet.


def is_health_low(health: Health) -> bool:
    return health.percent <= LOW_HEALTH


def health_fell_low(health: Health, lost: int) -> bool:
    """Return whether losing `lost` points has just taken health below the warning line."""
    return is_health_low(health) and 100 * (health.current + lost) // health.maximum > LOW_HEALTH


def nearest_foes(zone: Zone, hero: Entity) -> list[Entity]:
    """Return the foes in sight, nearest first."""
    if len(foes := foes_in_sight(zone, hero)) < 2:
        return foes
    here = zone.need(hero, Position).cell
    return sorted(foes, key=lambda foe: squared_distance(here, zone.need(foe, Position).cell))


def threats(zone: Zone, hero: Entity) -> list[Entity]:
    """Return the foes in sight that could soon attack the hero, nearest first.

    One in a cage or across a chasm is left out, unless it can shoot or leap from there. No monster walks or flies
    over a chasm. So is one that the light holds still or drives off, until the hero is beside it, and a sleeper
    that the hero knows no safe way to, until it wakes.
    """
    if not (foes := nearest_foes(zone, hero)):
        return []
    here, ways = zone.need(hero, Position).cell, known_ways(zone, hero, careful=False)

    def is_threat(foe: Entity) -> bool:
        cell = zone.need(foe, Position).cell
        if touching(zone, here, cell):
            return True
        if _is_asleep(zone, foe) and not _can_walk_up_to(zone, hero, cell):
            return False
        if attacks_reach(zone, foe, here):
            return True
        if not stat(zone, foe, STATS.move_speed) or traits_of(zone, foe).keeps_off:
            return False
        # A flyer that was shoved out over a chasm comes back by the nearest edge.
        starts = cells_beside(zone, cell) if zone.ground.tile(cell).hazard else [cell]
        return any(ways.reaches(start, THREAT_DISTANCE) for start in (*starts, *leap_landings(zone, foe, here)))

    return list(filter(is_threat, foes))


def _is_asleep(zone: Zone, foe: Entity) -> bool:
    """Return whether a foe sleeps, and has not just been roused. One that has gets up at its next thought."""
    traits, mind = traits_of(zone, foe), zone.get(foe, Mind)
    return traits.sleeps and (traits.locks or mind is None or mind.lead is None)


def _can_walk_up_to(zone: Zone, hero: Entity, cell: Cell) -> bool:
    """Return whether the hero knows a way to a cell beside this one that is clear of traps and obstacles."""
    ways = known_ways(zone, hero)
    return any(ways.reaches(beside, THREAT_DISTANCE) for beside in cells_beside(zone, cell))


def name_and_bearing(zone: Zone, hero: Entity, other: Entity) -> str:
    """Return a phrase such as "a rat, 4 east"."""
    where = bearing(zone.need(hero, Position).cell, zone.need(other, Position).cell)
    return f"{indefinite_name(look_of(zone, hero, other))}, {where}"


def require_no_threat(zone: Zone, hero: Entity, anyway: Command | None = None) -> None:
    """Raise `Refusal` while a threat is in sight. Given `anyway`, offer that command to a player who confirms."""
    if near := threats(zone, hero):
        reason = f"There is a foe in sight: {name_and_bearing(zone, hero, near[0])}."
        raise NeedsConfirmation(reason, anyway) if anyway else Refusal(reason)


def halt_if_threatened(zone: Zone, hero: Entity, activity: Activity) -> None:
    """Raise `Halt` if a new threat has come into sight, or a wind-up covers the hero's cell."""
    if zone.now == activity.since or zone.place.safe:
        return
    if under_wind_up(zone, hero, zone.need(hero, Position).cell):
        raise Halt("You stop: a blow is coming.", "harm")
    if (foes := foes_in_sight(zone, hero)) and any(foe not in activity.heeded for foe in foes):
        for foe in threats(zone, hero):
            if foe not in activity.heeded:
                raise Halt(f"You stop: you see {indefinite_name(look_of(zone, hero, foe))}.", "foe")


def on_hurt(zone: Zone, hurt: Hurt) -> None:
    """Warn a hero whose health has fallen low, and stop its activity."""
    hero = hurt.target
    if not hurt.amount or not zone.has(hero, PlayerHero) or not alive(zone, hero):
        return
    health, activity = zone.need(hero, Health), activity_of(zone, hero)
    if health_fell_low(health, hurt.amount):
        tell(zone, hero, "Your health is low!", "bad")
    # Damage with no attacker, such as poison, stops an activity only once health is low.
    if activity and activity.stops_when_hurt and (hurt.actor or is_health_low(health)):
        halt(zone, hero, "You stop: you are being hurt.", "harm")
