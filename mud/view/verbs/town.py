"""Talking, trading and quests. Each verb first walks up to whoever it needs."""

from collections.abc import Callable

from mud.core.errors import Refusal
from mud.rules.activities.journeys import approach
from mud.rules.interact import Interact
from mud.rules.items.handling import STASH, Put
from mud.rules.items.stacks import MAX_STACK
from mud.rules.kinds import Kind, kind_of
from mud.rules.town.services import stash_of
from mud.rules.town.shop import Buy, Sell, Shop, Visit, wares
from mud.rules.town.speech import Speaks
from mud.view.menu import Choice, Menu, Show
from mud.view.prose import Message
from mud.view.targets import pick
from mud.view.town import business, quests_menu
from mud.view.verb import Verb
from mud.view.verbs.items import carried, counted
from mud.view.view import Thing, View


def _known(view: View, wanted: Callable[[Kind], object]) -> list[Thing]:
    """Nearest first."""
    return [thing for thing in view.things if (kind := kind_of(view.zone, thing.id)) and wanted(kind)]


def _nearest(view: View, wanted: Callable[[Kind], object], missing: str) -> Thing:
    if things := _known(view, wanted):
        return things[0]
    raise Refusal(missing)


def _at(view: View, thing: Thing, then: object) -> object:
    return approach(view.zone, view.hero, thing.cell, then)


def _people(view: View) -> list[Thing]:
    return _known(view, lambda kind: kind.part(Speaks))


def _people_menu(view: View) -> Menu | None:
    choices = tuple(
        Choice(
            each.look.name,
            _at(view, each, Interact(each.id)),
            note=business(view, each.id),
            detail=(Message(each.look.description, "faint"),),
            glyph=each.look.glyph,
            colour=each.look.colour,
        )
        for each in sorted(_people(view), key=lambda each: each.look.name)
    )
    return Menu("Talk to whom?", choices) if choices else None


def _talk(view: View, rest: str) -> object:
    people, words = _people(view), rest.casefold().removeprefix("to ")
    if not people:
        raise Refusal("There is no one here to talk to.")
    person = pick(words, people, lambda person: person.look.name) if words else people[0]
    command = _at(view, person, Interact(person.id))
    return command if words or len(people) == 1 or isinstance(command, Interact) else Show(_people_menu)


def _keeper(view: View) -> Thing:
    return _nearest(view, lambda kind: kind.part(Shop), "There is no shop here.")


def _buy(view: View, rest: str) -> object:
    keeper, (count, words) = _keeper(view), counted(rest)
    if not rest:
        return _at(view, keeper, Visit(keeper.id))
    if count is not None and not 0 < count <= MAX_STACK:
        raise Refusal(f"Say how many, from 1 to {MAX_STACK}.")
    # "3 darts" names a dart.
    singular = " ".join(word.removesuffix("s") for word in words.casefold().split())
    kind = pick(singular, wares(view.zone, view.hero, keeper.id), lambda kind: kind.name, "The shop has no")
    return _at(view, keeper, Buy(keeper.id, kind.id, count or 1))


def _sell(view: View, rest: str) -> object:
    keeper, (count, words) = _keeper(view), counted(rest)
    if not rest:
        return _at(view, keeper, Visit(keeper.id, selling=True))
    item = carried(view, words, lambda item: not item.worn)
    return _at(view, keeper, Sell(keeper.id, item.id, 1 if count is None else count))


def _stash(view: View, rest: str) -> object:
    lockers = _nearest(view, lambda kind: STASH in kind.tags, "Your stash is in the town.")
    if not rest:
        return _at(view, lockers, Interact(lockers.id))
    count, words = counted(rest)
    item = carried(view, words, lambda item: not item.worn)
    return _at(view, lockers, Put(item.id, stash_of(view.zone, view.hero), count or 0))


VERBS = (
    Verb("talk", "[PERSON]", "Walk up to someone, and talk.", _talk, topic="town"),
    Verb("buy", "[COUNT] [ITEM]", "Walk to the shop, and buy or browse.", _buy, ("shop",), "town"),
    Verb("sell", "[COUNT | all] [ITEM]", "Walk to the shop, and sell.", _sell, topic="town"),
    Verb("stash", "[COUNT] [ITEM]", "Walk to your stash, and open it or put something in.", _stash, topic="town"),
    Verb[View]("quests", "", "List your quests.", lambda view, rest: Show(quests_menu), ("journal",), "town"),
)
