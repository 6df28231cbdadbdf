"""The item and town verbs in line mode: each does what its word says, and takes numbers from the last list."""

import re

import pytest

from mud.host.frontends.line import LineFrontend
from mud.rules.belongings import destroy
from mud.rules.items.effects import count_carried
from mud.rules.items.identification import identify_silently
from mud.rules.items.stacks import change_gold, create_item, kind_of_item, stow
from mud.rules.movement.interact import Interact, Interacted
from mud.rules.space import place, spawn
from mud.view.knowledge.items import as_item, inventory_of
from tests.stage import Stage

CONTENT = """
[item.test_salts]
name = "salts"
glyph = "!"
consume = { verb = "sniff", effects = ["cleanse"] }
"""
ROOM = "#########\n#@....d.#\n#.L.W.A.#\n#########"
LEGEND = {"L": "lever", "W": "winch", "A": "chest"}


class Typist:
    """A hero in line mode who carries, and has identified, these kinds. With no picture it is in the town."""

    def __init__(self, *kinds, picture=ROOM, **options):
        self.stage, self.lines = Stage(picture, CONTENT, legend=LEGEND if picture else {}, **options), []
        self.frontend = LineFrontend(lambda messages: self.lines.extend(message.text for message in messages))
        self.frontend.player, self.stage.player.frontend = self.stage.player, self.frontend
        zone, hero = self.stage.zone, self.stage.hero
        change_gold(zone, hero, 1000)
        for kind in kinds:
            identify_silently(zone, hero, kind_of_item(zone, stow(zone, create_item(zone, kind), hero)))
        self.type("wait")

    def type(self, line):
        self.lines.clear()
        self.frontend.type(line)
        self.stage.host.run_until_idle()
        return "\n".join(self.lines)

    def send(self, command):
        self.lines.clear()
        self.stage.player.press(lambda view: command)
        self.stage.host.run_until_idle()
        return "\n".join(self.lines)

    def count(self, kind):
        return count_carried(self.stage.zone, self.stage.hero, kind)

    def worn(self):
        return [item.kind.id for item in inventory_of(self.stage.view).items if item.worn]


def number_of(name, listing):
    return re.search(rf"^(\d+)\. .*{name}", listing, re.M)[1]


def headings(listing):
    return [line for line in listing.splitlines() if line.endswith(":")]


@pytest.mark.parametrize("verb", ["drink", "quaff", "dri", "use"])
def test_a_potion_of_healing_is_found_past_a_ring_of_heart(verb):
    hero = Typist("ring_of_heart", "healing_potion")
    assert "You drink the potion of healing" in hero.type(f"{verb} hea")
    assert hero.worn() == []


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("drink heart", "You can't drink the ring of heart. Try equip."),
        ("drink a", "You can't drink the ring of heart. Try equip."),
        ("drink taper", "You can't drink the homing taper. Try light."),
        ("drink dart", "You can't drink the dart."),
        ("drink lever", "You can't drink the lever. Try pull."),
        ("read healing", "You can't read the potion of healing. Try drink."),
        ("light healing", "You can't light the potion of healing. Try drink."),
        ("pull healing", "You can't pull the potion of healing. Try drink."),
        ("pull chest", "You can't pull the chest. Try use."),
        ("sniff healing", "You can't sniff the potion of healing. Try drink."),
        ("wield heart", "You can't wield the ring of heart. Try equip."),
        ("wear mace", "You can't wear the mace. Try equip."),
        ("equip healing", "That can't be worn or wielded."),
        ("remove heart", "That is not in use."),
        ("throw heart", "That is not made for throwing."),
        ("throw at dummy", "Name the item first."),
        ("drop h", 'Nothing in your pack has the letter "h".'),
        ("pull", "Pull what? For example: pull lever"),
        ("use 1", "A number means a row of the last numbered list, and there is none. Give a name instead."),
    ],
)
def test_a_verb_that_does_not_fit_does_nothing_and_says_why(line, answer):
    hero = Typist("ring_of_heart", "healing_potion", "homing_taper", "dart", "mace", "test_salts")
    before = hero.stage.zone.now
    assert hero.type(line) == answer
    assert hero.stage.zone.now == before


