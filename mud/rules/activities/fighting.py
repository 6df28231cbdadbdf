"""Automatic fighting with the plain attack: for one turn, until a target is dead, or to hit back in a live zone."""

from typing import ClassVar

from mud.core.component import NOBODY, Command, Entity, command, component
from mud.core.errors import Refusal
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell, add, disc
from mud.rules.abilities.caster import attack_of
from mud.rules.abilities.casting import Casting, Strike
from mud.rules.abilities.stances import can_duck
from mud.rules.abilities.wind_ups import under_wind_up
from mud.rules.activities import routes
from mud.rules.activities.activity import Activity, Halt, end_activity, queue_activity, start_activity, update_activity
from mud.rules.activities.caution import is_health_low, nearest_foes
from mud.rules.combat.health import Health, alive
from mud.rules.combat.hurtbox import Hurt, Hurtbox
from mud.rules.effects.damage import Missed
from mud.rules.followers import Follower
from mud.rules.heroes import PlayerHero
from mud.rules.perception.phrases import definite_name
from mud.rules.perception.sight import look_of, sees
from mud.rules.roles import STATS
from mud.rules.sides import hostile, maker_of, may_hit
from mud.rules.space import Position, Spot
from mud.rules.stats import stat
from mud.rules.turns import Acted, FreeCommand, Occupied, Ready, Stop, perform, spend
from mud.rules.zone import Zone


@command(name="fight")
class AutoFight(Command):
    """The command to take one turn against the nearest foe: an attack, or a step toward it."""


@command(name="attack")
class Attack(Command):
    """The command to keep attacking one target, following it if need be."""

    target: Entity


@component(name="attacking")
class Attacking(Activity):
    """The activity of attacking one target until it is dead or gone."""

    max_ticks: ClassVar[int] = 100 * ACTION
    yields: ClassVar[bool] = True
    stops_when_hurt: ClassVar[bool] = False
    target: Entity = NOBODY
    last_seen: Spot | None = None  # A target that slips out of sight is followed this far.
    defending: bool = False  # The hero is only hitting back, so it does not chase a foe who leaves.
    out_of_sight: bool = False  # The target was unseen at the last turn, so the hero would not know of its death.


@component(name="holding")
class HoldingFire:
    """The mark of a hero who was told to stop with a foe in sight. It does not fight back until it next acts."""


def auto_fight(zone: Zone, hero: Entity, command: AutoFight) -> None:
    if not (foes := nearest_foes(zone, hero)):
        raise Refusal("There is no foe in sight.")
    if is_health_low(zone.need(hero, Health)):
        raise Refusal("You are too badly hurt to fight without thinking. Choose each move yourself.")
    if under_wind_up(zone, hero, zone.need(hero, Position).cell):
        advice = "Step aside, or choose" if stat(zone, hero, STATS.move_speed) else "You are held fast, so choose"
        if any(can_duck(zone, hero, caster) for caster in zone.table(Casting)):
            advice = "Step into the wall to duck it, or choose"
        raise Refusal(f"A blow is about to land here. {advice} the move yourself.")
    if within_reach := [foe for foe in foes if _in_reach(zone, hero, foe)]:
        _strike(zone, hero, min(within_reach, key=lambda foe: _health(zone, foe)))
    elif not any(_close_in(zone, hero, foe) for foe in foes):
        raise Refusal(f"You see no safe way to {definite_name(look_of(zone, hero, foes[0]))}.")


def attack(zone: Zone, hero: Entity, command: Attack) -> None:
    target = command.target
    if zone.place.safe:
        raise Refusal("There is no fighting here.")
    if not sees(zone, hero, target):
        raise Refusal("You have lost sight of your target.")
    if not zone.has(target, Hurtbox) or not may_hit(zone, maker_of(zone, hero), target, "foes"):
        raise Refusal(f"You can't attack {definite_name(look_of(zone, hero, target))}.")
    start_activity(zone, hero, Attacking(zone.now, target=target))


