"""The Stage: a small map drawn in ASCII, with one hero on it, on which tests try the rules."""

import textwrap
from functools import cache

from mud.dungeon.floors import plan_floor
from mud.host.game_host import GameHost
from mud.rules.areas import find_floor
from mud.rules.combat.health import Health
from mud.rules.kinds import Identity
from mud.rules.movement.travel import Destination
from mud.rules.space import cell_of
from mud.rules.turns import Wait
from mud.rules.zone import Address
from mud.sim.directives import Begin
from mud.sim.features import load_world
from mud.sim.simulation import Simulation

# A hero and a target whose numbers no tuning of the game will move.
PROPS = """
[class.tester]
name = "tester"
glyph = "@"
health = 100
stats = { damage = 1, accuracy = 100 }

[monster.dummy]
name = "dummy"
glyph = "d"
health = 100
stats = { damage = 1, accuracy = 100 }
"""


@cache
def world(toml=""):
    """Return the registry and catalog of the stock world, with the test kinds and this TOML added."""
    return load_world(text=PROPS + textwrap.dedent(toml))


def zone_behind(view):
    """Return the zone that a View hides, for a test to set up or to inspect."""
    return view._zone


class Notebook:
    """A front end that records all that it is sent. It does not number menus: to answer one, use `mud.Game`."""

    def __init__(self):
        self.said, self.reports, self.menus, self.farewell = [], [], [], None

    def tell(self, messages):
        self.said += [message.text for message in messages]

    def witness(self, reports):
        self.reports += reports

    def show(self, menu):
        self.menus.append(menu)

    def draw(self):
        pass

    def close(self, farewell):
        self.farewell = farewell


class Stage:
    """A game on a drawn map: `Stage("#@.d#", toml=...)` puts Ada on the @, and a dummy on each `d`.

    Keywords add to the legend, as in `g="goblin"`. With no picture, the game starts in the town, or at `depth`.
    """

    def __init__(self, picture="", toml="", kind="tester", seed="1", live=False, shared=False, depth=None, **legend):
        rows = tuple(textwrap.dedent(picture).strip("\n").splitlines())
        legend = tuple(({"d": "dummy"} | legend.pop("legend", {}) | legend).items())
        self.host = GameHost(Simulation(*world(toml)))
        self.live, self.events = live, []
        self.host.after_step.append(lambda step: self.events.extend(e for es in step.events.values() for e in es))
        self.host.order("", Begin(seed, live, shared, int(bool(rows)) if depth is None else depth, rows, legend))
        self.player = self.join("Ada", kind)

    def join(self, name, kind="tester"):
        player = self.host.add_player(name, kind, Notebook())
        self.host.run_until_idle(2)
        return player

    @property
    def sim(self):
        return self.host.sim

    @property
    def view(self):
        return self.player.view

    @property
    def zone(self):
        return zone_behind(self.view)

    @property
    def hero(self):
        return self.view.hero

    def do(self, what, player=None):
        """Type a line or send a command, run until the hero can act again, and return what it was told."""
        player = player or self.player
        before = len(player.frontend.said)
        player.type(what) if isinstance(what, str) else player.press(lambda view: what)
        for _ in range(5000):
            if player.idle and (not self.live or player.view.ready or player.view.over):
                break
            assert self.host.run_until_idle(1), "the game is waiting for someone else"
        else:
            raise AssertionError(f"{what!r} never ended")
        return "\n".join(player.frontend.said[before:])

    def wait(self, turns=1):
        return "\n".join(filter(None, (self.do(Wait()) for _ in range(turns))))

    def all(self, kind):
        return [e for e in self.zone.entities.query(Identity) if self.zone.need(e, Identity).kind == kind]

    def one(self, kind="dummy"):
        [entity] = self.all(kind)
        return entity

    def hp(self, entity=None):
        return self.zone.need(entity or self.hero, Health).current

    def cell(self, entity=None):
        return cell_of(self.zone, entity or self.hero)

    def seen(self, event_class):
        """Return every event of this class so far."""
        return [event for event in self.events if isinstance(event, event_class)]

    def reload(self):
        """Rebuild every zone from its saved rows, as saving and loading would."""
        self.sim.swap_content(self.sim.registry, self.sim.catalog)


def at_depth(depth, near="start", instance="main"):
    """Return the Destination of a floor of the stock descent, or of the town for depth 0."""
    return Destination(Address(instance, "gloamdeep", depth) if depth else Address("main", "lanterns_end"), near)


def plan_at(catalog, seed, depth):
    return plan_floor(catalog, seed, find_floor(catalog, None, depth))
