"""The `[game]` table: what makes a set of packs one whole game, such as where it starts."""

from collections.abc import Iterator
from typing import Annotated

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault
from mud.core.component import Ref
from mud.core.naming import known_as
from mud.core.registry import Registry

AreaId = Annotated[str, Ref("area")]


@known_as("game")
class Campaign(Definition):
    """The game as a whole. There is one, and a pack changes it by writing to its id."""

    start: AreaId
    """Where new heroes begin. Those who go home, or whose floor is gone, are taken there too."""
    descent: AreaId | None = None
    """The main descent: the generated area that a `depth` means wherever no area is named. Delves start there."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if (other := next(iter(catalog.all(Campaign)))) != self.id:
            yield (), f"there can be only one game, and [game.{other}] is another"


def campaign(catalog: Catalog) -> Campaign:
    [game, *_] = catalog.all(Campaign).values()
    return game


def register(registry: Registry) -> None:
    registry.section("game", Campaign)
