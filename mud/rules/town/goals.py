"""The goals that a quest can set: reach, vanquish, slay, fetch and rescue.

A goal spawns its own target for a hero who needs one. So no quest depends on what a floor was made with, or on what
other heroes have left of it.
"""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault, Strategy
from mud.core.component import NOBODY, Entity, Ref
from mud.core.naming import known_as
from mud.core.rng import Rng
from mud.grid.geometry import STEPS, Cell, add
from mud.rules.areas import (
    Depth,
    Floor,
    describe_floor,
    find_floor,
    floor_name_faults,
    floor_of,
    floors_of,
    locate_floor,
)
from mud.rules.campaign import AreaId, campaign
from mud.rules.combat.health import HealthPart
from mud.rules.effects.motion import Summoned
from mud.rules.followers import Follower
from mud.rules.habitat import bosses_at, bosses_of, contenders, counts_as, found_at
from mud.rules.heroes import heroes
from mud.rules.items.effects import count_carried, take_away
from mud.rules.items.handling import claimed_by_another
from mud.rules.items.stacks import Claim, Coins, ItemId
from mud.rules.kinds import Identity, Kind
from mud.rules.perception.phrases import definite_name
from mud.rules.perception.sight import field_of_view
from mud.rules.progression.endings import Feats, has_reached
from mud.rules.sides import HEROES, SidePart
from mud.rules.space import Position, cells_outward, danger, entities_at, is_free, nearest_free, spawn
from mud.rules.zone import Zone

QUEST_SPAWN = "quest_spawn"  # The tag of a monster that was made for a `slay` goal, and is made again if it is wasted.


