"""On a large map, idle monsters far from every hero stand still."""

from mud.rules.ai.mind import Mind, alert
from mud.rules.movement.walking import Move
from mud.rules.space import place
from tests.stage import Stage

ROVER = '[monster.rover]\ninherit = "goblin"\nmind = { asleep = 0 }\n'


def hall(width, height, more="", distance=50):
    """Return a stage with the hero in a long passage, and a monster in a closed room beside it."""
    room = "#" * (distance - 2) + "{}" + "#" * (width - distance - 5)
    rows = ["#" * width, "#@" + "." * (width - 3) + "#", "#" * width, room.format("...r..."), room.format("." * 7)]
    stage = Stage("\n".join(rows + ["#" * width] * (height - len(rows))), ROVER + more, r="rover")
    stage.wait(2)
    return stage, stage.one("rover")


def wanders(stage, monster):
    return len({stage.wait() or stage.cell(monster) for _ in range(30)}) > 1


def test_on_a_floor_of_the_usual_size_the_farthest_monster_wanders():
    assert wanders(*hall(64, 32))


def test_on_a_larger_one_it_has_no_thought_until_a_hero_comes_within_16_cells_and_none_once_it_has_gone():
    stage, rover = hall(100, 32)
    assert not wanders(stage, rover) and stage.zone.need(rover, Mind).next is None
    stage.reload()
    while stage.cell(rover)[0] - stage.cell()[0] > 16:
        stage.do(Move((1, 0)))
    assert stage.zone.need(rover, Mind).next is not None and wanders(stage, rover)
    while stage.cell()[0] > 1:
        stage.do(Move((-1, 0)))
    stage.wait(11)
    assert not wanders(stage, rover)


def test_it_wakes_when_a_hero_lands_near_it_or_it_lands_near_a_hero():
    for mover, cell in (("tester", (50, 1)), ("rover", (15, 1))):
        stage, rover = hall(100, 32)
        place(stage.zone, stage.one(mover), cell)
        stage.zone.events.drain()
        assert stage.zone.need(rover, Mind).next is not None


def test_one_that_has_heard_something_goes_to_look_however_far_the_hero_is():
    stage, rover = hall(100, 32)
    alert(stage.zone, rover, (48, 4))
    assert (48, 4) in {stage.wait() or stage.cell(rover) for _ in range(10)}


def test_a_heros_ally_is_never_stilled():
    assert wanders(*hall(100, 32, 'side = "heroes"'))
