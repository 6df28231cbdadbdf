"""Where each kind is met: on which floors, as which floor's boss, or at which spot of a drawn area.

A kind says this of itself, so a pack adds a monster, an item or a person without editing any list.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault, Name, Span
from mud.core.component import Ref, component
from mud.core.errors import suggest
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.rules.areas import Area, Depth, Floor, belongs_on, find_floor, floor_name_faults, floor_of, is_descent
from mud.rules.campaign import AreaId, campaign
from mud.rules.kinds import Kind, KindId, KindPart, ValuePart
from mud.rules.zone import MAX_DEPTH, Zone

MAX_GROUP = 12
EVERY_DEPTH = (0, MAX_DEPTH)


class FoundPart(KindPart):
    """Scatters it over generated floors: a monster, an item, or a fixture such as a trap or a chest."""

    key = "found"

    depths: Span = EVERY_DEPTH
    """The first depth and the last. It may be left out if an area is named."""
    area: AreaId | None = None
    """The only area in which it is found. With none, it is found in the main descent and in areas that borrow."""
    weight: Annotated[int, Field(ge=1, le=1000)] = 10
    """How often it is chosen, relative to the other kinds of its section at that depth."""
    always: Annotated[int, Field(ge=0, le=MAX_GROUP)] = 0
    """For an item: how many more lie on each floor where it is found. An area that only borrows it has none."""
    group: Annotated[Span, Field(description=f"At most {MAX_GROUP} are placed.")] = (1, 1)
    """How many stand together."""
    escort: Annotated[tuple[KindId, ...], Field(max_length=MAX_GROUP)] = ()
    """Others that stand with it, one of each."""

    def roll_group(self, kind: Kind, rng: Rng) -> list[str]:
        """Roll the size of one group, and return the id of each member's kind, escorts included."""
        return [kind.id] * max(1, min(rng.between(*self.group), MAX_GROUP)) + [*self.escort]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not self.area and "depths" not in self.model_fields_set:
            yield (), "say where it is found, with `depths` or an `area`"


class Boss(KindPart):
    """Makes it the boss of one floor, waiting at that floor's goal unless a drawn map places it."""

    key = "boss"

    depth: Annotated[Depth, Field(ge=1)] | None = None
    """The depth of its floor. By default it is the last floor of the area."""
    area: AreaId | None = None
    """Its area, if not the main descent."""
    instead_of: Annotated[str, Ref("monster")] | None = None
    """Makes it the rival of the boss of a generated floor: each seed has one of them, and its fall counts as that
    boss's. It stands down if a later pack changes or names that boss, and not this one."""

    def floor(self, catalog: Catalog) -> Floor:
        post = catalog.get(Kind, self.instead_of).part(Boss) if self.instead_of else None
        return find_floor(catalog, (post or self).area, (post or self).depth, last=True)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not self.instead_of:
            yield from floor_name_faults(catalog, self.area, self.depth)
        elif self.area or self.depth:
            yield ("instead_of",), "a rival has the floor of the boss that it stands in for, so give no depth or area"
        elif (post := catalog.get(Kind, self.instead_of).part(Boss)) and post.instead_of:
            yield ("instead_of",), f'"{self.instead_of}" is a rival itself; name "{post.instead_of}"'


@component(name="mud.rivals")
class Rivals:
    """The rivals that a floor was made with. It is a component of the zone, which so keeps its boss for good."""

    kinds: tuple[KindId, ...]


class Bound(ValuePart):
    """With true it is never turned and never leaves its floor, like a boss."""

    key = "bound"
    value: bool


class TownPart(KindPart):
    """Places it in a town, or in any other drawn area."""

    key = "town"

    spot: Name
    """One of the spots that the map marks. If that is taken, it stands as near as it can."""
    area: AreaId | None = None
    """Which area. By default it is the start if that has such a spot, or else the one area that has."""

    def areas(self, catalog: Catalog) -> list[Area]:
        """Return the areas that it could mean. In sound content there is just one."""
        named = catalog.get(Area, self.area or campaign(catalog).start)
        if self.area or self.spot in named.spots:
            return [named]
        return [area for area in catalog.all(Area).values() if self.spot in area.spots]

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        areas = self.areas(catalog)
        if len(areas) > 1:
            yield ("spot",), f"{' and '.join(area.id for area in areas[:2])} both have this spot, so name the `area`"
        elif not areas:
            for section in ("area", "town"):
                catalog.section_by_name(section)  # It raises if one of them failed to load, and may be the one meant.
            spots = sorted({spot for area in catalog.all(Area).values() for spot in area.spots})
            remedy = suggest(self.spot, spots) or f" There are: {', '.join(spots[:40])}."
            yield ("spot",), f'no area has a spot "{self.spot}".{remedy}'
        elif reason := areas[0].why_no_spot(self.spot):
            yield ("spot",), reason


