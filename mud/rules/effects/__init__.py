"""Effects and conditions. `base` has the two families; other features add members of their own."""

from mud.core.registry import Registry
from mud.rules.effects import base, common, damage, motion, reconciling


def register(registry: Registry) -> None:
    registry.component(motion.Summoned)
    registry.strategy(base.Effect, damage.StrikeEffect, damage.DamageEffect, damage.Heal, damage.Protect, damage.Die)
    registry.strategy(base.Effect, motion.Push, motion.Leap, motion.Summon, common.Narrate, common.TagEffect)
    registry.strategy(base.Condition, common.Tagged, common.HealthBelow, common.IsHero, common.Helpless)
    reconciling.register(registry)
