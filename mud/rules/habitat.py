"""Where each kind is met: on which floors, as which floor's boss, or at which spot in the town.

A kind says this of itself, so a pack adds a monster, an item or a person without editing any list.
"""

from collections.abc import Callable, Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault, Name, Span
from mud.core.errors import suggest
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.rules.kinds import Kind, KindId, KindPart

MAX_GROUP = 12


class FoundPart(KindPart):
    """Scatters it over the floors: a monster, an item, or a fixture such as a trap or a chest."""

    key = "found"

    depths: Span
    """The first floor and the last."""
    weight: Annotated[int, Field(ge=1, le=1000)] = 10
    """How often it is chosen, relative to the other kinds of its section at that depth."""
    group: Annotated[Span, Field(description=f"At most {MAX_GROUP} are placed.")] = (1, 1)
    """How many stand together."""
    escort: Annotated[tuple[KindId, ...], Field(max_length=MAX_GROUP)] = ()
    """Others that stand with it, one of each."""

    def roll_group(self, kind: Kind, rng: Rng) -> list[str]:
        """Roll the size of one group, and return the id of each member's kind, escorts included."""
        return [kind.id] * max(1, min(rng.between(*self.group), MAX_GROUP)) + [*self.escort]


class Boss(KindPart):
    """Makes it the boss of one floor, waiting at that floor's goal."""

    key = "boss"

    depth: Annotated[int, Field(ge=1, le=1000)]
    """The depth of its floor."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.depth > (last := max(region.depths[1] for region in catalog.section_by_name("region"))):
            yield ("depth",), f"must be from 1 to {last}, the deepest floor, or the game could not be won"


class TownPart(KindPart):
    """Places it in the town."""

    key = "town"

    spot: Name
    """One of the spots that the town's map marks. If that is taken, it stands as near as it can."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        spots = catalog.section_by_name("town")[0].spots
        if self.spot not in spots:
            remedy = suggest(self.spot, spots) or f" Its spots are {', '.join(spots)}."
            yield ("spot",), f'the town has no spot "{self.spot}".{remedy}'


def found_at(catalog: Catalog, depth: int, wanted: Callable[[Kind], bool]) -> list[tuple[Kind, int]]:
    """Return (kind, weight) for each wanted kind that is found at this depth, ready for `Rng.weighted`."""
    return [
        (kind, found.weight)
        for kind in catalog.all(Kind).values()
        if (found := kind.part(FoundPart)) and found.depths[0] <= depth <= found.depths[1] and wanted(kind)
    ]


def bosses_at(catalog: Catalog, depth: int) -> list[Kind]:
    return [kind for kind in catalog.all(Kind).values() if (boss := kind.part(Boss)) and boss.depth == depth]


def register(registry: Registry) -> None:
    registry.strategy(KindPart, FoundPart, Boss, TownPart)
