"""Line mode, as a player meets it: what is typed, and what is printed."""

import random
import re

import pytest

from mud import Game
from mud.host.commands.help import describe
from mud.host.frontends.line import LineFrontend
from mud.host.input.preferences import MAX_ALIASES, InputPreferences
from mud.host.input.queue import MAX_QUEUED
from mud.rules.abilities.casting import Cast
from mud.rules.combat.health import kill, wound
from mud.rules.items.stacks import change_gold
from mud.rules.sides import Maker
from mud.rules.space import place, spawn
from mud.rules.turns import Wait, perform
from mud.view.menus.menu import AimRequest, Choice, Menu, ShowMenu
from mud.view.messages import Message, PictureRow, collapse_repeats
from tests.stage import Stage

PROPS = """
[class.test_mage]
inherit = "tester"
abilities = ["test_spark", "test_long_spark"]

[ability.test_spark]
name = "spark"
shape = { is = "target", range = 6 }
effects = [{ do = "damage", amount = [5, 5] }]

[ability.test_long_spark]
inherit = "test_spark"
name = "long spark"
effects = [{ do = "damage", amount = [7, 7] }]

[tile.test_pit]
name = "pit"
glyph = ":"
hazard = "You would fall."

[item.test_bead]
name = "bead"
glyph = "*"

[monster.test_brute]
inherit = "dummy"
name = "cave brute"
health = 4
stats = { damage = 40, resist_fire = 50 }
abilities = ["test_slam"]

[ability.test_slam]
name = "slam"
windup = 24
heavy = true
shape = { is = "line", range = 3 }
effects = [{ do = "damage", amount = [70, 70] }]
"""
ROOM = """
    #######
    #..d..#
    #.@..d+
    #....>#
    #######
"""


class LineGame(Stage):
    def __init__(self, picture="", **options):
        super().__init__(
            picture, PROPS, "test_mage", legend={":": "test_pit", "B": "test_brute", "*": "test_bead"}, **options
        )
        self.out = []
        self.frontend = LineFrontend(
            lambda messages: self.out.extend(message.text for message in messages), self.out.append
        )
        self.frontend.player, self.player.frontend = self.player, self.frontend
        self.frontend.draw()

    def type(self, line):
        """What is printed before the next prompt, of which there is exactly one."""
        self.out.clear()
        self.frontend.type(line)
        self.host.run_until_idle(30 if self.live else 1000)
        assert [text for text in self.out if text.endswith("> ")] == self.out[-1:]
        return "\n".join(self.out[:-1])

    def healths(self):
        return [self.hp(dummy) for dummy in self.all("dummy")]


def test_a_new_place_is_described_unasked():
    game = LineGame()
    assert any(re.match(r"Exits: stairs down to the Lampworks, \d+ \w+; door", line) for line in game.out)
    assert game.out[-1] == "100/100 hp > "
    assert "\nExits: stairs up to Lantern's End, here" in game.type("down")
    assert re.fullmatch(r"You are at \d+,\d+ in .+ \(depth 1\)\.", game.type("  WHE "))


def test_look_gives_directions_distances_and_names_that_can_be_typed():
    assert LineGame(ROOM).type("l").splitlines()[1:] == [
        "Foes: dummy, 1 northeast; 2.dummy, 3 east.",
        "Exits: stairs down, 3 east and 1 south; door, 4 east.",
    ]


def test_look_tells_of_ways_that_lead_out_of_sight_and_of_hazards():
    game = LineGame("#######\n#:@...#\n#####.#\n#####.#\n#######")
    assert game.type("look").splitlines()[1:] == ["Beware: pit, beside you to the west.", "Exits: unexplored way east."]
    game.type("go way east")
    assert game.cell() == (5, 1)


def test_look_in_a_crowd_stays_short():
    game = LineGame(live=True, shared=True)
    for number in range(14):
        game.join(f"Guest{number}")
    assert re.search(r"With you: (Guest\d+, [^;]+; ){10}and 4 more\.", game.type("look"))


def test_look_in_a_live_town_keeps_up_with_each_step():
    game = LineGame(live=True, shared=True)
    bea = game.join("Bea")
    for step in ("Bea, 1 north", "Bea, 2 north"):
        game.frontend.type("look")
        bea.type("north")
        game.host.run_until_idle(2)
        game.frontend.type("look")
        assert f"With you: {step}." in game.out


