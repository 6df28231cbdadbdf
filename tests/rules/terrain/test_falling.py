"""Monsters fall to the floor below, as heroes do."""

from mud.grid.geometry import within
from mud.rules.items.stacks import create_item, items_at, stow
from mud.rules.space import danger, place, spawn
from mud.rules.town.quests import Journal, JournalEntry
from mud.sim.changes import hash_of
from mud.sim.directives import Send
from mud.sim.falling import MAX_FALLEN, falling_onto
from tests.stage import Stage, at_depth, zone_behind

TOML = """
[quest.cull]
inherit = "slate"
goal = { is = "slay", monster = "dummy", depth = 1 }
"""
PIT, BELOW = (4, 1), at_depth(2).address.scope


def brink(**options):
    return Stage("######\n#>@d:#\n######", TOML, legend={":": "chasm"}, **options)


def drop(stage, monster):
    place(stage.zone, monster, PIT)
    return stage.wait()


def go_below(stage, player=None):
    stage.host.order((player or stage.player).key, Send(at_depth(2)))
    stage.host.run_until_idle(3)


def test_a_monster_waits_through_a_save_and_lands_hurt_away_from_the_stairs():
    stage = brink()
    monster = stage.one()
    assert "The dummy falls into the dark." in drop(stage, monster)
    assert not stage.all("dummy") and BELOW not in stage.sim.scopes
    stage.reload()
    go_below(stage)
    assert stage.one() == monster and 92 <= stage.hp(monster) <= 96
    assert not within(stage.zone.place.start, stage.cell(monster), 8)
    assert not danger(stage.zone, monster, stage.cell(monster))
    assert not falling_onto(stage.sim, BELOW) and stage.sim.hash == hash_of(stage.sim.rows())


def test_it_lands_at_once_on_a_floor_where_a_hero_is():
    stage = brink(live=True, shared=True)
    monster, bo = stage.one(), stage.join("Bo")
    go_below(stage, bo)
    drop(stage, monster)
    assert monster in zone_behind(bo.view).entities and monster not in stage.zone.entities


def test_a_thief_leaves_what_it_stole_on_the_brink():
    stage = brink()
    loot = stow(stage.zone, create_item(stage.zone, "mace"), stage.one())
    assert "drops the mace" in drop(stage, stage.one())
    assert items_at(stage.zone, (3, 1)) == [loot]


def test_a_quests_target_climbs_back():
    stage = brink()
    monster = stage.one()
    stage.zone.set(stage.hero, Journal((JournalEntry("cull"),)))
    assert "climbs back" in drop(stage, monster)
    assert stage.one() == monster


def test_a_floor_cannot_be_filled_from_above():
    stage = brink(live=True, shared=True)
    for _ in range(MAX_FALLEN + 2):
        drop(stage, spawn(stage.zone, "dummy", (1, 1)))
    assert len(falling_onto(stage.sim, BELOW)) == MAX_FALLEN
    go_below(stage, bo := stage.join("Bo"))
    drop(stage, stage.one())
    go_below(stage)
    assert stage.zone is zone_behind(bo.view) and len(stage.all("dummy")) == MAX_FALLEN
