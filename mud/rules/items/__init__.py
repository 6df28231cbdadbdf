"""Items: stacks and packs, what is known of them, equipment, using and throwing, containers and loot."""

from mud.core.registry import Registry
from mud.rules.abilities.projectiles import Landed
from mud.rules.belongings import destroy
from mud.rules.effects.base import Condition, Effect
from mud.rules.health import Died
from mud.rules.hurtbox import Hurt
from mud.rules.interact import Interacted
from mud.rules.items import effects, equipment, handling, loot, lore, stacks, using
from mud.rules.kinds import OUTFIT, KindPart
from mud.rules.memory import OVERLOOKED
from mud.rules.sight import DISGUISE
from mud.rules.space import Moved


def register(registry: Registry) -> None:
    registry.component(stacks.Stack, stacks.Container, stacks.Letter, stacks.Purse)
    registry.component(stacks.Claim, stacks.Discarded, stacks.Litter)
    registry.strategy(KindPart, stacks.Price, stacks.Stacking, stacks.Coins)
    registry.hook(OUTFIT, stacks.outfit)
    registry.timer(stacks.Claim, lambda claim: claim.until, lambda zone, item: zone.remove(item, stacks.Claim), 10)
    registry.timer(stacks.Litter, lambda litter: litter.until, destroy, 10)

    registry.component(lore.Lore)
    registry.section("guise", lore.Guise)
    registry.strategy(KindPart, lore.Unknown)
    registry.hook(OUTFIT, lore.outfit)
    registry.hook(DISGUISE, lore.disguise)

    registry.component(equipment.Worn, equipment.Improvements)
    registry.section("slot", equipment.Slot)
    registry.strategy(KindPart, equipment.Gear, equipment.Kit)
    registry.command(equipment.Equip, equipment.equip)
    registry.command(equipment.Unequip, equipment.unequip)
    registry.command(equipment.Improve, equipment.improve)
    registry.on(Hurt, equipment.retort)

    registry.component(handling.Stash, handling.Had, handling.Choosy)
    registry.command(handling.Get, handling.get)
    registry.command(handling.Drop, handling.drop)
    registry.command(handling.Put, handling.put)
    registry.command(handling.AutoPickup, handling.set_auto_pickup)
    registry.hook(OVERLOOKED, handling.for_others)
    registry.on(Moved, handling.on_step)

    registry.component(using.Thrown)
    registry.strategy(KindPart, using.Consumable, using.Missile)
    registry.command(using.Use, using.consume)
    registry.command(using.Throw, using.throw)
    registry.on(Landed, using.on_landing)

    registry.component(loot.Spoils)
    registry.section("loot", loot.LootTable)
    registry.strategy(KindPart, loot.Loot, loot.ContainerPart)
    registry.hook(OUTFIT, loot.outfit)
    registry.hook(DISGUISE, loot.disguise)
    registry.on(Died, loot.on_death)
    registry.on(Interacted, loot.on_use)

    registry.strategy(Effect, effects.Give, effects.Take, effects.Pay, effects.Steal, loot.Bestow)
    registry.strategy(Effect, effects.Identify, effects.Chart, effects.Whisk, equipment.GrantImprovement)
    registry.strategy(Condition, effects.Carries, effects.Puzzled, effects.HasGold, effects.Calm)
