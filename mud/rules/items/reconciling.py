"""How saved items follow a change of content: gear that has changed or gone, and items that come back."""

from collections.abc import Sequence
from string import ascii_lowercase

from mud.core.component import NOBODY, Entity
from mud.core.registry import Registry
from mud.rules.belongings import Held
from mud.rules.heroes import PlayerHero
from mud.rules.items.equipment import GEAR_SOURCES, Worn, apply_equipment
from mud.rules.items.stacks import Claim, InventoryLetter, Stack
from mud.rules.kinds import Identity
from mud.rules.save_hooks import (
    CLAIMANT,
    FIND_DAMAGE,
    IS_DISPOSABLE,
    REPAIR_HERO,
    RETURN_TO_HOLDER,
    LostValue,
    SavedEntity,
)
from mud.rules.space import Position
from mud.rules.stats import Modifier, Modifiers, set_modifiers
from mud.rules.tiles import Terrain
from mud.rules.zone import Zone


def _find_damage(item: SavedEntity, holder: SavedEntity | None, terrain: Terrain | None) -> str | None:
    if not item.has(Stack) and not item.has(InventoryLetter):
        return None
    required: list[type] = [Stack, Identity, Position if item.has(Position) else Held]
    if holder and holder.has(PlayerHero):
        required.append(InventoryLetter)
    return next((f"{item.registry.names[kind]} is missing" for kind in required if not item.has(kind)), None)


def _is_gear_modifier(owner: SavedEntity, component: object, loss: LostValue) -> bool:
    return isinstance(loss.value, Modifier) and loss.value.source.partition(":")[0] in GEAR_SOURCES


def _reapply_gear(zone: Zone, hero: Entity) -> None:
    """Take off the modifiers of gear that has gone, and work out those of the rest again."""
    for modifier in (zone.get(hero, Modifiers) or Modifiers(())).entries:
        prefix, _, item = modifier.source.partition(":")
        if prefix in GEAR_SOURCES and not (item.isdecimal() and zone.has(int(item), Worn)):
            set_modifiers(zone, hero, modifier.source, {})
    apply_equipment(zone, hero)


def _claimant(holder: SavedEntity) -> Entity:
    claim = holder.get(Claim)
    return claim.hero if claim else NOBODY


def _return_to_pack(item: SavedEntity, holder: SavedEntity, others: Sequence[SavedEntity]) -> bool:
    """Give a returning item a free letter, and take it off. A full pack takes it too, while there are letters."""
    item.remove(Worn)
    own = item.get(InventoryLetter)
    if not own and not (holder.has(PlayerHero) and item.has(Stack)):
        return True
    taken = {each.letter for other in others if (each := other.get(InventoryLetter))}
    free = [letter for letter in (own.letter if own else "") + ascii_lowercase if letter not in taken]
    if free:
        item.set(InventoryLetter(free[0]))
    return bool(free)


def register(registry: Registry) -> None:
    registry.hook(FIND_DAMAGE, _find_damage)
    registry.hook(IS_DISPOSABLE, _is_gear_modifier)
    registry.hook(REPAIR_HERO, _reapply_gear)
    registry.hook(CLAIMANT, _claimant)
    registry.hook(RETURN_TO_HOLDER, _return_to_pack)
