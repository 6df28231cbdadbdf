"""The bot: its choices in staged scenes, whole games, and the `mud bot` command."""

import json

import pytest

from mud.bot.bot import Bot
from mud.bot.runner import BotRunner
from mud.bot.styles import make_bot
from mud.core.errors import MudError
from mud.rules.abilities.caster import grant_ability
from mud.rules.abilities.casting import Cast, Strike
from mud.rules.ai.mind import Mind, alert
from mud.rules.combat.health import wound
from mud.rules.combat.hurtbox import hurt
from mud.rules.items.piles import give_item
from mud.rules.items.stacks import create_item
from mud.rules.items.using import Use
from mud.rules.kinds import Kind
from mud.rules.movement.walking import Move
from mud.rules.sides import Maker
from mud.rules.turns import perform
from mud.sim.changes import hash_of
from mud.sim.features import load_world
from mud.view.view import View
from tests.stage import Stage
from tests.support import mud

CLASSES = [kind.id for kind in load_world()[1].section(Kind, "class")]
# Any change to the rules plays a seed out differently, so a class that loses with its usual winner goes on to others.
USUAL_WINNERS = {"cutpurse": 4, "lamplighter": 2, "warden": 2, "yardmaster": 2}
SEEDS = range(1, 21)
PROPS = """
[ability.maul]
name = "maul"
heavy = true
windup = 24
shape = { is = "line", range = 4 }
effects = [{ do = "damage", amount = 30 }]

[item.test_salve]
name = "salve"
glyph = "!"
tags = ["healing"]
consume = { verb = "drink", effects = [{ do = "heal", amount = 50 }] }
"""


def held_by_caches(zone):
    """Return every entity id that is a key or a member of something that a zone's caches hold."""
    held = set()
    containers = [value for cache in zone.cache.__self__.values() for value in getattr(cache, "__dict__", {}).values()]
    for container in containers:
        if isinstance(container, dict | set):
            held |= {key for key in container if type(key) is int and 0 < key >> 32 < 100}
    return held


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.slow
def test_each_class_can_win_the_game_and_is_never_stuck(kind):
    losses = {}
    for seed in dict.fromkeys([USUAL_WINNERS[kind], *SEEDS]):
        runner = BotRunner(*load_world())
        result = runner.play(str(seed), kind)
        assert_nothing_leaked(runner)
        if result.outcome == "won":
            assert result.cause == "carried the light out"
            if losses:
                print(f"Make {seed} the usual winner of the {kind}, to skip {len(losses)} lost games.")
            return
        assert result.outcome == "died", (seed, result)
        losses[seed] = result
    pytest.fail(f"The {kind} won none of its games: {losses}")


def assert_nothing_leaked(runner):
    assert runner.sim.hash == hash_of(runner.sim.rows())
    for zone in filter(None, (scope.zone for scope in runner.sim.scopes.values())):
        awaited = {mind.target for mind in zone.entities.table(Mind).values()}  # Hunters wait at the stairs for a hero.
        assert held_by_caches(zone) <= set(zone.entities.query()) | awaited
        assert len(zone.deadlines) <= 4 * len(zone.entities)
        assert not zone.events.log and not zone.entities.journal and not zone.outbox


def test_it_steps_out_from_under_a_heavy_blow():
    stage = Stage("#####\n#...#\n#@.d#\n#####", PROPS)
    grant_ability(stage.zone, stage.one(), "maul")
    perform(stage.zone, stage.one(), Cast("maul", stage.cell()))
    stage.wait()
    assert next(Bot().choices(stage.view)) == Move((1, -1), sure=True)


def test_it_heals_when_it_must():
    stage = Stage("#@d#", PROPS)
    salve = give_item(stage.zone, create_item(stage.zone, "test_salve"), stage.hero)
    hurt(stage.zone, stage.hero, 80, "physical", Maker())
    stage.wait()
    assert next(Bot().choices(stage.view)) == Use(salve)


def test_a_bot_that_cannot_get_on_is_reported_stuck(monkeypatch):
    monkeypatch.setattr(Bot, "choices", lambda self, view: iter([Cast("nothing")]))
    assert BotRunner(*load_world()).play("1", "").outcome == "stuck"


@pytest.mark.slow
def test_mud_bot_stops_when_told_and_its_recording_replays_to_the_same_hash(tmp_path):
    played = mud("bot", "--seed", "a word", "--turns", 150, "--record", tmp_path / "run", "--json", PYTHONHASHSEED="1")
    result = json.loads(played.stdout)
    assert result["outcome"] == "stopped"
    assert result["depth"] >= 1
    assert json.loads(mud("replay", tmp_path / "run", "--json", PYTHONHASHSEED="2").stdout)["hash"] == result["hash"]


def test_many_seeds_give_a_row_for_each_class():
    standings = json.loads(mud("bot", "--seeds", 2, "--turns", 0, "--json", PYTHONHASHSEED="3").stdout)
    assert {kind: row["games"] for kind, row in standings.items()} == dict.fromkeys(CLASSES, 2)


def test_the_plain_bot_stands_under_a_blow_and_leaves_its_potion_alone():
    stage = Stage("#####\n#...#\n#.@m#\n#...#\n#####", kind="warden", m="goblin_hewer")
    alert(stage.zone, stage.one("goblin_hewer"), stage.cell(), stage.hero)
    stage.wait(2)
    assert stage.cell() in stage.view.marked_cells
    wound(stage.zone, stage.hero, stage.hp() - 2, Maker())
    assert next(make_bot("plain").choices(View(stage.zone, stage.hero))) == Strike((3, 2))


@pytest.mark.parametrize("kind", ["cutpurse", "lamplighter", "warden"])
def test_the_plain_bot_dies(kind):
    assert BotRunner(*load_world(), style="plain").play("1", kind).outcome == "died"


def test_an_unknown_style_is_refused():
    with pytest.raises(MudError, match=r'There is no style "bold"\. Choose from: full, '):
        make_bot("bold")