def test_each_verb_passes_over_what_it_does_not_fit():
    hero = Typist("healing_potion", "ring_of_heart", "ring_of_heart", "dart")
    hero.type("wear hea")
    assert "You put away" in hero.type("remove hea")
    hero.type("put on hea; equip heart")
    assert hero.worn() == ["ring_of_heart", "ring_of_heart"]
    assert "You throw the potion of healing" in hero.type("throw hea at dummy")
    hero.type("take off hea; put away hea")
    assert hero.worn() == []
    assert "You drop the dart" in hero.type("drop darts")


def test_a_taper_is_lit():
    hero = Typist("homing_taper", picture="#@.#")
    assert "You light the homing taper" in hero.type("light taper")
    assert hero.stage.view.place.safe


@pytest.mark.parametrize("line", ["pull winch", "turn winch", "turn the winch"])
def test_a_fixture_answers_to_its_own_word(line):
    hero = Typist(picture="#@..W#")
    hero.type(line)
    assert [event.thing for event in hero.stage.seen(Interacted)] == [hero.stage.one("winch")]


def test_a_packs_own_verb_is_a_command_while_the_item_is_carried():
    hero = Typist("test_salts")
    assert "You sniff" in hero.type("sniff salts")
    assert hero.type("sniff salts") == "You have nothing to sniff."


@pytest.mark.parametrize("line", ["pour", "pour oil", "POUR can", "read", "pull"])
def test_a_verb_with_nothing_to_work_on_says_so(line):
    assert Typist(picture="").type(line) == f"You have nothing to {line.split()[0].lower()}."


def beside_a_shrine(kind):
    hero = Typist("mace", picture="#####\n#@.d#\n#####")
    spawn(hero.stage.zone, kind, (2, 1))
    hero.type("wait")
    return hero


@pytest.mark.parametrize("line", ["use anvil", "make an offering"])
def test_a_shrine_that_is_named_takes_its_price_at_once(line):
    assert "You pay 100 gold." in beside_a_shrine("anvil_shrine").type(line)


@pytest.mark.parametrize("kind", ["anvil_shrine", "tithe_box", "gloam_altar"])
def test_a_shrine_with_a_price_asks_first_when_a_key_uses_it(kind):
    hero = beside_a_shrine(kind)
    gold, now, use = hero.stage.view.gold, hero.stage.view.now, Interact(hero.stage.one(kind))
    assert hero.send(use).endswith("Do it anyway? Type yes or no.")
    hero.type("no")
    assert (hero.stage.view.gold, hero.stage.view.now, hero.stage.seen(Interacted)) == (gold, now, [])
    hero.send(use), hero.type("yes")
    assert hero.stage.seen(Interacted)


def test_a_number_with_no_menu_open_says_how_to_use_it():
    hero = Typist(picture="")
    hero.type("buy"), hero.type("buy dart")
    assert hero.type("2").startswith("No menu is open.")


def test_the_name_of_a_newer_command_is_still_free_for_an_alias():
    hero = Typist()
    hero.type("alias light where")
    assert hero.type("light").startswith("You are at")


def test_numbers_keep_their_meaning_as_the_pack_changes():
    hero = Typist("ring_of_heart", "healing_potion", "mace", "dart", "satchel")
    listing = hero.type("inventory")
    ring, potion, mace, dart, bag = (number_of(name, listing) for name in ("ring", "potion", "mace", "dart", "satchel"))
    assert "You drop the ring" in hero.type(f"drop {ring}")
    assert "You can't drink the mace" in hero.type(f"drink {mace}")
    assert "Drink it" in hero.type(f"examine {potion}")
    assert "You drink the potion of healing" in hero.type(f"use {potion}")
    assert "no such thing at hand" in hero.type(f"use {potion}")
    assert "You put a dart in the satchel" in hero.type(f"put {dart} in {bag}")
    assert "You take a dart" in hero.type(f"get {dart} from {bag}")
    assert hero.type("use 6") == hero.type("use 0") == "The last list goes from 1 to 5."
    assert "not a skill" in hero.type(f"learn {mace}")


