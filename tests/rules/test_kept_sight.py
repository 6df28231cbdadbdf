"""What the rules keep of sight, light and memory is what they would work out afresh, all through a bot's game."""

import random
from itertools import chain, permutations

import numpy as np

from mud.bot.runner import BotRunner
from mud.grid.geometry import steps_between, within
from mud.grid.sight import MAX_SIGHT, Sight
from mud.rules.ai import thinking
from mud.rules.ai.mind import Mind
from mud.rules.ai.options import BrainState
from mud.rules.ai.steering import MonsterBehaviour, behaviour_of
from mud.rules.areas import Area, belongs_on, every_floor
from mud.rules.combat.health import Health
from mud.rules.habitat import FoundPart, found_at
from mud.rules.kinds import Kind
from mud.rules.movement import links
from mud.rules.perception.lamps import lamp_reach, lighting_of, shining
from mud.rules.perception.light import Light, LightIndex
from mud.rules.perception.memory import update_memory
from mud.rules.perception.sight import field_of_view, sight_of
from mud.rules.roles import STATS
from mud.rules.space import cell_of
from mud.rules.states.definition import MachineDefinition, MovementMachine
from mud.rules.stats import stat
from mud.rules.zone import Zone
from mud.view.knowledge.items import identified_items, inventory_of
from mud.view.view import View
from tests.stage import world


def perceived(zone, hero):
    return shining(zone, hero), lamp_reach(zone, hero), sight_of(zone, hero).cells(), inventory_of(View(zone, hero))


def lit_cells(zone, hero):
    """Work out what a hero sees in the dark, cell by cell, from every light on the floor."""
    index, here, lit_by = zone.cache(LightIndex).refresh(), cell_of(zone, hero), zone.ground.sight_lines.sight
    own = Light(here, max(1, lamp_reach(zone, hero), stat(zone, hero, STATS.dark_sight)))
    lights = [own, *index.tiles, *chain(*index.others.values(), *index.lamps.values())]
    lit = [lit_by(light.cell, light.radius) for light in lights]
    return [cell for cell in field_of_view(zone, hero).cells() if any(cell in each for each in lit)]


def test_a_zone_read_afresh_shows_a_hero_the_same_and_adds_nothing_to_its_memory():
    shutters = set()

    def compare(changes):
        if here := runner.sim.find_hero("bot"):
            zone, hero = here
            fresh = Zone(zone.registry, zone.catalog, runner.sim.scopes[zone.scope].contents(), zone.world)
            assert perceived(zone, hero) == perceived(fresh, hero)
            assert lighting_of(zone) == "lit" or sight_of(zone, hero).cells() == lit_cells(fresh, hero)
            view = View(zone, hero)
            assert identified_items(view, bool) == [item for item in inventory_of(view).items if item.kind]
            for pair in [pair for foe in view.foes for pair in permutations((hero, foe.id))] * 2:
                assert view.odds(*pair) == View(fresh, hero).odds(*pair)
            for monster in zone.entities.query(Mind):
                machine = zone.need(monster, MovementMachine)
                does = zone.catalog.get(MachineDefinition, machine.chart).states[machine.state].does
                assert behaviour_of(zone, monster) is (does if isinstance(does, MonsterBehaviour) else None)
            update_memory(fresh)
            assert not fresh.entities.journal
            shutters.add(shining(zone, hero))

    runner = BotRunner(*world(), on_step=compare)
    runner.play("2", "cutpurse", 300)
    assert len(shutters) > 1


def test_the_bits_of_a_field_of_view_take_out_the_cells_of_another_and_of_a_disc():
    rng = random.Random(1)
    clear = np.array([[rng.random() < 0.85 for _ in range(90)] for _ in range(20)])
    for _ in range(300):
        here, there = ((rng.randrange(90), rng.randrange(20)) for _ in range(2))
        sight, reach = rng.randint(0, MAX_SIGHT), rng.randint(0, MAX_SIGHT)
        field, other = Sight(clear, here, sight), Sight(clear, there, reach)
        unshared = field.without_bits(field.bits & field.bits_of(other))
        assert unshared.cells() == [cell for cell in field.cells() if cell not in other]
        outside = field.without_bits(field.bits & field.disc_bits(there, reach))
        assert outside.cells() == [cell for cell in field.cells() if not within(there, cell, reach)]


def test_what_is_found_on_a_floor_is_remembered_for_each_floor_and_depth():
    _, catalog = world()
    kinds = [(kind, found) for kind in catalog.all(Kind).values() if (found := kind.part(FoundPart))]
    floors = [floor._replace(depth=floor.depth + deeper) for floor in every_floor(catalog) for deeper in (0, 2, 0)]
    for floor in floors:
        assert found_at(catalog, floor, lambda kind: kind.section != "fixture") == [
            (kind, found.weight)
            for kind, found in kinds
            if kind.section != "fixture" and found.depths[0] <= floor.depth <= found.depths[1]
            if belongs_on(catalog, floor, kind.section, found.area)
        ]


def test_the_areas_that_are_cut_off_are_remembered_for_each_seed():
    _, catalog = world()
    questions = [(str(seed), area) for seed in range(6) for area in catalog.all(Area).values()] * 2
    answers = [links.is_cut_off(catalog, *question) for question in questions]
    assert answers == [links._has_no_way_in(catalog, *question) for question in questions]
    assert True in answers and False in answers


def test_a_remembered_decision_is_the_one_that_the_brain_makes_when_told_everything(monkeypatch):
    perceive, brains = thinking._perceive, set()

    def compare(thought, brain, usable, waited):
        percept, zone, me = perceive(thought, brain, usable, waited), thought.zone, thought.entity
        health, machine = zone.get(me, Health), zone.need(me, MovementMachine)
        everything = percept._replace(
            distance=steps_between(thought.here, thought.foe or thought.here),
            health=health.percent if health else 100,
            waited=waited,
            from_home=steps_between(thought.here, thought.home),
        )
        state = BrainState(machine.state, 0, ())
        mindset = zone.catalog.derived(thinking._Mindsets)[brain.id, machine.chart, machine.state]
        assert mindset.decide(state, percept) == brain.decide(state, everything)
        brains.add(brain.id)
        return percept

    monkeypatch.setattr(thinking, "_perceive", compare)
    BotRunner(*world()).play("1", "warden", 300)
    assert len(brains) > 2
