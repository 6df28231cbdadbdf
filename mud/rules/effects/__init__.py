"""Effects and conditions. `base` has the two families; other features add members of their own."""

from mud.core.registry import Registry
from mud.rules.effects import base, blows, common, motion


def register(registry: Registry) -> None:
    registry.component(motion.Summoned)
    registry.strategy(base.Effect, blows.Strike, blows.Damage, blows.Heal, blows.Protect, blows.Die)
    registry.strategy(base.Effect, motion.Push, motion.Leap, motion.Summon, common.Narrate, common.Tag)
    registry.strategy(base.Condition, common.Tagged, common.HealthBelow, common.IsHero, common.Helpless)
