"""The chests and bags that a hero knows of, and its stash. `knowledge.items.container_contents` says what one holds."""

from dataclasses import dataclass

from mud.core.component import Entity
from mud.grid.geometry import Cell
from mud.rules.items.handling import STASH, Stash, can_open, has_looted
from mud.rules.items.stacks import Container, capacity
from mud.rules.perception.sight import look_of
from mud.rules.space import cell_of
from mud.rules.town.services import stash_of
from mud.view.knowledge.items import inventory_of
from mud.view.view import View


@dataclass(frozen=True, slots=True)
class KnownContainer:
    """A chest, a bag or the hero's stash."""

    id: Entity
    name: str
    cell: Cell  # The hero must be on or beside this cell to reach into it.
    is_chest: bool  # It stands on the map, unlike a bag or the stash.
    unopened: bool  # It is a chest that the hero has yet to look in.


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
    """List those that the hero could reach into without moving: opened chests beside it, its stash, and its bags."""
    zone, hero = view._zone, view.hero
    chests = [(thing.id, thing.look.name) for thing in view.things if has_looted(zone, hero, thing.id)]
    bags = [(item.id, item.look.name) for item in inventory_of(view).items]
    return [
        _known_container(view, entity, name, view.cell)
        for entity, name in (*chests, (own_stash(view), "stash"), *bags)
        if can_open(zone, hero, entity)
    ]


def containers_out_of_reach(view: View) -> list[KnownContainer]:
    """List those on the hero's map that it would first have to walk to or open, nearest first."""
    zone, found = view._zone, []
    for thing in (thing for thing in view.things if thing.section == "fixture"):
        entity = own_stash(view) if zone.entities.has_tag(thing.id, STASH) else thing.id
        if zone.has(entity, Container) and not can_open(zone, view.hero, entity):
            found.append(_known_container(view, entity, thing.look.name, thing.cell))
    return found


def _known_container(view: View, entity: Entity, name: str, cell: Cell) -> KnownContainer:
    is_chest = cell_of(view._zone, entity) is not None
    return KnownContainer(entity, name, cell, is_chest, is_chest and not has_looted(view._zone, view.hero, entity))
