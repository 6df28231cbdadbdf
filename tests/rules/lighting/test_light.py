"""Light as a player meets it: what is seen, who notices, what burns, and what can be lit."""

import pytest

from mud import Game

HALL = """
    ##############
    #@...........#
    ##############
"""
WATCHER = """
[monster.watcher]
name = "watcher"
glyph = "w"
health = 500
stats = { damage = 1, accuracy = 100 }
mind = { brain = "sentry" }
[class.warden]
health = 900
stats.stealth = 0
[monster.post]
name = "post"
glyph = "p"
health = 500
[monster.archer]
inherit = "watcher"
name = "archer"
attack = "arrow"
mind = { brain = "skirmisher" }
stats.move_speed = 0
[attack.arrow]
name = "arrow"
shape = { is = "bolt", range = 8 }
effects = ["strike"]
"""


def scene(map=HALL, shutter="", toml="", **legend):
    game = Game.from_map(map, legend, toml=WATCHER + toml, seed=1)
    hero = game.join("Ada", "warden")
    if shutter:
        hero.do(f"lamp {shutter}")
    return game, hero


def oil(hero):
    return int(hero.do("lamp").split("It has ")[1].split("%")[0])


def with_small_lamp(map=HALL, shutter="", **legend):
    """Return a scene in which one unit of oil is one per cent."""
    return scene(map, shutter, "[game.gloamdeep.lamp]\nholds = 100\n", **legend)


@pytest.mark.parametrize(("shutter", "reach"), [("", 9), ("dim", 4), ("shut", 1)])
def test_a_hero_sees_as_far_as_its_lamp_reaches(shutter, reach):
    for distance, is_seen in ((reach, True), (reach + 1, False)):
        game, hero = scene(shutter=shutter)
        game.spawn("post", (1 + distance, 1))
        assert ("post" in hero.do("look")) == is_seen


@pytest.mark.parametrize("source", ["wall_lamp", "brazier", "glowcaps"])
def test_what_is_lit_is_seen_across_the_dark(source):
    _, hero = scene("###########\n#@.......p#\n#########L#\n###########", "shut", L=source, p="post")
    assert "post, 8 east" in hero.do("look")


def test_fire_gives_light_until_it_dies():
    game, hero = scene(shutter="shut")
    post = game.spawn("post", (8, 1))
    post.apply("ignite", turns=2)
    assert "post" in hero.do("look")
    for _ in range(12):
        hero.do("wait")
    assert "post" not in hero.do("look")


def test_one_heros_lamp_lights_the_way_for_another():
    game, ada = scene(shutter="shut")
    bob = game.join("Bob")
    bob.place((7, 1))
    game.spawn("post", (9, 1))
    assert "post" in ada.do("look") and "You are brightly lit." in ada.do("look")
    bob.do("lamp shut")
    assert "post" not in ada.do("look") and "You are in the dark." in ada.do("look")


@pytest.mark.parametrize(("shutter", "reach"), [("", 8), ("dim", 3), ("shut", 1)])
def test_a_monster_notices_a_hero_by_how_lit_it_is(shutter, reach):
    for distance, is_noticed in ((reach, True), (reach + 1, False)):
        game, hero = scene(shutter=shutter)
        game.spawn("watcher", (1 + distance, 1))
        for _ in range(40):
            hero.do("wait")
        assert bool(game.events("noticed")) == is_noticed


def test_a_wall_lamp_gives_away_a_hero_whose_own_is_shut():
    game, hero = scene("#L#########\n#@......w.#\n###########", "shut", L="wall_lamp", w="post")
    game.spawn("watcher", (7, 1))
    for _ in range(40):
        hero.do("wait")
    assert game.events("noticed")


@pytest.mark.parametrize("speed", [100, 400])
@pytest.mark.parametrize(
    ("shutter", "monster", "x"), [("dim", "archer", 8), ("shut", "watcher", 6), ("shut", "watcher", 2)]
)
def test_nothing_strikes_from_the_dark_before_the_hero_has_had_a_turn_to_answer(shutter, monster, x, speed):
    game, hero = scene(shutter=shutter, toml=f"[monster.quick]\ninherit = '{monster}'\nstats.speed = {speed}\n")
    game.spawn("quick", (x, 1))
    hero.apply("alarm")
    turns = [hero.do("wait") for _ in range(20)]
    cue = next(turn for turn, text in enumerate(turns) if "stirs in the dark" in text)
    blow = next(turn for turn, text in enumerate(turns) if "hits you" in text or "misses you" in text)
    assert cue < blow and monster in hero.do("look")
    assert sum("stirs in the dark" in text for text in turns) == 1


