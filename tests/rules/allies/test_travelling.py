"""Followers go wherever their hero does, and none is lost or doubled on the way."""

import pytest

from mud.rules.allies.band import Duty
from mud.rules.combat.health import kill
from mud.rules.effects.base import affect
from mud.rules.effects.motion import displace
from mud.rules.followers import Follower, followers_of
from mud.rules.multiplayer.restock import OriginalStock
from mud.rules.sides import Maker, maker_of
from mud.rules.space import Solid
from mud.rules.town.services import GoHome
from mud.sim.delves import OpenDelve
from mud.sim.directives import Join, Leave, Send
from tests.rules.allies.band import ROOM, give_follower, staged
from tests.stage import Stage, at_depth

PITTED = ROOM.replace("#.@.", "#:@.")


def everywhere(stage):
    """Return the followers in all the scopes that are loaded."""
    return [each for scope in stage.sim.scopes.values() for each in scope.entities.query(Follower)]


def order(stage, directive):
    stage.host.order("ada", directive)
    stage.host.run_until_idle(4)


def by_stairs(stage):
    stage.do("down")


def by_falling(stage):
    displace(stage.zone, stage.hero, (1, 3), stage.hero)
    stage.do("wait")


def by_taper(stage):
    affect(stage.zone, [GoHome()], maker_of(stage.zone, stage.hero), stage.hero)
    stage.do("wait")


def by_dying(stage):
    kill(stage.zone, stage.hero, Maker())
    stage.do("wait")


def by_delving(stage):
    order(stage, Send(at_depth(0)))
    order(stage, OpenDelve("5", chosen=False))
    assert stage.view.place.address.instance != "main"


@pytest.mark.parametrize("leave", [by_stairs, by_falling, by_taper, by_dying, by_delving])
def test_followers_come_too_even_from_a_post_across_the_room(leave):
    stage = staged(PITTED, shared=True, legend={":": "chasm"})
    band = give_follower(stage, (1, 1)), give_follower(stage, (9, 5))
    stage.do("order stay")
    floor = stage.view.place.id
    leave(stage)
    assert stage.view.place.id != floor
    assert followers_of(stage.zone, stage.hero) == band
    assert sorted(everywhere(stage)) == list(band)
    assert "staying" not in stage.do("look")


def test_followers_log_out_and_in_with_their_hero():
    stage = staged(shared=True)
    stage.join("Bo")
    zone, pal = stage.zone, give_follower(stage)
    order(stage, Leave())
    assert pal not in zone.entities
    order(stage, Join("Ada"))
    assert everywhere(stage) == [pal]
    assert stage.cell(pal)


def test_loading_at_any_turn_changes_nothing():
    def play(reloads):
        stage = staged(ROOM.replace("#.@......>#", "#.@..b.b.>#"))
        give_follower(stage)
        for line in ("cast charm at brute", "wait", "north", "order stay", *["wait"] * 12, "down"):
            stage.do(line)
            if reloads:
                stage.reload()
        return stage.sim.hash

    assert play(reloads=True) == play(reloads=False)


def test_a_follower_that_is_pushed_over_the_edge_climbs_back():
    stage = staged(PITTED, legend={":": "chasm"})
    pal = give_follower(stage)
    displace(stage.zone, pal, (1, 3), stage.hero)
    assert "Your pal catches the brink and climbs back." in stage.wait()
    assert stage.cell(pal) != (1, 3)


def test_in_a_safe_place_followers_block_nobody_and_cost_nothing():
    stage = Stage(kind="yardmaster")
    dog = stage.one("yard_dog")
    stage.wait(2)
    assert not stage.zone.has(dog, Solid)
    assert stage.zone.need(dog, Duty).next is None
    stage.do("down")
    assert stage.zone.has(dog, Solid)


def test_followers_are_no_part_of_a_floors_stock():
    def stock(kind):
        stage = Stage(kind=kind, shared=True)
        order(stage, Send(at_depth(1)))
        return stage.zone.need(stage.zone.id, OriginalStock).monsters

    assert stock("yardmaster") == stock("warden")
