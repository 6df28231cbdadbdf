"""Traps, secret doors, levers and locks."""

from mud.grid.geometry import DIRECTIONS
from mud.rules.belongings import destroy
from mud.rules.effects.base import affect
from mud.rules.movement.interact import Interact
from mud.rules.movement.walking import Move
from mud.rules.perception.sight import Hidden
from mud.rules.sides import maker_of
from mud.rules.space import danger, place, spawn
from mud.rules.terrain.mechanisms import Wired
from mud.rules.terrain.secrets import Uncover
from tests.stage import Stage

TOML = """
[fixture.spikes]
name = "spike trap"
glyph = "^"
trap = { notice = 1, effects = [{ do = "damage", amount = 7 }] }
[fixture.plain_spikes]
inherit = "spikes"
trap = { notice = 100 }
[monster.flier]
inherit = "dummy"
tags = ["flying"]
"""
LEGEND = {"^": "spikes", "v": "plain_spikes", "f": "flier", "S": "secret_door", "G": "portcullis", "K": "locked_gate"}
LEGEND |= {"X": "barricade", "k": "key_hook"}
EAST = Move(DIRECTIONS["east"])


def staged(row, **options):
    edge = "#" * (len(row) + 2)
    return Stage(f"{edge}\n#{row}#\n{edge}", TOML, legend=LEGEND, **options)


def test_a_hidden_trap_gives_a_hero_no_warning_though_monsters_know_it():
    stage = staged("@^.d")
    assert danger(stage.zone, stage.one(), (2, 1)) and not danger(stage.zone, stage.hero, (2, 1))
    assert "You set off the spike trap!" in stage.do(EAST)
    stage.do(Move(DIRECTIONS["west"]))
    assert stage.hp() == 93 and danger(stage.zone, stage.hero, (2, 1))


def test_a_trap_is_noticed_from_two_cells_and_then_asked_about():
    stage = staged("@...v")
    assert "notice" not in stage.do(EAST)
    assert "You notice the spike trap." in stage.do(EAST)
    stage.do(EAST)
    assert "would set off" in stage.do(EAST)
    assert stage.hp() == 100


def test_traps_catch_monsters_and_items_but_not_fliers():
    stage = staged("@...^^^df")
    place(stage.zone, stage.one(), (5, 1))
    place(stage.zone, stage.one("flier"), (6, 1))
    spawn(stage.zone, "iron_key", (7, 1))
    stage.wait()
    assert (stage.hp(stage.one()), stage.hp(stage.one("flier"))) == (93, 100)
    assert [stage.zone.has(trap, Hidden) for trap in stage.all("spikes")] == [False, True, False]


def test_a_secret_door_is_always_found_from_beside_it():
    stage = staged("@.....S.")
    assert stage.zone.ground.tile((7, 1)).name == "wall"
    assert "\n".join(stage.do(EAST) for _ in range(5)).count("You find a hidden door.") == 1
    assert stage.zone.ground.paths.path((1, 1), (8, 1))


def test_uncovering_finds_what_is_out_of_sight():
    stage = staged("@#.S^")
    affect(stage.zone, [Uncover()], maker_of(stage.zone, stage.hero), stage.hero)
    assert stage.zone.ground.tile((4, 1)).opens_to and not stage.zone.has(stage.one("spikes"), Hidden)


def test_a_lever_raises_only_its_own_gate_even_after_a_save():
    stage = staged("@.G.G")
    lever = spawn(stage.zone, "lever", (2, 1), Wired(((3, 1),)))
    stage.wait()
    stage.reload()
    assert "portcullis rises" in stage.do(Interact(lever))
    assert [stage.zone.ground.tile((x, 1)).walkable for x in (3, 5)] == [True, False]


def test_a_lock_opens_to_a_key_and_each_hero_has_a_key():
    stage = staged("k@K.", shared=True, live=True)
    spawn(stage.zone, "lock", (3, 1), Wired(((3, 1),)))
    assert "It is locked" in stage.do(EAST)
    hook = stage.one("key_hook")
    assert "iron key" in stage.do(Interact(hook))
    assert "had your key" in stage.do(Interact(hook))
    assert "swings in" in stage.do(EAST)
    stage.do(EAST)
    assert stage.cell() == (3, 1) and not stage.all("iron_key")
    assert "iron key" in stage.do(Interact(hook), stage.join("Bo"))


def test_a_brazier_burns_a_barricade_away():
    stage = staged("@..X.")
    stage.do(Interact(spawn(stage.zone, "brazier", (2, 1), Wired(((4, 1),)))))
    stage.wait(6)
    assert stage.zone.ground.paths.path((1, 1), (5, 1))


def test_a_thing_that_has_gone_is_not_said_to_be_out_of_reach():
    stage = Stage("#@l#", l="lever")
    destroy(stage.zone, lever := stage.one("lever"))
    assert stage.do(Interact(lever)) == "It is no longer there."