@pytest.mark.parametrize(
    ("line", "healths"),
    [
        ("cast spark", [95, 100]),
        ("cast spark at 2.dummy", [100, 95]),
        ("c sp 2.du", [100, 95]),
        ("cast spark east", [100, 95]),
        ("cast spark at 5,2", [100, 95]),
        ("cast long spark at the dummy", [93, 100]),
        ("cast spark at dummy e", [100, 95]),
        ("cast 2", [93, 100]),
        ("hit ne", [99, 100]),
        ("cast long 2.dummy; recast", [93, 93]),
        ("cast spark 2.dummy;again", [100, 90]),
    ],
)
def test_targets(line, healths):
    game = LineGame(ROOM)
    game.type(line)
    assert game.healths() == healths


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("lokk", 'There is no command "lokk". Did you mean "look"?'),
        ("attack dumy", 'You see no foe called "dumy". Did you mean "dummy"?'),
        ("attack 3.dummy", 'You see no foe called "3.dummy": the last is 2.dummy.'),
        ("cast sprak", 'You have no ability "sprak". Did you mean "spark"?'),
        ("go door west", 'To the west you know of no "door".'),
        ("cast", "Cast what? You have spark, long spark."),
        ("go 900,900", "You have not seen that place."),
        ("x {0} %s [/oops]", 'You know of no "{0} %s [/oops]".'),
        ("x" * 1001, "That line is over 1000 characters long, so it was ignored."),
        ("", ""),
        (" ; ;", ""),
    ],
)
def test_a_mistake_is_explained_and_takes_no_time(line, answer):
    game = LineGame(ROOM)
    before = game.sim.hash
    assert game.type(line) == answer
    assert game.sim.hash == before


@pytest.mark.parametrize(
    "rest", ["", "at", "0.", "0.dummy", "9999.x", "me", "here", "0,0", "9999,9999", "nw", "door", "é"]
)
def test_every_command_copes_with_any_target(rest):
    for name in [verb.name for verb in LineGame(ROOM).player.vocabulary.verbs if verb.name != "quit"]:
        game = LineGame(ROOM)
        game.type(f"{name} {rest}")
        assert game.player.idle


def test_the_short_words_are_stable():
    vocabulary = LineGame().player.vocabulary
    short = {"l": "look", "i": "inventory", "x": "examine", "d": "down", "u": "up", "k": "attack", "nor": "north"}
    assert {word: vocabulary.find(word).name for word in short} == short
    words = [word for verb in vocabulary.verbs for word in (verb.name, *verb.aliases)]
    assert len(words) == len(set(words))


def test_examine_warns_of_a_blow_that_could_kill():
    game = LineGame("#####\n#@.B#\n#####")
    wound(game.zone, game.hero, 30, Maker())
    assert "Its slam hits you for 70, and could kill you outright." in game.type("x brute")


def test_examine_gives_the_odds_both_ways():
    told = LineGame("#####\n#@.B#\n#####").type("x brute").splitlines()
    assert "You hit it 100% of the time for 1, and would kill it in 4 hits." in told
    assert "It hits you 100% of the time for 30 to 50, and would kill you in 2 to 4 hits." in told
    assert "Its slam hits you for 70." in told
    assert "It resists fire." in told
    assert any(line.startswith("Slam: ") and "70" in line for line in told)


def test_a_coming_blow_is_told_once_with_the_ways_that_are_safe():
    game = LineGame("######\n#.:.##\n#.@.B#\n#.####\n######")
    perform(game.zone, game.one("test_brute"), Cast("test_slam", game.cell()))
    assert "Slam will hit you here in 2 turns! Safe: northeast, northwest." in game.type("wait")
    assert "Slam" not in game.type("where")
    game.type("ne; wait; wait")
    assert game.hp() == 100


def test_a_foe_that_comes_into_sight_is_told_once():
    game = LineGame("#########\n#@+...d.#\n#########")
    assert game.type("open") == "You open the door.\nInto sight: a dummy, 5 east."
    assert game.type("wait") == ""
    assert game.type("e") == "Foes: dummy, 4 east."
    assert LineGame("#########\n#@+...d.#\n#########").type("explore").count("5 east") == 1


@pytest.mark.parametrize(("answer", "cell"), [("yes", (2, 2)), ("no", (1, 2)), ("n", (1, 1))])
def test_a_step_into_harm_is_asked_about(answer, cell):
    game = LineGame("####\n#..#\n#@:#\n####")
    assert game.type("east") == "You would fall.\nDo it anyway? Type yes or no."
    game.type(answer)
    assert game.cell() == cell
    assert game.type("yes").startswith("There is no command")


