"""`mud bench piles`: the cost of a step on a floor with items lying idle or carried, beside the same floor with none.

A hero paces east and west in a bare room, under the real rules and content. Each step is timed from the key or the
line to the finished frame (80x24) or prose. No monster is there, and nothing is saved or sent. The hero never treads
on the items, which are all in sight.
"""

from collections.abc import Callable
from itertools import cycle
from statistics import median
from time import perf_counter

from mud.core.component import Entity
from mud.host.frontends.line import LineFrontend
from mud.host.frontends.screen import ScreenFrontend
from mud.host.game_host import GameHost
from mud.rules.belongings import Held
from mud.rules.items.handling import Drop, Stash, drop
from mud.rules.items.piles import MAX_ON_FLOOR, put_down
from mud.rules.items.stacks import Container, create_item, has_room, stow
from mud.rules.kinds import Kind
from mud.rules.space import place
from mud.rules.town.services import STASH_SIZE
from mud.rules.zone import Zone
from mud.sim.directives import Begin
from mud.sim.features import load_world
from mud.sim.simulation import Simulation
from mud.view.screen.drawing.theme import Display

STEPS = 200
DARTS = 1220
ROOM = ("#" * 19, *["#" + "." * 17 + "#"] * 7, "#........@........#", *["#" + "." * 17 + "#"] * 7, "#" * 19)
START, PILE = (9, 8), (9, 10)

Scene = Callable[[Zone, Entity], None]


def bare_floor(zone: Zone, hero: Entity) -> None:
    """Leave the room empty."""


def darts_dropped_singly(zone: Zone, hero: Entity) -> None:
    """Have the hero drop `DARTS` darts on one cell, one at a time."""
    place(zone, hero, PILE)
    for _ in range(DARTS):
        drop(zone, hero, Drop(stow(zone, create_item(zone, "dart"), hero), 1))
    place(zone, hero, START)


def darts_from_an_old_save(zone: Zone, hero: Entity) -> None:
    """Put `DARTS` separate darts on one cell, as release 0.1.0 left them."""
    for _ in range(DARTS):
        place(zone, create_item(zone, "dart"), PILE)


def floor_at_its_limit(zone: Zone, hero: Entity) -> None:
    """Lay the most stacks that heroes may, each on a cell of its own."""
    cells = [(x, y) for y in range(1, 16) for x in range(1, 18) if y != START[1]]
    for cell in cells[:MAX_ON_FLOOR]:
        put_down(zone, create_item(zone, "mace"), cell, hero, dropped=True)


def pack_of_full_bags(zone: Zone, hero: Entity) -> None:
    """Fill the hero's pack with satchels, and each of those with maces."""
    _fill_with_full_bags(zone, hero)


def stash_of_full_bags(zone: Zone, hero: Entity) -> None:
    """Give the hero a stash, which goes wherever it goes, and fill that with satchels of maces."""
    _fill_with_full_bags(zone, zone.entities.create(Stash(), Container(STASH_SIZE), Held(hero)))


def _fill_with_full_bags(zone: Zone, holder: Entity) -> None:
    while has_room(zone, holder, zone.catalog.get(Kind, "satchel")):
        bag = stow(zone, create_item(zone, "satchel"), holder)
        while has_room(zone, bag, zone.catalog.get(Kind, "mace")):
            stow(zone, create_item(zone, "mace"), bag)


SCENES = (darts_dropped_singly, darts_from_an_old_save, floor_at_its_limit, pack_of_full_bags, stash_of_full_bags)


def make_step(scene: Scene, *, full_screen: bool) -> Callable[[], None]:
    """Set a scene, and return a function that makes the hero take one step and shows the result."""
    host = GameHost(Simulation(*load_world()))
    host.order("", Begin("1", depth=1, drawn=ROOM))
    screen, line = ScreenFrontend(lambda: None, lambda farewell: None, Display()), LineFrontend(lambda messages: None)
    screen.player = line.player = host.add_player("Ada", "", screen if full_screen else line)
    host.run_until_idle()
    found = host.sim.find_hero(line.player.key)
    assert found
    scene(*found)
    found[0].events.drain()
    moves = cycle("lh" if full_screen else "ew")

    def step() -> None:
        if full_screen:
            screen.key(next(moves))
        else:
            line.type(next(moves))
        host.run_until_idle()
        if full_screen:
            screen.frame()

    for _ in range(4):  # The hero first sees the items now.
        step()
    return step


def _median_microseconds(step: Callable[[], None]) -> int:
    times = []
    for _ in range(STEPS):
        began = perf_counter()
        step()
        times.append(perf_counter() - began)
    return round(1e6 * median(times))


def run() -> dict[str, object]:
    figures: dict[str, object] = {}
    for name, full_screen in (("line_mode_step_us", False), ("full_screen_step_us", True)):
        figures[name] = {
            "baseline_bare_floor": _median_microseconds(make_step(bare_floor, full_screen=full_screen)),
            **{scene.__name__: _median_microseconds(make_step(scene, full_screen=full_screen)) for scene in SCENES},
        }
    return figures
