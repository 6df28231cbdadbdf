"""The cost of a death that is not final: a quarter of the hero's gold, and a pack left where it fell.

The hero keeps what it wears, so that it can fight its way back. Nobody else can take the pack.
"""

from mud.core.component import Entity
from mud.core.registry import Registry
from mud.core.ticks import TICKS_PER_SECOND
from mud.rules.belongings import Held, destroy
from mud.rules.effects.base import Condition, Effect, Impact
from mud.rules.endings import Ended
from mud.rules.items.equipment import Worn
from mud.rules.items.handling import lift
from mud.rules.items.stacks import Claim, Litter, Purse, change_gold, gold, hand, items_in
from mud.rules.kinds import Identity, Kind
from mud.rules.reports import tell
from mud.rules.space import outward, spawn
from mud.rules.zone import Zone

LOST_PACK = "lost_pack"  # The tag of the fixture that is left.
KEPT_FOR = 48 * 3600 * TICKS_PER_SECOND  # On its floor's clock, which runs only while someone is there.


def _leave_pack(zone: Zone, ended: Ended) -> None:
    kinds = [kind for kind in zone.catalog.section(Kind, "fixture") if LOST_PACK in kind.tags]
    if ended.final or ended.ending.outcome != "died" or not kinds:
        return
    hero, coins = ended.hero, gold(zone, ended.hero)
    loose = [item for item in items_in(zone, hero) if not zone.has(item, Worn)]
    if not loose and not coins:
        return
    tile = zone.ground.tile
    cell = next((c for c in outward(zone, ended.cell) if tile(c).is_safe and not tile(c).opens_to), ended.cell)
    label = Identity(kinds[0].id, f"{ended.ending.name}'s pack")
    pack = spawn(
        zone, kinds[0].id, cell, label, Claim(hero, None), Purse(coins - coins // 4), Litter(zone.now + KEPT_FOR)
    )
    change_gold(zone, hero, -coins)
    for item in loose:
        zone.set(lift(zone, item), Held(pack))
    fee = f" They take {coins // 4} gold for their trouble." if coins // 4 else ""
    tell(
        zone,
        hero,
        f"Your pack lies where you fell, at {cell[0]},{cell[1]} on depth {zone.place.depth}.{fee}",
        "warning",
    )


class Owns(Condition):
    """The thing in question is kept for it."""

    key = "owns"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        claim = zone.get(thing, Claim)
        return claim is not None and claim.hero == subject


class Recover(Effect):
    """Gives back all that the thing in question holds, and removes it."""

    key = "recover"

    def apply(self, zone: Zone, impact: Impact) -> None:
        change_gold(zone, impact.target, gold(zone, impact.thing))
        for item in items_in(zone, impact.thing):
            hand(zone, item, impact.target)
        destroy(zone, impact.thing)
        tell(zone, impact.target, "You have your pack back.", "good")


def register(registry: Registry) -> None:
    registry.strategy(Condition, Owns)
    registry.strategy(Effect, Recover)
    registry.on(Ended, _leave_pack)
