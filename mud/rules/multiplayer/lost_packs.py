"""The cost of a death that is not final: a quarter of the hero's gold, and a pack left where it fell.

The hero keeps what it wears, so that it can fight its way back. Nobody else can take the pack. A hero has at most one
on a floor: a second death there adds the first to the new one.
"""

from typing import Annotated

from pydantic import Field

from mud.core.component import Entity, component
from mud.core.registry import Registry
from mud.core.ticks import TICKS_PER_SECOND
from mud.grid.geometry import Cell
from mud.rules.areas import floor_of, locate_floor
from mud.rules.belongings import Held, destroy
from mud.rules.campaign import format_money, game_words
from mud.rules.effects.base import Condition, Effect, Impact
from mud.rules.items.equipment import Worn
from mud.rules.items.handling import remove_from_pack
from mud.rules.items.stacks import Claim, Litter, Purse, change_gold, fits, gold, items_in, stow
from mud.rules.kinds import Identity, Kind, create_entity
from mud.rules.progression.endings import RunEnded
from mud.rules.reports import tell
from mud.rules.roles import TAGS
from mud.rules.space import cells_outward, place
from mud.rules.zone import Address, Zone

MAX_FLOORS = 50
MAX_LOST_STACKS = 100  # In one pack. What a further death would add stays with the hero.
PACK_LIFETIME = 48 * 3600 * TICKS_PER_SECOND  # On its floor's clock, which runs only while someone is there.


@component(name="bereft")
class LostPacks:
    """The floors on which a hero has left packs that it has not yet recovered, with the latest first."""

    floors: Annotated[tuple[Address, ...], Field(max_length=MAX_FLOORS)]


def _note_pack(zone: Zone, hero: Entity, *, lies_here: bool) -> None:
    """Add this floor to the hero's LostPacks, or take it off."""
    here, lost = zone.place.address, zone.get(hero, LostPacks)
    others = [floor for floor in lost.floors if floor != here] if lost else []
    floors = [here, *others] if lies_here else others
    if floors:
        zone.set(hero, LostPacks(tuple(floors[:MAX_FLOORS])))
    else:
        zone.remove(hero, LostPacks)


def pack_name(hero_name: str) -> str:
    return f"{hero_name}'s pack"


def lost_packs_here(zone: Zone) -> list[Entity]:
    return [entity for entity in zone.entities.query(Claim, Purse) if zone.entities.has_tag(entity, TAGS.lost_pack)]


def place_lost_pack(zone: Zone, pack: Entity, cell: Cell) -> Cell:
    """Put a pack on the nearest firm ground, empty its owner's other packs into it, and return its cell."""
    tile = zone.ground.tile
    cell = next((c for c in cells_outward(zone, cell) if tile(c).is_safe and not tile(c).opens_to), cell)
    place(zone, pack, cell)
    zone.set(pack, Litter(zone.now + PACK_LIFETIME))
    for other in lost_packs_here(zone):
        if other != pack and zone.need(other, Claim) == zone.need(pack, Claim):
            change_gold(zone, pack, gold(zone, other))
            for item in items_in(zone, other):
                zone.set(item, Held(pack))
            destroy(zone, other)
    return cell


def _leave_pack(zone: Zone, ended: RunEnded) -> None:
    kinds = [kind for kind in zone.catalog.section(Kind, "fixture") if TAGS.lost_pack in kind.tags]
    if ended.final or ended.ending.outcome != "died" or not kinds:
        return
    hero, coins = ended.hero, gold(zone, ended.hero)
    loose = [item for item in items_in(zone, hero) if not zone.has(item, Worn)]
    if not loose and not coins:
        return
    label = Identity(kinds[0].id, pack_name(ended.ending.name))
    pack = create_entity(zone, kinds[0].id, label, Claim(hero, None), Purse(coins - coins // 4))
    cell = place_lost_pack(zone, pack, ended.cell)
    _note_pack(zone, hero, lies_here=True)
    change_gold(zone, hero, -coins)
    room = max(0, MAX_LOST_STACKS - len(items_in(zone, pack)))
    for item in loose[:room]:
        zone.set(remove_from_pack(zone, item), Held(pack))
    price = game_words(zone.catalog).rescue_fee.replace("{fee}", format_money(zone.catalog, coins // 4))
    fee = f" {price}" if coins // 4 else ""
    where = f"at {cell[0]},{cell[1]} {locate_floor(zone.catalog, floor_of(zone))}"
    tell(zone, hero, f"Your pack lies where you fell, {where}.{fee}", "warning")
    if loose[room:]:
        tell(zone, hero, f"It holds no more than {MAX_LOST_STACKS} stacks, so you still have the rest.")


class Owns(Condition):
    """The thing in question is reserved for it, as a lost pack is for the hero who lost it."""

    key = "owns"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        claim = zone.get(thing, Claim)
        return claim is not None and claim.hero == subject


class RecoverPack(Effect):
    """For a lost pack, when it is used: gives back what there is room for. On anything else it does nothing."""

    key = "recover"

    def apply(self, zone: Zone, impact: Impact) -> None:
        hero, pack = impact.target, impact.thing
        if pack not in lost_packs_here(zone):
            return
        change_gold(zone, hero, gold(zone, pack))
        zone.set(pack, Purse())
        for item in items_in(zone, pack):
            if fits(zone, hero, item):
                stow(zone, item, hero)
        if items_in(zone, pack):
            tell(zone, hero, "You take back what you have room for. The rest will keep.", "warning")
            return
        destroy(zone, pack)
        _note_pack(zone, hero, lies_here=False)
        tell(zone, hero, "You have your pack back.", "good")


def register(registry: Registry) -> None:
    registry.component(LostPacks)
    registry.strategy(Condition, Owns)
    registry.strategy(Effect, RecoverPack)
    registry.on(RunEnded, _leave_pack)
