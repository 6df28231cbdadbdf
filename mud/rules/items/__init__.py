"""Items: carrying, identifying, wearing, using and throwing them, and the loot that they come from.

Start at `stacks`, which says what an item is and how one moves, and `piles`, which lays one on the ground. `handling`,
`equipment`, `using`, `tools` and `improving` hold the commands, `identification` names items for each hero, and
`marks`, `loot`, `treasuries` and `effects` are what packs build with.
"""

from mud.core.events import Audience
from mud.core.registry import Registry
from mud.rules.abilities.projectiles import Landed
from mud.rules.abilities.reactions import REACTIONS
from mud.rules.belongings import destroy
from mud.rules.combat.health import Died
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Condition, Effect
from mud.rules.items import (
    effects,
    equipment,
    handling,
    identification,
    improving,
    locked_links,
    loot,
    marks,
    reconciling,
    stacks,
    tools,
    treasuries,
    using,
)
from mud.rules.kinds import INIT_ENTITY, KindPart
from mud.rules.movement.interact import Interacted
from mud.rules.perception.memory import RESERVED_FOR_OTHERS, VISIBLE_DETAILS, Discovered, VisibleDetail
from mud.rules.perception.sight import DISGUISE, Disguise
from mud.rules.save_hooks import REQUIRED_OF_HEROES
from mud.rules.space import Moved


def register(registry: Registry) -> None:
    locked_links.register(registry)
    registry.component(stacks.Stack, stacks.Container, stacks.InventoryLetter, stacks.Purse)
    registry.component(stacks.Claim, stacks.Discarded, stacks.Litter)
    registry.strategy(KindPart, stacks.Price, stacks.Stacking, stacks.Coins)
    registry.hook(INIT_ENTITY, stacks.attach_stack)
    registry.timer(stacks.Claim, lambda claim: claim.until, lambda zone, item: zone.remove(item, stacks.Claim), 10)
    registry.timer(stacks.Litter, lambda litter: litter.until, destroy, 10)

    registry.component(identification.ItemKnowledge)
    registry.section("guise", identification.Guise)
    registry.strategy(KindPart, identification.GuisePart)
    registry.hook(INIT_ENTITY, identification.attach_knowledge)
    registry.hook(REQUIRED_OF_HEROES, identification.ItemKnowledge)
    registry.hook(DISGUISE, Disguise(lambda kind: kind.section == "item", identification.item_look))
    registry.hook(VISIBLE_DETAILS, VisibleDetail(stacks.Stack, identification.note_stack))

    registry.component(equipment.Worn)
    registry.section("slot", equipment.Slot)
    registry.strategy(KindPart, equipment.Gear, equipment.Kit)
    registry.command(equipment.Equip, equipment.equip)
    registry.command(equipment.Unequip, equipment.unequip)
    registry.on(Hurt, equipment.apply_retorts)
    registry.hook(REACTIONS, equipment.worn_reactions)

    registry.component(stacks.Marked)
    registry.section("mark", marks.Mark)
    registry.hook(VISIBLE_DETAILS, VisibleDetail(stacks.Marked, marks.note_mark))
    registry.on(Discovered, equipment.loosen_on_discovery)

    registry.component(tools.SpentCharges)
    registry.strategy(KindPart, tools.ToolPart)
    registry.command(tools.WorkTool, tools.work_tool)
    registry.on(Discovered, tools.recharge_on_discovery)

    registry.component(improving.Improvements, improving.Invested)
    registry.command(improving.Improve, improving.improve)

    registry.component(handling.Stash, handling.LootHistory, handling.AutoPickupOff)
    registry.command(handling.Get, handling.get)
    registry.command(handling.Drop, handling.drop)
    registry.command(handling.Put, handling.put)
    registry.command(handling.SetAutoPickup, handling.set_auto_pickup)
    registry.hook(RESERVED_FOR_OTHERS, handling.is_only_for_others)
    registry.on_only(Audience(stacks.items_on_ground, "cell"), Moved, handling.pick_up_on_step)

    registry.component(using.Thrown)
    registry.strategy(KindPart, using.Consumable, using.Missile)
    registry.command(using.Use, using.consume)
    registry.command(using.Throw, using.throw)
    registry.on(Landed, using.land_thrown_items)

    registry.component(loot.LootSeed)
    registry.section("loot", loot.LootTable)
    registry.strategy(KindPart, loot.Loot, loot.ContainerPart)
    registry.hook(INIT_ENTITY, loot.attach_loot_seed)
    registry.hook(DISGUISE, Disguise(lambda kind: kind.section == "fixture", loot.chest_look))
    registry.on(Died, loot.drop_loot)
    registry.on(Interacted, loot.open_chest)

    registry.strategy(KindPart, treasuries.Treasury)
    registry.command(treasuries.ChooseTreasure, treasuries.choose_treasure)
    registry.on(Interacted, treasuries.show_treasures)

    registry.strategy(Effect, effects.GiveItem, effects.TakeItem, effects.ChangeGold, effects.Steal, loot.GiveLoot)
    registry.strategy(Effect, effects.Identify, effects.MapFloor, effects.Whisk, improving.GrantImprovement)
    registry.strategy(Condition, effects.Carries, effects.CarriesUnidentified, effects.HasGold, effects.IsCalm)

    reconciling.register(registry)
