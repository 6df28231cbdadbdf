import mud
from mud.rules.scripts.rounds import OnRound
from mud.rules.space import Moved
from tests.stage import Stage, zone_behind

YARD = """
[town.yard]
inherit = "drawn"
name = "the yard"
map = '''
#########
#@LG..S.#
#1.#..#2#
#########
'''
spots = { sluice = "S", near = "1", far = "2" }
legend.L = { kind = "crank", wire = "G" }
legend.G = "portcullis"
legend.S = "portcullis"

[fixture.crank]
name = "crank"
glyph = "/"
use = { prompt = "turn", effects = [{ do = "remote", effects = [{ do = "bar", tile = "portcullis", toggle = true }] }] }

[wire.sluice]
flag = "open"
area = "yard"
spot = "sluice"

[script.visit]
on = "say"
words = "visit"
effects = [{ do = "travel", to = "yard" }]

[script.sesame]
on = "say"
words = "sesame"
effects = [{ do = "flag", name = "open", world = true, to = "toggle" }]
"""
GATE, SLUICE = (3, 1), (6, 1)


def tile(player, cell):
    return zone_behind(player.view).ground.tile(cell).id


def two_in_a_server():
    stage = Stage(toml=YARD, live=True, shared=True)
    bob = stage.join("Bob")
    stage.do("say visit")
    return stage, stage.player, bob


def test_a_lever_in_a_safe_area_opens_and_shuts_a_gate_but_never_on_a_hero():
    stage, ada, bob = two_in_a_server()
    stage.do("say visit", bob)
    assert "portcullis rises" in stage.do("use crank")
    stage.do("go 3,1", bob)
    assert "in the way of the portcullis" in stage.do("use crank")
    assert tile(ada, GATE) == "gateway"
    stage.do("east", bob)
    assert "The portcullis shuts." in stage.do("use crank")
    assert tile(ada, GATE) == "portcullis"


def test_a_wire_follows_a_flag_from_another_area_and_waits_for_the_gateway_to_clear():
    stage, ada, bob = two_in_a_server()
    stage.do("say sesame", bob)
    assert ada.view.tile(SLUICE).id == tile(ada, SLUICE) == "gateway"
    stage.do("use crank")
    stage.do("go 6,1")
    stage.do("say sesame", bob)
    assert tile(ada, SLUICE) == "gateway"
    stage.do("west")
    assert tile(ada, SLUICE) == "portcullis"


def test_a_wire_catches_up_in_an_area_that_was_asleep():
    stage = Stage(toml=YARD)
    stage.do("say sesame")
    stage.do("say visit")
    assert stage.view.tile(SLUICE).id == "gateway"


def test_the_landlord_walks_to_the_pithead_and_back_and_costs_nothing_in_between():
    stage = Stage()
    landlord, cells = stage.one("landlord"), []
    changes = []
    stage.zone.entities.watch(OnRound, lambda *_: changes.append(stage.zone.now))
    stage.wait(250)
    assert len(changes) < 10
    for _ in range(40):
        stage.wait(10)
        cells.append(stage.cell(landlord))
    assert any(abs(x - 32) <= 1 and abs(y - 7) <= 1 for x, y in cells)
    assert cells[-1] == (6, 14)


def test_a_walker_waits_for_a_hero_who_is_coming_to_talk():
    game = mud.Game(seed=1, toml='[person.landlord.round]\nspots = ["orchard", "lane"]\npause = 0')
    hero = game.join("Ada")
    start = game.people("landlord")[0].position
    for _ in range(10):
        hero.do("wait")
    assert game.people("landlord")[0].position != start
    assert "\nGarrick the landlord:" in hero.do("talk garrick")


def test_a_spot_that_cannot_be_reached_is_passed_over():
    walker = '[person.cat]\nname = "cat"\nglyph = "c"\ntown = { area = "yard", spot = "near" }\n'
    stage = Stage(toml=YARD + walker + 'round = { spots = ["far", "nowhere", "near"], pause = 0 }')
    stage.do("say visit")
    stage.wait(30)
    assert [each for each in stage.seen(Moved) if each.entity == stage.one("cat") and each.origin] == []


def test_a_round_and_a_period_reach_a_saved_town(tmp_path):
    game = mud.Game(seed=1)
    game.join("Ada")
    game.save(tmp_path / "saved")
    added = '[person.reeve]\nround.spots = ["pond", "lane"]\n[script.a]\non = "time"\nevery = "2s"\ntells = "Tick."'
    game = mud.Game.load(tmp_path / "saved", toml=added)
    hero, start = game.join("Ada"), game.people("reeve")[0].position
    told = "".join(hero.do("wait") for _ in range(8))
    assert "Tick." in told
    assert game.people("reeve")[0].position != start


def test_the_ringer_answers_a_word():
    hero = mud.Game(seed=1).join("Ada", spot="pond")
    assert 'Old Senna says, "Wait for it, Ada.' in hero.do("say Amen.")
