"""What a hero does by itself, turn after turn: exploring, travelling, running, resting, fighting and following.

Each uses only what the hero knows, stops for a stated reason, never steps into known harm, and has a limit.
"""

from mud.core.registry import Registry
from mud.rules.activities import activity, caution, exploring, fighting, following, journeys, resting, running
from mud.rules.activities.routes import Route
from mud.rules.effects.blows import Missed
from mud.rules.hurtbox import Hurt
from mud.rules.memory import Spotted
from mud.rules.travel import LEAVING, Arrived, TookStairs
from mud.rules.turns import CARRY_ON, Acted


def register(registry: Registry) -> None:
    registry.component(Route, fighting.Holding, following.Leader)
    for kind, turn in (
        (exploring.Exploring, exploring.turn),
        (journeys.Travelling, journeys.turn),
        (running.Running, running.turn),
        (resting.Resting, resting.turn),
        (fighting.Attacking, fighting.turn),
        (following.Following, following.turn),
    ):
        registry.component(kind)
        registry.hook(activity.TURNS, (kind, turn))
    registry.hook(CARRY_ON, activity.carry_on)
    registry.hook(LEAVING, activity.finish)

    registry.command(exploring.Explore, exploring.explore)
    registry.command(journeys.Travel, journeys.travel)
    registry.command(journeys.SeekStairs, journeys.seek_stairs)
    registry.command(running.Run, running.run)
    registry.command(resting.Rest, resting.rest)
    registry.command(fighting.Fight, fighting.fight)
    registry.command(fighting.Attack, fighting.attack)
    registry.command(following.Follow, following.follow)

    registry.on(Acted, activity.on_order)
    registry.on(Acted, fighting.on_order)
    registry.on(Acted, following.on_order)
    registry.on(Hurt, caution.on_hurt)
    registry.on(Hurt, fighting.fight_back, priority=1)
    registry.on(Missed, fighting.fight_back)
    registry.on(Spotted, exploring.on_spotted)
    registry.on(TookStairs, following.on_stairs)
    registry.on(Arrived, following.on_arrival)
