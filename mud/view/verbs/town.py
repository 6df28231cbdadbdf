"""The verbs that talk, trade and list quests. Each first walks up to whoever it needs."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from mud.core.errors import Refusal
from mud.rules.campaign import game_words
from mud.rules.items.handling import Put
from mud.rules.items.stacks import MAX_STACK
from mud.rules.movement.interact import Interact
from mud.rules.perception.phrases import definite_name
from mud.rules.town.shop import Buy, Sell, VisitShop
from mud.view.knowledge import town
from mud.view.knowledge.containers import own_stash
from mud.view.menus.menu import ShowMenu
from mud.view.menus.town import people_menu, quests_menu
from mud.view.messages import capital
from mud.view.parsing.items import find_carried, pick_item, split_count
from mud.view.parsing.targets import has_whole_words, listed_row
from mud.view.seen import KnownThing, Subject
from mud.view.verb import Verb, VerbResult
from mud.view.view import View

T = TypeVar("T")


def _pick(view: View, words: str, among: dict[Subject, T], name: Callable[[T], str], missing: str) -> T:
    """Return the person or the ware that has this number in the last list, or this name."""
    if row := listed_row(view, words):
        if row.subject not in among:
            raise Refusal(f'{missing} "{row.label}", which was number {words} in the last list.')
        return among[row.subject]
    return pick_item(words, list(among.values()), name, missing)


def _talk(view: View, rest: str) -> VerbResult:
    people, words = town.people(view), re.sub(r"(?i)^(to|with)(\s+|$)", "", rest)
    silent = (each for each in view.things if each.section == "person" and each not in people)
    named = [each for each in (*people, *silent) if has_whole_words(each.look.name, words)]
    if named and named[0] not in people:
        raise Refusal(f"{capital(definite_name(named[0].look))} has nothing to say.")
    if not people:
        raise Refusal("There is no one here to talk to.")
    person = people[0]
    if words:
        person = _pick(view, words, {each.id: each for each in people}, lambda each: each.look.name, "You know of no")
    command = view.approach(person.cell, Interact(person.id))
    already_beside = isinstance(command, Interact)
    return command if words or len(people) == 1 or already_beside else ShowMenu(people_menu)


def _nearest_shopkeeper(view: View) -> KnownThing:
    if keepers := town.shopkeepers(view):
        return keepers[0]
    raise Refusal("There is no shop here.")


def _buy(view: View, rest: str) -> VerbResult:
    keeper = _nearest_shopkeeper(view)
    if not rest:
        return view.approach(keeper.cell, VisitShop(keeper.id))
    count, words = split_count(rest)
    if count is not None and not 0 < count <= MAX_STACK:
        raise Refusal(f"Say how many, from 1 to {MAX_STACK}.")
    wares: dict[Subject, town.ShopWare] = {ware.kind.id: ware for ware in town.shop_wares(view, keeper.id)}
    ware = _pick(view, words, wares, lambda ware: ware.kind.name, "The shop has no")
    return view.approach(keeper.cell, Buy(keeper.id, ware.kind.id, count or 1))


def _sell(view: View, rest: str) -> VerbResult:
    keeper = _nearest_shopkeeper(view)
    if not rest:
        return view.approach(keeper.cell, VisitShop(keeper.id, selling=True))
    count, words = split_count(rest)
    item = find_carried(view, words, partial(town.why_not_sellable, view, keeper.id))
    return view.approach(keeper.cell, Sell(keeper.id, item.id, 1 if count is None else count))


def _stash(view: View, rest: str) -> VerbResult:
    lockers = next(iter(town.lockers(view)), None)
    if lockers is None:
        raise Refusal(f"Your stash is in the {game_words(view.catalog).haven}.")
    if not rest:
        return view.approach(lockers.cell, Interact(lockers.id))
    count, words = split_count(rest)
    item = find_carried(view, words)
    return view.approach(lockers.cell, Put(item.id, own_stash(view), count or 0))


VERBS = (
    Verb("talk", "[PERSON]", "Walk up to someone, and talk.", _talk, topic="town"),
    Verb("buy", "[COUNT] [ITEM]", "Walk to the shop, and buy or browse.", _buy, ("shop",), "town"),
    Verb("sell", "[COUNT | all] [ITEM]", "Walk to the shop, and sell.", _sell, topic="town"),
    Verb("stash", "[COUNT] [ITEM]", "Walk to your stash, and open it or put something in.", _stash, topic="town"),
    Verb("quests", "", "List your quests.", lambda view, rest: ShowMenu(quests_menu), ("journal",), "town"),
)
