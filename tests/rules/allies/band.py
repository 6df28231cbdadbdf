"""What the tests of followers share."""

from mud.rules.allies.recruiting import enlist
from mud.rules.followers import followers_of
from mud.rules.space import place
from mud.rules.turns import Stop
from tests.stage import Stage

KINDS = """
[monster.pal]
name = "pal"
glyph = "p"
level = 1
health = 40
stats = { damage = 4, accuracy = 100 }
mind = true

[monster.brute]
inherit = "pal"
name = "brute"
level = 3
health = 12
stats = { damage = 1, accuracy = 100 }
mind = { brain = "sentry" }

[monster.smasher]
inherit = "brute"
name = "smasher"
health = 400
stats = { damage = 10, move_speed = 0 }
attack = "smash"

[attack.smash]
name = "smash"
windup = 32
heavy = true
hits = "all"
shape = { is = "burst", radius = 2, range = 1 }
effects = [{ do = "strike", sure = true }]

[class.charmer]
inherit = "tester"
name = "charmer"
stats = { max_followers = 2 }
abilities = ["charm", "bind", "zap"]

[ability.charm]
name = "charm"
shape = { is = "target", range = 6 }
effects = [{ do = "turn", lasts = 80 }]

[ability.bind]
name = "bind"
shape = { is = "target", range = 6 }
effects = [{ do = "turn" }]

[ability.zap]
name = "zap"
shape = { is = "bolt", range = 8 }
effects = [{ do = "damage", amount = 5 }]
"""
ROOM = """
###########
#.........#
#.........#
#.@......>#
#.........#
#.........#
###########
"""


def staged(picture=ROOM, toml="", **options):
    return Stage(picture, KINDS + toml, kind="charmer", b="brute", s="smasher", **options)


def give_follower(stage, cell=None, kind="pal", hero=None):
    hero = hero or stage.hero
    enlist(stage.zone, hero, kind, stage.cell(hero))
    follower = followers_of(stage.zone, hero)[-1]
    if cell:
        place(stage.zone, follower, cell)
    stage.do(Stop())  # A step that takes no time, in which the news is told.
    return follower