def test_a_skill_is_learnt_by_its_number():
    hero = Typist(kind="warden")
    hero.type("skills")
    assert hero.type("learn 1") == hero.type("learn " + hero.stage.player.listed[0].label)


def test_no_list_repeats_a_heading():
    hero = Typist("mace", "mace", "ring_of_heart", "ring_of_heart", "leather_coat", "dart", "satchel", picture="")
    hero.type("wield mace; wear ring")
    lists = [hero.type(line) for line in ("inventory", "drop", "sell", "buy")]
    lists.append(hero.type(number_of("put something in", hero.type("use satchel"))))
    for listing in lists:
        assert len(headings(listing)) == len(set(headings(listing))) > 2


def test_the_shop_is_listed_once_and_its_numbers_hold():
    hero = Typist("mace", "mace", picture="")
    dart = number_of("dart", hero.type("buy"))
    for line in (dart, dart, f"buy {dart}", f"buy 3 {dart}"):
        assert re.fullmatch(r"You buy .*darts? for \d+ gold, and have \d+ left\.", hero.type(line))
    assert hero.count("dart") == 6
    assert "no such thing at hand" in hero.type(f"sell {dart}")

    listing = hero.type("sell")
    dart, mace = number_of("darts", listing), number_of("mace", listing)
    for line in (mace, dart, dart):
        assert re.fullmatch(r"You sell .*", hero.type(line))
    assert hero.type(mace) == "That is no longer on offer."
    assert "The shop has no" in hero.type(f"buy {dart}")
    assert (hero.count("mace"), hero.count("dart")) == (1, 4)


def test_sell_looks_only_among_what_can_be_sold():
    hero = Typist("ring_of_heart", "healing_potion", picture="")
    hero.type("wear heart")
    assert "You sell a potion of healing" in hero.type("sell hea")
    assert hero.type("sell hea") == "It is in use. Put it away first."


def test_people_and_the_stash_go_by_number():
    hero = Typist("mace", "dart", "net", picture="")
    assert "Maud the chandler:" in hero.type("talk " + number_of("Maud", hero.type("talk to"))).splitlines()
    hero.type("stash mace; stash dart; stash net")
    listing = hero.type("stash")
    assert "You take a dart" in hero.type("get " + number_of("dart", listing))
    hero.type("get " + number_of("everything", listing))
    assert (hero.count("mace"), hero.count("net")) == (1, 1)


def test_a_remembered_stack_does_not_show_that_another_hero_took_it():
    stage = Stage("#@...+..#", shared=True)
    place(stage.zone, create_item(stage.zone, "dart", 5), (1, 0))
    for line in ("wait", "go 4,0", "open east", "go 6,0", "close west"):
        stage.do(line)
    [before] = stage.view.things
    facts = as_item(stage.view, before)
    destroy(stage.zone, before.id)
    stage.wait()
    assert not before.in_sight
    assert stage.view.things == [before]
    assert as_item(stage.view, before) == facts


@pytest.mark.parametrize("verb", ["use", "pull"])
def test_a_spent_lever_is_passed_over_and_not_walked_back_to(verb):
    stage = Stage("#l@.....l#", l="lever")
    stage.do(f"{verb} lever")
    stage.do(f"{verb} lever")
    assert stage.cell() == (7, 0)
    stage.do("west 3")
    assert stage.do(f"{verb} lever") == "It has been pulled, and will not go back."
    assert stage.cell() == (4, 0)


def test_buying_by_name_from_across_the_town_lists_no_wares():
    hero = Typist(picture="")
    for line in ("buy dart", "buy 2 dart", "buy flare"):
        answer = hero.type(line)
        assert "You buy" in answer and "wares" not in answer


def test_a_thing_that_is_used_up_is_no_missile_though_it_can_be_thrown():
    listing = Typist("oil_can", "dart").type("inventory")
    assert re.search(r"Sundries:\n\d\. can of lamp oil", listing) and re.search(r"Missiles:\n\d\. dart", listing)