@known_as("goal")
class Goal(Strategy):
    """The base of what a quest asks a hero to do."""

    chosen_by: ClassVar[str] = "is"
    depth: Annotated[Depth, Field(ge=1)] | None = None
    """The depth at which it is to be done. By default it is the last floor of the area."""
    area: AreaId | None = None
    """The area in which it is to be done, if not the main descent."""

    def floor(self, catalog: Catalog) -> Floor:
        return find_floor(catalog, self.area, self.depth, last=True)

    def is_here(self, zone: Zone) -> bool:
        floor, here = self.floor(zone.catalog), zone.place.address
        return (floor.area.id, floor.number) == (here.area, here.floor)

    def where(self, catalog: Catalog) -> str:
        """Return a phrase such as "on depth 3"."""
        return locate_floor(catalog, self.floor(catalog))

    def progress(self, zone: Zone, hero: Entity, tally: int) -> tuple[int, int]:
        """Return how much is done, and out of how much. `tally` is the journal's count for this quest."""
        return tally, 1

    def task(self, catalog: Catalog) -> str:
        """Return the goal as an order, such as "Reach depth 3"."""
        raise NotImplementedError

    def targets(self, zone: Zone, hero: Entity) -> list[Entity]:
        """Return the creatures or things on the goal's floor that the hero has to find."""
        return []

    def spawn_targets(self, zone: Zone, hero: Entity, missing: int) -> None:
        """Spawn whatever the hero needs on the goal's floor and would not find there."""

    def hand_in(self, zone: Zone, hero: Entity) -> None:
        """Take from the hero whatever the giver asked for."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        guarded = [floor.depth for floor in floors_of(catalog, campaign(catalog).descent) if bosses_at(catalog, floor)]
        if self.area is None and self.depth and guarded and self.depth > guarded[-1]:
            yield ("depth",), f"the game ends on depth {guarded[-1]}, so this could never be finished"
        else:
            yield from floor_name_faults(catalog, self.area, self.depth)


def placed_of_kind(zone: Zone, kind: str) -> list[Entity]:
    """Return the entities of a kind that are on the map, leaving out followers."""
    placed = (entity for entity in zone.entities.query(Identity, Position) if not zone.has(entity, Follower))
    return [entity for entity in placed if zone.need(entity, Identity).kind == kind]


def _hiding_place(zone: Zone, kind: str) -> Cell:
    """Choose a cell for a target: far from the stairs up and, if possible, out of sight and with room round it."""
    cells = [c for c in cells_outward(zone, zone.place.start) if is_free(zone, c) and not danger(zone, NOBODY, c)]
    far = [
        cell for cell in cells[len(cells) // 2 :] if not zone.ground.tile(cell).stairs and not entities_at(zone, cell)
    ]
    roomy = [cell for cell in far if all(is_free(zone, add(cell, step)) for step in STEPS)] or far
    sights = [field_of_view(zone, hero) for hero in heroes(zone)]
    unseen = [cell for cell in roomy if not any(cell in sight for sight in sights)]
    return Rng.of(kind, *zone.place.start, *zone.place.goal).choice(unseen or roomy or cells or [zone.place.start])


class _GuardedGoal(Goal):
    """The base of goals whose target is spawned with monsters to guard it."""

    guards: Annotated[int, Field(ge=0, le=6)] = 0
    """How many monsters of that depth guard it. They give no experience or loot, since they may be spawned again."""

    def _spawn_with_guards(self, zone: Zone, kind: str, *components: object) -> Entity:
        cell = _hiding_place(zone, kind)
        target = spawn(zone, kind, cell, *components)
        kinds = found_at(zone.catalog, floor_of(zone), lambda kind: kind.section == "monster")
        # Earlier guards still count, wherever they have wandered, so that coming and going can't fill the floor.
        guard_tag = f"guards_{kind}"
        posted = sum(zone.entities.has_tag(other, guard_tag) for other in zone.entities.query(Summoned))
        if not kinds:
            return target
        for _ in range(self.guards - posted):
            if post := nearest_free(zone, cell):
                zone.entities.tag(spawn(zone, zone.rng.weighted(kinds).id, post, Summoned(target)), guard_tag)
        return target


class Reach(Goal):
    """A goal to set foot on a floor."""

    key = "reach"

    def progress(self, zone: Zone, hero: Entity, tally: int) -> tuple[int, int]:
        return int(has_reached(zone, hero, self.floor(zone.catalog))), 1

    def task(self, catalog: Catalog) -> str:
        return f"Reach {describe_floor(catalog, self.floor(catalog))}"


class Vanquish(Goal):
    """A goal to kill the boss of a floor. It counts even if it was done before the quest was taken."""

    key = "vanquish"

    def progress(self, zone: Zone, hero: Entity, tally: int) -> tuple[int, int]:
        bosses = bosses_at(zone.catalog, self.floor(zone.catalog))
        return sum(boss.id in zone.need(hero, Feats).bosses for boss in bosses), len(bosses)

    def task(self, catalog: Catalog) -> str:
        bosses = bosses_at(catalog, self.floor(catalog))
        names = " and ".join(" or ".join(map(definite_name, contenders(catalog, boss))) for boss in bosses)
        return f"Bring down {names} {self.where(catalog)}"

    def targets(self, zone: Zone, hero: Entity) -> list[Entity]:
        beaten = zone.need(hero, Feats).bosses
        standing = [boss.id for boss in bosses_of(zone) if counts_as(boss) not in beaten]
        return [each for kind in standing for each in placed_of_kind(zone, kind)]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if faults := list(floor_name_faults(catalog, self.area, self.depth)):
            yield from faults
        elif not bosses_at(catalog, floor := self.floor(catalog)):
            yield ("depth",), f"{describe_floor(catalog, floor)} has no boss"


class Slay(_GuardedGoal):
    """A goal to kill some monsters of one kind. Those killed on other floors count too."""

    key = "slay"
    monster: Annotated[str, Ref("monster")]
    """Which kind."""
    count: Annotated[int, Field(ge=1, le=12)] = 1
    """How many."""

    def progress(self, zone: Zone, hero: Entity, tally: int) -> tuple[int, int]:
        return tally, self.count

    def task(self, catalog: Catalog) -> str:
        kind = catalog.get(Kind, self.monster)
        whom = definite_name(kind) if self.count == 1 else f"{self.count} of the {kind.name} kind"
        return f"Slay {whom} {self.where(catalog)}"

    def targets(self, zone: Zone, hero: Entity) -> list[Entity]:
        return [each for each in placed_of_kind(zone, self.monster) if not zone.has(each, Summoned)]

    def spawn_targets(self, zone: Zone, hero: Entity, missing: int) -> None:
        for _ in range(missing - len(self.targets(zone, hero))):
            if target := self._spawn_with_guards(zone, self.monster):
                zone.entities.tag(target, QUEST_SPAWN)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        yield from super().faults(catalog)
        kind = catalog.get(Kind, self.monster)
        if not kind.part(HealthPart):
            yield ("monster",), "it has no `health`, so it can't be slain"
        elif (side := kind.part(SidePart)) and side.value == HEROES:
            yield ("monster",), "it is on the heroes' `side`, so they can't attack it"


class Fetch(_GuardedGoal):
    """A goal to bring back an item. Each hero has its own to find."""

    key = "fetch"
    item: ItemId
    """Which item."""

    def progress(self, zone: Zone, hero: Entity, tally: int) -> tuple[int, int]:
        return count_carried(zone, hero, self.item), 1

    def task(self, catalog: Catalog) -> str:
        source = describe_floor(catalog, self.floor(catalog))
        return f"Fetch {definite_name(catalog.get(Kind, self.item))} from {source}"

    def targets(self, zone: Zone, hero: Entity) -> list[Entity]:
        return [item for item in placed_of_kind(zone, self.item) if not claimed_by_another(zone, hero, item)]

    def spawn_targets(self, zone: Zone, hero: Entity, missing: int) -> None:
        if not self.targets(zone, hero):
            self._spawn_with_guards(zone, self.item, Claim(hero, None))

    def hand_in(self, zone: Zone, hero: Entity) -> None:
        take_away(zone, hero, self.item)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        yield from super().faults(catalog)
        if catalog.get(Kind, self.item).part(Coins):
            yield ("item",), "money is not carried as an item, so it can't be fetched"


class Rescue(_GuardedGoal):
    """A goal to find a person, and free them with a reply that has the effect "free"."""

    key = "rescue"
    person: Annotated[str, Ref("person")]
    """Whom to find."""

    def task(self, catalog: Catalog) -> str:
        return f"Find {definite_name(catalog.get(Kind, self.person))} {self.where(catalog)}"

    def targets(self, zone: Zone, hero: Entity) -> list[Entity]:
        return placed_of_kind(zone, self.person)

    def spawn_targets(self, zone: Zone, hero: Entity, missing: int) -> None:
        if not self.targets(zone, hero):
            self._spawn_with_guards(zone, self.person)
