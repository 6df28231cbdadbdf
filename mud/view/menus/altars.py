"""The menus of an altar: the bargains that it offers, and the question that is asked before one is struck."""

from functools import partial

from mud.core.component import Entity
from mud.rules.progression.bargains import MAX_BARGAINS, Bargain, StrikeBargain
from mud.rules.stats import Stat
from mud.view.knowledge.traits import bargains_on_offer, bargains_struck
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message, capital, faint_messages, plain_messages
from mud.view.view import View


def altar_menu(altar: Entity, view: View) -> Menu | None:
    """List an altar's offers with their terms, for as long as the hero stands beside it and may take one."""
    if not (offers := bargains_on_offer(view, altar)):
        return None
    kept = len(bargains_struck(view))
    text = [Message(f"{capital(each.name)}. {each.terms(view.catalog)}") for each in offers]
    text += faint_messages(f"You may take one. None can be undone, and you have {kept} of the {MAX_BARGAINS} allowed.")
    choices = tuple(
        Choice(capital(each.name), ShowMenu(partial(_confirmation, altar, each)), detail=_details(view, each))
        for each in offers
    )
    return Menu("Bargains", choices, tuple(text))


def _confirmation(altar: Entity, bargain: Bargain, view: View) -> Menu | None:
    if all(each.id != bargain.id for each in bargains_on_offer(view, altar)):
        return None
    choices = (
        Choice("Not yet.", plain_messages("The offer stands.")),
        Choice("Agree, for good.", StrikeBargain(altar, bargain.id)),
    )
    terms = (
        Message(f"Gain: {bargain.gain.describe(view.catalog)}.", "good"),
        Message(f"Price: {bargain.price.describe(view.catalog)}.", "bad"),
    )
    return Menu(capital(bargain.name), choices, (*faint_messages(bargain.description), *terms))


def _details(view: View, bargain: Bargain) -> tuple[Message, ...]:
    """Return a bargain's description, and the meaning of each stat that it changes."""
    stats = (view.catalog.get(Stat, id) for id in {**bargain.gain.modifiers, **bargain.price.modifiers})
    meanings = (f"{capital(stat.name)}: {stat.description}" for stat in stats if stat.description)
    return (*faint_messages(bargain.description), *plain_messages(*meanings))
