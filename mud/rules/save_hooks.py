"""Hooks by which a feature says how its saved state is checked, and how it follows a change of content.

`mud.sim.reconcile` calls them. A feature whose components only hold ids marked with `Ref` needs none of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from pydantic import ValidationError

from mud.content.catalog import Catalog
from mud.core.component import Entity, decode, encode
from mud.core.registry import Hook, Registry
from mud.rules.tiles import Terrain
from mud.rules.zone import Zone

C = TypeVar("C")

FieldPath = tuple[str | int, ...]  # The field names and indexes that lead to a value inside a component.

SECTION_AND_ID = "a string that may name a definition as SECTION:ID"  # An `Annotated` mark, followed as `Ref` is.


@dataclass(eq=False)
class SavedEntity:
    """One entity of a save. Its components stay as JSON, so it can be edited before it is known to be sound."""

    registry: Registry
    scope: str
    entity: Entity
    data: dict[str, bytes] = field(default_factory=dict)  # By the component's saved name.

    def has(self, kind: type) -> bool:
        return self.registry.names[kind] in self.data

    def get(self, kind: type[C]) -> C | None:
        """Return a component, or None if it is absent or damaged."""
        try:
            return decode(kind, self.data[self.registry.names[kind]])
        except (KeyError, ValidationError):
            return None

    def set(self, component: object) -> None:
        self.data[self.registry.names[type(component)]] = encode(component)

    def remove(self, *kinds: type) -> None:
        for kind in kinds:
            self.data.pop(self.registry.names[kind], None)


class LostValue(NamedTuple):
    """A value that was taken out of a component because it names content that is gone."""

    missing: str  # As in `status "cursed"`.
    path: FieldPath
    value: object
    swapped: bool  # Whether `stand_in` took its place. Otherwise its list has closed up.
    stand_in: object = None


REQUIRED_OF_HEROES: Hook[type] = Hook("a component without which a saved hero is damaged")
FIND_DAMAGE: Hook[Callable[[SavedEntity, SavedEntity | None, Terrain | None], str | None]] = Hook(
    "what is wrong with a saved entity, given its holder and the ground of its zone"
)
IS_DISPOSABLE: Hook[Callable[[SavedEntity, object, LostValue], bool]] = Hook(
    "whether a value lost from (entity, component) is not worth keeping until its content returns"
)
REPAIR_ENTITY: Hook[Callable[[Catalog, SavedEntity, int, Sequence[LostValue]], None]] = Hook(
    "what to put right in an entity once its ids have been followed, given its zone's tick and what it lost"
)
REPAIR_HERO: Hook[Callable[[Zone, Entity], None]] = Hook(
    "what to work out again for a hero, in a zone that holds only heroes and what they carry"
)
REDRAW_ZONE: Hook[Callable[[Zone], bool]] = Hook(
    "how a saved zone's Place and Terrain change, after which it is loaded again; returns whether they did"
)
REPAIR_ZONE: Hook[Callable[[Zone], bool]] = Hook("what else to change in a saved zone; returns whether there was any")
CLAIMANT: Hook[Callable[[SavedEntity], Entity]] = Hook("the hero who owns what this entity holds, or NOBODY")
RETURN_TO_HOLDER: Hook[Callable[[SavedEntity, SavedEntity, Sequence[SavedEntity]], bool]] = Hook(
    "how (entity, holder, all else that it holds) is put back after being set aside; returns whether there is room"
)
