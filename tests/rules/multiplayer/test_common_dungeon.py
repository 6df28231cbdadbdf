"""What one hero sets off or uses up in the common dungeon neither harms nor cheats the next."""

from dataclasses import replace

import pytest

from mud.rules.belongings import destroy
from mud.rules.combat.hurtbox import hurt
from mud.rules.effects.base import affect
from mud.rules.effects.motion import Push
from mud.rules.effects.statuses import StatusGained
from mud.rules.items.effects import count_carried
from mud.rules.items.piles import put_down
from mud.rules.items.stacks import Claim, create_item
from mud.rules.movement.interact import Interact
from mud.rules.multiplayer.restock import RESTOCK_INTERVAL, ROUNDS_PER_ITEM, ROUNDS_PER_SUPPLY, OriginalStock
from mud.rules.multiplayer.vault_reset import record_mechanisms
from mud.rules.sides import Maker, maker_of
from mud.rules.space import place, spawn
from mud.rules.terrain.mechanisms import Wired
from mud.sim.directives import Send
from tests.stage import Stage, at_depth

TOML = """
[monster.canary]
mind = false
[monster.sporeling]
mind = false
[monster.oil_slug]
mind = false
[monster.bomb]
inherit = "dummy"
health = 1
triggers = [{ on = "death", use = "blast" }]
[ability.blast]
name = "blast"
hits = "all"
shape = { is = "burst", radius = 1 }
effects = [{ do = "damage", amount = 9 }]
"""


def flanked_by_heroes(row="@m.", **legend):
    """Return a stage with Ada at the left end of the row, and Bo, who stands at the right end."""
    edge = "#" * (len(row) + 2)
    stage = Stage(f"{edge}\n#{row}#\n{edge}", TOML, live=True, shared=True, legend=legend)
    bo = stage.join("Bo").view.hero
    place(stage.zone, bo, (len(row), 1))
    return stage, bo


def harmed(stage):
    stage.host.run_until_idle(32)
    heroes = [player.view.hero for player in stage.host.players.values()]
    afflicted = {gained.target for gained in stage.seen(StatusGained)}
    return [hero for hero in heroes if hero in afflicted or stage.hp(hero) < 100]


@pytest.mark.parametrize(("kind", "amount"), [("canary", 99), ("sporeling", 99), ("bomb", 99), ("oil_slug", 1)])
@pytest.mark.parametrize("by_ada", [True, False])
def test_what_a_hero_makes_a_monster_let_loose_spares_the_others(kind, amount, by_ada):
    stage, bo = flanked_by_heroes(m=kind)
    maker = maker_of(stage.zone, stage.hero) if by_ada else Maker()
    hurt(stage.zone, stage.one(kind), amount, "physical" if amount > 1 else "fire", maker)
    assert harmed(stage) == ([stage.hero] if by_ada else [stage.hero, bo])


def test_the_blame_runs_down_a_chain_of_bursts():
    stage, _ = flanked_by_heroes("@mm.", m="bomb")
    hurt(stage.zone, stage.all("bomb")[0], 1, "physical", maker_of(stage.zone, stage.hero))
    assert harmed(stage) == [stage.hero] and not stage.all("bomb")


def test_a_trap_that_a_monster_is_shoved_onto_spares_the_others():
    stage, bo = flanked_by_heroes("@d^.", **{"^": "chokedamp_vent"})
    affect(stage.zone, [Push()], maker_of(stage.zone, stage.hero), stage.one())
    assert bo not in harmed(stage) and stage.hp(stage.one()) < 100


GATE, INSIDE, PORCH, FAR = (22, 1), (23, 1), (20, 1), (1, 1)


def vault(gate, fixture, cell):
    row = "#@" + "." * 16 + "k...G.d#"
    edge = "#" * len(row)
    stage = Stage(f"{edge}\n{row}\n{edge}", live=True, shared=True, G=gate, k="key_hook")
    spawn(stage.zone, fixture, cell, Wired((GATE,)))
    record_mechanisms(stage.zone)
    return stage


