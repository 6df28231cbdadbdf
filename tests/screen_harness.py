"""A full screen over a small game in memory, with content of its own."""

import textwrap

from mud.host.frontends.screen import ScreenFrontend
from mud.host.game_host import GameHost
from mud.rules.abilities.casting import Cast
from mud.rules.space import spawn
from mud.rules.turns import perform
from mud.sim.directives import Begin
from mud.sim.simulation import Simulation
from mud.view.screen.drawing.theme import Display
from tests.stage import world, zone_behind

CONTENT = """
[class.adept]
name = "adept"
glyph = "@"
health = 40
stats = { damage = 4, accuracy = 100 }
energy = { name = "focus", colour = "#6080f0", maximum = 9, period = 800 }
abilities = ["test_spark", "test_ward"]

[class.veteran]
inherit = "adept"
name = "veteran"
health = 900
abilities = ["firebolt", "flash", "flicker", "flare", "arc", "snuff", "mantle", "noon", "backdraught"]
kit = ["lamp_pole", "leather_coat", "healing_potion"]

[class.watcher]
inherit = "adept"
name = "watcher"
stats = { damage = 4, accuracy = 100, sight = 12 }

[ability.test_spark]
name = "spark"
description = "A small, hot thing."
cost = 2
cooldown = 24
shape = { is = "bolt", range = 6, speed = 900 }
effects = [{ do = "status", status = "test_singed" }]

[ability.test_ward]
name = "ward"
charges = 2
cooldown = 80
hits = "allies"
shape = "self"
effects = [{ do = "status", status = "test_warded" }]

[ability.test_jab]
name = "jab"
shape = "target"
effects = [{ do = "status", status = "test_singed" }]

[status.test_singed]
name = "singed"
lasts = 40

[status.test_warded]
name = "warded"
harmful = false
lasts = 40

[ability.test_slam]
name = "slam"
windup = 40
heavy = true
shape = { is = "burst", radius = 1, range = 5 }
effects = ["strike"]

[monster.test_ogre]
name = "ogre"
description = "Large, and in no hurry."
glyph = "O"
health = 30
stats = { damage = 30, accuracy = 100 }
abilities = ["test_slam"]

[item.test_tonic]
name = "tonic"
description = "Bitter."
glyph = "!"
stack = true
consume = { verb = "drink", effects = [{ do = "heal", amount = 5 }] }

[tile.test_coals]
name = "coals"
glyph = "^"
hazard = "You would be scorched."
"""
LEGEND = (("O", "test_ogre"), ("d", "dummy"), ("!", "test_tonic"), ("^", "test_coals"))
HALL = """
    ################
    #......#.......#
    #.@!...+.....>.#
    #....O.#.......#
    #.^....#########
    ########
"""
EMPTY = """
    ############
    #^.........#
    #.@^.......#
    #..........#
    ############
"""


def open_hall(width=25, height=25):
    """Return the picture of a bare hall, with the hero in its middle."""
    rows = [list("#" + "." * (width - 2) + "#") for _ in range(height)]
    rows[0] = rows[-1] = ["#"] * width
    rows[height // 2][width // 2] = "@"
    return "\n".join(map("".join, rows))


class MemoryPreferences:
    """A PreferenceStore in memory."""

    def __init__(self, **kept):
        self.kept = kept

    def load(self):
        return self.kept

    def save(self, preferences):
        self.kept = preferences


class ScreenHarness:
    """A hero in a small drawn map, played by key presses. `text` is the screen, and `view` is what the hero knows.

    With no picture, the game starts in the town.
    """

    def __init__(
        self, picture=HALL, size=(80, 24), name="Ada", live=False, store=None, kind="adept", shared=False, **display
    ):
        rows = tuple(textwrap.dedent(picture).strip("\n").splitlines())
        self.host = GameHost(Simulation(*world(CONTENT)))
        self.host.order("", Begin("1", live, shared, int(bool(rows)), rows, LEGEND))
        self.farewells = []
        self.frontend = ScreenFrontend(lambda: None, self.farewells.append, Display(**display), store)
        self.frontend.player = self.host.add_player(name, kind, self.frontend)
        self.screen, self.live = self.frontend.screen, live
        self.frontend.resize(*size)
        self.settle()

    @property
    def view(self):
        return self.frontend.player.view

    @property
    def zone(self):
        return zone_behind(self.view)

    @property
    def panel(self):
        """The side panel's lines."""
        box = self.screen.layout.panel
        return [line[box.x :].rstrip() for line in self.lines[: box.height]]

    @property
    def lines(self):
        return self.frontend.frame().lines()

    @property
    def text(self):
        return "\n".join(self.lines)

    def settle(self):
        self.host.run_until_idle(10 if self.live else 10_000)

    def press(self, *keys):
        """Press keys as a person would, waiting for the frame after each. Return the screen's text."""
        for key in keys:
            self.frontend.key(key)
            self.settle()
            self.frontend.frame()
        return self.text

    def spawn(self, kind, *cells):
        """Put one of a kind on each cell, and wait a turn for the hero to see them. Return the last."""
        made = [spawn(self.zone, kind, cell) for cell in cells]
        self.press(".")
        return made[-1]

    def wind_up(self, ogre, cell):
        """Have an ogre begin a blow that marks a cell and the four beside it."""
        perform(self.zone, ogre, Cast("test_slam", cell))
        self.press(".")

    def type(self, line):
        return self.press("enter", *line, "enter")

    def position_of(self, cell):
        """Return the position on the screen of a cell of the map."""
        self.frontend.frame()
        return cell[0] - self.screen.map_pane.top_left[0], cell[1] - self.screen.map_pane.top_left[1]

    def drawn(self, cell):
        """Return the canvas cell (character and style) that shows a cell of the map."""
        x, y = self.position_of(cell)
        return int(self.frontend.frame().cells[y, x])
