import re
from pathlib import Path

import pytest

import mud
from mud.content.problems import Problems
from mud.lint.checks import find_dead_content
from mud.rules.effects.flags import MAX_COUNT, MAX_FLAGS, flags_of, set_flag
from mud.rules.scripts.entering import MAX_HOPS
from mud.rules.scripts.running import ScriptRan
from mud.rules.scripts.speech import Speak
from mud.sim.directives import Leave
from mud.sim.features import load_world
from tests.places import in_places, where
from tests.stage import Stage, world, zone_behind

COUNT = 'effects = [{ do = "counter", name = "runs" }]'
COUNT_FOR_WORLD = 'effects = [{ do = "counter", name = "runs", world = true }]'
SAY = 'on = "say"\nwords = "go"'
PEOPLE = '[person.cook]\nname = "Cook"\nproper = true\nglyph = "&"\nuse.prompt = "talk"\n'


def script(*lines, id="a"):
    return "\n".join([f"[script.{id}]", *lines, ""])


def runs(stage, player=None):
    view = (player or stage.player).view
    return flags_of(zone_behind(view), view.hero).get("runs", 0)


def test_entering_an_area_a_room_and_a_spot():
    places = {"area": "", "room": 'room = "inn"', "spot": 'spot = "bar"'}
    toml = "".join(
        script('on = "enter"\narea = "harbour"', key, f'tells = "In {id}."', id=id) for id, key in places.items()
    )
    stage = in_places(toml)

    def heard(line):
        return re.findall(r"In (\w+)\.", stage.do(line))

    assert heard("go Saltmarsh") == ["area"]
    assert heard("go 10,1") == ["room", "spot"]
    assert heard("south") == []
    assert heard("north") == ["spot"]


def test_an_area_is_entered_once_however_many_floors_it_has_and_logging_in_enters_nothing():
    toml = script('on = "enter"\narea = "gloamdeep"', COUNT) + script('on = "enter"\ndepth = 2\ntells = "Two."', id="b")
    stage = Stage("#@>#", toml, shared=True)
    assert "Two." in stage.do("down")
    stage.host.order("ada", Leave())
    stage.host.run_until_idle()
    stage.player = stage.join("Ada")
    assert "Two." not in stage.player.frontend.said
    assert (where(stage), runs(stage)) == (("gloamdeep", 2), 1)


def test_scripts_that_pass_a_hero_to_and_fro_stop():
    there = script('on = "enter"\narea = "harbour"\neffects = [{ do = "travel", to = "reef" }]')
    back = script('on = "enter"\narea = "reef"\neffects = [{ do = "travel", to = "harbour" }]', id="b")
    stage = in_places(there + back)
    stage.do("go Saltmarsh")
    assert len(stage.seen(ScriptRan)) == MAX_HOPS
    assert not stage.sim.has_work()


def test_a_chain_within_a_floor_stops():
    again = 'effects = ["whisk"]'
    toml = script('on = "enter"\narea = "maze"\nspot = "a"', again) + script(
        'on = "enter"\narea = "maze"\nspot = "b"', again, id="b"
    )
    toml += script(SAY, 'effects = [{ do = "travel", to = { area = "maze", spot = "a" } }]', id="c")
    toml += f"""[area.maze]\ninherit = "drawn"\nname = "maze"\nspots = {{ a = "1", b = "2" }}
map = '''\n{"#" * 33}\n#{"1" * 15}@{"2" * 15}#\n{"#" * 33}\n'''"""
    stage = Stage(toml=toml)
    stage.do("say go")
    assert 2 < len(stage.seen(ScriptRan)) <= 33


@pytest.mark.parametrize(("times", "expected"), [("repeatedly", [2, 2]), ("once per hero", [1, 1]), ("once", [1, 0])])
def test_how_often_a_script_runs_outlasts_a_save(times, expected):
    stage = Stage("#@..#", script(SAY, f'times = "{times}"', COUNT), live=True, shared=True)
    players = [stage.player, stage.join("Bob")]
    for player in players * 2:
        stage.do("say go", player)
        stage.reload()
    assert [runs(stage, player) for player in players] == expected