def test_what_is_not_lit_is_harder_to_hit():
    game, hero = scene()
    game.spawn("post", (2, 1))
    lit = hero.do("examine post")
    hero.do("lamp shut")
    assert "90%" in lit and "65%" in hero.do("examine post")


@pytest.mark.parametrize(("shutter", "rate"), [("", 3), ("dim", 1), ("shut", 0)])
def test_steps_and_blows_burn_oil_and_waiting_does_not(shutter, rate):
    game, hero = with_small_lamp(shutter=shutter)
    game.spawn("post", (3, 1))
    for line in ("east", "east", "wait", "wait", "look"):  # The second step is a blow.
        hero.do(line)
    assert oil(hero) == 100 - 2 * rate


def test_opening_the_shutter_costs_oil_and_no_time():
    game, hero = with_small_lamp(shutter="shut")
    post = game.spawn("post", (5, 1))
    post.add_status("poisoned")
    for _ in range(3):
        hero.do("lamp bright"), hero.do("lamp shut")
    assert (oil(hero), post.hp) == (100 - 3 * 15, post.max_hp)


def test_an_empty_lamp_is_darkness_and_no_harm_and_a_can_fills_it():
    game, hero = with_small_lamp()
    game.spawn("post", (10, 1))
    told = "".join(hero.do(step) for step in ("east", "west") * 20)
    assert told.count("is low on oil") == 2 and told.count("goes out") == 1
    assert hero.hp == hero.max_hp and "post" not in hero.do("look")
    hero.apply("give", item="oil_can")
    hero.do("pour can")
    assert "post" in hero.do("look")


def test_a_safe_place_burns_nothing_and_tops_the_lamp_up():
    hero = Game(seed=1).join("Ada")
    hero.do("talk landlord")
    hero.do("down")
    assert oil(hero) == 100
    hero.apply("oil", amount=-3000)
    assert "tops up your lamp, to 34%" in hero.do("up")


def test_the_keep_halves_a_lamp():
    hero = Game(seed=1).join("Ada")
    hero.place(depth=10)
    assert "lights 5 cells of this gloom" in hero.do("look")


def test_a_region_that_says_nothing_of_light_is_lit_and_burns_no_oil():
    hero = Game(seed=1, toml='[region.old]\nname = "old"\ndepths = [13, 13]\nlayout = "rooms"\nmonsters = 0').join(
        "Ada"
    )
    hero.place(depth=13)
    seen = hero.do("look")
    hero.do("lamp shut")
    assert hero.do("look") == seen
    hero.do("lamp bright"), hero.do("explore")
    assert oil(hero) == 100


LAMP_ROOM = """
    ####L###
    #......#
    #@.....#
    ########
"""


def test_a_wall_lamp_is_snuffed_for_its_oil_and_lit_again_for_as_much():
    game, hero = with_small_lamp(LAMP_ROOM, "shut", L="wall_lamp")
    assert "You snuff the wall lamp." in hero.do("snuff")
    game.spawn("post", (6, 2))
    assert "post" not in hero.do("look")
    assert "You light the cold wall lamp." in hero.do("light lamp") and oil(hero) == 55
    assert "post" in hero.do("look")
    hero.place((4, 1))
    assert "You snuff" in hero.do("north") and oil(hero) == 100
    hero.apply("oil", amount=-60)
    assert "too little oil" in hero.do("north")


@pytest.mark.parametrize("lamp", ["wall_lamp", "brazier"])
@pytest.mark.parametrize("line", ["throw dart at {}", "break {}"])
def test_a_broken_lamp_spills_fire_and_is_dark_for_good(lamp, line):
    game, hero = scene(LAMP_ROOM + "    ########\n", "dim", L=lamp)
    hero.apply("give", item="dart")
    hero.do(line.format(lamp.split("_")[-1]))
    assert [event.fields["deed"] for event in game.events("lamp_changed")] == ["break"]
    assert "fire" in hero.do("look") and hero.hp == hero.max_hp
    assert "nothing here to snuff" in hero.do("snuff")


def test_a_flare_is_thrown_into_unseen_dark_and_burns_out(tmp_path):
    game = Game.from_map(
        "####################\n#@................p#\n####################", {"p": "post"}, toml=WATCHER
    )
    hero = game.join("Ada")
    hero.do("lamp shut")
    hero.place((10, 1))
    hero.apply("give", item="tallow_flare")
    hero.do("throw flare at east")
    game.save(tmp_path / "saved")
    hero = Game.load(tmp_path / "saved", toml=WATCHER).join("Ada")
    assert "post, 8 east" in hero.do("look") and "Beware" not in hero.do("look")
    for _ in range(61):
        hero.do("wait")
    assert "post" not in hero.do("look")