def open_with_lever(stage):
    place(stage.zone, stage.hero, PORCH)
    stage.do(Interact(stage.one("lever")))


def shut_after_a_while(stage, hero_at=FAR):
    place(stage.zone, stage.hero, hero_at)
    stage.zone.set(
        stage.zone.id, replace(stage.zone.need(stage.zone.id, OriginalStock), monsters=0)
    )  # None to block the gate.
    stage.host.run_until_idle(1)
    stage.reload()
    for _ in range(ROUNDS_PER_ITEM):
        stage.zone.tick(stage.zone.now + RESTOCK_INTERVAL)
    return not stage.zone.ground.tile(GATE).walkable


def test_a_gate_shuts_again_when_no_hero_is_near_and_its_lever_works_again():
    stage = vault("portcullis", "lever", PORCH)
    open_with_lever(stage)
    assert not shut_after_a_while(stage, PORCH)
    assert shut_after_a_while(stage)
    open_with_lever(stage)
    assert stage.zone.ground.tile(GATE).walkable


def test_a_lock_comes_back_with_a_new_key_for_one_who_has_spent_the_last():
    stage = vault("locked_gate", "lock", GATE)
    for _ in range(2):
        place(stage.zone, stage.hero, (19, 1))
        stage.do(Interact(stage.one("key_hook")))
        place(stage.zone, stage.hero, (21, 1))
        assert "swings in" in stage.do(Interact(stage.one("lock")))
        assert shut_after_a_while(stage) and not count_carried(stage.zone, stage.hero, "iron_key")


def test_an_ambush_is_laid_again():
    stage = vault("cracked_wall", "ambush_plate", PORCH)
    place(stage.zone, stage.hero, PORCH)
    hurt(stage.zone, first := stage.one(), 100, "physical", Maker())
    stage.wait()
    assert stage.zone.ground.tile(GATE).walkable and not stage.all("ambush_plate")
    assert shut_after_a_while(stage)
    assert stage.one("ambush_plate") and stage.one() != first and stage.cell(stage.one()) == (24, 1)


def test_no_gate_shuts_on_a_hero_however_deep_the_vault():
    stage = Stage(
        "#" * 40 + "\n#@" + "." * 20 + "G" + "." * 16 + "#\n" + "#" * 40, live=True, shared=True, G="portcullis"
    )
    spawn(stage.zone, "lever", PORCH, Wired((GATE,)))
    record_mechanisms(stage.zone)
    open_with_lever(stage)
    assert not shut_after_a_while(stage, (38, 1))


def test_no_gate_shuts_on_what_is_kept_for_a_hero():
    stage = vault("portcullis", "lever", PORCH)
    open_with_lever(stage)
    stage.zone.set(put_down(stage.zone, create_item(stage.zone, "mace"), INSIDE), Claim(stage.hero, None))
    assert not shut_after_a_while(stage)


def test_a_hero_who_comes_back_into_a_shut_vault_is_let_out():
    stage = vault("portcullis", "lever", PORCH)
    stage.host.order("ada", Send(at_depth(1, INSIDE)))
    stage.host.run_until_idle(3)
    assert stage.cell() == FAR and "shown to the stairs" in "".join(stage.player.frontend.said)


def test_a_floor_regains_its_can_of_oil_and_no_more():
    stage = Stage(live=True, shared=True, depth=1)
    for can in stage.all("oil_can"):
        destroy(stage.zone, can)
    for _ in range(2):
        stock = stage.zone.need(stage.zone.id, OriginalStock)
        stage.zone.set(stage.zone.id, replace(stock, next=stage.zone.now + 1, rounds=ROUNDS_PER_SUPPLY - 1))
        stage.wait()
        assert len(stage.all("oil_can")) == 1
