"""A screen that keeps what it has drawn shows just what a new one draws from a zone that was read afresh."""

import random
from collections import Counter

import pytest

from mud.bot.bot import Bot
from mud.host.frontends.screen import ScreenFrontend
from mud.host.game_host import GameHost
from mud.rules.allies.recruiting import enlist
from mud.rules.kinds import Kind
from mud.rules.movement.interact import Interact
from mud.rules.space import nearest_free, spawn
from mud.rules.turns import Stop
from mud.rules.zone import Zone
from mud.sim.directives import Begin
from mud.sim.simulation import Simulation
from mud.view.screen.drawing.theme import Display
from mud.view.screen.modes.cursors import AimCursor
from mud.view.screen.screen import Screen
from mud.view.view import View
from tests.stage import world, zone_behind

KEYS = [*"oo111223hjklyubngix", "tab", "tab", "enter", "enter", "escape", "escape"]
WINDOWS = [((100, 35), Display("256")), ((60, 20), Display("16", unicode=False)), ((150, 60), Display())]


class Seat(ScreenFrontend):
    """A full screen whose hero a bot plays, except while a test presses keys."""

    def __init__(self, host, name, kind, size, display):
        super().__init__(lambda: None, lambda farewell: None, display)
        self.bot, self.size = Bot(), size
        self.player = host.add_player(name, kind, self)
        self.resize(*size)

    def witness(self, reports):
        super().witness(reports)
        self.bot.observe(self.player.view, reports)

    def play(self, rng):
        view = self.player.view
        if self.screen.mode or rng.random() < 0.1:
            if rng.random() < 0.3:
                self.key(rng.choice([*KEYS, self.screen.keymap.main_key("shutter")]))
        elif view and view.ready and self.player.idle and not view.occupied:
            self.player.send(rng.choice([*self.bot.choices(view)][:2]))


def read_afresh(sim, zone):
    return Zone(sim.registry, sim.catalog, sim.scopes[zone.scope].contents(), zone.world)


def drawn_from_scratch(seat, zone):
    """Draw a seat's screen with nothing kept but what the player has done: the log, the open modes and the camera."""
    kept, view = seat.screen, View(zone, seat.player.view.hero)
    fresh = Screen(seat, kept.display, None)
    fresh.resize(*seat.size)
    fresh.log, fresh.notice, fresh.modes = kept.log, kept.notice, list(kept.modes)
    vars(fresh.map_pane._camera).update(vars(kept.map_pane._camera))
    if isinstance(cursor := kept.mode, AimCursor):
        fresh.modes[-1] = AimCursor(fresh, cursor.aim, view, "")
        fresh.mode.cell = cursor.cell
    return fresh.paint(view)


def stir(rng, zone, view):
    """Bring in what a short game might never meet: any monster, any item, or a follower."""
    section = rng.choice(["monster", "item", "item"])
    kind = rng.choice(zone.catalog.section(Kind, section)).id
    if section == "monster" and rng.random() < 0.5:
        enlist(zone, view.hero, kind, view.cell)
    else:
        spawn(zone, kind, view.cell)


def play_and_compare(seed, live, depth, steps):
    rng, host, seen = random.Random(seed), GameHost(Simulation(*world())), Counter()
    host.order("", Begin(str(seed), live, shared=True, depth=depth))
    classes = [kind.id for kind in host.sim.catalog.section(Kind, "class") if kind.id != "tester"]
    seats = [Seat(host, f"Hero{'abc'[i]}", rng.choice(classes), *window) for i, window in enumerate(WINDOWS)]
    for step in range(steps):
        for seat in seats if step > 1 else ():
            seat.play(rng)
            if (view := seat.player.view) and not view.place.safe and rng.random() < 0.02 and host.has_work():
                stir(rng, zone_behind(view), view)
                seat.player.send(Stop())
        if not host.run_until_idle(1):
            continue
        fresh_zones = {}
        for seat in seats:
            if view := seat.player.view:
                zone = zone_behind(view)
                if zone not in fresh_zones:
                    fresh_zones[zone] = read_afresh(host.sim, zone)
                expected, frame = drawn_from_scratch(seat, fresh_zones[zone]), seat.frame()
                wrong_rows = (frame.cells != expected.cells).any(axis=1).nonzero()[0]
                assert [(frame.lines()[y], expected.lines()[y]) for y in wrong_rows] == [], f"at step {step}"
                seen.update(foes=bool(view.foes), aiming=isinstance(seat.screen.mode, AimCursor), frames=1)
    return seen


@pytest.mark.parametrize(("seed", "live", "depth"), [(1, True, 1), (2, False, 4), (3, True, 0)])
def test_kept_frames_are_those_drawn_from_scratch(seed, live, depth):
    seen = play_and_compare(seed, live, depth, 120 if depth else 40)
    assert seen["frames"] > 50 and (not depth or (seen["foes"] and seen["aiming"]))


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(12))
def test_they_are_so_on_every_floor(seed):
    assert play_and_compare(seed, seed % 2 == 0, seed % 10, 500)["frames"] > 100


def test_a_chest_is_shown_as_opened_at_once():
    host = GameHost(Simulation(*world()))
    host.order("", Begin("1", False, shared=True, depth=1))
    seat = Seat(host, "Ada", "tester", *WINDOWS[2])
    host.run_until_idle()
    zone = zone_behind(seat.player.view)
    chest = spawn(zone, "chest", nearest_free(zone, seat.player.view.cell))
    for command in (Stop(), Interact(chest)):
        seat.player.send(command)
        host.run_until_idle()
        seat.screen.close(*seat.screen.modes)
        frame = seat.frame()
    assert (frame.cells == drawn_from_scratch(seat, read_afresh(host.sim, zone)).cells).all()
    assert "opened chest" in "".join(frame.lines()).lower()
