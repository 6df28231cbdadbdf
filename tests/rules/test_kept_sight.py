"""What the rules keep of sight, light and memory is what they would work out afresh, all through a bot's game."""

import random

import numpy as np

from mud.bot.runner import BotRunner
from mud.grid.sight import Sight
from mud.rules.areas import Area
from mud.rules.movement import links
from mud.rules.perception.lamps import lamp_reach, shining
from mud.rules.perception.memory import update_memory
from mud.rules.perception.sight import sight_of
from mud.rules.zone import Zone
from mud.view.knowledge.items import inventory_of
from mud.view.view import View
from tests.stage import world


def perceived(zone, hero):
    return shining(zone, hero), lamp_reach(zone, hero), sight_of(zone, hero).cells(), inventory_of(View(zone, hero))


def test_a_zone_read_afresh_shows_a_hero_the_same_and_adds_nothing_to_its_memory():
    shutters = set()

    def compare(changes):
        if here := runner.sim.find_hero("bot"):
            zone, hero = here
            fresh = Zone(zone.registry, zone.catalog, runner.sim.scopes[zone.scope].contents(), zone.world)
            assert perceived(zone, hero) == perceived(fresh, hero)
            update_memory(fresh)
            assert not fresh.entities.journal
            shutters.add(shining(zone, hero))

    runner = BotRunner(*world(), on_step=compare)
    runner.play("2", "cutpurse", 300)
    assert len(shutters) > 1


def test_a_field_of_view_limited_to_others_has_the_cells_that_it_shares_with_any():
    rng = random.Random(1)
    clear = np.array([[rng.random() < 0.85 for _ in range(50)] for _ in range(30)])
    for _ in range(200):
        field, *others = (
            Sight(clear, (rng.randrange(50), rng.randrange(30)), rng.randrange(16)) for _ in range(rng.randint(1, 6))
        )
        assert field.limited_to(others).cells() == [c for c in field.cells() if any(c in other for other in others)]


def test_the_areas_that_are_cut_off_are_remembered_for_each_seed():
    _, catalog = world()
    questions = [(str(seed), area) for seed in range(6) for area in catalog.all(Area).values()] * 2
    answers = [links.is_cut_off(catalog, *question) for question in questions]
    assert answers == [links._has_no_way_in(catalog, *question) for question in questions]
    assert True in answers and False in answers
