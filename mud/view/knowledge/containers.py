"""The chests and bags that a hero knows of, and its stash. `knowledge.items.container_contents` says what one holds."""

from dataclasses import dataclass

from mud.core.component import Entity
from mud.grid.geometry import Cell
from mud.rules.items.handling import Stash, can_open, has_looted
from mud.rules.items.loot import ContainerPart
from mud.rules.items.stacks import capacity
from mud.rules.perception.sight import look_of
from mud.rules.roles import TAGS
from mud.rules.town.services import stash_of
from mud.view.knowledge.items import inventory_of
from mud.view.knowledge.things import remembered_kind
from mud.view.seen import KnownThing
from mud.view.view import View


@dataclass(frozen=True, slots=True)
class KnownContainer:
    """A chest, a bag or the hero's stash."""

    id: Entity
    name: str
    cell: Cell  # The hero must be on or beside this cell to reach into it.
    is_chest: bool = False  # It stands on the map, unlike a bag or the stash.
    unopened: bool = False  # It is a chest that the hero has yet to look in.


@dataclass(frozen=True, slots=True)
class OpenContainer:
    """A container that the hero can reach into now."""

    name: str
    is_stash: bool
    capacity: int


def own_stash(view: View) -> Entity:
    return stash_of(view._zone, view.hero)


def open_container(view: View, container: Entity) -> OpenContainer | None:
    """Return a container if the hero can reach into it now, and otherwise None."""
    zone, hero = view._zone, view.hero
    if not can_open(zone, hero, container):
        return None
    return OpenContainer(look_of(zone, hero, container).name, zone.has(container, Stash), capacity(zone, container))


def containers_in_reach(view: View) -> list[KnownContainer]:
    """List the containers that the hero could reach into without moving: opened chests, its stash and its bags."""
    zone, hero = view._zone, view.hero
    chests = [_chest(view, thing, view.cell) for thing in view.things if has_looted(zone, hero, thing.id)]
    stash = KnownContainer(own_stash(view), "stash", view.cell)
    bags = [KnownContainer(item.id, item.look.name, view.cell) for item in inventory_of(view).items]
    return [each for each in (*chests, stash, *bags) if can_open(zone, hero, each.id)]


def containers_out_of_reach(view: View) -> list[KnownContainer]:
    """List the containers on the hero's map that it would first have to walk to or open, nearest first."""
    found = []
    for thing in (thing for thing in view.things if thing.section == "fixture"):
        kind = remembered_kind(view, thing)
        if TAGS.stash in kind.tags:
            found.append(KnownContainer(own_stash(view), thing.look.name, thing.cell))
        elif kind.part(ContainerPart):
            found.append(_chest(view, thing, thing.cell))
    return [each for each in found if not can_open(view._zone, view.hero, each.id)]


def _chest(view: View, thing: KnownThing, cell: Cell) -> KnownContainer:
    unopened = not has_looted(view._zone, view.hero, thing.id)
    return KnownContainer(thing.id, thing.look.name, cell, is_chest=True, unopened=unopened)
