"""The menus of the pack, of one item, of containers, and of what the hero has identified."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mud.core.component import Entity
from mud.rules.campaign import format_money
from mud.rules.items.equipment import Equip, Slot, Unequip
from mud.rules.items.handling import PACK_FULL, Drop, Get, Put
from mud.rules.items.identification import Guise
from mud.rules.items.improving import Improve
from mud.rules.items.tools import WorkTool
from mud.rules.items.treasuries import ChooseTreasure
from mud.rules.items.using import Throw, Use
from mud.view.descriptions.items import item_facts, item_note, kind_facts
from mud.view.knowledge.containers import open_container
from mud.view.knowledge.items import (
    KnownItem,
    carried_tools,
    container_contents,
    has_room_for,
    identified_appearance,
    inventory_of,
    throwing_ability,
    tool_ability,
    treasures_on_show,
    why_not_consumable,
    why_not_takeable,
    why_not_throwable,
    why_not_workable,
)
from mud.view.knowledge.plugins import added_facts
from mud.view.menus.additions import with_added_rows
from mud.view.menus.menu import Action, AimRequest, Choice, Menu, ShowMenu
from mud.view.messages import Message, capital
from mud.view.seen import Subject
from mud.view.view import View


def item_choice(view: View, item: KnownItem, action: Action) -> Choice:
    """Return an item's row, which looks the same in every menu."""
    return Choice(
        item.look.name,
        action,
        key=item.letter,
        note=item_note(item),
        detail=item_facts(view, item),
        glyph=item.look.glyph,
        colour=item.look.colour,
        group=capital(item.group),
        subject=item.id,
    )


def aim_throw(view: View, item: KnownItem) -> AimRequest:
    """Return the request to choose where an item is thrown."""
    return AimRequest(f"Throw {item.name}", throwing_ability(view, item), partial(Throw, item.id))


def work_or_aim(view: View, item: KnownItem) -> Action:
    """Return the command that works a tool or, if it needs a target, the request to aim it."""
    ability = tool_ability(view, item)
    if not ability.shape.reach or why_not_workable(view, item):  # There is nothing to aim, or it will be refused.
        return WorkTool(item.id)
    return AimRequest(f"Use {item.name}", ability, partial(WorkTool, item.id))


def show_container(container: Entity) -> ShowMenu:
    return ShowMenu(partial(container_menu, container))


def default_action(view: View, item: KnownItem) -> Action | None:
    """Return the obvious thing to do with an item, or None if there is none."""
    if item.tool:
        return work_or_aim(view, item)
    if item.gear:
        return Unequip(item.id) if item.worn else Equip(item.id)
    if item.is_bag:
        return show_container(item.id)
    if item.verb:
        return Use(item.id)
    return aim_throw(view, item) if item.throwable else None


def inventory_menu(view: View) -> Menu:
    """List what the hero carries. Choosing an item opens its own menu."""
    carried = inventory_of(view)
    choices = [item_choice(view, item, ShowMenu(partial(item_menu, item.id))) for item in carried.items]
    if carried.improvements:
        waiting = f"{carried.improvements} waiting"
        choices.append(Choice("improve an item", ShowMenu(improve_menu), "+", waiting, group="Also"))
    summary = f"{len(carried.items)} of {carried.capacity} places filled. {format_money(view.catalog, carried.gold)}."
    return Menu("Inventory", with_added_rows(view, "inventory", view.hero, choices), (Message(summary, "faint"),))


def item_menu(entity: Entity, view: View) -> Menu | None:
    """List what can be done with one item, for as long as the hero carries it."""
    carried = inventory_of(view)
    item = next((item for item in carried.items if item.id == entity), None)
    if item is None:
        return None
    choices = []
    if item.gear:
        verb = "put away" if item.worn else view.catalog.get(Slot, item.gear.slot).verb
        choices.append(Choice(verb, Unequip(entity) if item.worn else Equip(entity), "e"))
    if item.tool:
        choices.append(Choice("use", work_or_aim(view, item), "u", refusal=why_not_workable(view, item)))
    elif item.verb:
        choices.append(Choice(item.verb, Use(entity), "u", refusal=why_not_consumable(view, item)))
    if item.is_bag:
        choices.append(Choice("open", default_action(view, item), "o"))
    if item.throwable:
        choices.append(Choice("throw", aim_throw(view, item), "t", refusal=why_not_throwable(view, item)))
    if item.improvable and carried.improvements:
        choices.append(Choice("improve", Improve(entity), "+"))
    choices.append(Choice("drop", Drop(entity), "d"))
    if item.count > 1:
        choices.append(Choice("drop one", Drop(entity, 1), "D"))
    text = (*item_facts(view, item), *added_facts(view, entity))
    return Menu(capital(item.look.name), with_added_rows(view, "item", entity, choices), text)


