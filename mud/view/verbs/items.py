"""Handling items. With no item named, a verb opens a menu of those that it would take."""

import re
from collections.abc import Callable, Sequence

from mud.core.component import NOBODY, Entity
from mud.core.errors import Refusal
from mud.grid.geometry import Cell
from mud.rules.activities.travelling import approach
from mud.rules.items.equipment import Equip, Improve, Unequip
from mud.rules.items.handling import STASH, AutoPickupOff, Drop, Get, Put, SetAutoPickup, can_open, has_looted
from mud.rules.items.stacks import Container
from mud.rules.items.using import Throw, Use, why_not_throw
from mud.rules.movement.interact import Interact
from mud.rules.multiplayer.lost_packs import LOST_PACK
from mud.rules.space import cell_of
from mud.rules.town.services import stash_of
from mud.view.knowledge.items import KnownItem, inventory_of, items_underfoot, throwing_ability
from mud.view.menus import items
from mud.view.menus.items import container_contents, improve_menu, inventory_menu, item_picker, known_items_menu
from mud.view.menus.menu import ShowMenu
from mud.view.parsing.aiming import choose_target
from mud.view.parsing.targets import pick_by_name
from mud.view.verb import Verb, VerbResult
from mud.view.view import View


def split_count(words: str) -> tuple[int | None, str]:
    """The number in "3 darts", 0 for "all darts", or None; and the rest."""
    if match := re.fullmatch(r"(?i)([1-9]\d{0,8}|all)\s+(\S.*)", words):
        return int(match[1]) if match[1].isdigit() else 0, match[2]
    return None, words


def find_carried(view: View, words: str, suits: Callable[[KnownItem], object] = lambda item: True) -> KnownItem:
    """By its letter or its name. Those that suit come first, so that the others are refused for the right reason."""
    if words.casefold() == "all":
        raise Refusal("All of what? Name the item too, as in: all darts")
    items = sorted(inventory_of(view).items, key=lambda item: not suits(item))
    lettered = next((item for item in items if item.letter == words.casefold()), None)
    return lettered or pick_by_name(words, items, lambda item: item.look.name, "You are carrying no")


def _around(words: str, joints: str) -> Sequence[str]:
    """What comes before and after the first of these little words."""
    return [*re.split(rf"(?i)\s+(?:{joints})\s+", words, maxsplit=1), ""][:2]


def _containers(view: View) -> list[tuple[str, Entity]]:
    """Those that the hero could reach into: an opened chest beside it, its stash, its bags."""
    zone, hero = view.zone, view.hero
    chests = [(thing.look.name, thing.id) for thing in view.things if has_looted(zone, hero, thing.id)]
    bags = [(item.look.name, item.id) for item in inventory_of(view).items]
    return [each for each in (*chests, ("stash", stash_of(zone, hero)), *bags) if can_open(zone, hero, each[1])]


def _way_to(view: View, words: str) -> tuple[Entity, Cell]:
    """A container, and the cell to be at or beside. Those within reach come first."""
    zone, hero = view.zone, view.hero
    among = [(name, each, view.cell) for name, each in _containers(view)]
    for thing in view.things:
        container = stash_of(zone, hero) if zone.entities.has_tag(thing.id, STASH) else thing.id
        if thing.section == "fixture" and zone.has(container, Container) and not can_open(zone, hero, container):
            among.append((thing.look.name, container, thing.cell))
    name, container, cell = pick_by_name(words, among, lambda each: each[0], "You know of no container here called")
    if cell_of(zone, container) and not has_looted(zone, hero, container):
        raise Refusal(f"You have not looked in the {name}. Open it first.")
    return container, cell


def _get_from(view: View, words: str, source: str) -> VerbResult:
    container, cell = _way_to(view, source)
    if words.casefold() in ("", "all"):
        return approach(view.zone, view.hero, cell, Get(source=container))
    item = pick_by_name(words, container_contents(view, container), lambda item: item.look.name, "It holds no")
    return approach(view.zone, view.hero, cell, Get(item.id))


def _get(view: View, rest: str) -> VerbResult:
    words, source = _around(rest, "from")
    if source:
        return _get_from(view, words, source)
    lost = [thing for thing in view.things if view.zone.entities.has_tag(thing.id, LOST_PACK)]
    if words.casefold() in ("", "all"):
        if underfoot := [thing for thing in lost if thing.cell == view.cell]:
            return Interact(underfoot[0].id)
        if items_underfoot(view):
            return Get()
        chests = (
            each
            for _, each in _containers(view)
            if has_looted(view.zone, view.hero, each) and container_contents(view, each)
        )
        return Get(source=next(chests, NOBODY))
    inside = [
        (item.look.name, item.id, view.cell) for _, each in _containers(view) for item in container_contents(view, each)
    ]
    lying = [
        (thing.look.name, thing.id, thing.cell) for thing in view.things if thing.section == "item" or thing in lost
    ]
    near = [each for each in lying if each[2] == view.cell]
    among = near + inside + [each for each in lying if each not in near]
    _, item, cell = pick_by_name(words, among, lambda each: each[0])
    return approach(view.zone, view.hero, cell, Interact(item) if any(item == t.id for t in lost) else Get(item))


def _drop(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Drop what?", lambda view, item: Drop(item.id))
    count, words = split_count(rest)
    return Drop(find_carried(view, words, lambda item: not item.worn).id, count or 0)


def _put(view: View, rest: str) -> VerbResult:
    what, where = _around(rest, "in|into")
    if not where:
        raise Refusal("Put what in what? For example: put dagger in satchel")
    count, words = split_count(what)
    item, (container, cell) = find_carried(view, words, lambda item: not item.worn), _way_to(view, where)
    return approach(view.zone, view.hero, cell, Put(item.id, container, count or 0))


def _use(view: View, rest: str) -> VerbResult:
    """An item in the pack or, failing that, something on the map."""
    if not rest:
        return item_picker(
            "Use what?", lambda view, item: (item.verb or item.is_bag) and items.default_action(view, item)
        )
    try:
        item = find_carried(view, rest, lambda item: not item.worn)
    except Refusal:
        things = [thing for thing in view.things if thing.section != "item"]
        thing = pick_by_name(rest, things, lambda thing: thing.look.name, "You neither carry nor know of any")
        return approach(view.zone, view.hero, thing.cell, Interact(thing.id))
    if item.gear:
        return Equip(item.id)
    if item.is_bag:
        action = items.default_action(view, item)
        assert isinstance(action, ShowMenu)
        return action
    return _throw(view, item.letter) if item.throwable and not item.verb else Use(item.id)


def _equip(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Equip what?", lambda view, item: item.gear and not item.worn and Equip(item.id))
    return Equip(find_carried(view, rest, lambda item: item.gear and not item.worn).id)


def _unequip(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Put away what?", lambda view, item: item.worn and Unequip(item.id))
    return Unequip(find_carried(view, rest, lambda item: item.worn).id)


def _throw(view: View, rest: str) -> VerbResult:
    if not rest:
        return item_picker("Throw what?", lambda view, item: item.throwable and items.aim_throw(view, item))
    words, where = _around(rest, "at")
    item = find_carried(view, words, lambda item: item.throwable)
    if reason := why_not_throw(view.zone, view.hero, item.id):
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
    return SetAutoPickup(rest.casefold() == "on" if rest else view.zone.has(view.hero, AutoPickupOff))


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