def test_two_heroes_in_two_zones_race_for_a_once_in_one_step():
    away = script('on = "say"\nwords = "away"\neffects = [{ do = "travel", to = "harbour" }]', id="b")
    stage = in_places(script(SAY, 'times = "once"', COUNT) + away, live=True, shared=True)
    bob = stage.join("Bob")
    stage.do("say away", bob)
    for key in ("ada", "bob"):
        stage.host.order(key, Speak(("go",)))
    stage.host.run_until_idle(1)
    assert (runs(stage), runs(stage, bob)) == (0, 1)


def test_a_fault_in_a_zone_undoes_what_it_did_to_the_world(monkeypatch):
    stage = Stage("#@.#", script(SAY, 'times = "once"', COUNT_FOR_WORLD))
    stage.sim.isolates_faults, before = True, stage.sim.hash
    with monkeypatch.context() as patch:
        patch.setattr("mud.sim.pace.run_ticks", lambda zone: 1 / 0)
        assert "Something went wrong" in stage.do("say go")
    assert (stage.sim.hash, flags_of(stage.zone, None)) == (before, {})
    stage.do("say go")
    assert flags_of(stage.zone, None) == {"runs": 1}


def test_a_cooldown_is_the_heros_own_and_follows_it_to_another_clock():
    stage = Stage("#@>#", script(SAY, "cooldown = 80", COUNT))
    stage.wait(20)
    for line in ("say go", "down", "say go"):
        stage.do(line)
    assert runs(stage) == 1
    stage.wait(10)
    stage.do("say go")
    assert runs(stage) == 2


def test_opposite_conditions_are_an_either_or_and_a_refusal_is_told_only_if_nothing_ran():
    first = 'when = [{ is = "flag", name = "met", unless = true }]\neffects = [{ do = "flag", name = "met" }]'
    again = 'when = [{ is = "flag", name = "met" }]\ntells = "Again."\nrefusal = "No."'
    stage = Stage("#@.#", script(SAY, first, 'tells = "First."') + script(SAY, again, id="b"))
    assert [stage.do("say go").splitlines()[1:] for _ in range(2)] == [["First."], ["Again."]]
    assert Stage("#@.#", script(SAY, again)).do("say go").endswith("No.")


def test_a_gift_is_taken_only_if_a_script_wants_it():
    wants = script('on = "give"\nthing = "cook"\nitem = "dart"\ncount = 2\ntimes = "once per hero"\nsays = "Skewers!"')
    paid = script('on = "give"\nthing = "cook"\nitem = "gold"\ncount = 5\nsays = "Ta."', id="b")
    game = mud.Game.from_map("#@.c#", legend={"c": "cook"}, toml=PEOPLE + wants + paid, strict=False)
    hero = game.join("Ada")
    hero.give("net")
    hero.give("dart", 3)
    hero.apply("gold", amount=9)
    items, gold = hero.items, hero.gold
    assert "of no use to Cook" in hero.do("give net to cook")
    assert "who wants 2" in hero.do("give 1 dart to cook")
    assert "Nobody here" in hero.do("give dart to zed")
    assert hero.items == items
    assert hero.do("give darts to cook").splitlines()[:2] == ["You give Cook 2 darts.", 'Cook says, "Skewers!"']
    assert "of no use" in hero.do("give dart to cook")
    assert "Ta." in hero.do("give 9 gold to Cook")
    assert (hero.items["dart"], hero.gold) == (items["dart"] - 2, gold - 5)


def test_using_a_person_and_an_item():
    toml = script('on = "use"\nthing = "cook"', COUNT) + script('on = "use"\nthing = "healing_potion"', COUNT, id="b")
    game = mud.Game.from_map("#@c#", legend={"c": "cook"}, toml=PEOPLE + toml)
    hero = game.join("Ada")
    hero.give("healing_potion")
    hero.do("east")
    hero.do("drink potion")
    assert hero.flags == {"runs": 2}


def test_a_death_runs_for_the_killer_or_else_the_nearest_hero_and_a_heros_own_for_itself():
    toml = script('on = "death"\nthing = "goblin"\nsays = "Avenge me."', COUNT)
    game = mud.Game.from_map(
        "#@g#", legend={"g": "goblin"}, toml=toml + script('on = "death"', COUNT_FOR_WORLD, id="b")
    )
    hero = game.join("Ada")
    game.creatures()[0].apply("die")
    assert 'The goblin says, "Avenge me."' in hero.heard
    assert (hero.flags, game.flags) == ({"runs": 1}, {})
    hero.apply("die")
    assert game.flags == {"runs": 1}