def item_picker(title: str, action_for: Callable[[View, KnownItem], Action | None]) -> ShowMenu:
    """Return a menu of those items in the pack for which `action_for` gives an action."""

    def make(view: View) -> Menu:
        actions = ((item, action_for(view, item)) for item in inventory_of(view).items)
        choices = tuple(item_choice(view, item, action) for item, action in actions if action)
        return Menu(title, choices, () if choices else (Message("You have nothing of the sort.", "faint"),))

    return ShowMenu(make)


def tools_menu(view: View) -> Menu:
    """List the tools in the pack, with their charges. Choosing one works it."""
    choices = tuple(
        replace(item_choice(view, item, work_or_aim(view, item)), group="", refusal=why_not_workable(view, item))
        for item in carried_tools(view)
    )
    return Menu("Tools", choices, () if choices else (Message("You carry no tools.", "faint"),))


def treasury_menu(treasury: Entity, view: View) -> Menu | None:
    """List what a treasury shows, for as long as the hero stands beside it and has yet to choose."""
    on_show = treasures_on_show(view, treasury)
    if on_show is None:
        return None
    choices = tuple(
        replace(
            item_choice(view, item, ChooseTreasure(treasury, item.id)),
            group="",
            note="tool" if item.tool else "",
            refusal=None if has_room_for(view, item) else PACK_FULL,
        )
        for item in on_show
    )
    advice = "You may take only one. They will keep while you think." if on_show else "There is nothing here."
    return Menu("Take one", choices, (Message(advice, "faint"),))


def improve_menu(view: View) -> Menu | None:
    """List the items that can be improved, for as long as the hero has an improvement to give."""
    carried = inventory_of(view)
    if not carried.improvements:
        return None
    choices = tuple(item_choice(view, item, Improve(item.id)) for item in carried.items if item.improvable)
    later = Message("It will keep: you can also choose later, from your inventory.", "faint")
    return Menu("Improve what?", choices, (later,))


def all_contents(container: Entity) -> Subject:
    """Return the subject of a container's row for "everything", which must differ from the container's own."""
    return f"all in {container}"


def container_menu(container: Entity, view: View) -> Menu | None:
    """List what can be taken from a chest, a bag or the stash, for as long as it is within reach."""
    opened = open_container(view, container)
    if opened is None:
        return None
    inside = container_contents(view, container)
    choices = [
        replace(
            item_choice(view, item, Get(item.id)), group="Take", refusal=why_not_takeable(view, item), keeps_open=True
        )
        for item in inside
    ]
    if len(inside) > 1:
        choices.insert(
            0, Choice("everything", Get(source=container), "*", group="Take", subject=all_contents(container))
        )
    choices.append(Choice("put something in", ShowMenu(partial(_put_in_menu, container)), "+", group="Also"))
    summary = f"{len(inside)} of {opened.capacity} places filled." if inside else "It is empty."
    return Menu("Your stash" if opened.is_stash else capital(opened.name), tuple(choices), (Message(summary, "faint"),))


def _put_in_menu(container: Entity, view: View) -> Menu | None:
    if open_container(view, container) is None:
        return None
    items = sorted((item for item in inventory_of(view).items if item.id != container), key=lambda item: item.worn)
    choices = []
    for item in items:
        choice = item_choice(view, item, Put(item.id, container))
        choices.append(replace(choice, keeps_open=True, group="In use" if item.worn else choice.group))
    return Menu("Put in what?", tuple(choices))


def known_items_menu(view: View) -> Menu:
    """List every kind of potion and scroll, with how it looks in this game if the hero has identified it."""
    choices = []
    for guise in view.catalog.all(Guise).values():
        for kind in guise.members(view.catalog):
            appearance, colour = identified_appearance(view, kind) or ("not identified", None)
            detail, group = tuple(kind_facts(view, kind)), capital(guise.noun) + "s"
            choices.append(
                Choice(kind.name, note=appearance, detail=detail, glyph=kind.glyph, colour=colour, group=group)
            )
    return Menu("Known items", tuple(choices))
