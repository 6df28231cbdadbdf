"""The indexes that spare a step its work hold what a search of the whole zone finds, all through seeded play."""

import random
from collections import Counter

from mud.bot.runner import BotRunner
from mud.core.component import NOBODY
from mud.grid.geometry import STEPS, steps_between, within
from mud.rules.abilities import triggers
from mud.rules.activities.exploring import Explore
from mud.rules.activities.fighting import AutoFight
from mud.rules.ai import feuds, noise
from mud.rules.combat.health import Dead
from mud.rules.factions import rival_kinds
from mud.rules.heroes import heroes
from mud.rules.items.stacks import Stack, items_in, items_on_ground, kind_of_item
from mud.rules.kinds import Identity, kind_of, part_of
from mud.rules.lighting.shutter import SetShutter
from mud.rules.movement.walking import Move
from mud.rules.perception.lamps import SHUTTERS
from mud.rules.perception.memory import update_memory
from mud.rules.perception.sight import DISGUISE, Look, look_of, sees, sight_of
from mud.rules.sides import hostile
from mud.rules.space import DANGER, Position, cell_of, placed_within, suspect_cells
from mud.rules.terrain import secrets
from mud.rules.terrain.fire import Fires
from mud.rules.terrain.gas import Clouds
from mud.rules.terrain.mechanisms import Armed, armed_traps
from mud.rules.turns import Ready, creatures_in_sight, hostiles_in_sight
from mud.rules.zone import Zone
from mud.sim.changes import Order
from mud.sim.directives import Begin, Join, Send
from mud.sim.simulation import Simulation
from mud.view.knowledge import items
from mud.view.view import View
from tests.stage import at_depth, world


def by_cell(zone, kind):
    found = {}
    for entity in zone.entities.query(kind, Position):
        found.setdefault(cell_of(zone, entity), []).append(entity)
    return found


def plain_look(zone, viewer, entity):
    kind, name = kind_of(zone, entity), zone.need(entity, Identity).name
    symbol = kind.symbol or kind.glyph
    look = Look(name or kind.name, kind.proper or bool(name), kind.glyph, symbol, kind.colour, kind.description)
    for disguise in zone.registry.answers(DISGUISE):
        look = disguise.apply(zone, viewer, entity, kind, look) if disguise.suits(kind) else look
    return look


def check_cells(zone, met):
    assert items_on_ground(zone) == by_cell(zone, Stack)
    assert armed_traps(zone) == by_cell(zone, Armed)
    fires, clouds = zone.get(zone.id, Fires), zone.get(zone.id, Clouds)
    hazards = {each.cell for each in (*(fires.blazes if fires else ()), *(clouds.puffs if clouds else ()))}
    hitboxes = zone.registry.answers(DANGER)[0].cells(zone)
    assert suspect_cells(zone) == hazards.union(by_cell(zone, Armed), hitboxes)
    met.update(traps=len(armed_traps(zone)), hazards=len(hazards))


def check_creatures(zone, met):
    rivals, gained = rival_kinds(zone.catalog), zone.registry.answers(triggers.GAINED_TRIGGERS)
    actors = zone.entities.query(Ready, Position)
    for actor in actors:
        own = part.value if (part := part_of(zone, actor, triggers.Triggers)) else ()
        more = [each for source in gained if zone.has(actor, source.component) for each in source.triggers(zone, actor)]
        for moment, of_entity in zone.cache(triggers._TriggerIndex).on.items():
            assert of_entity.get(actor, []) == [each for each in (*own, *more) if each.on == moment]
        if enemies := rivals.get(kind := kind_of(zone, actor).id):
            expected = {other for other, identity in zone.table(Identity).items() if identity.kind in enemies}
            assert zone.cache(feuds._MemberIndex).rivals_of[kind] == expected
            met["rivals"] += len(expected)
        met["triggers"] += len(own)


def check_hero(zone, hero, met):
    here, actors = cell_of(zone, hero), zone.entities.query(Ready, Position)
    living = [each for each in actors if each != hero and kind_of(zone, each).fights and not zone.has(each, Dead)]
    seen = [each for each in living if sees(zone, hero, each)]
    assert creatures_in_sight(zone, hero) == seen
    assert hostiles_in_sight(zone, hero) == [each for each in seen if hostile(zone, hero, each)]
    assert [look_of(zone, hero, each) for each in seen] == [plain_look(zone, hero, each) for each in seen]
    cells = [(each, cell_of(zone, each)) for each in actors]
    assert placed_within(zone, [NOBODY, *actors], here, 6) == [pair for pair in cells if within(here, pair[1], 6)]
    for listeners in (set(actors), set(actors[::4])):
        heard = [each for each, cell in cells if each in listeners and steps_between(here, cell) <= 7]
        assert noise._within_earshot(zone, listeners, here, 7) == heard
    doors = secrets._secret_doors_near(zone, here, secrets.DOOR_RANGE)
    if doors or any(steps_between(here, cell) <= secrets.TRAP_RANGE for cell in by_cell(zone, Armed)):
        assert here in zone.cache(secrets._NearSecrets).cells
        met["secrets"] += 1
    view = View(zone, hero)
    for item in items_in(zone, hero):
        assert items._known_item(view, item) == items._describe(view, item, kind_of_item(zone, item))
    met["foes"] += len(hostiles_in_sight(zone, hero))


def test_through_a_bots_game():
    met = Counter()

    def compare(changes):
        if here := runner.sim.find_hero("bot"):
            check_cells(here[0], met)
            check_creatures(here[0], met)
            check_hero(*here, met)

    runner = BotRunner(*world(), on_step=compare)
    runner.play("2", "cutpurse", 600)
    assert set(+met) == {"traps", "hazards", "rivals", "triggers", "secrets", "foes"}


def test_through_a_partys_live_game_in_which_no_hero_misses_anything():
    rng, met, sim, keys = random.Random(1), Counter(), Simulation(*world()), ["ada", "bob", "cy"]
    sim.step([Order("", Begin("1", shared=True, live=True)), *(Order(key, Join(key, "warden")) for key in keys)])
    sim.step()
    sim.step([Order(key, Send(at_depth(2))) for key in keys])
    sim.step()
    commands = [Explore(sure=True)] * 8 + [AutoFight()] * 4 + [*map(SetShutter, SHUTTERS), *map(Move, STEPS[:2])]
    for _ in range(300):
        sim.step([Order(key, rng.choice(commands)) for key in keys if rng.random() < 0.1])
        for zone in sim.awake_zones():
            assert zone.place.live
            fresh = Zone(zone.registry, zone.catalog, sim.scopes[zone.scope].contents(), zone.world)
            update_memory(fresh)
            assert not fresh.entities.journal
            for hero in heroes(zone):
                assert sight_of(zone, hero).cells() == sight_of(fresh, hero).cells()
                check_hero(zone, hero, met)
    assert met["foes"]
