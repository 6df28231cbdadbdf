"""The menu of `find`: the things that a hero has seen, on this floor and on the others that it remembers."""

from functools import partial

from mud.core.text import fold
from mud.grid.geometry import squared_distance
from mud.rules.activities.journeys import Journey
from mud.rules.activities.travelling import Travel
from mud.rules.areas import describe_floor
from mud.rules.perception.phrases import bearing
from mud.view.descriptions.examine import describe_thing
from mud.view.knowledge.other_floors import things_on_other_floors
from mud.view.menus.menu import Choice, Menu
from mud.view.messages import Message, capital
from mud.view.view import View

MAX_RESULTS = 50


def search_menu(view: View, words: str = "") -> Menu:
    """List the things, stairs and doors whose names hold all the words, or else the items. A choice walks there."""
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
    if words:
        choices += [
            Choice(tile.name, Travel(cell), note=bearing(view.cell, cell), glyph=tile.glyph, colour=tile.colour)
            for cell in sorted(
                view.remembered_cells(lambda tile: tile.is_way), key=partial(squared_distance, view.cell)
            )
            if (tile := view.tile(cell)) and wanted(tile.name, "")
        ]
    choices += [
        Choice(
            look.name,
            Journey(address, cell),
            glyph=look.glyph,
            colour=look.colour,
            group=capital(describe_floor(view.catalog, floor)),
        )
        for look, section, floor, address, cell in things_on_other_floors(view)
        if wanted(look.name, section)
    ]
    text = () if choices else (Message(f"You have seen no {'such thing' if words else 'items lying about'}.", "faint"),)
    return Menu("Things seen", tuple(choices[:MAX_RESULTS]), text)
