"""The menu of `find`: the things that a hero has seen, on this floor and on the others that it remembers."""

from mud.core.text import fold
from mud.rules.activities.travelling import Travel
from mud.rules.perception.phrases import bearing
from mud.view.descriptions.examine import describe_thing
from mud.view.knowledge.other_floors import things_on_other_floors
from mud.view.menus.menu import Choice, Menu
from mud.view.messages import Message
from mud.view.view import View

MAX_RESULTS = 50


def search_menu(view: View, words: str = "") -> Menu:
    """List the things whose names hold all the words or, with no words, the items. Choosing one walks to it."""
    wanted_words = fold(words).split()

    def wanted(name: str, section: str) -> bool:
        return all(word in fold(name) for word in wanted_words) if words else section == "item"

    choices = [
        Choice(
            thing.look.name,
            Travel(thing.cell),
            note=bearing(view.cell, thing.cell),
            detail=tuple(describe_thing(view, thing)),
            glyph=thing.look.glyph,
            colour=thing.look.colour,
            subject=thing.id,
        )
        for thing in view.things
        if wanted(thing.look.name, thing.section)
    ]
    choices += [
        Choice(look.name, glyph=look.glyph, colour=look.colour, group=f"Depth {depth}" if depth else "The town")
        for look, section, depth in things_on_other_floors(view)
        if wanted(look.name, section)
    ]
    text = () if choices else (Message(f"You have seen no {'such thing' if words else 'items lying about'}.", "faint"),)
    return Menu("Things seen", tuple(choices[:MAX_RESULTS]), text)
