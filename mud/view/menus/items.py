"""The menus of the pack, of one item, of containers, and of what the hero has identified."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mud.core.component import Command, Entity
from mud.rules.items.equipment import Equip, Improve, Slot, Unequip
from mud.rules.items.handling import Drop, Get, Put, Stash, can_open, visible_contents, why_not_take
from mud.rules.items.identification import Guise, appearance, is_identified
from mud.rules.items.stacks import capacity
from mud.rules.items.using import Throw, Use, why_not_throw
from mud.rules.perception.sight import look_of
from mud.view.knowledge.items import (
    KnownItem,
    inventory_of,
    item_facts,
    kind_facts,
    sorted_items,
    throwing_ability,
    why_not_consumable,
)
from mud.view.menus.menu import AimRequest, Choice, Menu, ShowMenu
from mud.view.messages import Message, capital
from mud.view.view import View


def item_choice(view: View, item: KnownItem, action: object) -> Choice:
    """An item as it appears in any list."""
    return Choice(
        item.look.name,
        action,
        key=item.letter,
        note="in use" if item.worn else "",
        detail=item_facts(view, item),
        glyph=item.look.glyph,
        colour=item.look.colour,
        group=capital(item.group),
    )


def aim_throw(view: View, item: KnownItem) -> AimRequest:
    return AimRequest(
        f"Throw {item.name}", throwing_ability(view, item), lambda cell, target: Throw(item.id, cell, target)
    )


def default_action(view: View, item: KnownItem) -> Command | ShowMenu | AimRequest | None:
    """The obvious thing to do with it; None if there is none."""
    if item.gear:
        return Unequip(item.id) if item.worn else Equip(item.id)
    if item.is_bag:
        return ShowMenu(partial(container_menu, item.id))
    return Use(item.id) if item.verb else aim_throw(view, item) if item.throwable else None


def inventory_menu(view: View) -> Menu:
    carried = inventory_of(view)
    choices = [item_choice(view, item, ShowMenu(partial(item_menu, item.id))) for item in carried.items]
    if carried.improvements:
        choices.append(
            Choice("improve an item", ShowMenu(improve_menu), "+", f"{carried.improvements} waiting", group="Also")
        )
    summary = f"{len(carried.items)} of {carried.capacity} places filled. {carried.gold} gold."
    return Menu("Inventory", tuple(choices), (Message(summary, "faint"),))


def item_menu(entity: Entity, view: View) -> Menu | None:
    carried = inventory_of(view)
    if not (item := next((item for item in carried.items if item.id == entity), None)):
        return None
    choices = []
    if item.gear:
        verb = "put away" if item.worn else view.zone.catalog.get(Slot, item.gear.slot).verb
        choices.append(Choice(verb, default_action(view, item), "e"))
    if item.verb:
        choices.append(Choice(item.verb, Use(entity), "u", refusal=why_not_consumable(view, item)))
    if item.is_bag:
        choices.append(Choice("open", default_action(view, item), "o"))
    if item.throwable:
        choices.append(Choice("throw", aim_throw(view, item), "t", refusal=why_not_throw(view.zone, view.hero, entity)))
    if item.improvable and carried.improvements:
        choices.append(Choice("improve", Improve(entity), "+"))
    choices.append(Choice("drop", Drop(entity), "d"))
    if item.count > 1:
        choices.append(Choice("drop one", Drop(entity, 1), "D"))
    return Menu(capital(item.look.name), tuple(choices), item_facts(view, item))


def item_picker(title: str, action: Callable[[View, KnownItem], object]) -> ShowMenu:
    """The items in the pack for which `action` gives something."""

    def make(view: View) -> Menu:
        choices = tuple(
            item_choice(view, item, act) for item in inventory_of(view).items if (act := action(view, item))
        )
        return Menu(title, choices, () if choices else (Message("You have nothing of the sort.", "faint"),))

    return ShowMenu(make)


def improve_menu(view: View) -> Menu | None:
    carried = inventory_of(view)
    choices = tuple(item_choice(view, item, Improve(item.id)) for item in carried.items if item.improvable)
    later = Message("It will keep: you can also choose later, from your inventory.", "faint")
    return Menu("Improve what?", choices, (later,)) if carried.improvements else None


def container_contents(view: View, container: Entity) -> list[KnownItem]:
    """What the hero finds in it."""
    return sorted_items(view, visible_contents(view.zone, view.hero, container))


def container_menu(container: Entity, view: View) -> Menu | None:
    zone, hero = view.zone, view.hero
    if not can_open(zone, hero, container):
        return None
    inside = container_contents(view, container)
    choices = [
        replace(
            item_choice(view, item, Get(item.id)),
            group="Take",
            refusal=why_not_take(zone, hero, item.id),
            keeps_open=True,
        )
        for item in inside
    ]
    if len(inside) > 1:
        choices.insert(0, Choice("everything", Get(source=container), "*", group="Take"))
    choices.append(Choice("put something in", ShowMenu(partial(_filling_menu, container)), "+", group="Also"))
    title = "Your stash" if zone.has(container, Stash) else capital(look_of(zone, hero, container).name)
    summary = f"{len(inside)} of {capacity(zone, container)} places filled." if inside else "It is empty."
    return Menu(title, tuple(choices), (Message(summary, "faint"),))


def _filling_menu(container: Entity, view: View) -> Menu | None:
    items = sorted((item for item in inventory_of(view).items if item.id != container), key=lambda item: item.worn)
    choices = tuple(replace(item_choice(view, item, Put(item.id, container)), keeps_open=True) for item in items)
    return Menu("Put in what?", choices) if can_open(view.zone, view.hero, container) else None


def known_items_menu(view: View) -> Menu:
    zone, choices = view.zone, []
    for guise in zone.catalog.all(Guise).values():
        for kind in guise.members(zone.catalog):
            seems = appearance(zone, view.hero, kind) if is_identified(zone, view.hero, kind) else None
            choices.append(
                Choice(
                    kind.name,
                    note=seems.name if seems else "not identified",
                    detail=tuple(kind_facts(view, kind)),
                    glyph=kind.glyph,
                    colour=seems.colour if seems else None,
                    group=capital(guise.noun) + "s",
                )
            )
    return Menu("Known items", tuple(choices))