def test_a_menu_is_chosen_from_by_number_and_checked_again():
    game = LineGame(ROOM)
    spark = game.view.abilities[0].ability
    choices = [
        Choice("linger", Wait(), detail=(Message("It passes the time."),), keeps_open=True),
        Choice("fly", Wait(), note="9 gold", refusal="You have no wings."),
        Choice("zap", AimRequest("Zap what?", spark, lambda cell, foe: Cast(spark.id, cell, foe))),
    ]
    game.out.clear()
    game.frontend.show(ShowMenu(lambda view: Menu("Ideas", tuple(choices))))
    assert game.out[:4] == ["Ideas:", "1. linger", "2. fly (9 gold)", "3. zap"]
    assert game.type("?1") == "linger\nIt passes the time."
    assert game.type("2") == "You have no wings."
    assert game.type("7") == "Choose from 1 to 3."
    now = game.zone.now
    assert game.type("1") == ""
    assert game.zone.now > now
    del choices[0]
    assert game.type("1") == "That is no longer on offer."
    assert game.type("3").startswith("Zap what?")
    game.type("2.dummy")
    assert game.healths() == [100, 95]


def test_chat_is_never_split_and_an_alias_never_calls_itself():
    game = LineGame(ROOM)
    assert game.type("w; say a; east").endswith('You say, "a; east"\nFoes: dummy, 2 east and 1 north; 2.dummy, 4 east.')
    game.type("alias hi e; say hello")
    assert 'You say, "hello you; w"' in game.type("HI you; w")
    assert game.cell() == (2, 2)
    game.type("alias loop where; loop")
    assert game.type("loop").splitlines()[1].startswith('There is no command "loop"')
    assert "can't be an alias" in game.type("alias quit look")
    game.type("unalias hi")
    assert game.type("alias") == "loop stands for: where; loop"


def test_preferences_are_kept_and_have_limits():
    game, kept = LineGame(), []
    game.player.preferences = InputPreferences(None, kept.append)
    game.type("reader on")
    for number in range(MAX_ALIASES):
        game.type(f"alias a{number} look")
    assert "the most" in game.type("alias more look")
    again = InputPreferences(kept[-1])
    assert again.reader and len(again.aliases) == MAX_ALIASES
    assert InputPreferences({"aliases": {"a": 3}, "reader": "no"}).aliases == {}
    assert "the rest of that line was ignored" in game.type(";".join(["wait"] * (MAX_QUEUED + 1)))


def test_the_map_is_a_picture_except_for_a_screen_reader():
    game = LineGame(ROOM)
    assert game.type("map").splitlines()[:5] == [row.strip() for row in ROOM.strip().splitlines()]
    game.type("reader on")
    assert game.type("map").splitlines()[:2] == ["North: 1 clear, then wall.", "East: 2 clear, then dummy."]


def test_repeats_are_folded_but_not_in_a_picture():
    hit, row = Message("You hit."), PictureRow("#..#")
    assert [line.text for line in collapse_repeats([hit, hit, row, row])] == ["You hit. (2 times)", "#..#", "#..#"]


def test_falling_low_drops_what_was_typed_ahead():
    game = LineGame("######\n#.@.B#\n######")
    perform(game.zone, game.one("test_brute"), Cast("test_slam", game.cell()))
    told = game.type("wait;" * 6 + "west")
    assert "Your health is low!" in told and "dropped" in told
    assert game.cell() == (2, 1)


def test_a_live_zone_is_silent_while_nothing_matters():
    game = LineGame("#######\n#@....#\n#######", live=True)
    game.join("Bea").type("e;e;w")
    wound(game.zone, game.hero, 1, Maker())
    game.out.clear()
    game.host.run_until_idle(60)
    assert game.out == []
    spawn(game.zone, "dummy", (5, 1))
    game.host.run_until_idle(60)
    assert game.out == ["Into sight: a dummy, 4 east.", "99/100 hp, lamp bright 100% > "]


def test_help_is_made_from_the_commands():
    game = LineGame()
    listed = game.type("help")
    for verb in game.player.vocabulary.verbs:
        assert re.search(rf"\b{verb.name}\b", listed)
        assert describe(verb) in game.type(f"help {verb.name}")


def test_a_step_tells_of_what_it_brings_into_sight():
    game = LineGame("#######\n#@+.*>#\n#######")
    assert game.type("open") == "You open the door.\nYou see: a bead, 3 east; stairs down, 4 east."
    assert game.type("east") == "You go east."


def test_find_searches_this_floor_and_those_left_behind():
    game = LineGame("########\n#*.@..>#\n########")
    assert game.type("find bea").splitlines()[:2] == ["Things seen:", "1. bead (2 west)"]
    assert "no such thing" in game.type("find crown")
    game.type("down")
    assert game.type("find bead").splitlines()[1:] == ["Depth 1:", "1. bead", "Type a number to choose."]
    game.type("1")
    assert "in a drawn map (depth 1)" in game.type("where")