def found_at(catalog: Catalog, floor: Floor, wanted: Callable[[Kind], bool]) -> list[tuple[Kind, int]]:
    """Return (kind, weight) for each wanted kind that is found on this floor, ready for `Rng.weighted`."""
    known, where = catalog.derived(_found_by_floor), (floor.area.id, floor.number, floor.depth)
    if where not in known:
        kinds = catalog.derived(_found_kinds)
        known[where] = [(kind, found.weight) for kind, found in kinds if _is_found_on(catalog, floor, kind, found)]
    return [each for each in known[where] if wanted(each[0])]


def _found_by_floor(catalog: Catalog) -> dict[tuple[str, int, int], list[tuple[Kind, int]]]:
    """Make a catalog's cache of all that is found on each floor. Making a floor asks several times."""
    return {}


def always_found_at(catalog: Catalog, floor: Floor) -> list[tuple[Kind, int]]:
    """Return (kind, count) for each item that is certain to lie on this floor."""
    on_descent = is_descent(catalog, floor.area.id)
    certain = (each for each in catalog.derived(_certain_items) if each[1].area or on_descent)
    return [(kind, found.always) for kind, found in certain if _is_found_on(catalog, floor, kind, found)]


def _is_found_on(catalog: Catalog, floor: Floor, kind: Kind, found: FoundPart) -> bool:
    return found.depths[0] <= floor.depth <= found.depths[1] and belongs_on(catalog, floor, kind.section, found.area)


def _certain_items(catalog: Catalog) -> list[tuple[Kind, FoundPart]]:
    return [(kind, found) for kind, found in catalog.derived(_found_kinds) if kind.section == "item" and found.always]


def _found_kinds(catalog: Catalog) -> list[tuple[Kind, FoundPart]]:
    return [(kind, found) for kind in catalog.all(Kind).values() if (found := kind.part(FoundPart))]


def _bosses_by_floor(catalog: Catalog) -> dict[tuple[str, int], list[Kind]]:
    bosses: dict[tuple[str, int], list[Kind]] = {}
    for kind in catalog.all(Kind).values():
        if (boss := kind.part(Boss)) and not boss.instead_of:
            floor = boss.floor(catalog)
            bosses.setdefault((floor.area.id, floor.number), []).append(kind)
    return bosses


def bosses_at(catalog: Catalog, floor: Floor) -> list[Kind]:
    """Return the bosses that a floor's quests and stairs ask for. On some seeds a rival stands in for one."""
    return catalog.derived(_bosses_by_floor).get((floor.area.id, floor.number), [])


def _rivals_by_boss(catalog: Catalog) -> dict[str, list[Kind]]:
    rivals: dict[str, list[Kind]] = {}
    for kind in catalog.all(Kind).values():
        if (part := kind.part(Boss)) and part.instead_of:
            # A pack that builds on a boss, and knows nothing of its rival, must be able to count on meeting it.
            is_known = catalog.last_mention(kind) >= catalog.last_mention(catalog.get(Kind, part.instead_of))
            if is_known and not part.floor(catalog).area.map:
                rivals.setdefault(part.instead_of, []).append(kind)
    return rivals


def contenders(catalog: Catalog, boss: Kind) -> list[Kind]:
    """Return a boss and its rivals, of which each seed has one."""
    return [boss, *catalog.derived(_rivals_by_boss).get(boss.id, ())]


def counts_as(kind: Kind) -> str:
    """Return the id under which a kind's fall is recorded: its own, or that of the boss that it stands in for."""
    part = kind.part(Boss)
    return part.instead_of if part and part.instead_of else kind.id


def choose_bosses(catalog: Catalog, floor: Floor, seed: str) -> list[Kind]:
    """Return the bosses that a new floor is made with. The choice depends on the seed alone."""
    return [Rng.of(seed, "boss", boss.id).choice(contenders(catalog, boss)) for boss in bosses_at(catalog, floor)]


def bosses_of(zone: Zone) -> list[Kind]:
    """Return the bosses that a zone was made with, dead or alive."""
    rivals = (zone.catalog.get(Kind, id) for id in (zone.get(zone.id, Rivals) or Rivals(())).kinds)
    standing_in = {counts_as(rival): rival for rival in rivals}
    return [standing_in.get(boss.id, boss) for boss in bosses_at(zone.catalog, floor_of(zone))]


def note_rivals(zone: Zone, kinds: Iterable[str]) -> None:
    """Record which of the kinds that a new zone is made with are rivals."""
    if rivals := sorted({id for id in kinds if counts_as(zone.catalog.get(Kind, id)) != id}):
        zone.set(zone.id, Rivals(tuple(rivals)))


def register(registry: Registry) -> None:
    registry.component(Rivals)
    registry.strategy(KindPart, FoundPart, Boss, Bound, TownPart)
