"""Following another hero, down the stairs too, until the follower's player does something else."""

from typing import ClassVar

from mud.core.component import NOBODY, Command, Entity, command, component
from mud.core.errors import Refusal
from mud.core.ticks import ACTION, STRIDE
from mud.grid.geometry import steps_between
from mud.rules.activities import routes
from mud.rules.activities.activity import Activity, Halt, activity_of, queue_activity, start_activity
from mud.rules.activities.travelling import Travel, Travelling, defer
from mud.rules.combat.health import alive
from mud.rules.heroes import PlayerHero
from mud.rules.movement.travel import Arrived, TakeStairs, TookStairs
from mud.rules.perception.sight import look_of, sees
from mud.rules.reports import tell
from mud.rules.space import Position
from mud.rules.stats import stat
from mud.rules.turns import Acted, FreeCommand, SkippingTurns, Stop, foes_in_sight, spend
from mud.rules.zone import Zone

FOLLOW_DISTANCE = 2  # Cells.


@command(name="follow")
class Follow(Command):
    leader: Entity


@component(name="leader")
class Leader:
    """The hero whom this hero follows. Stairs end the activity, so this is kept to resume it on the next floor."""

    entity: Entity


@component(name="following")
class Following(Activity):
    max_ticks: ClassVar[int] = 10_000 * ACTION
    yields: ClassVar[bool] = True
    leader: Entity = NOBODY


def follow(zone: Zone, hero: Entity, command: Follow) -> None:
    if command.leader == hero or not zone.has(command.leader, PlayerHero) or not sees(zone, hero, command.leader):
        raise Refusal("You can only follow another hero who is in sight.")
    ahead = activity_of(zone, command.leader)
    while isinstance(ahead, Following):
        if ahead.leader == hero:
            raise Refusal("You can't follow someone who is following you.")
        ahead = activity_of(zone, ahead.leader)
    tell(zone, hero, f"You follow {look_of(zone, hero, command.leader).name}.")
    start_activity(zone, hero, Following(zone.now, leader=command.leader))
    zone.set(hero, Leader(command.leader))


def take_turn(zone: Zone, hero: Entity, activity: Following) -> None:
    there = zone.get(activity.leader, Position)
    if there is None or not alive(zone, activity.leader):
        raise Halt("There is no one left to follow.", "blocked")
    if steps_between(zone.need(hero, Position).cell, there.cell) <= FOLLOW_DISTANCE:
        if zone.has(activity.leader, SkippingTurns):  # Or the follower would keep a waiting zone's clock running.
            raise Halt("Your leader is idle, so you stop following.")
        held = not stat(zone, hero, "move_speed")
        if held or not routes.step_out_of_harm(zone, hero, zone.need(hero, Position).cell):
            spend(zone, hero, STRIDE)
    elif not routes.step_toward(zone, hero, routes.mask_of(zone, routes.cells_beside(zone, there.cell))):
        raise Halt("You have lost your leader.", "blocked")


def on_acted(zone: Zone, acted: Acted) -> None:
    """Forget the leader once the follower is told to do something else."""
    if isinstance(acted.command, Stop) or not isinstance(acted.command, FreeCommand | Follow):
        zone.remove(acted.entity, Leader)


def on_stairs(zone: Zone, took: TookStairs) -> None:
    """Send a leader's followers to the stairs that it has just taken."""
    for hero in zone.entities.query(Following):
        activity = activity_of(zone, hero)
        if isinstance(activity, Following) and activity.leader == took.actor:
            stairs = TakeStairs("down" if took.way == "down" else "up")
            order = Travel(zone.need(took.actor, Position).cell, then=defer(zone, stairs))
            queue_activity(zone, hero, Travelling(zone.now, tuple(foes_in_sight(zone, hero)), order))


def on_arrival(zone: Zone, arrived: Arrived) -> None:
    """Resume following, if the leader is on the floor where the follower has arrived."""
    leader = zone.get(arrived.entity, Leader)
    if leader and zone.has(leader.entity, Position):
        queue_activity(zone, arrived.entity, Following(zone.now, leader=leader.entity))
