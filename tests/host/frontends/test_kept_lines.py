"""Line mode, which keeps answers and skips what it has told, prints just what working from scratch would."""

import random

import pytest

from mud.host.frontends.line import LineFrontend
from mud.host.game_host import GameHost
from mud.rules.allies.recruiting import enlist
from mud.rules.combat.health import Dead
from mud.rules.kinds import Kind
from mud.rules.perception.sight import Hidden
from mud.rules.sides import Maker
from mud.rules.space import spawn
from mud.rules.turns import Stop
from mud.rules.zone import Zone
from mud.sim.directives import Begin
from mud.sim.simulation import Simulation
from mud.view.descriptions.prompt import prompt_for
from mud.view.descriptions.surroundings import describe_surroundings
from mud.view.view import View
from tests.stage import world, zone_behind

LINES = ["north", "south", "east", "west", "get", "use", "explore", "attack", "stop", "look", "look", "say hm", "where"]


class Reader(LineFrontend):
    def __init__(self, host, name, *, forgets):
        self.out, self._forgets = [], forgets
        super().__init__(lambda lines: self.out.extend(line.text for line in lines), self.out.append)
        self.player = host.add_player(name, "tester", self)

    def draw(self):
        if self._forgets:
            self.player.forget_view()
        super().draw()


def play(seed, depth, *, forgets=False):
    """Yield the host and its readers after each step of a seeded game."""
    rng, host = random.Random(seed), GameHost(Simulation(*world()))
    host.order("", Begin(str(seed), True, shared=True, depth=depth))
    readers = [Reader(host, name, forgets=forgets) for name in ("Ada", "Bea", "Cy")]
    host.run_until_idle(2)
    for _ in range(150):
        for reader in readers:
            if (view := reader.player.view) and rng.random() < 0.1:
                reader.type(rng.choice(LINES))
                reader.type(rng.choice(LINES))
            elif view and rng.random() < 0.02:
                zone, section = zone_behind(view), rng.choice(["monster", "item", "fixture"])
                kind = rng.choice(zone.catalog.section(Kind, section)).id
                enlist(zone, view.hero, kind, view.cell) if section == "monster" else spawn(zone, kind, view.cell)
                reader.player.send(Stop())
        host.run_until_idle(1)
        yield host, readers


@pytest.mark.parametrize(("seed", "depth"), [(1, 0), (2, 0), (3, 2)])
def test_look_and_the_prompt_are_those_of_a_zone_that_is_read_afresh(seed, depth):
    answers = set()
    for host, readers in play(seed, depth):
        sim, zones = host.sim, {}
        for view in filter(None, (reader.player.view for reader in readers)):
            scope = zone_behind(view).scope
            if scope not in zones:
                zones[scope] = Zone(sim.registry, sim.catalog, sim.scopes[scope].contents(), zone_behind(view).world)
            fresh = View(zones[scope], view.hero)
            assert view.once(describe_surroundings) == describe_surroundings(fresh)
            assert prompt_for(view) == prompt_for(fresh)
            answers.add(tuple(describe_surroundings(fresh)))
    assert len(answers) > 10


@pytest.mark.parametrize(("seed", "depth"), [(4, 0), (5, 2)])
def test_a_reader_is_told_the_same_as_one_whose_every_view_is_new(seed, depth):
    *_, (_, kept) = play(seed, depth)
    *_, (_, forgetful) = play(seed, depth, forgets=True)
    assert [each.out for each in kept] == [each.out for each in forgetful]
    assert all(len(each.out) > 40 for each in kept)


def test_a_zone_that_is_read_afresh_with_no_step_gives_a_new_view():
    host, [reader, *_] = next(play(1, 0))
    view = reader.player.view
    assert reader.player.view is view
    host.sim.swap_content(host.sim.registry, host.sim.catalog)
    assert zone_behind(reader.player.view) is host.sim.find_hero("ada")[0] is not zone_behind(view)


@pytest.mark.parametrize("mark", [Hidden(), Dead(Maker())])
def test_a_look_in_town_leaves_out_one_who_has_just_hidden_or_died_without_moving(mark):
    _, [reader, *_] = next(play(1, 0))
    view = reader.player.view
    zone = zone_behind(view)
    dummy = spawn(zone, "dummy", view.cell)

    def is_listed():
        return any("dummy" in line.text for line in describe_surroundings(View(zone, view.hero)))

    assert is_listed()
    zone.set(dummy, mark)
    assert not is_listed()
    zone.remove(dummy, type(mark))
    assert is_listed()
