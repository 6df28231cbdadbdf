"""The verbs that list and move items: inventory, get, drop and put. `using` has those that put an item to use."""

from typing import NamedTuple

from mud.core.component import NOBODY, Command, Entity
from mud.core.errors import Refusal
from mud.grid.geometry import Cell
from mud.rules.items.handling import Drop, Get, Put, SetAutoPickup
from mud.rules.items.treasuries import ChooseTreasure
from mud.rules.movement.interact import Interact
from mud.view.knowledge.containers import KnownContainer, containers_in_reach, containers_out_of_reach, open_container
from mud.view.knowledge.items import (
    KnownItem,
    container_contents,
    items_underfoot,
    lost_packs,
    picks_up_automatically,
    treasures_on_show,
)
from mud.view.menus.items import all_contents, inventory_menu, item_picker, known_items_menu
from mud.view.menus.menu import ShowMenu
from mud.view.parsing.items import find_carried, pick_item, split_at, split_count
from mud.view.parsing.targets import listed_row, pick_by_name
from mud.view.verb import Verb, VerbResult
from mud.view.verbs.using import equip, thing_with_prompt, unequip
from mud.view.view import View


class _Pickup(NamedTuple):
    """Something that `get NAME` could mean, and the command that takes it once the hero is at `cell`."""

    id: Entity
    name: str
    cell: Cell
    command: Command


def _find_container(view: View, words: str) -> KnownContainer:
    """Return the container that has this number, letter or name. Those within reach are tried first."""
    known = containers_in_reach(view) + containers_out_of_reach(view)
    if listed_row(view, words) or len(words) == 1:
        bags = {each.id: each for each in known}
        container = bags[find_carried(view, words, lambda item: None if item.id in bags else "That holds nothing.").id]
    else:
        container = pick_by_name(words, known, lambda each: each.name, "You know of no container here called")
    if container.unopened:
        raise Refusal(f"You have not looked in the {container.name}. Open it first.")
    return container


def _get(view: View, rest: str) -> VerbResult:
    first, _, others = rest.partition(" ")
    if first.casefold() == "off":
        return unequip(view, others.strip())
    words, source = split_at(rest, "from")
    takes_all = words.casefold() in ("", "all")
    if source:
        container = _find_container(view, source)
        if takes_all:
            return view.approach(container.cell, Get(source=container.id))
        return _take_from(view, words, container)
    if takes_all:
        return _get_all(view)
    if thing := thing_with_prompt(view, f"take {rest}"):
        return view.approach(thing.cell, Interact(thing.id))
    return _take_one_of(view, words, _pickups(view), "You know of no")


def _take_from(view: View, words: str, container: KnownContainer) -> Command:
    """Take one stack from a container. If a distant chest has none such, walk there and look in it."""
    try:
        return _take_one_of(view, words, _pickups_in(view, container), "It holds no")
    except Refusal:
        if not container.is_chest or open_container(view, container.id):
            raise
        # A refusal from here would tell the player that someone has emptied it.
        return view.approach(container.cell, Interact(container.id))


def _take_one_of(view: View, words: str, pickups: list[_Pickup], missing: str) -> Command:
    """Return the command that takes the stack with this number or name."""
    count, name = split_count(words)
    if row := listed_row(view, words):
        pickup = next((each for each in pickups if each.id == row.subject), None)
        if pickup is None:
            for container in containers_in_reach(view):
                if row.subject == all_contents(container.id):
                    return Get(source=container.id)
            raise Refusal(f"Number {words} in the last list was {row.label}, which is not there to take.")
    else:
        pickup = pick_item(name if count == 0 else words, pickups, lambda each: each.name, missing)
    return view.approach(pickup.cell, pickup.command)


def _get_all(view: View) -> Command:
    """Take a lost pack underfoot, or else the items underfoot, or else all that is in an open chest beside the hero."""
    if packs := [pack for pack in lost_packs(view) if pack.cell == view.cell]:
        return Interact(packs[0].id)
    if items_underfoot(view):
        return Get()
    chests = (each.id for each in containers_in_reach(view) if each.is_chest and container_contents(view, each.id))
    return Get(source=next(chests, NOBODY))


def _pickups_in(view: View, container: KnownContainer) -> list[_Pickup]:
    inside = container_contents(view, container.id)
    return [_Pickup(item.id, item.look.name, container.cell, Get(item.id)) for item in inside]


def _pickups(view: View) -> list[_Pickup]:
    """List what the hero could take: what is underfoot, then what is in containers at hand, then all the rest.

    Besides items, that means lost packs, and fixtures whose use is to take something, such as a key from its stand.
    What a treasury beside the hero shows comes last, since taking one of those can't be undone.
    """
    pack_ids = {pack.id for pack in lost_packs(view)}
    lying = []
    for thing in view.things:
        if thing.section == "item":
            lying.append(_Pickup(thing.id, thing.look.name, thing.cell, Get(thing.id)))
        elif thing.id in pack_ids or thing.prompt.startswith("take "):
            lying.append(_Pickup(thing.id, thing.look.name, thing.cell, Interact(thing.id)))
    inside = [pickup for container in containers_in_reach(view) for pickup in _pickups_in(view, container)]
    underfoot = [each for each in lying if each.cell == view.cell]
    on_show = [
        _Pickup(item.id, item.look.name, view.cell, ChooseTreasure(thing.id, item.id))
        for thing in view.things
        for item in treasures_on_show(view, thing.id) or ()
    ]
    return underfoot + inside + [each for each in lying if each.cell != view.cell] + on_show


def _drop(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Drop what?", lambda view, item: Drop(item.id))
    count, words = split_count(rest)
    return Drop(find_carried(view, words).id, count or 0)


def _put(view: View, rest: str) -> VerbResult:
    """Put an item in a container. The menus also say "put on" and "put away", so those work too."""
    first, _, others = rest.partition(" ")
    if first.casefold() in ("on", "away"):
        return (equip if first.casefold() == "on" else unequip)(view, others.strip())
    if thing := thing_with_prompt(view, f"put {rest}"):
        return view.approach(thing.cell, Interact(thing.id))
    what, where = split_at(rest, "in", "into")
    if not what or not where:
        raise Refusal("Put what in what? Type: put ITEM in CONTAINER")
    count, words = split_count(what)
    container = _find_container(view, where)

    def objection(item: KnownItem) -> str | None:
        return "One bag will not go in another." if item.id == container.id else None

    return view.approach(container.cell, Put(find_carried(view, words, objection).id, container.id, count or 0))


def _auto_pickup(view: View, rest: str) -> SetAutoPickup:
    if rest.casefold() not in ("", "on", "off"):
        raise Refusal("Say autopickup on, or autopickup off.")
    return SetAutoPickup(rest.casefold() == "on" if rest else not picks_up_automatically(view))


VERBS = (
    Verb("inventory", "", "List what you carry.", lambda view, rest: ShowMenu(inventory_menu), ("i",), "items"),
    Verb("get", "[all | ITEM] [from CONTAINER]", "Pick up what is here, or fetch it.", _get, ("g", "take"), "items"),
    Verb("drop", "[COUNT] ITEM", "Put something down.", _drop, topic="items"),
    Verb("put", "[COUNT] ITEM in CONTAINER", "Put something in a bag or another container.", _put, topic="items"),
    Verb(
        "known",
        "",
        "List what has to be identified.",
        lambda view, rest: ShowMenu(known_items_menu),
        topic="items",
    ),
    Verb("autopickup", "[on | off]", "Pick up all but gear as you walk, or not.", _auto_pickup, topic="items"),
)
