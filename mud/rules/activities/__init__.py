"""Activities: what a hero keeps doing after one command, such as exploring, travelling or resting.

Each uses only what the hero knows, stops for a stated reason, never steps into known harm, and has a time limit. Start
with `activity`, which runs them, and `resting`, the simplest. `routes` finds paths over remembered ground, and
`caution` decides when danger stops an activity. `fetching` and `trails` give exploring its goals besides unseen ground.
"""

from mud.core.registry import Registry
from mud.rules.activities import (
    activity,
    caution,
    exploring,
    fetching,
    fighting,
    following,
    journeys,
    resting,
    running,
    trails,
    travelling,
)
from mud.rules.activities.routes import Route
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.damage import Missed
from mud.rules.items.handling import Dropped
from mud.rules.movement.travel import Arrived
from mud.rules.movement.ways import TookStairs, WentThrough
from mud.rules.perception.memory import Spotted
from mud.rules.progression.recovery import THREATS
from mud.rules.space import BEFORE_LEAVING
from mud.rules.turns import CONTINUE_ACTIVITY, Acted


def register(registry: Registry) -> None:
    registry.component(Route, fetching.Discards, fighting.HoldingFire, following.Leader, journeys.Journeying)
    for kind, take_turn in (
        (exploring.Exploring, exploring.take_turn),
        (travelling.Travelling, travelling.take_turn),
        (running.Running, running.take_turn),
        (resting.Resting, resting.take_turn),
        (fighting.Attacking, fighting.take_turn),
        (following.Following, following.take_turn),
    ):
        registry.component(kind)
        registry.hook(activity.ACTIVITY_TURNS, (kind, take_turn))
    registry.hook(THREATS, caution.threats)
    registry.hook(CONTINUE_ACTIVITY, activity.continue_activity)
    registry.hook(BEFORE_LEAVING, activity.end_activity)

    registry.command(exploring.Explore, exploring.explore)
    registry.command(travelling.Travel, travelling.travel)
    registry.command(travelling.SeekStairs, travelling.seek_stairs)
    registry.command(journeys.Journey, journeys.journey)
    registry.command(running.Run, running.run)
    registry.command(resting.Rest, resting.rest)
    registry.command(fighting.AutoFight, fighting.auto_fight)
    registry.command(fighting.Attack, fighting.attack)
    registry.command(following.Follow, following.follow)

    registry.on(Acted, activity.on_acted)
    registry.on(Acted, fighting.on_acted)
    registry.on_entity_with(following.Leader, Acted, following.on_acted)
    registry.on(Hurt, caution.on_hurt)
    registry.on(Hurt, fighting.fight_back, priority=1)
    registry.on(Missed, fighting.fight_back)
    registry.on(Dropped, fetching.on_dropped)
    registry.on(Spotted, exploring.on_spotted)
    registry.on(TookStairs, following.on_stairs)
    registry.on(WentThrough, following.on_stairs)
    registry.on_entity_with(journeys.Journeying, Acted, journeys.on_acted)
    registry.on(activity.Halted, journeys.on_halted)
    registry.on(Arrived, journeys.on_arrival, 102)
    registry.on(Arrived, following.on_arrival)
    registry.on(Arrived, trails.on_arrival, 101)  # After quests have spawned their targets.
