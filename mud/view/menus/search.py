"""A search of the items and fixtures that a hero has seen on this floor and on the others that it remembers."""

from mud.core.text import fold
from mud.rules.activities.travelling import Travel
from mud.rules.kinds import Kind
from mud.rules.movement.itinerary import other_floors
from mud.rules.perception.phrases import bearing
from mud.rules.perception.sight import look_of
from mud.view.descriptions.examine import describe_thing
from mud.view.menus.menu import Choice, Menu
from mud.view.messages import Message
from mud.view.view import View

MAX_RESULTS = 50


def search_menu(view: View, words: str = "") -> Menu:
    """Choosing one that is on this floor goes to it. With no words, it lists the items."""

    def wanted(name: str, section: str) -> bool:
        return all(word in fold(name) for word in fold(words).split()) if words else section == "item"

    choices = [
        Choice(
            thing.look.name,
            Travel(thing.cell),
            note=bearing(view.cell, thing.cell),
            detail=tuple(describe_thing(view, thing)),
            glyph=thing.look.glyph,
            colour=thing.look.colour,
        )
        for thing in view.things
        if wanted(thing.look.name, thing.section)
    ]
    zone, hero = view.zone, view.hero
    for depth, things in other_floors(zone, hero):
        for thing in things:
            look = look_of(zone, hero, thing.entity, thing.kind)
            if wanted(look.name, zone.catalog.get(Kind, thing.kind).section):
                place = f"Depth {depth}" if depth else "The town"
                choices.append(Choice(look.name, glyph=look.glyph, colour=look.colour, group=place))
    text = () if choices else (Message(f"You have seen no {'such thing' if words else 'items lying about'}.", "faint"),)
    return Menu("Things seen", tuple(choices[:MAX_RESULTS]), text)