def test_a_hero_beside_a_blow_is_told_where_not_to_step_and_attack_keeps_out():
    game = LineGame("#######\n#.....#\n#.@...#\n#....B#\n#######")
    perform(game.zone, game.one("test_brute"), Cast("test_slam", (2, 3)))
    assert "You are clear of the blow. Do not step south, southeast." in game.type("stop")
    game.type("attack")
    assert "You hit the cave brute" in "".join(game.out)
    assert game.hp() == 100


def test_the_safe_steps_that_keep_a_foe_in_reach_come_first():
    game = LineGame("#####\n#...#\n#.@B#\n#####")
    perform(game.zone, game.one("test_brute"), Cast("test_slam", game.cell()))
    assert "Safe: north (in reach), northeast (in reach), northwest." in game.type("stop")


def test_when_no_one_step_is_safe_the_way_out_is_given():
    game = LineGame("#######\n#...@B#\n#######")
    perform(game.zone, game.one("test_brute"), Cast("test_slam", game.cell()))
    assert "No one step is safe. The way out is west, then west, then west." in game.type("stop")


def test_the_way_out_is_offered_only_while_it_can_be_walked():
    game = LineGame("#######\n#...@B#\n#######")
    perform(game.zone, game.one("test_brute"), Cast("test_slam", game.cell()))
    game.type("west; west; west")
    assert game.hp() == 100
    game = LineGame("#######\n#...@B#\n#######")
    perform(game.zone, game.one("test_brute"), Cast("test_slam", game.cell()))
    game.type("wait")
    assert "too late to walk clear" in game.type("look")
    game.type("west")
    game.type("west")
    assert game.hp() == 30


def test_a_hero_who_is_held_is_offered_no_step():
    game = Game.from_map("######\n#....#\n#.@F.#\n######", {"F": "foreman"}, seed=1, toml="class.warden.health = 999")
    hero = game.join("Ada", "warden")
    assert any("will hit you here" in hero.do("wait") for _ in range(30))
    hero.add_status("rooted", lasts=40)
    assert "You can't step away." in hero.do("look") and "held fast" in hero.do("fight")
    assert "HELD!" in hero.screen()


def test_examine_tells_a_sneak_attack_apart_from_the_blows_after_it():
    game = Game.from_map("#@g#", {"g": "goblin"}, toml="monster.goblin = { mind.asleep = 100, health = 500 }")
    hero = game.join("Ada", "cutpurse")
    told = hero.do("examine goblin")
    least, most = map(int, re.search(r"Unawares, you would hit it for (\d+) to (\d+)\.", told).groups())
    later = re.search(r"You hit it \d+% of the time for [^,]+", told)[0]
    hero.do("east")
    assert least <= 500 - game.creatures()[0].hp <= most
    told = hero.do("examine goblin")
    assert later in told and "Unawares" not in told


@pytest.mark.parametrize("words", ["get", "get all", "get pack"])
def test_a_lost_pack_is_got_like_anything_else(words):
    game = LineGame(ROOM, shared=True)
    change_gold(game.zone, game.hero, 100)
    cell = game.cell()
    kill(game.zone, game.hero, Maker())
    game.type("wait")
    game.type("down")
    place(game.zone, game.hero, cell)
    game.type("wait")
    assert "You have your pack back." in game.type(words)


WORDS = ["", "", "", "door", "way", "goblin", "2.goblin", "stairs", "chest", "ne", "s", "potion", "1", "all", "anyway"]


def wander(seed, live, lines, reloading=False):
    """Types at random on a real floor, mostly commands that get somewhere."""
    game, dice = LineGame(seed=str(seed), depth=1 + seed % 12, live=live), random.Random(seed)
    names = [verb.name for verb in game.player.vocabulary.verbs if verb.name != "quit"]
    names += ["explore", "attack", "go", "1", "yes"] * 15
    for _ in range(lines):
        game.frontend.type(f"{dice.choice(names)} {dice.choice(WORDS)}")
        for _ in range(12 if live else 1000):
            if not game.host.run_until_idle(1):
                break
            if reloading and game.sim.steps % 7 == 0:
                game.reload()
        assert live or game.player.idle
    return game.sim.hash


@pytest.mark.parametrize("live", [False, True])
def test_saving_in_the_middle_of_anything_changes_nothing(live):
    assert wander(1, live, 30) == wander(1, live, 30, reloading=True)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(24))
def test_typing_at_random_breaks_nothing(seed):
    wander(seed, seed % 5 == 0, 400)


def test_a_menu_comes_after_the_room_that_was_walked_into():
    said = Game(seed=1).join("Ada").do("buy")
    assert said.index("The chandlery") < said.index("wares") and said.endswith("to read more.")


def test_a_places_rule_is_told_once_on_entry():
    hero = Game(seed=1).join("Ada")
    hero.place(area="last_climb")
    assert "\n".join(hero.heard).count("you are the brightest thing") == 1
