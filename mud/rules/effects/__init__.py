"""Effects and conditions: the building blocks from which packs make abilities, statuses, items and fixtures.

`base` defines both, and the other modules hold the general ones. Other features add their own. To add an effect:

1. Subclass `Effect` with a `key`, an `apply` and, if players should read what it does, a `describe`. `damage.Heal` is a
   short example. Give the class and each field a docstring, which becomes its entry in the pack reference.
2. List it in `register` below. Until then, a pack that writes `{ do = "KEY" }` is told that the effect is unknown.
3. Run `mud pack reference > docs/reference.md`.
"""

from mud.core.registry import Registry
from mud.rules.effects import base, common, damage, flags, motion, reconciling


def register(registry: Registry) -> None:
    registry.component(motion.Summoned)
    registry.strategy(base.Effect, damage.StrikeEffect, damage.DamageEffect, damage.Heal, damage.Protect, damage.Die)
    registry.strategy(base.Effect, motion.Push, motion.Leap, motion.Summon, common.Narrate, common.TagEffect)
    registry.strategy(base.Condition, common.Tagged, common.HealthBelow, common.IsHero, common.Helpless)
    flags.register(registry)
    reconciling.register(registry)
