"""No verb, menu or description tells a hero what has become of an item that it can't see."""

import pytest

from mud.core.component import decode
from mud.rules.belongings import destroy
from mud.rules.items.handling import Get
from mud.rules.items.identification import identify_silently, remembered_look
from mud.rules.items.stacks import Stack, create_item, items_in, kind_of_item, split_stack, stow
from mud.rules.kinds import Identity
from mud.rules.movement.interact import Interactable
from mud.rules.perception.memory import Sighting
from mud.rules.space import place
from mud.sim.directives import Send
from mud.view.knowledge.containers import containers_out_of_reach
from mud.view.knowledge.items import as_item, items_on_map
from mud.view.knowledge.other_floors import things_on_other_floors
from tests.stage import at_depth
from tests.view.verbs.test_item_verbs import Typist

ROOMS = "#########\n#...@+..#\n#.L.A####\n#########"
STACKS = {"dart": (5, 0), "gold": (23, 0), "mace": (1, 2), "healing_potion": (2, 0)}
QUESTIONS = ("look", "find", "?1", "find chest", "x dart", "x gold", "x mace", "x lever", "x 1,1", "map", "around")

alone_and_on_a_server = pytest.mark.parametrize("shared", [False, True])


def behind_a_door(shared):
    """Return a hero who has seen some items, a lever and the inside of a chest, and has shut a door on them."""
    hero = Typist("net", picture=ROOMS, shared=shared)
    zone = hero.stage.zone
    for kind, (count, plus) in STACKS.items():
        place(zone, create_item(zone, kind, count, plus), (1, 1))
    for line in ("use chest", "put net in chest", "open east", "go 6,1", "close west"):
        hero.type(line)
    assert not any(thing.in_sight for thing in hero.stage.view.things)
    return hero


def all_it_knows(hero):
    hero.type("wait")
    answers, view = [hero.type(line) for line in QUESTIONS], hero.stage.view
    items = [as_item(view, thing) for thing in view.things]
    return answers, view.things, items, items_on_map(view), containers_out_of_reach(view)


def destroyed(stage):
    for kind in (*STACKS, "chest", "lever"):
        destroy(stage.zone, stage.all(kind)[-1])


def carried_off(stage):
    for kind in STACKS:
        stow(stage.zone, lying(stage, kind), stage.one("chest"))


def moved(stage):
    for kind in STACKS:
        place(stage.zone, lying(stage, kind), (3, 1))


def changed(stage):
    stage.zone.set(lying(stage, "dart"), Stack(9))
    stage.zone.set(lying(stage, "gold"), Stack(1))
    stage.zone.set(lying(stage, "mace"), Stack(1, 3))
    stage.zone.set(stage.one("lever"), Interactable(spent=True))


def lying(stage, kind):
    return next(item for item in stage.all(kind) if stage.cell(item))


@alone_and_on_a_server
@pytest.mark.parametrize("happening", [destroyed, carried_off, moved, changed])
def test_a_hero_knows_what_it_last_saw_until_it_looks_again(shared, happening):
    hero = behind_a_door(shared)
    before = all_it_knows(hero)
    assert all(name in hero.type("find") for name in ("5 darts", "23 gold", "+2 mace"))
    happening(hero.stage)
    hero.stage.reload()
    assert all_it_knows(hero) == before

    for line in ("open west", "go 4,1", "go 6,1", "close west"):
        hero.type(line)
    assert all_it_knows(hero) != before


@alone_and_on_a_server
@pytest.mark.parametrize("happening", [destroyed, carried_off, moved])
def test_get_walks_to_where_an_item_was(shared, happening):
    hero = behind_a_door(shared)
    mace = lying(hero.stage, "mace")
    happening(hero.stage)
    assert hero.send(Get(mace)) == "That is out of reach."
    hero.type("get mace")
    assert hero.stage.cell()[0] < 5


@alone_and_on_a_server
def test_a_distant_chest_does_not_say_that_it_was_emptied(shared):
    hero = behind_a_door(shared)
    for item in items_in(hero.stage.zone, hero.stage.one("chest")):
        destroy(hero.stage.zone, item)
    assert "It is empty." in hero.type("get net from chest")
    assert hero.stage.cell() == (4, 1)
    assert hero.type("get net from chest").startswith("It holds no")


@pytest.mark.parametrize("happening", [destroy, split_stack])
def test_an_item_that_is_gone_does_not_say_whether_it_still_exists(happening):
    hero = behind_a_door(shared=True)
    happening(hero.stage.zone, lying(hero.stage, "mace"))
    assert "That is no longer there." in hero.type("get mace")


def test_a_remembered_potion_gets_its_true_name_once_that_is_learnt():
    hero = behind_a_door(shared=False)
    stage = hero.stage
    assert "healing" not in hero.type("find")
    identify_silently(stage.zone, stage.hero, kind_of_item(stage.zone, lying(stage, "healing_potion")))
    hero.type("wait")
    assert "2 potions of healing" in hero.type("find")


def test_a_thing_with_a_name_of_its_own_keeps_it_when_it_is_gone():
    hero = Typist(picture=ROOMS)
    lever = hero.stage.one("lever")
    hero.stage.zone.set(lever, Identity("lever", "Old Faithful"))
    for line in ("open east", "go 6,1", "close west"):
        hero.type(line)
    destroy(hero.stage.zone, lever)
    hero.type("wait")
    assert "Old Faithful" in hero.type("find old")


def test_items_on_another_floor_are_listed_as_they_were_seen():
    hero = behind_a_door(shared=True)
    hero.send(Send(at_depth(2)))
    stage = hero.stage
    assert {"5 darts", "23 gold", "+2 mace"} <= {thing.look.name for thing in things_on_other_floors(stage.view)}


def test_a_sighting_saved_without_a_count_is_named_by_its_kind():
    stage = Typist().stage
    seen = decode(Sighting, '{"entity": 1, "kind": "gold", "cell": [1, 1]}')
    assert remembered_look(stage.zone, stage.hero, seen).name == "gold"
