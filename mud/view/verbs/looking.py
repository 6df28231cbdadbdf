"""The verbs that ask about the surroundings. None of them takes any game time."""

from contextlib import suppress
from functools import partial

from mud.core.errors import Refusal
from mud.grid.geometry import squared_distance
from mud.view.descriptions.examine import (
    describe_ability,
    describe_cell,
    describe_creature,
    describe_item,
    describe_thing,
)
from mud.view.descriptions.lines_of_fire import describe_lines_of_fire
from mud.view.descriptions.rooms import describe_mention, describe_scenery, scenery
from mud.view.descriptions.surroundings import describe_directions, describe_exits, describe_surroundings
from mud.view.knowledge.items import inventory_of
from mud.view.menus.menu import ShowMenu
from mud.view.menus.search import search_menu
from mud.view.messages import Message
from mud.view.parsing.targets import find_target, has_whole_words, listed_row, pick_by_name, without_leading
from mud.view.verb import Verb
from mud.view.view import View


def _look(view: View, rest: str) -> list[Message]:
    return [*view.once(describe_surroundings)] if rest.casefold() in ("", "around", "about") else _examine(view, rest)


def _where(view: View, rest: str) -> str:
    return f"You are at {view.cell[0]},{view.cell[1]} in {view.place.name} (depth {view.place.depth})."


def _examine(view: View, rest: str) -> list[Message]:
    if not rest and not view.foes:
        return describe_cell(view, view.cell)
    if not rest:
        return describe_creature(view, view.foes[0]) + describe_lines_of_fire(view, view.foes[0])
    words = without_leading(rest, "at")
    if row := listed_row(view, words):
        return [Message(row.label), *row.detail]
    try:
        target = find_target(view, words)
    except Refusal:
        for examine in (_examine_own, _examine_scenery, _examine_distant_ground, describe_mention):
            with suppress(Refusal):
                return examine(view, words)
        raise
    if target.category == "ground":
        for examine in (_examine_own, _examine_scenery):  # "oil" is the flask in the pack before it is the puddle.
            with suppress(Refusal):
                return examine(view, words)
    elif target.category not in ("cell", "me") and not has_whole_words(target.name, words):
        with suppress(Refusal):  # "land" is the scenery before it is the start of "landlord".
            return _examine_scenery(view, words, whole_words=True)
    if creature := next((each for each in (view.me, *view.creatures) if each.id == target.entity), None):
        return describe_cell(view, target.cell, creature) + describe_lines_of_fire(view, creature)
    thing = next((thing for thing in view.things if thing.id == target.entity), None)
    return describe_thing(view, thing) if thing else describe_cell(view, target.cell)


def _examine_scenery(view: View, words: str, *, whole_words: bool = False) -> list[Message]:
    pieces = [(name, text) for name, text in scenery(view).items() if not whole_words or has_whole_words(name, words)]
    try:
        return describe_scenery(*pick_by_name(words, pieces, lambda piece: piece[0]))
    except Refusal:  # "lamps" finds "brass lamp".
        return describe_scenery(*pick_by_name(words.removesuffix("s") or words, pieces, lambda piece: piece[0]))


def _examine_distant_ground(view: View, words: str) -> list[Message]:
    """Describe the nearest remembered cell of some ground that is out of sight, or is named in the plural."""
    names = (words, words.removesuffix("s"))
    if cells := view.remembered_cells(lambda tile: any(has_whole_words(tile.name, name) for name in names)):
        return describe_cell(view, min(cells, key=partial(squared_distance, view.cell)))
    raise Refusal("You know of no such ground.")


def _examine_own(view: View, words: str) -> list[Message]:
    """Describe an item that the hero carries, an ability that it has, or a status that is on it."""
    own = [(item.look.name, partial(describe_item, view, item)) for item in inventory_of(view).items]
    own += [(slot.ability.name, partial(describe_ability, view, slot)) for slot in view.abilities]
    own += [(active.status.name, partial(describe_creature, view, view.me)) for active in view.statuses]
    _, describe = pick_by_name(words, own, lambda entry: entry[0])
    return describe()


VERBS = (
    Verb("look", "[TARGET]", "Describe your surroundings, or one thing in them.", _look, ("l",), "looking"),
    Verb("where", "", "Say where you are.", _where, topic="looking"),
    Verb(
        "examine",
        "[TARGET]",
        "Study a creature, a thing, an ability or a place: what it does, and the odds.",
        _examine,
        ("x", "ex"),
        "looking",
    ),
    Verb("exits", "", "List the ways on.", lambda view, rest: describe_exits(view), topic="looking"),
    Verb(
        "around",
        "",
        "Say how far you can walk each way, and what stops you.",
        lambda view, rest: describe_directions(view),
        topic="looking",
    ),
    Verb(
        "find",
        "[WORDS]",
        "Search the things that you have seen, and go to one.",
        lambda view, rest: ShowMenu(partial(search_menu, words=rest)),
        topic="looking",
    ),
)
