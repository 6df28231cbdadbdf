"""A search of the items and fixtures that a hero has seen on this floor."""

from mud.core.text import fold
from mud.rules.activities.journeys import Travel
from mud.rules.bearings import bearing
from mud.view.examine import about_thing
from mud.view.menu import Choice, Menu
from mud.view.prose import Message
from mud.view.view import View

MAX_FINDS = 50


def finds_menu(view: View, words: str = "") -> Menu:
    """Choosing one that is on this floor goes to it. With no words, it lists the items."""

    def wanted(name: str, section: str) -> bool:
        return all(word in fold(name) for word in fold(words).split()) if words else section == "item"

    choices = [
        Choice(
            thing.look.name,
            Travel(thing.cell),
            note=bearing(view.cell, thing.cell),
            detail=tuple(about_thing(view, thing)),
            glyph=thing.look.glyph,
            colour=thing.look.colour,
        )
        for thing in view.things
        if wanted(thing.look.name, thing.section)
    ]
    text = () if choices else (Message(f"You have seen no {'such thing' if words else 'items lying'} here.", "faint"),)
    return Menu("Seen on this floor", tuple(choices[:MAX_FINDS]), text)
