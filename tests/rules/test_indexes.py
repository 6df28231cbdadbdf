"""Caches and indexes follow every change to the components that they are made from."""

import random
from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError

from mud.core.component import NOBODY, changed
from mud.core.entities import ComponentAdded, ComponentRemoved
from mud.core.registry import Registry
from mud.grid.geometry import STEPS, add
from mud.grid.grid import Paths
from mud.rules.ai.mind import Mind
from mud.rules.combat.health import Dead
from mud.rules.combat.hitbox import Hitbox
from mud.rules.movement.walking import cached_move
from mud.rules.perception.sight import Hidden, sees
from mud.rules.sides import Maker
from mud.rules.space import Moved, Position, change_tile, danger, place
from mud.rules.stats import set_modifiers
from mud.rules.tiles import Terrain
from mud.rules.turns import Ready, Retired, in_play
from mud.rules.zone import Zone
from tests.stage import Stage

HALL = """
########
#@....d#
########
"""


def test_sight_follows_the_ground_the_viewer_and_its_stats():
    s = Stage(HALL)
    zone, hero, dummy = s.zone, s.hero, s.one()
    assert sees(zone, hero, dummy)
    change_tile(zone, (2, 1), "wall")
    assert not sees(zone, hero, dummy)
    place(zone, hero, (3, 1))
    assert sees(zone, hero, dummy)
    set_modifiers(zone, hero, "murk", {"sight": -100})
    assert not sees(zone, hero, dummy)


def test_a_retired_hero_who_is_revived_is_still_out_of_play():
    s = Stage(HALL)
    s.zone.set(s.hero, Dead(Maker()))
    s.zone.set(s.hero, Retired())
    s.zone.remove(s.hero, Dead)
    assert not in_play(s.zone, s.hero)
    s.zone.remove(s.hero, Retired)
    assert in_play(s.zone, s.hero)


def test_components_coming_and_going_are_told_to_whoever_listens():
    s, heard = Stage(HALL), []
    for kind in (ComponentAdded, ComponentRemoved):
        s.zone.events.subscribe(s.hero, kind, lambda zone, event: heard.append(event))
    s.zone.set(s.one(), Hidden())
    s.zone.remove(s.one(), Hidden)
    s.zone.events.drain()
    assert heard == [ComponentAdded(s.one(), Hidden), ComponentRemoved(s.one(), Hidden)]


@pytest.mark.parametrize("make", [lambda: cached_move((2, 0)), lambda: Terrain(2, ("floor",), b"\0\1")])
def test_interned_and_packed_components_still_check_ranges(make):
    with pytest.raises(ValidationError):
        make()


def test_danger_follows_a_hitbox_as_it_comes_moves_changes_and_goes():
    s = Stage(HALL)
    zone, row = s.zone, [(x, 1) for x in range(1, 7)]

    def harmful():
        return [x for x, y in row if danger(zone, NOBODY, (x, y))]

    thorn = zone.entities.create(Position((2, 1)), Hitbox((1, 1), "physical"))
    zone.entities.create(Position((5, 1)), Hitbox((1, 1), "physical"))
    assert harmful() == [2, 5]
    zone.set(thorn, Position((3, 1)))
    assert harmful() == [3, 5]
    zone.set(thorn, Hitbox((1, 1), "physical", cells=((1, 0), (2, 0), (1, 0))))
    assert harmful() == [4, 5]
    zone.entities.destroy(thorn)
    assert harmful() == [5]


def test_changed_gives_what_replace_gives_and_still_checks_it():
    mind = Mind(3, (1, 2), route=((1, 1),))
    assert changed(mind, next=None, step=2) == replace(mind, next=None, step=2)
    assert changed(Ready(1), at=2) == Ready(2)
    with pytest.raises(ValidationError):
        changed(mind, home=(-1, 0))


def test_remembered_steps_and_distances_are_those_of_a_fresh_search():
    rng = random.Random(1)
    walkable = np.array([[rng.random() < 0.75 for _ in range(16)] for _ in range(8)])
    paths, cells = Paths(walkable), [(x, y) for y, x in np.argwhere(walkable).tolist()]
    for start, goal in [(rng.choice(cells), rng.choice(cells[::20])) for _ in range(60)] * 2:
        assert paths.step(start, goal) == Paths(walkable).step(start, goal)
        assert paths.distance(start, goal) == Paths(walkable).distance(start, goal)
        around = (add(start, step) for step in STEPS)
        assert list(paths.graph.steps(start)) == [c for c in around if c in cells and paths.clears_corners(start, c)]


def test_a_handler_for_entities_with_a_component_hears_of_no_others():
    s, heard, registry = Stage(HALL), [], Registry()
    registry.on_entity_with(Hidden, Moved, lambda zone, moved: heard.append(moved.cell))
    zone = Zone(registry, s.zone.catalog, s.sim.scopes[s.zone.scope].contents())
    for x in range(2, 6):
        if x == 3:
            zone.set(s.hero, Hidden())
        elif x == 5:
            zone.remove(s.hero, Hidden)
        place(zone, s.hero, (x, 1))
        zone.events.drain()
    assert heard == [(3, 1), (4, 1)]
