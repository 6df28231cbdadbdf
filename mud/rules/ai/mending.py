"""What a floor's monsters do with the time when heroes leave them alone, so that nothing is won by instalments.

A zone's clock stands still while no hero is in it. So what they would have done meanwhile is done as the last one goes.
"""

from dataclasses import replace

from mud.core.component import Entity
from mud.core.entities import ComponentRemoved
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell, steps_between
from mud.rules.abilities.casting import interrupt
from mud.rules.abilities.reach import attacks_reach
from mud.rules.ai.mind import Mind, MindPart, can_walk_to
from mud.rules.combat.health import Health, alive, heal
from mud.rules.combat.hurtbox import Hurtbox, provoker_of
from mud.rules.effects.statuses import cleanse
from mud.rules.habitat import Boss
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.kinds import part_of
from mud.rules.movement.ways import way_at
from mud.rules.perception.sight import Hidden
from mud.rules.reports import Narrated, report
from mud.rules.sides import HEROES, side_of
from mud.rules.space import cell_of, cells_outward, danger, is_free, place
from mud.rules.states.machines import is_locked
from mud.rules.zone import Zone

MENDING_PERIOD = 3 * ACTION
MENDED_EACH_PERIOD = 15  # Per cent of its health. That is a little faster than a hero rests.
QUIET_TICKS = 4 * ACTION  # A monster may mend this long after its last wound.
LOST_TICKS = 8 * ACTION  # It has lost a foe that it has not sensed for this long.
GATHERING_DISTANCE = 9  # Hunters this near the stairs are waiting at them when a hero comes back.


class _Wounded:
    """An index of a zone's wounded monsters, so that a floor with none costs nothing."""

    def __init__(self, zone: Zone) -> None:
        self.monsters: set[Entity] = set()
        self._zone = zone
        zone.entities.watch(Health, self._changed)

    def _changed(self, entity: Entity, old: Health | None, new: Health | None) -> None:
        if new and new.current < new.maximum and part_of(self._zone, entity, MindPart):
            self.monsters.add(entity)
        else:
            self.monsters.discard(entity)


def mend_monsters(zone: Zone) -> None:
    """Heal each wounded monster that is out of combat. This is a periodic system."""
    for monster in sorted(zone.cache(_Wounded).monsters):
        if _is_left_alone(zone, monster):
            if part_of(zone, monster, Boss):
                report(zone, Narrated(monster, monster, "$actor [are|is] mending.", "warning"))
            _mend(zone, monster, -(-zone.need(monster, Health).maximum * MENDED_EACH_PERIOD // 100))


def _is_left_alone(zone: Zone, monster: Entity) -> bool:
    """Return whether a monster is unhurt of late, and has lost its foe or has no way to it.

    Only what a hero has wounded mends, unless it is a boss.
    """
    hurtbox, mind = zone.get(monster, Hurtbox), zone.get(monster, Mind)
    if mind is None or hurtbox is None or not alive(zone, monster) or side_of(zone, monster) in ("", HEROES):
        return False
    if hurtbox.last_hurt is not None and zone.now - hurtbox.last_hurt < QUIET_TICKS:
        return False
    if not part_of(zone, monster, Boss) and not provoker_of(zone, monster):
        return False
    foe = cell_of(zone, mind.target)
    if foe is None or zone.now - mind.sensed > LOST_TICKS:
        return not is_locked(zone, monster)
    return not mind.close and not can_walk_to(zone, monster, foe) and not attacks_reach(zone, monster, foe)


def _mend(zone: Zone, monster: Entity, amount: int) -> None:
    """Heal a monster. Once it is whole, its phases begin again."""
    heal(zone, monster, amount)
    mind = zone.need(monster, Mind)
    if zone.need(monster, Health).percent == 100 and (mind.spent or mind.step):
        zone.set(monster, replace(mind, step=0, spent=()))


def on_hero_gone(zone: Zone, removed: ComponentRemoved) -> None:
    """Once the last hero has left by any means, make its foes whole, and gather its hunters at the way that it took."""
    if removed.kind is not PlayerHero or zone.place.safe or heroes(zone):
        return
    for monster in zone.entities.query(Mind, Health):
        if side_of(zone, monster) in ("", HEROES) or not alive(zone, monster):
            continue
        interrupt(zone, monster)
        cleanse(zone, monster)
        if (health := zone.need(monster, Health)).current < health.maximum:
            _mend(zone, monster, health.maximum)
        mind = zone.need(monster, Mind)
        if mind.target == removed.entity and mind.lead and way_at(zone, mind.lead):
            _gather(zone, monster, mind.lead)


def _gather(zone: Zone, hunter: Entity, way: Cell) -> None:
    """Put a hunter as near to a way out as it could have walked, leaving the way itself free."""
    here = cell_of(zone, hunter)
    if here is None or not 1 < steps_between(here, way) <= GATHERING_DISTANCE or zone.has(hunter, Hidden):
        return
    if part_of(zone, hunter, Boss) or not can_walk_to(zone, hunter, way):
        return
    for cell in cells_outward(zone, way):
        if cell == here:
            return
        if cell != way and is_free(zone, cell) and not danger(zone, hunter, cell):
            place(zone, hunter, cell)
            return
