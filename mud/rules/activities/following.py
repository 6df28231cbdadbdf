"""Following another hero, down the stairs too, until the follower's player does something else."""

from typing import ClassVar

from mud.core.component import NOBODY, Command, Entity, command, component
from mud.core.errors import Refusal
from mud.core.ticks import ACTION, STRIDE
from mud.grid.geometry import Cell, steps_between
from mud.rules.activities import routes
from mud.rules.activities.activity import Activity, Halt, activity_of, queue_activity, start_activity, update_activity
from mud.rules.activities.travelling import Travel, Travelling, defer
from mud.rules.ai.noise import FOOTSTEP_EARSHOT
from mud.rules.combat.health import alive
from mud.rules.heroes import PlayerHero
from mud.rules.movement.travel import Arrived
from mud.rules.movement.ways import GoThrough, TookStairs, WentThrough
from mud.rules.perception.sight import look_of, sees
from mud.rules.reports import tell
from mud.rules.roles import STATS
from mud.rules.space import Position, Spot
from mud.rules.stats import stat
from mud.rules.turns import Acted, FreeCommand, SkippingTurns, Stop, foes_in_sight, spend
from mud.rules.zone import Zone

FOLLOW_DISTANCE = 2  # Cells.


@command(name="follow")
class Follow(Command):
    """The command to start following another hero."""

    leader: Entity


@component(name="leader")
class Leader:
    """The hero whom this hero follows. Stairs end the activity, so this is kept to resume it on the next floor."""

    entity: Entity


@component(name="following")
class Following(Activity):
    """The activity of following another hero."""

    max_ticks: ClassVar[int] = 10_000 * ACTION
    yields: ClassVar[bool] = True
    leader: Entity = NOBODY
    last_known: Spot | None = None  # Where the leader was last seen or heard.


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
    if not zone.has(activity.leader, Position) or not alive(zone, activity.leader):
        raise Halt("There is no one left to follow.", "blocked")
    here, there = zone.need(hero, Position).cell, _locate(zone, hero, activity.leader)
    if there and there != activity.last_known:
        update_activity(zone, hero, Following, last_known=there)
    if there and steps_between(here, there) <= FOLLOW_DISTANCE:
        if zone.has(activity.leader, SkippingTurns):  # Or the follower would keep a waiting zone's clock running.
            raise Halt("Your leader is idle, so you stop following.")
        held = not stat(zone, hero, STATS.move_speed)
        if held or not routes.step_out_of_harm(zone, hero, here):
            spend(zone, hero, STRIDE)
        return
    goal = there or activity.last_known
    if not goal or not routes.step_toward(zone, hero, routes.mask_of(zone, routes.cells_beside(zone, goal))):
        raise Halt("You have lost your leader.", "blocked")


def _locate(zone: Zone, hero: Entity, leader: Entity) -> Cell | None:
    """Return the leader's cell if the hero can see it or hear its footsteps, as it can round a corner."""
    here, there = zone.need(hero, Position).cell, zone.need(leader, Position).cell
    return there if steps_between(here, there) <= FOOTSTEP_EARSHOT or sees(zone, hero, leader) else None


def on_acted(zone: Zone, acted: Acted) -> None:
    """Forget the leader once the follower is told to do something else."""
    if isinstance(acted.command, Stop) or not isinstance(acted.command, FreeCommand | Follow):
        zone.remove(acted.entity, Leader)


def on_stairs(zone: Zone, took: TookStairs | WentThrough) -> None:
    """Send the followers who saw or heard their leader take the stairs, or any other way out, after it."""
    for hero in zone.entities.query(Following):
        activity = activity_of(zone, hero)
        if isinstance(activity, Following) and activity.leader == took.actor and _locate(zone, hero, took.actor):
            order = Travel(zone.need(took.actor, Position).cell, then=defer(zone, GoThrough()))
            queue_activity(zone, hero, Travelling(zone.now, tuple(foes_in_sight(zone, hero)), order))


def on_arrival(zone: Zone, arrived: Arrived) -> None:
    """Resume following, if the leader is on the floor where the follower has arrived."""
    leader = zone.get(arrived.entity, Leader)
    if leader and zone.has(leader.entity, Position):
        queue_activity(zone, arrived.entity, Following(zone.now, leader=leader.entity))
