from mud.rules.items.stacks import PACK_SIZE, Marked, create_item, items_in, stow
from mud.rules.items.treasuries import ChooseTreasure
from mud.rules.space import place
from mud.view.knowledge.items import inventory_of
from tests.rules.items.test_marks import MARKS
from tests.stage import Stage, plan_at, world

CASE = (
    MARKS
    + """
[fixture.case]
name = "case"
glyph = "&"
take_one = true
loot = "case"
use = { prompt = "look in the case", spent = "You have chosen." }

[loot.case]
draws = [{ tag = "ring", times = 3, deeper = 5 }, { item = "club", marked = true }, { tag = "potion" }]
"""
)
ROOM = "######\n#@&..#\n#....#\n######"


def look_in(stage, player=None):
    player = player or stage.player
    stage.do("use case", player)
    return player.frontend.menus[-1].make(player.view)


def labels(menu):
    return [choice.label for choice in menu.choices]


def staged(**options):
    return Stage(ROOM, CASE, legend={"&": "case"}, **options)


def test_a_treasury_shows_five_different_things_for_what_they_are_and_never_a_bad_mark():
    for seed in "123456":
        shown = labels(look_in(staged(seed=seed)))
        assert len(set(shown)) == 5
        assert shown[3] == "club of keenness"
        assert shown[4].startswith("potion of")


def test_what_is_shown_follows_from_the_seed_and_not_from_play():
    first, dawdler = staged(), staged()
    dawdler.zone.rng.bits()
    shown = labels(look_in(first))
    first.reload()
    assert shown == labels(look_in(first)) == labels(look_in(dawdler)) != labels(look_in(staged(seed="2")))


def test_a_hero_takes_one_and_no_more():
    stage = staged()
    choices = look_in(stage).choices
    assert stage.do(choices[3].action) == "You take a club of keenness (a)."
    assert stage.do(choices[0].action) == "You have chosen."
    assert stage.player.frontend.menus[-1].make(stage.view) is None
    [club] = items_in(stage.zone, stage.hero)
    assert stage.zone.need(club, Marked) == Marked("keen", known=True)


def test_each_hero_on_a_server_has_its_own_choice_of_the_same_things():
    stage = staged(shared=True, live=True)
    bo = stage.join("Bo")
    place(stage.zone, bo.view.hero, (2, 2))
    mine = look_in(stage)
    stage.do(mine.choices[0].action)
    theirs = look_in(stage, bo)
    assert labels(theirs) == labels(mine)
    stage.do(theirs.choices[0].action, bo)
    assert [item.name for item in inventory_of(bo.view).items] == [item.name for item in inventory_of(stage.view).items]
    assert len(inventory_of(bo.view).items) == 1


def test_a_choice_that_is_refused_is_not_used_up():
    stage = staged()
    choice = look_in(stage).choices[0].action
    clutter = [stow(stage.zone, create_item(stage.zone, "club"), stage.hero) for _ in range(PACK_SIZE)]
    assert stage.do(choice) == "Your pack is full."
    assert stage.do(ChooseTreasure(choice.treasury, clutter[0])) == "That is not on show."
    stage.do("drop a")
    stage.do("go 4,2")
    assert stage.do(choice) == "That is out of reach."
    assert "You take a ring" in stage.do(look_in(stage).choices[0].action)


def test_a_vault_that_is_always_there_is_on_every_floor_of_its_depths_and_no_other():
    vault = '[vault.shop]\ninherit = "common"\ndepths = [3, 3]\nalways = true\nlegend.T = { kind = "case" }\n'
    catalog = world(CASE + vault + "map = '''\n#####\n#...#\n#.T.#\n#...#\n##+##\n'''")[1]
    for seed in "1234":
        cases = [sum(each.kind == "case" for each in plan_at(catalog, seed, depth).spawns) for depth in (2, 3)]
        assert cases == [0, 1]