def take_turn(zone: Zone, hero: Entity, activity: Attacking) -> None:
    target = activity.target
    seen_to_die = not alive(zone, target) and not activity.out_of_sight
    if seen_to_die or zone.has(target, Follower) or (activity.defending and not _engaged(zone, hero, target)):
        end_activity(zone, hero)
        return
    seen = alive(zone, target) and sees(zone, hero, target)
    if activity.out_of_sight == seen:
        update_activity(zone, hero, Attacking, out_of_sight=not seen)
    if seen and (cell := zone.need(target, Position).cell) != activity.last_seen:
        update_activity(zone, hero, Attacking, last_seen=cell)
    # A live zone would not wait while the player thought, so there it is safer to fight on.
    if zone.now > activity.since and not zone.place.live:
        if under_wind_up(zone, hero, zone.need(hero, Position).cell):
            raise Halt("You break off: a blow is coming.", "harm")
        if is_health_low(zone.need(hero, Health)):
            raise Halt("You break off: you are badly hurt.", "harm")
        if (other := _other_attacker(zone, hero, activity)) and not _in_reach(zone, hero, target):
            raise Halt(f"You break off: {definite_name(look_of(zone, hero, other))} is upon you.", "harm")
    if not seen:
        if not activity.last_seen or not routes.step_toward(zone, hero, routes.mask_of(zone, [activity.last_seen])):
            raise Halt("You have lost sight of your target.", "blocked")
    elif _in_reach(zone, hero, target):
        _strike(zone, hero, target)
    elif not _close_in(zone, hero, target):
        if not zone.has(target, Casting) or under_wind_up(zone, hero, zone.need(hero, Position).cell):
            raise Halt(f"You see no safe way to {definite_name(look_of(zone, hero, target))}.", "blocked")
        spend(zone, hero)  # The way may be clear once its blow has fallen.


def _other_attacker(zone: Zone, hero: Entity, activity: Attacking) -> Entity:
    """Return a foe within reach, other than the target, that has just hurt the hero, or NOBODY."""
    hurtbox = zone.need(hero, Hurtbox)
    if hurtbox.last_attacker is None or (hurtbox.last_hurt or 0) <= max(activity.since, zone.now - ACTION):
        return NOBODY
    foe = hurtbox.last_attacker.entity
    return foe if foe != activity.target and hostile(zone, hero, foe) and _in_reach(zone, hero, foe) else NOBODY


def _health(zone: Zone, entity: Entity) -> int:
    health = zone.get(entity, Health)
    return health.current if health else 0


def _in_reach(zone: Zone, hero: Entity, target: Entity) -> bool:
    if not sees(zone, hero, target):
        return False
    here, there = zone.need(hero, Position).cell, zone.need(target, Position).cell
    return attack_of(zone, hero).shape.reaches(zone, here, there)


def _engaged(zone: Zone, hero: Entity, foe: Entity) -> bool:
    """Return whether the foe is in sight, and either it or the hero could strike the other from where it stands."""
    if not sees(zone, hero, foe):
        return False
    here, there = zone.need(hero, Position).cell, zone.need(foe, Position).cell
    return attack_of(zone, foe).shape.reaches(zone, there, here) or _in_reach(zone, hero, foe)


def _strike(zone: Zone, hero: Entity, target: Entity) -> None:
    perform(zone, hero, Strike(zone.need(target, Position).cell))


def _close_in(zone: Zone, hero: Entity, target: Entity) -> bool:
    """Take one step toward a cell from which the target can be struck. Return False if there is no safe way."""
    cell, shape = zone.need(target, Position).cell, attack_of(zone, hero).shape
    around: list[Cell] = [add(cell, offset) for offset in disc(max(1, shape.reach))[1:]]
    attack_cells = [each for each in around if zone.ground.paths.is_open(each) and shape.reaches(zone, each, cell)]
    return routes.step_toward(zone, hero, routes.mask_of(zone, attack_cells))


def on_acted(zone: Zone, acted: Acted) -> None:
    """Make the hero hold fire after `Stop`, and lift that at its next action."""
    if isinstance(acted.command, Stop) and zone.place.live and nearest_foes(zone, acted.entity):
        zone.set(acted.entity, HoldingFire())
    elif not isinstance(acted.command, FreeCommand):
        zone.remove(acted.entity, HoldingFire)


def fight_back(zone: Zone, blow: Hurt | Missed) -> None:
    """Have an idle hero in a live zone attack the foe who has just swung at it."""
    hero, foe = blow.target, blow.actor
    if not zone.place.live or not zone.has(hero, PlayerHero) or zone.has(hero, Occupied) or zone.has(hero, HoldingFire):
        return
    idle = zone.need(hero, Ready).at <= zone.now and alive(zone, hero)
    if idle and hostile(zone, hero, foe) and sees(zone, hero, foe):
        queue_activity(zone, hero, Attacking(zone.now, target=foe, defending=True))
