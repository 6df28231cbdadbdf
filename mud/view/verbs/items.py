"""The verbs that handle items. With no item named, most open a menu of the items that they would take."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mud.core.component import NOBODY, Command
from mud.core.errors import Refusal
from mud.grid.geometry import Cell
from mud.rules.items.equipment import Equip, Improve, Unequip
from mud.rules.items.handling import Drop, Get, Put, SetAutoPickup
from mud.rules.items.using import Throw, Use
from mud.rules.movement.interact import Interact
from mud.view.knowledge.containers import KnownContainer, containers_in_reach, containers_out_of_reach
from mud.view.knowledge.items import (
    KnownItem,
    container_contents,
    inventory_of,
    items_underfoot,
    lost_packs,
    picks_up_automatically,
    throwing_ability,
    why_not_throwable,
)
from mud.view.menus.items import (
    aim_throw,
    default_action,
    improve_menu,
    inventory_menu,
    item_picker,
    known_items_menu,
    show_container,
)
from mud.view.menus.menu import ShowMenu
from mud.view.parsing.aiming import choose_target
from mud.view.parsing.targets import pick_by_name
from mud.view.verb import Verb, VerbResult
from mud.view.view import View


class _Pickup(NamedTuple):
    """Something that `get NAME` could mean, and the command that takes it once the hero is at `cell`."""

    name: str
    cell: Cell
    command: Command


def split_count(words: str) -> tuple[int | None, str]:
    """Split "3 darts" into 3 and "darts". The count is 0 for "all darts", and None if there is none."""
    if match := re.fullmatch(r"(?i)([1-9]\d{0,8}|all)\s+(\S.*)", words):
        return int(match[1]) if match[1].isdigit() else 0, match[2]
    return None, words


def find_carried(view: View, words: str, suits: Callable[[KnownItem], object] = lambda item: True) -> KnownItem:
    """Return the item in the pack that has this letter or name.

    Those that `suits` accepts are tried first. The others are found too, so that the rules can say why they won't do.
    """
    if words.casefold() == "all":
        raise Refusal("All of what? Name the item too, as in: all darts")
    items = sorted(inventory_of(view).items, key=lambda item: not suits(item))
    lettered = next((item for item in items if item.letter == words.casefold()), None)
    return lettered or pick_by_name(words, items, lambda item: item.look.name, "You are carrying no")


def _split_at(words: str, *prepositions: str) -> tuple[str, str]:
    """Return what comes before and after the first of the prepositions. With none there, all of it comes before."""
    before, *after = re.split(rf"(?i)\s+(?:{'|'.join(prepositions)})\s+", words, maxsplit=1)
    return before, "".join(after)


def _find_container(view: View, words: str) -> KnownContainer:
    """Return the container that the words name. Those within reach are tried first."""
    known = containers_in_reach(view) + containers_out_of_reach(view)
    container = pick_by_name(words, known, lambda each: each.name, "You know of no container here called")
    if container.unopened:
        raise Refusal(f"You have not looked in the {container.name}. Open it first.")
    return container


def _get(view: View, rest: str) -> VerbResult:
    words, source = _split_at(rest, "from")
    if source:
        return _get_from(view, words, _find_container(view, source))
    if words.casefold() in ("", "all"):
        return _get_all(view)
    pickup = pick_by_name(words, _pickups(view), lambda each: each.name)
    return view.approach(pickup.cell, pickup.command)


def _get_from(view: View, words: str, container: KnownContainer) -> Command:
    if words.casefold() in ("", "all"):
        return view.approach(container.cell, Get(source=container.id))
    item = pick_by_name(words, container_contents(view, container.id), lambda item: item.look.name, "It holds no")
    return view.approach(container.cell, Get(item.id))


def _get_all(view: View) -> Command:
    """Take a lost pack underfoot, or else the items underfoot, or else all that is in an open chest beside the hero."""
    if packs := [pack for pack in lost_packs(view) if pack.cell == view.cell]:
        return Interact(packs[0].id)
    if items_underfoot(view):
        return Get()
    chests = (each.id for each in containers_in_reach(view) if each.is_chest and container_contents(view, each.id))
    return Get(source=next(chests, NOBODY))


def _pickups(view: View) -> list[_Pickup]:
    """List what the hero could take: what is underfoot, then what is in containers at hand, then all the rest."""
    pack_ids = {pack.id for pack in lost_packs(view)}
    lying = [
        _Pickup(thing.look.name, thing.cell, Interact(thing.id) if thing.id in pack_ids else Get(thing.id))
        for thing in view.things
        if thing.section == "item" or thing.id in pack_ids
    ]
    inside = [
        _Pickup(item.look.name, view.cell, Get(item.id))
        for container in containers_in_reach(view)
        for item in container_contents(view, container.id)
    ]
    underfoot = [each for each in lying if each.cell == view.cell]
    return underfoot + inside + [each for each in lying if each.cell != view.cell]


def _drop(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Drop what?", lambda view, item: Drop(item.id))
    count, words = split_count(rest)
    return Drop(find_carried(view, words, lambda item: not item.worn).id, count or 0)


def _put(view: View, rest: str) -> VerbResult:
    what, where = _split_at(rest, "in", "into")
    if not where:
        raise Refusal("Put what in what? For example: put dagger in satchel")
    count, words = split_count(what)
    item = find_carried(view, words, lambda item: not item.worn)
    container = _find_container(view, where)
    return view.approach(container.cell, Put(item.id, container.id, count or 0))


def _use(view: View, rest: str) -> VerbResult:
    """Use an item in the pack or, failing that, something on the map."""
    if not rest:
        return item_picker(
            "Use what?", lambda view, item: default_action(view, item) if item.verb or item.is_bag else None
        )
    try:
        item = find_carried(view, rest, lambda item: not item.worn)
    except Refusal:
        things = [thing for thing in view.things if thing.section != "item"]
        thing = pick_by_name(rest, things, lambda thing: thing.look.name, "You neither carry nor know of any")
        return view.approach(thing.cell, Interact(thing.id))
    if item.gear:
        return Equip(item.id)
    if item.is_bag:
        return show_container(item.id)
    return _throw(view, item.letter) if item.throwable and not item.verb else Use(item.id)


def _equip(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Equip what?", lambda view, item: Equip(item.id) if item.gear and not item.worn else None)
    return Equip(find_carried(view, rest, lambda item: item.gear and not item.worn).id)


def _unequip(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Put away what?", lambda view, item: Unequip(item.id) if item.worn else None)
    return Unequip(find_carried(view, rest, lambda item: item.worn).id)


def _throw(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Throw what?", lambda view, item: aim_throw(view, item) if item.throwable else None)
    words, where = _split_at(rest, "at")
    item = find_carried(view, words, lambda item: item.throwable)
    if reason := why_not_throwable(view, item):
        raise Refusal(reason)
    target = choose_target(view, throwing_ability(view, item), where)
    return Throw(item.id, target.cell, target.entity)


def _improve(view: View, rest: str) -> VerbResult:
    if not inventory_of(view).improvements:
        raise Refusal("You have nothing to improve it with.")
    return Improve(find_carried(view, rest, lambda item: item.worn).id) if rest else ShowMenu(improve_menu)


def _auto_pickup(view: View, rest: str) -> SetAutoPickup:
    if rest.casefold() not in ("", "on", "off"):
        raise Refusal("Say autopickup on, or autopickup off.")
    return SetAutoPickup(rest.casefold() == "on" if rest else not picks_up_automatically(view))


VERBS = (
    Verb("inventory", "", "List what you carry.", lambda view, rest: ShowMenu(inventory_menu), ("i",), "items"),
    Verb("get", "[all | ITEM] [from CONTAINER]", "Pick up what is here, or fetch it.", _get, ("g", "take"), "items"),
    Verb("drop", "[COUNT] ITEM", "Put something down.", _drop, topic="items"),
    Verb("put", "[COUNT] ITEM in CONTAINER", "Put something in a bag or a chest.", _put, topic="items"),
    Verb(
        "use",
        "ITEM | THING",
        "Drink, read or light something, or walk up to a lever or a shrine and use it.",
        _use,
        ("drink", "quaff", "read", "pull"),
        "items",
    ),
    Verb("equip", "ITEM", "Wield or wear something.", _equip, ("wield", "wear"), "items"),
    Verb("unequip", "ITEM", "Put a weapon away, or take something off.", _unequip, ("remove",), "items"),
    Verb("throw", "ITEM [at TARGET]", "Throw something, at the nearest foe unless told.", _throw, topic="items"),
    Verb("improve", "[ITEM]", "Give an improvement that you have earned to an item.", _improve, topic="items"),
    Verb("known", "", "List the potions and scrolls.", lambda view, rest: ShowMenu(known_items_menu), topic="items"),
    Verb("autopickup", "[on | off]", "Pick up all but gear as you walk, or not.", _auto_pickup, topic="items"),
)
