import pytest

from mud.core.entities import Destroyed
from mud.rules.belongings import Held, destroy
from mud.rules.combat.health import Died, Health, heal, wound
from mud.rules.combat.hitbox import Hitbox, targets_hit
from mud.rules.combat.hurtbox import Hurt, Hurtbox, hurt, protect
from mud.rules.movement.interact import Interact
from mud.rules.sides import Maker, maker_of
from mud.rules.space import Position, Solid
from mud.rules.stats import set_modifiers
from tests.stage import Stage

ROOM = """
######
#@d..#
#....#
######
"""
TOML = """
[fixture.test_crate]
name = "crate"
glyph = "0"
solid = true
health = 2

[fixture.test_spikes]
name = "spikes"
glyph = "^"
hitbox = { damage = 5, cooldown = 16 }

[fixture.test_well]
name = "well"
glyph = "o"
solid = true
use = { prompt = "drink", times = "once", reset = 24, spent = "Dry.", effects = [{ do = "heal", amount = 1 }] }

[fixture.test_altar]
inherit = "test_well"
use = { times = "once per hero", when = [{ is = "health_below", percent = 100 }], refusal = "You are well." }

[monster.test_ghost]
inherit = "dummy"
hurtbox = { grace = 12 }
"""
NO_MAKER = Maker()


def test_health_alone_is_clamped_and_death_fires_once():
    stage = Stage(ROOM)
    zone, egg = stage.zone, stage.zone.entities.create(Health(5, 5, 5))
    assert (wound(zone, egg, 2, NO_MAKER), heal(zone, egg, 99), wound(zone, egg, 99, NO_MAKER)) == (2, 2, 5)
    assert (wound(zone, egg, 1, NO_MAKER), heal(zone, egg, 1)) == (0, 0)
    stage.wait()
    assert [death.actor for death in stage.seen(Died)] == [egg]
    assert egg not in zone.entities


@pytest.mark.parametrize("amount", [0, -1])
def test_damage_and_healing_of_zero_or_less_are_refused(amount):
    stage = Stage(ROOM)
    zone, dummy = stage.zone, stage.one()
    for change in (
        lambda: wound(zone, dummy, amount, NO_MAKER),
        lambda: heal(zone, dummy, amount),
        lambda: hurt(zone, dummy, amount, "fire", NO_MAKER),
    ):
        with pytest.raises(ValueError, match="more than zero"):
            change()


def test_a_hurtbox_alone_is_hit_and_remembers_an_attacker_who_is_gone():
    stage = Stage(ROOM)
    zone, gong, dummy = stage.zone, stage.zone.entities.create(Hurtbox()), stage.one()
    assert hurt(zone, gong, 3, "physical", maker_of(zone, dummy)) == 3
    destroy(zone, dummy)
    assert zone.need(gong, Hurtbox).last_attacker == Maker(dummy, "a dummy", "monsters")


def test_a_hitbox_alone_hurts_what_steps_on_it():
    stage = Stage(ROOM)
    stage.zone.entities.create(Position((1, 2)), Hitbox((4, 4), "physical"))
    assert "would hurt you" in stage.do("south")
    stage.do(stage.player.frontend.reports[-1].deed.confirm)
    assert stage.hp() == 96


def test_spikes_keep_their_contact_cooldown_for_each_victim():
    stage = Stage("#@^#", TOML, legend={"^": "test_spikes"})
    stage.do("east")
    stage.do(stage.player.frontend.reports[-1].deed.confirm)
    stage.reload()
    stage.wait(4)
    assert [blow.amount for blow in stage.seen(Hurt)] == [5, 5, 5]


def test_a_crate_has_health_and_no_mind():
    stage = Stage("#@0#", TOML, legend={"0": "test_crate"})
    assert stage.do("east") == "You hit the crate for 1."
    assert stage.do("east") == "You hit the crate for 1.\nThe crate breaks."


def test_one_swing_catches_each_once_never_its_owner_and_allies_only_if_told():
    stage = Stage("#@dd#")
    first, second = stage.all("dummy")
    cells, maker = [(1, 0), (2, 0), (3, 0), (1, 0)], maker_of(stage.zone, first)
    assert targets_hit(stage.zone, maker, cells, "foes") == [stage.hero]
    assert targets_hit(stage.zone, maker, cells, "all") == [stage.hero, second]
    assert targets_hit(stage.zone, maker, cells, "allies") == [first, second]


def test_invulnerability_stops_blows_but_not_burns_and_then_ends():
    stage = Stage(ROOM)
    zone, dummy = stage.zone, stage.one()
    protect(zone, dummy, 4)
    assert hurt(zone, dummy, 5, "fire", NO_MAKER, lingering=True) == 5
    assert stage.do("east") == "The dummy burns for 5.\nThe dummy slips the blow."
    assert "You hit" in stage.do("east")


def test_grace_after_a_hit_keeps_hits_from_chaining():
    stage = Stage("#@g#", TOML, g="test_ghost")
    assert ["hit" in stage.do("east") for _ in range(4)] == [True, False, True, False]


@pytest.mark.parametrize(
    ("modifiers", "type", "taken"),
    [
        ({"armour": 10}, "physical", 10),
        ({"armour": 10}, "fire", 20),
        ({"armour": 9999}, "physical", 1),
        ({"resist_fire": 25}, "fire", 15),
        ({"resist_fire": -50}, "fire", 30),
        ({"resist_fire": 100}, "fire", 0),
    ],
)
def test_armour_and_resistances(modifiers, type, taken):
    stage = Stage(ROOM)
    set_modifiers(stage.zone, stage.one(), "test", modifiers)
    assert hurt(stage.zone, stage.one(), 20, type, NO_MAKER) == taken


def test_heroes_cannot_harm_one_another_and_swap_places():
    stage = Stage("#@..#", live=True)
    other = stage.join("Bo").view.hero
    assert hurt(stage.zone, other, 5, "fire", maker_of(stage.zone, stage.hero), lingering=True) == 0
    stage.do("east")
    assert (stage.cell(), stage.cell(other)) == ((2, 0), (1, 0))


def test_an_interactable_is_spent_until_its_reset():
    stage = Stage("#@o#", TOML, o="test_well")
    wound(stage.zone, stage.hero, 90, NO_MAKER)
    assert stage.do("east") == "You heal 1."
    assert stage.do("east") == "Dry."
    stage.reload()
    stage.wait(2)
    assert stage.do("east") == "You heal 1."


def test_an_interactable_says_who_may_use_it_and_can_serve_each_hero_once():
    stage = Stage("#@o#\n#..#", TOML, live=True, o="test_altar")
    other, altar = stage.join("Bo"), stage.one("test_altar")
    assert stage.do(Interact(altar)) == "You are well."
    for player in (stage.player, other):
        wound(stage.zone, player.view.hero, 10, NO_MAKER)
        assert [stage.do(Interact(altar), player) for _ in range(2)] == ["You heal 1.", "Dry."]


def test_what_is_held_and_subscribed_ends_with_its_owner():
    stage = Stage(ROOM)
    zone, dummy, heard = stage.zone, stage.one(), []
    bag = zone.entities.create(Held(dummy))
    coin = zone.entities.create(Held(bag), Solid())
    zone.events.subscribe(dummy, Hurt, lambda zone, blow: heard.append(blow.amount))
    stage.do("east")
    destroy(zone, dummy)
    stage.wait()
    hurt(zone, stage.hero, 7, "fire", NO_MAKER)
    stage.wait()
    assert heard == [1]
    assert [gone.entity for gone in stage.seen(Destroyed)] == [coin, bag, dummy]
