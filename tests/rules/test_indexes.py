"""Caches and indexes follow every change to the components that they are made from."""

from dataclasses import replace

import pytest
from pydantic import ValidationError

from mud.core.component import NOBODY, changed
from mud.core.entities import ComponentAdded, ComponentRemoved
from mud.rules.ai.mind import Mind
from mud.rules.combat.health import Dead
from mud.rules.combat.hitbox import Hitbox
from mud.rules.movement.walking import cached_move
from mud.rules.perception.sight import Hidden, sees
from mud.rules.sides import Maker
from mud.rules.space import Position, change_tile, danger, place
from mud.rules.stats import set_modifiers
from mud.rules.tiles import Terrain
from mud.rules.turns import Ready, Retired, in_play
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