def test_a_period_runs_for_each_hero_and_for_the_world_once():
    effects = 'effects = [{ do = "counter", name = "runs" }, { do = "counter", name = "runs", world = true }]'
    stage = Stage("#@..#", script('on = "time"\nevery = "1s"', effects), live=True, shared=True)
    bob = stage.join("Bob")
    stage.host.run_until_idle(30)
    stage.reload()
    stage.host.run_until_idle(65 - stage.zone.now)
    assert (runs(stage), runs(stage, bob), flags_of(stage.zone, None)) == (3, 3, {"runs": 3})


def test_an_ambush_keeps_its_own_side():
    stage = Stage("#@...#", script(SAY, 'effects = [{ do = "summon", kind = "dummy", allied = false }]'))
    stage.do("say go")
    assert [foe.id for foe in stage.view.foes] == stage.all("dummy") != []


def test_counters_have_limits():
    stage = Stage("#@#")
    for number in range(MAX_FLAGS + 1):
        set_flag(stage.zone, stage.hero, f"n{number}", 10**9)
    flags = flags_of(stage.zone, stage.hero)
    assert (len(flags), set(flags.values())) == (MAX_FLAGS, {MAX_COUNT})


@pytest.mark.parametrize(
    ("placeholders", "expected"),
    [("true", "$5, {a b}, Ada, 1, 0"), ("false", "$5, {a b}, {hero}, {hero.runs}, {world.x}")],
)
def test_a_dialogue_fills_in_placeholders_only_if_it_asks_to(placeholders, expected):
    talk = f'dialogue = "d"\n[dialogue.d]\nplaceholders = {placeholders}\n'
    talk += 'nodes.start.says = "$5, {a b}, {hero}, {hero.runs}, {world.x}"\n'
    game = mud.Game.from_map("#@c#", legend={"c": "cook"}, toml=PEOPLE + talk + script(SAY, COUNT))
    hero = game.join("Ada")
    hero.do("say go")
    assert f'"{expected}"' in hero.do("talk cook")


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ('on = "say"', "needs `words`"),
        ('on = "say"\nwords = "?!"', "needs a letter"),
        ('on = "enter"', "needs `area`"),
        ('on = "enter"\narea = "lanterns_end"\nroom = "sqare"', 'Did you mean "square"'),
        ('on = "enter"\narea = "lanterns_end"\nspot = "nowhere"', "has no spot"),
        ('on = "death"\nroom = "inn"', "name the `area`"),
        ('on = "death"\nwords = "hi"', 'is for on = "say"'),
        ('on = "death"\nsays = "Hi."', "name the `thing`"),
        ('on = "death"\ntells = "Hi, $hero."', "stands for nothing"),
        ('on = "death"\ntells = "Hi, {name}."', "stands for nothing"),
        ('on = "time"\nevery = 5', "shortest period"),
        ('on = "give"\nthing = "ringer"', "needs `item`"),
        ('on = "death"\ndepth = 99', "no depth 99"),
    ],
)
def test_a_bad_script_is_refused_with_its_cause(lines, fault):
    with pytest.raises(Problems, match=re.escape(fault)):
        world(script(lines))


def test_the_manuals_examples_play_save_and_replay(tmp_path):
    manual = (Path(mud.__file__).parents[1] / "docs" / "scripts.md").read_text(encoding="utf-8")
    ferry, cellar, walk = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    (pack := tmp_path / "pack").mkdir()
    (pack / "pack.toml").write_text('name = "manual"\nversion = "1.0"\n')
    (pack / "all.toml").write_text(ferry + walk + cellar, encoding="utf-8")
    game = mud.Game(seed=1, packs=[pack])
    hero = game.join("Ada")
    hero.apply("gold", amount=2)
    assert "Ada, say crossing" in hero.do("talk brann")
    assert "Step in, Ada." in hero.do("say Crossing, please!")
    assert (hero.position, hero.flags) == ((4, 5), {"crossings": 1})
    hero.place(spot="pond")
    hero.do("say low water")
    game.save(tmp_path / "saved")
    game.record(tmp_path / "played")
    assert mud.Game.load(tmp_path / "saved", packs=[pack]).flags == {"sluice_open": 1}
    mud.assert_recording(tmp_path / "played", packs=[pack])
    assert find_dead_content(*load_world([pack]), [pack]) == []
