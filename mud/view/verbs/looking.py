"""Questions about the surroundings. None takes any time."""

from functools import partial

from mud.core.errors import Refusal
from mud.view.examine import about_ability, about_creature, about_item, about_thing, examine
from mud.view.finds import finds_menu
from mud.view.inventory import pack
from mud.view.menu import Show
from mud.view.prose import Message
from mud.view.surroundings import around, look, ways_on
from mud.view.targets import find, pick
from mud.view.verb import Verb
from mud.view.view import View


def _look(view: View, rest: str) -> list[Message]:
    return _examine(view, rest.removeprefix("at ")) if rest else look(view)


def _where(view: View, rest: str) -> str:
    return f"You are at {view.cell[0]},{view.cell[1]} in {view.place.name} (depth {view.place.depth})."


def _examine(view: View, rest: str) -> list[Message]:
    if not rest:
        return about_creature(view, view.foes[0]) if view.foes else examine(view, view.cell)
    try:
        target = find(view, rest)
    except Refusal as unknown:
        try:
            return _examine_own(view, rest)
        except Refusal:
            raise unknown from None
    if creature := next((each for each in (view.me, *view.creatures) if each.id == target.entity), None):
        return examine(view, target.cell, creature)
    thing = next((thing for thing in view.things if thing.id == target.entity), None)
    return about_thing(view, thing) if thing else examine(view, target.cell)


def _examine_own(view: View, words: str) -> list[Message]:
    """What the hero carries, can do or suffers from."""
    own = [(item.look.name, partial(about_item, view, item)) for item in pack(view).items]
    own += [(slot.ability.name, partial(about_ability, view, slot)) for slot in view.abilities]
    own += [(ailment.status.name, partial(about_creature, view, view.me)) for ailment in view.me.statuses]
    return pick(words, own, lambda each: each[0])[1]()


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
    Verb[View]("exits", "", "List the ways on.", lambda view, rest: [ways_on(view)], topic="looking"),
    Verb[View](
        "around",
        "",
        "Say how far you can walk each way, and what stops you.",
        lambda view, rest: around(view),
        (),
        "looking",
    ),
    Verb[View](
        "find",
        "[WORDS]",
        "Search the things that you have seen, and go to one.",
        lambda view, rest: Show(partial(finds_menu, words=rest)),
        topic="looking",
    ),
)
