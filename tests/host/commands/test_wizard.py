import pytest

from mud.host.commands.wizard import WIZARD_COMMANDS
from mud.host.social.hall_of_fame import HallOfFame
from mud.rules.effects.flags import flags_of
from mud.rules.items.stacks import gold
from mud.rules.progression.experience import Experience
from mud.sim.directives import Leave
from mud.sim.staging import Affect
from mud.sim.tools import UNRANKED_NOTICE, UseTool
from tests.places import in_places, where


def building(picture="", **options):
    stage = in_places(picture=picture, **options)
    stage.host.verbs += WIZARD_COMMANDS
    stage.player.forget_vocabulary()
    return stage


def affect(stage, effect, player=None):
    player = player or stage.player
    stage.host.order(player.key, Affect(player.view.hero, effect))
    stage.host.run_until_idle(3)


def test_goto():
    stage = building()
    stage.do("goto Harbour BAR")
    assert (where(stage), stage.cell()) == (("harbour", 1), (10, 1))
    stage.do("goto crypt 5")
    assert where(stage) == ("crypt", 2)
    stage.do("goto lanterns_end")
    assert where(stage) == ("lanterns_end", 1)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("goto", "gloamdeep, harbour"),
        ("goto harbor", 'Did you mean "harbour"'),
        ("goto harbour cellar", "Its spots are bar"),
        ("goto crypt 9", "from 4 to 6"),
        ("goto crypt altar", "no spots"),
        ("purge me", "can't be purged"),
        ("purge unicorn", "Nothing on this floor"),
        ("heal zed", "Nobody here"),
        ("spawn gobln", '"goblin"'),
        ("set gold", "Set what?"),
        ("set glod 5", 'Did you mean "gold"'),
        ("set gold -1", "from 0 to"),
        ("set health 101", "from 1 to 100"),
        ("set level 0", "from 1 to 20"),
        ("set world gold 1", "only flags"),
        ("set flag a-b", "letters, digits"),
        ("set flag a 99999999", "to 1000000"),
        ("unseen maybe", '"on" or "off"'),
    ],
)
def test_a_tool_that_refuses_says_why_and_leaves_no_mark(line, reason):
    stage = building()
    assert reason in stage.do(line)
    assert not stage.host.has_work()


def test_purge_takes_what_is_in_sight_or_what_is_named():
    stage = building("#@.dnL#d#", n="net", L="lever")
    assert "You purge 2 things." in stage.do("purge")
    assert [len(stage.all(kind)) for kind in ("dummy", "net", "lever")] == [1, 0, 1]
    assert "You purge the lever." in stage.do("purge lever")
    assert stage.all("lever") == []


def test_purge_spares_followers():
    stage = building("#@..d.#")
    stage.do(Affect(stage.hero, '{"do": "enlist", "kind": "yard_dog"}'))
    assert "You purge 1 thing." in stage.do("purge") and stage.all("yard_dog")


def test_set_and_heal():
    stage = building("#@.#")
    for line in ("set gold 77", "set level 3", "set health 5", "set flag paid", "set world counter bells -3"):
        stage.do(line)
    assert (gold(stage.zone, stage.hero), stage.zone.need(stage.hero, Experience).level, stage.hp()) == (77, 3, 5)
    assert "Ada: paid = 1." in stage.do("set")
    assert "the world: bells = -3." in stage.do("set world")
    stage.do("set flag paid off")
    assert flags_of(stage.zone, stage.hero) == {}
    stage.do("heal")
    assert stage.hp() == 100


def test_the_unharmed_take_no_harm_until_they_log_in_again():
    stage = building("#@.#", shared=True)
    stage.do("unharmed")
    for effect in ('{"do": "damage", "amount": 500}', '{"do": "die"}', '{"do": "status", "status": "stunned"}'):
        affect(stage, effect)
    assert (stage.hp(), where(stage), stage.view.ready) == (100, ("gloamdeep", 1), True)
    stage.host.order("ada", Leave())
    stage.host.run_until_idle()
    stage.player = stage.join("Ada")
    assert "You are no longer unharmed." in stage.player.frontend.said
    affect(stage, '{"do": "damage", "amount": 5}')
    assert stage.hp() == 95


def test_monsters_ignore_the_unseen():
    stage = building("#@.#")
    stage.do("unseen")
    stage.do("spawn goblin")
    stage.wait(15)
    assert stage.hp() == 100
    stage.do("unseen off")
    stage.wait(30)
    assert stage.hp() < 100


def test_other_heroes_do_not_see_the_unseen():
    stage = building(live=True, shared=True)
    bob = stage.join("Bob")
    assert "Ada" in stage.do("look", bob)
    stage.do("unseen")
    assert "Ada" not in stage.do("look", bob)
    stage.do("unseen")
    assert "Ada" in stage.do("look", bob)


@pytest.mark.parametrize(
    ("line", "left"),
    [
        *((line, ["Bob"]) for line in ("inspect", "goto harbour", "purge", "spawn net", "unseen", "set", "teleport 1")),
        *((line, []) for line in ("heal bob", "set bob gold 5", "teleport bob town")),
    ],
)
def test_a_tool_is_recorded_and_takes_heroes_off_the_table_of_scores_for_good(line, left):
    stage = building(live=True, shared=True)
    hall, players, orders = stage.host.service(HallOfFame), [stage.player, stage.join("Bob")], []
    stage.host.after_step.append(lambda step: orders.extend(order.command for order in step.changes.orders))

    def ranked_after_both_die():
        for player in players:
            affect(stage, '{"do": "die"}', player)
        return sorted(score.name for score in hall.scores)

    assert ranked_after_both_die() == ["Ada", "Bob"]
    stage.do(line)
    stage.host.run_until_idle(2)
    assert UseTool("Ada", line) in orders
    assert [score.name for score in hall.scores] == left
    assert [player.name for player in players if UNRANKED_NOTICE not in player.frontend.said] == left
    stage.reload()
    assert ranked_after_both_die() == left


def test_purge_spares_what_a_drawn_map_places():
    stage = building()
    stage.do("goto the reef")
    assert "it would not come back" in stage.do("purge lever")
    assert "You spawn winch." in stage.do("spawn winch")
    assert "You purge the winch." in stage.do("purge winch")
