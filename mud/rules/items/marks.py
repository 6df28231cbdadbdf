"""Marks: the runes that found weapons and armour may bear.

Anyone can see that a thing is marked, but not with what, until it is worn or assayed. A bad mark then clings until its
wearer has seen enough new ground, so that waiting will not shake it off.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Name, Span, Text
from mud.core.component import Entity, Ref
from mud.core.naming import known_as
from mud.core.rng import Rng
from mud.rules.abilities.reactions import Reactions
from mud.rules.habitat import EVERY_DEPTH
from mud.rules.items.stacks import Marked
from mud.rules.perception.memory import Sighting
from mud.rules.stats import ModifierTable
from mud.rules.zone import Zone

UNKNOWN_MARK = "?"  # Stands in for the id of a mark that has not shown what it is.


@known_as("mark")
class Mark(Definition):
    """A rune that found gear may bear. A slot's `marked` says how often."""

    name: Name
    """What follows the item's name, such as "of the wasp"."""
    description: Text = ""
    """Shown with the item, once the mark is known."""
    slots: Annotated[tuple[Annotated[str, Ref("slot")], ...], Field(min_length=1)]
    """The slots of the gear that may bear it."""
    depths: Span = EVERY_DEPTH
    """The depths at which it is found."""
    weight: Annotated[int, Field(ge=1, le=1000)] = 10
    """How often it is chosen, against the other marks for that slot and depth."""
    modifiers: ModifierTable = Field(default_factory=dict)
    """Changes to the wearer's stats."""
    improves: ModifierTable = Field(default_factory=dict)
    """What each of the item's improvements adds, besides what it adds to the item."""
    reactions: Reactions = ()
    """What it does by itself in a fight."""
    clings: Annotated[int, Field(ge=0, le=5000)] = 0
    """Makes it a bad one, which stays on until its wearer has seen this many cells of new ground, or improves it."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not (self.modifiers or self.improves or self.reactions):
            yield (), "a mark needs `modifiers`, `improves` or `reactions`"


def marks_for(catalog: Catalog, slot: str, depth: int, *, good_only: bool = False) -> list[tuple[Mark, int]]:
    """Return the marks that gear for this slot may bear at a depth, with their weights."""
    return [
        (mark, mark.weight)
        for mark in catalog.all(Mark).values()
        if slot in mark.slots and mark.depths[0] <= depth <= mark.depths[1] and not (good_only and mark.clings)
    ]


def roll_mark(zone: Zone, item: Entity, slot: str, rng: Rng, *, good_only: bool = False) -> None:
    """Give a new item a random mark, if there is any for its slot at this depth."""
    if options := marks_for(zone.catalog, slot, zone.place.depth, good_only=good_only):
        mark = rng.weighted(options)
        zone.set(item, Marked(mark.id, clings=mark.clings))


def mark_of(zone: Zone, item: Entity) -> Mark | None:
    """Return the mark that an item bears, whether or not it is known."""
    marked = zone.get(item, Marked)
    return zone.catalog.get(Mark, marked.mark) if marked else None


def apparent_mark(marked: Marked | None) -> str:
    """Return what shows of a mark: its id, UNKNOWN_MARK, or nothing if there is no mark."""
    if marked is None:
        return ""
    return marked.mark if marked.known else UNKNOWN_MARK


def marked_name(catalog: Catalog, name: str, apparent: str) -> str:
    """Return an item's name with what shows of its mark, such as "marked dagger" or "dagger of the wasp"."""
    if mark := catalog.all(Mark).get(apparent):
        return f"{name} {mark.name}"
    return f"marked {name}" if apparent else name


def note_mark(seen: Sighting, marked: Marked) -> Sighting:
    """Add to a Sighting what shows of a mark."""
    return replace(seen, mark=apparent_mark(marked))


def make_known(zone: Zone, item: Entity) -> bool:
    """Make an item's mark show for what it is, and return whether that is news."""
    marked = zone.get(item, Marked)
    if marked is None or marked.known:
        return False
    zone.set(item, replace(marked, known=True))
    return True
