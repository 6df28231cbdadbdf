"""How a monster notices a foe. The cheapest test comes first: distance, then facing, then one line of sight.

Sight is symmetric, so the line is looked up in the foe's field of view, which a whole crowd shares.
"""

from bisect import insort

from mud.core.component import NOBODY, Entity
from mud.core.ticks import ACTION
from mud.grid.geometry import MAX_SIDE, Cell, steps_between, within
from mud.grid.sight import MAX_SIGHT
from mud.rules.abilities.shapes import MAX_RANGE
from mud.rules.ai.darkness import range_by_light
from mud.rules.ai.feuds import rivals_in_range
from mud.rules.ai.mind import MindPart, Thought, give_up_time
from mud.rules.followers import leader_of
from mud.rules.perception.sight import Hidden, field_of_view
from mud.rules.roles import STATS
from mud.rules.sides import Side, are_rivals, side_of
from mud.rules.space import Position, placed_within, touching
from mud.rules.stats import stat
from mud.rules.turns import in_play
from mud.rules.zone import Zone

TRACKING_TICKS = 3 * ACTION  # How long it still knows where a foe is after losing sight, so that a corner is no escape.
# By distance: the chance at each thought, per cent, that a monster senses someone behind it.
REAR_NOTICE_CHANCE = {1: 40, 2: 15, 3: 10}
STEALTH_FLOOR = 3  # No stealth hides a lit hero from a monster that faces it within this many cells.
SILENT_STEALTH = 5  # The stealth at which that chance is gone.


class SideIndex:
    """An index of the members of each side, in id order."""

    def __init__(self, zone: Zone) -> None:
        self.members: dict[str, list[Entity]] = {}
        zone.entities.watch(Side, self._changed)

    def _changed(self, entity: Entity, old: Side | None, new: Side | None) -> None:
        if old:
            self.members[old.name].remove(entity)
        if new:
            insort(self.members.setdefault(new.name, []), entity)


def allies_near(zone: Zone, entity: Entity, here: Cell, radius: int) -> list[Entity]:
    """Return the other members of the entity's side within `radius`, but for its rivals, in id order."""
    members = zone.cache(SideIndex).members.get(side_of(zone, entity), [])
    near = placed_within(zone, members, here, radius)
    return [other for other, _ in near if other != entity and not are_rivals(zone, entity, other)]


def look_for_foes(thought: Thought, part: MindPart, *, watchful: bool) -> None:
    """Update whom the monster is after, and where they are. One that is not `watchful` notices no one new."""
    zone, here, old_lead = thought.zone, thought.here, thought.lead
    sight = stat(zone, thought.entity, STATS.sight)
    candidates, thought.nearest_foe_distance = _foes_in_range(thought, sight)
    if zone.place.safe or not (watchful or old_lead):
        candidates = []
    candidates.sort()
    for _, other, cell in candidates:
        if not within(here, cell, sight) or zone.has(other, Hidden) or not in_play(zone, other):
            continue
        if old_lead is None and not _would_notice(thought, other, cell, sight):
            thought.watched = thought.watched or here in field_of_view(zone, other)
            continue
        visible = here in zone.ground.sight_lines.sight(cell, max(sight, MAX_RANGE))
        visible = visible and within(here, cell, range_by_light(zone, thought.entity, other, sight, alert=True))
        if visible or (other == thought.target and zone.now - thought.sensed <= TRACKING_TICKS):
            if cell != old_lead:
                was_adjacent = old_lead is not None and touching(zone, here, old_lead)
                thought.foe_stepped_away = other == thought.target and was_adjacent
                thought.route = ()
            thought.target, thought.foe, thought.lead, thought.visible = other, cell, cell, visible
            thought.arrived = False
            thought.sensed = zone.now if visible else thought.sensed
            thought.until = give_up_time(zone, part, here, cell)
            return
    if zone.now >= thought.until:
        thought.forget()
    elif not zone.has(thought.target, Position):
        thought.target = NOBODY


def _foes_in_range(thought: Thought, sight: int) -> tuple[list[tuple[int, Entity, Cell]], int]:
    """Return (rank, foe, cell) for each foe within `sight` steps, and the distance to the nearest foe anywhere.

    Walls are ignored. The lowest rank is the foe that the monster would rather go after.
    """
    zone, here = thought.zone, thought.here
    x, y = here
    positions, own_side = zone.table(Position), side_of(zone, thought.entity)
    candidates, nearest = [], MAX_SIDE
    for side, members in zone.cache(SideIndex).members.items():
        if side == own_side:
            continue
        for other in members:
            if position := positions.get(other):
                # This is `steps_between`, written out because every thought does it for every hero.
                other_x, other_y = position.cell
                if (across := abs(other_x - x)) > sight and across >= nearest:
                    continue
                distance = across if across > (down := abs(other_y - y)) else down
                if distance < nearest:
                    nearest = distance
                if distance <= sight and own_side:  # One with no side has no foes, but walks faster in company.
                    candidates.append((_rank(thought, other, distance), other, position.cell))
    for other, cell in rivals_in_range(thought, sight) if nearest <= MAX_SIGHT else ():
        candidates.append((_rank(thought, other, steps_between(here, cell)), other, cell))
    return candidates, nearest


def _rank(thought: Thought, foe: Entity, distance: int) -> int:
    """Rank a foe by its distance. A monster keeps to its target unless another is a good deal nearer."""
    return 2 * distance if foe != thought.target else max(1, 2 * distance - 5)


def _would_notice(thought: Thought, other: Entity, cell: Cell, sight: int) -> bool:
    """Return whether a monster that suspects nothing notices `other`, if no wall is between them.

    It sees one cell less than its sight, so that even a hero of no stealth sees it first.
    """
    zone, here = thought.zone, thought.here
    stealth = stat(zone, leader_of(zone, other) or other, STATS.stealth)  # A follower treads as its hero does.
    reach = max(1, min(sight - 1, STEALTH_FLOOR), sight - 1 - stealth)
    if not within(here, cell, reach):
        return False
    if not within(here, cell, range_by_light(zone, thought.entity, other, reach, alert=False)):
        return False
    if _is_ahead(here, zone.need(thought.entity, Position).facing, cell):
        return True
    chance = REAR_NOTICE_CHANCE.get(steps_between(here, cell), 0) * (SILENT_STEALTH - stealth) // SILENT_STEALTH
    return chance > 0 and zone.rng.chance(chance)


def _is_ahead(here: Cell, facing: Cell, cell: Cell) -> bool:
    """Return whether `cell` is within about 75° of `facing`. That is where the cosine is 1/4, hence the 16."""
    dx, dy = cell[0] - here[0], cell[1] - here[1]
    dot = dx * facing[0] + dy * facing[1]
    return dot > 0 and 16 * dot * dot >= (dx * dx + dy * dy) * (facing[0] ** 2 + facing[1] ** 2)
