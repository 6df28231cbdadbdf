"""A small world of several areas, laid over the stock one, for the tests of places."""

from tests.stage import Stage

PLACES = """
[link.coast_road]
at = { area = "lanterns_end", spot = "lane" }
to = "harbour"
tile = "link_door"

[town.harbour]
inherit = "drawn"
name = "Saltmarsh"
description = "Mud, and a smell of eels."
refuge = true
map = '''
#############
@.......#.1.#
#..2....+...#
#.....3.#..k#
####4########
'''
legend.k = { kind = "crypt_key" }
spots = { bar = "1", tomb = "2", stone = "3", jetty = "4" }
scenery.eels = "They are mostly hearsay."
rooms.quay = { name = "the quay", marks = "@", description = "A bollard stands by a heap of nets." }
rooms.inn = { name = "the Wet Dog", marks = "1", description = "A pike hangs here.", scenery.pike = "Stuffed." }

[item.crypt_key]
name = "crypt key"
glyph = "-"

[area.crypt]
name = "the crypt"
region = "bare"
floors = 3
depth = 4
borrows = []

[region.bare]
name = "bare rooms"
description = "Nobody has swept."
layout = "rooms"

[link.crypt_stairs]
at = { area = "harbour", spot = "tomb" }
to = "crypt"
key = "crypt_key"

[link.stone]
at = { area = "harbour", spot = "stone" }
to = { area = "lanterns_end", spot = "orchard" }
tile = "link_portal"
one_way = true
when = [{ is = "gold", amount = 500 }]
refusal = "The stone wants a richer passenger."
words = "The world turns over."

[area.reef]
inherit = "drawn"
name = "the reef"
map = '''
#########
#@..#.#c#
#.L.G...#
#########
'''
legend.c = { kind = "dummy" }
legend.L = { kind = "lever", wire = "G" }
legend.G = "portcullis"

[link.wade]
at = { area = "harbour", spot = "jetty" }
to = "reef"
tile = "link_door"
"""


def in_places(toml="", **options):
    """Return a Stage that starts in the stock town, with the areas above and `toml`."""
    return Stage(toml=PLACES + toml, **options)


def where(stage, player=None):
    """Return a hero's area and its floor there."""
    address = (player or stage.player).view.place.address
    return address.area, address.floor
