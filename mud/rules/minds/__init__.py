"""Monsters' minds: `perception` makes a percept, a brain decides on a state, and that state's habit takes the turn."""

from mud.core.registry import Registry
from mud.rules.charts import Behaviour
from mud.rules.effects.base import Effect
from mud.rules.hurtbox import Hurt
from mud.rules.kinds import KindPart, Spawned
from mud.rules.minds import noise, thinking
from mud.rules.minds.brains import Brain
from mud.rules.minds.habits import HABITS
from mud.rules.minds.mind import Mind, MindPart, hunted
from mud.rules.minds.percept import SENSES, Sense
from mud.rules.space import Moved
from mud.rules.travel import FOLLOWERS, Arrived
from mud.rules.turns import HUNTED


def register(registry: Registry) -> None:
    registry.section("brain", Brain)
    registry.strategy(Sense, *SENSES)
    registry.strategy(Behaviour, *HABITS)
    registry.strategy(KindPart, MindPart)
    registry.strategy(Effect, noise.Alarm)

    registry.component(Mind)
    registry.timer(Mind, lambda mind: mind.next if mind.close else None, thinking.think, 50)
    registry.timer(Mind, lambda mind: None if mind.close else mind.next, thinking.think, 51, thinking.BUDGET)
    registry.on(Moved, noise.on_step)
    registry.on(Hurt, noise.on_hurt)
    registry.on(Spawned, thinking.on_spawn)
    registry.on(Arrived, thinking.on_arrival)
    registry.hook(HUNTED, hunted)
    registry.hook(FOLLOWERS, thinking.followers)
