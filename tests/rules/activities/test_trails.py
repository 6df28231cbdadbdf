"""A quest taken after its floor was explored still leads somewhere."""

import numpy as np
import pytest

from mud.rules.belongings import destroy
from mud.rules.items.effects import count_carried
from mud.rules.items.handling import AutoPickupOff
from mud.rules.movement.travel import depart
from mud.rules.perception.memory import reveal
from mud.rules.perception.sight import Hidden, sees
from mud.rules.town.quests import Quest, quest_targets, start_quest
from mud.rules.turns import Ready
from tests.stage import Stage, at_depth, world


def clear_and_explore(stage, keep=()):
    """Remove monsters and hidden traps, explore until a target is seen or nothing is left, and return what was said."""
    zone, said = stage.zone, ""
    for entity in {*zone.entities.query(Ready), *zone.entities.query(Hidden)} - {stage.hero, *keep}:
        destroy(zone, entity)
    for _ in range(40):
        said += stage.do("explore") + "\n"
        if "You have explored all" in said or any(sees(zone, stage.hero, target) for target in keep):
            return said
    raise AssertionError(said)


def go_to_depth(stage, depth):
    depart(stage.zone, stage.hero, at_depth(depth))
    return stage.wait()


def back_with_quest(quest_id):
    """Explore a quest's floor of seed 3, take the quest elsewhere, and return. Return the stage and what was said."""
    depth = world()[1].get(Quest, quest_id).goal.depth
    stage = Stage(seed="3", depth=depth)
    clear_and_explore(stage)
    go_to_depth(stage, 0)
    start_quest(stage.zone, stage.hero, stage.zone.catalog.get(Quest, quest_id))
    return stage, go_to_depth(stage, depth)


@pytest.mark.parametrize(("quest", "name"), [("ledger", "the oil ledger"), ("slate", "Tosspot"), ("wick", "Wick")])
def test_explore_leads_to_a_target_that_appeared_on_explored_ground(quest, name):
    stage, on_arrival = back_with_quest(quest)
    assert f"The trail of {name} leads" in on_arrival
    [target] = quest_targets(stage.zone, stage.hero)
    said = clear_and_explore(stage, keep=[target])
    assert said.count(f"The trail of {name} leads") == 1
    if quest == "ledger":
        assert count_carried(stage.zone, stage.hero, "oil_ledger") == 1
    else:
        assert sees(stage.zone, stage.hero, target)


def test_explore_leads_back_to_a_boss_that_a_quest_names():
    stage = Stage("##############\n#@.+...+....F#\n##############", depth=3, F="foreman")
    reveal(stage.zone, stage.hero, np.ones(stage.zone.ground.cells.shape, bool))
    assert stage.do("explore") == "You have explored all of this place."
    start_quest(stage.zone, stage.hero, stage.zone.catalog.get(Quest, "last_shift"))
    assert "The trail of the Foreman leads 11 east." in stage.do("explore")
    assert sees(stage.zone, stage.hero, stage.one("foreman"))


def test_explore_names_a_target_that_it_has_found_and_left_lying():
    stage, _ = back_with_quest("ledger")
    stage.zone.set(stage.hero, AutoPickupOff())
    clear_and_explore(stage, keep=quest_targets(stage.zone, stage.hero))
    assert "The oil ledger is " in stage.do("explore")
    stage.do("get ledger")
    assert count_carried(stage.zone, stage.hero, "oil_ledger") == 1


def test_a_first_visit_gives_no_trail_away():
    stage = Stage(seed="3")
    start_quest(stage.zone, stage.hero, stage.zone.catalog.get(Quest, "ledger"))
    said = go_to_depth(stage, 2)
    assert "this is the floor" in said
    assert "trail" not in said


def test_a_trail_with_no_way_along_it_is_still_told():
    quest = '[quest.test_hunt]\ninherit = "slate"\ngoal = { is = "slay", monster = "dummy", depth = 1 }'
    stage = Stage("########\n#@..#.d#\n########", quest)
    start_quest(stage.zone, stage.hero, stage.zone.catalog.get(Quest, "test_hunt"))
    assert stage.do("explore").endswith("You have explored all of this place. The trail of the dummy leads 5 east.")
