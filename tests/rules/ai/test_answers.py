"""Every threat has an answer for every class. These tests cover each monster that a pack of the campaign adds."""

import pytest

from mud.bot.tactics import avoid_harm
from mud.rules.abilities.caster import grant_ability, innate_abilities
from mud.rules.abilities.casting import Cast, Casting
from mud.rules.abilities.definition import Ability
from mud.rules.combat.hurtbox import DamageType, Hurt, after_defences
from mud.rules.effects.damage import DamageEffect, StrikeEffect
from mud.rules.effects.statuses import StatusGained, give_status
from mud.rules.habitat import Boss, FoundPart
from mud.rules.kinds import Kind
from mud.rules.progression.experience import Level
from mud.rules.sides import Maker
from mud.rules.turns import Wait, perform
from mud.view.view import View
from tests.rules.ai.duel import duel
from tests.stage import Stage, world

CATALOG = world()[1]
CLASSES = [kind.id for kind in CATALOG.section(Kind, "class") if kind.id != "tester"]
MONSTERS = CATALOG.section(Kind, "monster")
BOSSES = {kind.id: kind.part(Boss).floor(CATALOG).depth for kind in MONSTERS if kind.part(Boss)}
WILD = {kind.id: kind.part(Level).value for kind in MONSTERS if kind.part(FoundPart) and kind.part(Level)}
ABILITIES = [CATALOG.get(Ability, id) for id in sorted({id for kind in MONSTERS for id in innate_abilities(kind)})]
# One that only lands on a condition, such as being lit, has that for its answer.
MARKED_BLOWS = {a.id: a for a in ABILITIES if a.windup >= 16 and a.hits != "allies" and not a.effects[0].when}


@pytest.mark.parametrize("hero", CLASSES)
@pytest.mark.slow
def test_each_class_beats_each_monster_alone_and_lives(hero):
    results = {kind: duel(hero, kind, max(1, level - 1), turns=60) for kind, level in WILD.items()}
    assert {kind: (turns, lost) for kind, (turns, lost) in results.items() if turns is None or lost >= 1} == {}


@pytest.mark.parametrize("boss", BOSSES)
@pytest.mark.slow
def test_no_class_takes_three_times_as_long_over_a_boss_as_another(boss):
    turns = {hero: duel(hero, boss, BOSSES[boss])[0] for hero in CLASSES}
    assert None not in turns.values(), turns
    assert max(turns.values()) < 3 * min(turns.values()), turns


def test_a_lamplighter_beats_the_precentor_in_water_about_as_fast_as_on_stone():
    wet, dry = (duel("lamplighter", "precentor", 9, floor=floor)[0] for floor in ("shallow_water", "floor"))
    assert wet < 1.5 * dry


@pytest.mark.parametrize("boss", BOSSES)
def test_a_wet_boss_takes_a_good_part_of_every_damage_that_a_class_starts_with(boss):
    s = Stage("#@m#", m=boss)
    give_status(s.zone, s.one(boss), "wet", Maker())
    known = (CATALOG.get(Ability, id) for hero in CLASSES for id in innate_abilities(CATALOG.get(Kind, hero)))
    types = {
        each.type for ability in known for each in ability.effects if isinstance(each, DamageEffect | StrikeEffect)
    }
    taken = {type: after_defences(s.zone, s.one(boss), 100, CATALOG.get(DamageType, type)) for type in types}
    assert 2 * min(taken.values()) >= taken["physical"], taken


PASSAGE = "\n".join(["#" * 16, "#.........@d...#", "#" * 16])
HALL = "\n".join([*["." * 13] * 6, "......@d.....", *["." * 13] * 6])


@pytest.mark.parametrize("picture", [PASSAGE, HALL], ids=["passage", "hall"])
def test_feet_alone_answer_every_marked_blow(picture):
    landed = []
    for id, ability in MARKED_BLOWS.items():
        s = Stage(picture, f"[ability.staged]\ninherit = '{id}'\nwithout = ['combo']" if ability.combo else "")
        id = "staged" if ability.combo else id
        grant_ability(s.zone, s.one(), id)
        perform(s.zone, s.one(), Cast(id, s.cell()))
        s.zone.events.drain()
        while s.zone.entities.table(Casting):
            s.do(next(avoid_harm(View(s.zone, s.hero)), Wait()))
        if any(each.target == s.hero for each in [*s.seen(Hurt), *s.seen(StatusGained)]):
            landed.append(id)
    assert landed == []
