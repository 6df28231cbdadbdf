"""Effects and conditions: the building blocks from which packs make abilities, statuses, items and fixtures.

`base` defines both, and the other modules hold the general ones. Other features add their own. To add an effect,
subclass `Effect` with a `key` and an `apply` (`damage.Heal` is a short example), list it in `register` below, and
regenerate docs/reference.md. Packs can then write `{ do = "KEY" }`.
"""

from mud.core.registry import Registry
from mud.rules.effects import base, common, damage, motion, reconciling


def register(registry: Registry) -> None:
    registry.component(motion.Summoned)
    registry.strategy(base.Effect, damage.StrikeEffect, damage.DamageEffect, damage.Heal, damage.Protect, damage.Die)
    registry.strategy(base.Effect, motion.Push, motion.Leap, motion.Summon, common.Narrate, common.TagEffect)
    registry.strategy(base.Condition, common.Tagged, common.HealthBelow, common.IsHero, common.Helpless)
    reconciling.register(registry)
