"""Caches and indexes follow every change to the components that they are made from."""

import pytest
from pydantic import ValidationError

from mud.core.entities import ComponentAdded, ComponentRemoved
from mud.rules.combat.health import Dead
from mud.rules.movement.walking import cached_move
from mud.rules.perception.sight import Hidden, sees
from mud.rules.sides import Maker
from mud.rules.space import change_tile, place
from mud.rules.stats import set_modifiers
from mud.rules.tiles import Terrain
from mud.rules.turns import Retired, in_play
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
