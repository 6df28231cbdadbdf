"""Talking, trading and quests. Each verb first walks up to whoever it needs."""

from collections.abc import Callable

from mud.core.component import Command
from mud.core.errors import Refusal
from mud.rules.activities.travelling import approach
from mud.rules.items.handling import STASH, Put
from mud.rules.items.stacks import MAX_STACK
from mud.rules.kinds import Kind, kind_of
from mud.rules.movement.interact import Interact
from mud.rules.town.dialogue import DialoguePart
from mud.rules.town.services import stash_of
from mud.rules.town.shop import Buy, Sell, Shop, VisitShop, wares
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.menus.town import quest_note, quests_menu
from mud.view.messages import Message
from mud.view.parsing.targets import pick_by_name
from mud.view.seen import KnownThing
from mud.view.verb import Verb, VerbResult
from mud.view.verbs.items import find_carried, split_count
from mud.view.view import View


def _known(view: View, wanted: Callable[[Kind], object]) -> list[KnownThing]:
    """Nearest first."""
    return [thing for thing in view.things if (kind := kind_of(view.zone, thing.id)) and wanted(kind)]


def _nearest(view: View, wanted: Callable[[Kind], object], missing: str) -> KnownThing:
    if things := _known(view, wanted):
        return things[0]
    raise Refusal(missing)


def _at(view: View, thing: KnownThing, then: Command) -> VerbResult:
    return approach(view.zone, view.hero, thing.cell, then)


def _people(view: View) -> list[KnownThing]:
    return _known(view, lambda kind: kind.part(DialoguePart))


def _people_menu(view: View) -> Menu | None:
    choices = tuple(
        Choice(
            each.look.name,
            _at(view, each, Interact(each.id)),
            note=quest_note(view, each.id),
            detail=(Message(each.look.description, "faint"),),
            glyph=each.look.glyph,
            colour=each.look.colour,
        )
        for each in sorted(_people(view), key=lambda each: each.look.name)
    )
    return Menu("Talk to whom?", choices) if choices else None


def _talk(view: View, rest: str) -> VerbResult:
    people, words = _people(view), rest.casefold().removeprefix("to ")
    if not people:
        raise Refusal("There is no one here to talk to.")
    person = pick_by_name(words, people, lambda person: person.look.name) if words else people[0]
    command = _at(view, person, Interact(person.id))
    return command if words or len(people) == 1 or isinstance(command, Interact) else ShowMenu(_people_menu)


def _keeper(view: View) -> KnownThing:
    return _nearest(view, lambda kind: kind.part(Shop), "There is no shop here.")


def _buy(view: View, rest: str) -> VerbResult:
    keeper, (count, words) = _keeper(view), split_count(rest)
    if not rest:
        return _at(view, keeper, VisitShop(keeper.id))
    if count is not None and not 0 < count <= MAX_STACK:
        raise Refusal(f"Say how many, from 1 to {MAX_STACK}.")
    # "3 darts" names a dart.
    singular = " ".join(word.removesuffix("s") for word in words.casefold().split())
    kind = pick_by_name(singular, wares(view.zone, view.hero, keeper.id), lambda kind: kind.name, "The shop has no")
    return _at(view, keeper, Buy(keeper.id, kind.id, count or 1))


def _sell(view: View, rest: str) -> VerbResult:
    keeper, (count, words) = _keeper(view), split_count(rest)
    if not rest:
        return _at(view, keeper, VisitShop(keeper.id, selling=True))
    item = find_carried(view, words, lambda item: not item.worn)
    return _at(view, keeper, Sell(keeper.id, item.id, 1 if count is None else count))


def _stash(view: View, rest: str) -> VerbResult:
    lockers = _nearest(view, lambda kind: STASH in kind.tags, "Your stash is in the town.")
    if not rest:
        return _at(view, lockers, Interact(lockers.id))
    count, words = split_count(rest)
    item = find_carried(view, words, lambda item: not item.worn)
    return _at(view, lockers, Put(item.id, stash_of(view.zone, view.hero), count or 0))


VERBS = (
    Verb("talk", "[PERSON]", "Walk up to someone, and talk.", _talk, topic="town"),
    Verb("buy", "[COUNT] [ITEM]", "Walk to the shop, and buy or browse.", _buy, ("shop",), "town"),
    Verb("sell", "[COUNT | all] [ITEM]", "Walk to the shop, and sell.", _sell, topic="town"),
    Verb("stash", "[COUNT] [ITEM]", "Walk to your stash, and open it or put something in.", _stash, topic="town"),
    Verb("quests", "", "List your quests.", lambda view, rest: ShowMenu(quests_menu), ("journal",), "town"),
)
